package relay

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/lockfile"
)

// fetch has Terraform verify and start one of a root's providers, and returns its schemas.
//
// It works in a scratch root that needs only this provider. In the real one, "providers schema" would open the
// backend, which takes credentials, and which locks a state that is still to be made, against the root's own plan.
func fetch(ctx context.Context, program cli.CLI, workdir cli.Workdir, locked lockfile.Provider) (*provider, error) {
	// A version manager looks for its files in the folders above, and the data directory is usually in the root.
	dir, err := os.MkdirTemp(workdir.DataPath(), "tfassert-schemas-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if err := writeScratchRoot(dir, providersDir(workdir), locked); err != nil {
		return nil, err
	}
	scratch := workdir.With("TF_DATA_DIR=.", "TF_WORKSPACE=default", "TF_ENCRYPTION=")
	scratch.Dir = dir

	var version string
	versionErr := make(chan error)
	go func() {
		var err error
		version, err = program.Version(ctx, scratch)
		versionErr <- err
	}()
	document, err := program.ProviderSchemas(ctx, scratch)
	if err := errors.Join(err, <-versionErr); err != nil {
		return nil, err
	}
	return parseProvider(document, locked.Address, versionNumber(version))
}

// versionNumber turns "OpenTofu v1.9.1" into "1.9.1".
func versionNumber(version string) string {
	_, number, _ := strings.Cut(version, " v")
	return number
}

// writeScratchRoot makes dir a root, and its own data directory, in which the provider is installed.
func writeScratchRoot(dir, providers string, locked lockfile.Provider) error {
	providers, err := filepath.Abs(providers)
	if err != nil {
		return err
	}
	config := hclwrite.NewFile()
	config.Body().AppendNewBlock("terraform", nil).Body().AppendNewBlock("required_providers", nil).Body().
		SetAttributeValue("wanted", cty.ObjectVal(map[string]cty.Value{"source": cty.StringVal(locked.Address)}))

	var hashes []cty.Value
	for _, hash := range locked.Hashes {
		hashes = append(hashes, cty.StringVal(hash))
	}
	locks := hclwrite.NewFile()
	lock := locks.Body().AppendNewBlock("provider", []string{locked.Address}).Body()
	lock.SetAttributeValue("version", cty.StringVal(locked.Version))
	lock.SetAttributeValue("hashes", cty.TupleVal(hashes))

	return errors.Join(
		os.WriteFile(filepath.Join(dir, "main.tf"), config.Bytes(), 0o600),
		os.WriteFile(filepath.Join(dir, lockfile.Name), locks.Bytes(), 0o600),
		os.Symlink(providers, filepath.Join(dir, "providers")),
	)
}
