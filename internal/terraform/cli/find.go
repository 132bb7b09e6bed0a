package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/once"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/eval"
)

// Finder chooses the program for each root. It is safe for concurrent use.
type Finder struct {
	// Named is the value of --terraform, or "".
	Named string

	identified once.Value[CLI]
}

// For returns the program for the root, and an error if its files need OpenTofu and there is none.
//
// A program that the user named is asked once what it is, since its name may not tell. It is asked in the
// first root, because a version manager may have no version for any other directory.
func (f *Finder) For(ctx context.Context, workdir Workdir, needsOpenTofu bool) (CLI, error) {
	if f.Named == "" && !needsOpenTofu {
		return Find("")
	}
	if f.Named == "" {
		if cli, err := Find("tofu"); err == nil {
			return cli, nil
		}
	}

	// Where there is no tofu, terraform may be a script that runs it.
	cli, err := f.identified.Try(func() (CLI, error) {
		return findAndIdentify(ctx, workdir, cmp.Or(f.Named, "terraform"))
	})
	switch {
	case f.Named == "" && !cli.OpenTofu:
		return CLI{}, errors.New("it needs OpenTofu, and tofu is not on PATH\n" +
			"Install OpenTofu, or name it with --terraform PATH")
	case err == nil && needsOpenTofu && !cli.OpenTofu:
		return CLI{}, fmt.Errorf("it needs OpenTofu, and --terraform %s is Terraform\n"+
			"Name OpenTofu instead, or leave the flag out", f.Named)
	}
	return cli, err
}

// NeedsOpenTofu reports whether a root, read as OpenTofu reads it, must not be given to Terraform.
//
// That is so if it encrypts, or has a .tofu file without a .tf file of the same name: Terraform would plan to delete
// what that file declares. A root whose own .tofu files all have such a twin suits both products. It needs OpenTofu
// only if tofu is on PATH, and the user has named no program.
func (f *Finder) NeedsOpenTofu(tree *config.Tree) bool {
	for node := range tree.All() {
		// OpenTofu ignores just the twins.
		if node.Module != nil && countTofuFiles(node.Module) > len(node.Module.Ignored) {
			return true
		}
	}
	if tree.Module.Encrypted {
		return true
	}
	if f.Named != "" || countTofuFiles(tree.Module) == 0 {
		return false
	}
	_, err := Find("tofu")
	return err == nil
}

// FolderNeedsOpenTofu is [Finder.NeedsOpenTofu] for a root that has not been read. One that cannot be read does not.
func (f *Finder) FolderNeedsOpenTofu(dir string) bool {
	tree, err := eval.Load(new(config.Loader), config.Root{Dir: dir, Product: config.OpenTofu})
	return err == nil && f.NeedsOpenTofu(tree)
}

func countTofuFiles(module *config.Module) (count int) {
	for _, name := range module.Files {
		if filepath.Ext(strings.TrimSuffix(name, ".json")) == ".tofu" {
			count++
		}
	}
	return count
}

func findAndIdentify(ctx context.Context, workdir Workdir, name string) (CLI, error) {
	cli, err := Find(name)
	if err != nil {
		return CLI{}, err
	}
	cli.KnownVersion, err = cli.Version(ctx, workdir)
	cli.OpenTofu = strings.HasPrefix(cli.KnownVersion, "OpenTofu")
	return cli, err
}

// Find returns the program at explicitPath or, if that is empty, the terraform or tofu on PATH.
// It starts nothing, and takes the product from the file's name.
//
// The setup actions for GitHub install a wrapper that turns exit code 2 into 0, and keep the real
// program beside it with "-bin" added to its name. Find returns the real one.
func Find(explicitPath string) (CLI, error) {
	if explicitPath != "" {
		path, err := lookPastWrapper(explicitPath)
		if err != nil {
			return CLI{}, fmt.Errorf("--terraform %s names no program that can be run: %w",
				explicitPath, errors.Unwrap(err))
		}
		return cliAt(path), nil
	}
	for _, name := range []string{"terraform", "tofu"} {
		if path, err := lookPastWrapper(name); err == nil {
			return cliAt(path), nil
		}
	}
	return CLI{}, errors.New("neither terraform nor tofu is on PATH\nInstall one, or name it with --terraform PATH")
}

// cliAt follows symlinks, because some teams move to OpenTofu by making terraform a symlink to it.
func cliAt(path string) CLI {
	target, _ := filepath.EvalSymlinks(path)
	return CLI{Path: path, OpenTofu: CLI{Path: path}.Name() == "tofu" || CLI{Path: target}.Name() == "tofu"}
}

func lookPastWrapper(name string) (string, error) {
	path, err := exec.LookPath(name)
	if err == nil {
		name = path
	}
	// On Windows the wrapper has no extension, so only the real program is found.
	if unwrapped, unwrappedErr := exec.LookPath(strings.TrimSuffix(name, ".exe") + "-bin"); unwrappedErr == nil {
		path, err = unwrapped, nil
	}
	if err != nil {
		return "", err
	}
	return filepath.Abs(path)
}
