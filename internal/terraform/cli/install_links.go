package cli

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/lockfile"
)

// initWithLinks spares Terraform the hashing of packages that lie unpacked in one folder, which it does several times
// in one init. It tells Terraform that the providers are running, so that it leaves them alone, and makes the checks
// and the links itself. It is not done if a check fails: Terraform then gets to say why.
func (i *Installer) initWithLinks(ctx context.Context, request InitRequest, dir string) (_ Output, done bool, _ error) {
	cli, workdir := request.CLI, request.Workdir
	locked, _ := lockfile.Read(workdir.Dir)
	if len(locked) == 0 || !cli.CanReattach(workdir) {
		return Output{}, false, nil
	}
	endpoints := map[string]Endpoint{}
	for _, provider := range locked {
		if !i.Checksums.Match(provider, provider.PackageDir(dir)) {
			return Output{}, false, nil
		}
		endpoints[provider.Address] = Endpoint{Socket: os.DevNull, Protocol: 5}
	}
	// A provider that the lock file lacks may be neither downloaded nor cached here, while other inits run.
	out, err := cli.initFrom(ctx, workdir.Reattached(endpoints), request.Args, dir)
	if err != nil || out.Failed() {
		// Only a provider that stores the state is called during init.
		return out, err != nil || !out.lacksProviderIn(dir) && !IsAboutUnreachableProvider(out.Stderr), err
	}
	// Init has dropped the entries that nothing needs.
	locked, _ = lockfile.Read(workdir.Dir)
	return out, request.AllowsVersions(locked) && linkPackages(workdir, locked, dir) == nil, nil
}

// lacksProviderIn recognises the failure of an init with -plugin-dir, for which Terraform lists where it has searched.
func (o Output) lacksProviderIn(dir string) bool {
	return o.Failed() && strings.Contains(o.Stdout+o.Stderr, dir)
}

// linkPackages installs unpacked packages as init does.
func linkPackages(workdir Workdir, locked []lockfile.Provider, dir string) error {
	for _, provider := range locked {
		link := provider.PackageDir(workdir.DataPath("providers"))
		target, err := filepath.EvalSymlinks(provider.PackageDir(dir))
		if present, _ := filepath.EvalSymlinks(link); err == nil && present != target {
			// Anything else in the link's place is left to Terraform.
			err = cmp.Or(os.MkdirAll(filepath.Dir(link), 0o750), os.Symlink(provider.PackageDir(dir), link))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
