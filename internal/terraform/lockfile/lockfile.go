// Package lockfile reads .terraform.lock.hcl, the dependency lock file in which init records the providers that
// it chose.
package lockfile

import (
	"path/filepath"
	"runtime"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsimple"
	tfaddr "github.com/hashicorp/terraform-registry-address"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/regularfile"
)

// Name is the name of the file, in a root's folder and in a saved plan.
const Name = ".terraform.lock.hcl"

// Provider is one entry of a lock file.
type Provider struct {
	// Address is in full and in lower case, such as "registry.terraform.io/hashicorp/aws".
	Address string   `hcl:"address,label"`
	Version string   `hcl:"version"`
	Hashes  []string `hcl:"hashes,optional"`
	// Constraints only records why the version was chosen.
	Constraints string `hcl:"constraints,optional"`
}

// PackageDir returns where the provider is unpacked in a plugin cache, or in the providers folder of a data directory.
func (p Provider) PackageDir(base string) string {
	return filepath.Join(base, p.Address, p.Version, runtime.GOOS+"_"+runtime.GOARCH)
}

// Parse returns the providers in the content of a lock file, in their order. Empty content has none.
func Parse(content []byte) ([]Provider, error) {
	var file struct {
		Providers []Provider `hcl:"provider,block"`
		Others    hcl.Body   `hcl:",remain"`
	}
	if err := hclsimple.Decode(Name, content, nil, &file); err != nil {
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

// Read parses the lock file of the root in dir. If there is none, the error is [os.ErrNotExist].
func Read(dir string) ([]Provider, error) {
	content, err := regularfile.Read(filepath.Join(dir, Name))
	if err != nil {
		return nil, err
	}
	return Parse(content)
}
