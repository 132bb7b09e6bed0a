package roots

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/parallel"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
)

// Invocation is how Terraform would be started, in any root.
type Invocation struct {
	// Env is our environment, and Flags are those for terraform plan.
	Env   []string
	Flags cli.Flags
	// Finder is asked only about a root that the two products read differently. Nil stands for the programs on PATH.
	Finder *cli.Finder
}

// prepare reads the roots' files, gives each root its place, and works out which state it has and which it reads.
func (c *catalog) prepare(roots []*Root, invocation Invocation) {
	eachRoot(roots, func(root *Root) { root.unusable = root.read(&c.loader, invocation) })

	dirUsers, dataDirUsers := map[string]int{}, map[string]int{}
	for _, root := range roots {
		dirUsers[root.Dir]++
		dataDirUsers[root.DataDir()]++
	}
	eachRoot(roots, func(root *Root) {
		if root.unusable != nil {
			return
		}
		backend := root.Tree.Module.Backend
		root.SharesDir = dirUsers[root.Dir] > 1
		root.OwnsDataDir = dataDirUsers[root.DataDir()] > 1 || len(root.BackendConfig) > 0 ||
			root.InitFlags.Values("-backend-config") != nil || backend != nil && backend.UsesVariables()
		if root.OwnsDataDir {
			// A relative path keeps path.module the same in every checkout.
			root.Place = root.Place.With("TF_DATA_DIR=" + filepath.Join(root.Place.DataDir(), "tfassert", root.ID))
		}
		root.unusable = root.evaluate(&c.loader, &c.links)
	})
}

func eachRoot(roots []*Root, work func(*Root)) {
	parallel.Each(len(roots), runtime.GOMAXPROCS(0), func(i int) { work(roots[i]) })
}

func (r *Root) read(loader *config.Loader, invocation Invocation) error {
	var entries []string
	for _, name := range slices.Sorted(maps.Keys(r.Environment)) {
		entries = append(entries, name+"="+r.Environment[name])
	}
	if r.Workspace != "" {
		entries = append(entries, "TF_WORKSPACE="+r.Workspace)
	}
	r.Place = cli.Place{Dir: r.Dir, Env: invocation.Env}.With(entries...)
	if !isDir(r.Dir) {
		return fmt.Errorf("there is no folder %s", r.Path)
	}

	planFlags, err := cli.EnvFlags(r.Place, "plan")
	if err != nil {
		return err
	}
	if r.InitFlags, err = cli.EnvFlags(r.Place, "init"); err != nil {
		return err
	}
	r.planFlags = slices.Concat(planFlags, r.VarFileFlags(), invocation.Flags)
	if err := r.chooseProduct(loader, invocation.Finder); err != nil {
		return err
	}
	if len(r.BackendConfig) > 0 && r.Tree.Module.Backend == nil && r.Tree.Module.Problems == nil {
		return fmt.Errorf("it has backend_config, but %s has no backend block that %s reads, so it would be ignored\nAdd one", r.Path, r.product)
	}
	return nil
}

// chooseProduct reads the root as the program that will run in it does.
func (r *Root) chooseProduct(loader *config.Loader, finder *cli.Finder) (err error) {
	r.product = config.OpenTofu
	if r.Tree, err = loader.Tree(r.sourceRoot("")); err != nil {
		return err
	}
	var differs, prefers bool
	r.NeedsOpenTofu = r.Tree.Module.Encrypted
	for node := range r.Tree.All() {
		if node.Module == nil {
			continue
		}
		tofuFiles := slices.DeleteFunc(slices.Clone(node.Module.Files), func(name string) bool {
			return filepath.Ext(strings.TrimSuffix(name, ".json")) != ".tofu"
		})
		differs = differs || len(tofuFiles) > 0
		prefers = prefers || len(tofuFiles) > 0 && node == r.Tree
		// Files that each hide a .tf file are written for both products.
		r.NeedsOpenTofu = r.NeedsOpenTofu || len(tofuFiles) > len(node.Module.Ignored)
	}
	if !differs && !r.NeedsOpenTofu {
		r.product = config.Terraform
		return nil
	}

	if finder == nil {
		finder = &cli.Finder{}
	}
	if _, err := cli.Find("tofu"); err == nil && prefers && finder.Named == "" {
		r.NeedsOpenTofu = true
	}
	// A program that is missing or will not do is refused before any work, but is no reason not to list the root.
	if program, err := finder.For(context.Background(), r.Place, r.NeedsOpenTofu); err == nil && !program.OpenTofu {
		r.product = config.Terraform
		r.Tree, err = loader.Tree(r.sourceRoot(""))
		return err
	}
	return nil
}

// sourceRoot leaves out installed modules, so that the order and the shards are the same before and after an init.
func (r *Root) sourceRoot(workspace string) config.Root {
	root := config.Root{Dir: r.Dir, Product: r.product, Workspace: workspace, Env: r.Place.Env}
	for _, flag := range r.planFlags.Variables() {
		if file, isFile := strings.CutPrefix(flag, "-var-file="); isFile {
			root.Variables = append(root.Variables, config.VariableFlag{File: file})
		} else {
			name, value, _ := strings.Cut(strings.TrimPrefix(flag, "-var="), "=")
			root.Variables = append(root.Variables, config.VariableFlag{Name: name, Value: value})
		}
	}
	return root
}

func (r *Root) evaluate(loader *config.Loader, links *linkResolver) (err error) {
	if r.Tree, err = loader.Tree(r.sourceRoot(r.EffectiveWorkspace())); err != nil {
		return err
	}
	r.evaluation = r.Tree.Evaluate()
	r.findState(links)
	for _, remote := range r.evaluation.RemoteStates() {
		r.Reads = append(r.Reads, StateRead{RemoteState: remote, address: r.addressOf(remote, links)})
	}
	return nil
}

func refuseUnusable(roots []*Root) error {
	for _, root := range roots {
		if root.unusable != nil {
			return fmt.Errorf("cannot work on the root %q: %w", root.Name, root.unusable)
		}
	}
	return nil
}
