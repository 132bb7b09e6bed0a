package cli

import (
	"os"
	"path/filepath"
	"runtime"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsimple"
	tfaddr "github.com/hashicorp/terraform-registry-address"
)

// LockFile is the name of a root's dependency lock file.
const LockFile = ".terraform.lock.hcl"

// LockedProvider is one entry of a dependency lock file.
type LockedProvider struct {
	// Address is in full and in lower case, such as "registry.terraform.io/hashicorp/aws".
	Address string   `hcl:"address,label"`
	Version string   `hcl:"version"`
	Hashes  []string `hcl:"hashes,optional"`
	// Constraints only records why the version was chosen.
	Constraints string `hcl:"constraints,optional"`
}

// LockedProviders reads the lock file of the root at place.
func LockedProviders(place Place) ([]LockedProvider, error) {
	content, err := os.ReadFile(place.Path(LockFile))
	if err != nil {
		return nil, err
	}
	var file struct {
		Providers []LockedProvider `hcl:"provider,block"`
		Others    hcl.Body         `hcl:",remain"`
	}
	if err := hclsimple.Decode(LockFile, content, nil, &file); err != nil {
		return nil, err
	}
	for i, provider := range file.Providers {
		address, err := tfaddr.ParseProviderSource(provider.Address)
		if err != nil {
			return nil, err
		}
		file.Providers[i].Address = address.String()
	}
	return file.Providers, nil
}

// PackageDir returns where the provider is unpacked in a plugin cache, or in the providers folder of a data directory.
func (p LockedProvider) PackageDir(base string) string {
	return filepath.Join(base, p.Address, p.Version, runtime.GOOS+"_"+runtime.GOARCH)
}
