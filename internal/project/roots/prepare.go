package roots

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/git"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/process"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/regularfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/backend"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/eval"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/lockfile"
)

// Invocation is how Terraform would be started, in any root.
type Invocation struct {
	// Env is our environment, and Flags are those for terraform plan.
	Env   []string
	Flags cli.Flags
	// Finder is asked only about a root that the two products read differently. Nil stands for the programs on PATH.
	Finder *cli.Finder
	// formerPath is set for the roots of the merge base. It returns the copy that a file has there.
	formerPath func(string) string
}

// preparer reads the .tf files of roots. It keeps what it has read, since many roots share modules.
type preparer struct {
	loader   config.Loader
	symlinks project.Symlinks
}

// prepare gives each root its environment, its data directory and its modules, and works out which state it has and
// which it reads. A root for which that fails is marked unusable.
func (p *preparer) prepare(roots []*Root, invocation Invocation) {
	eachInParallel(roots, func(root *Root) { root.unusable = setEnvironment(root, invocation) })

	dirUsers, dataDirUsers := map[string]int{}, map[string]int{}
	for _, root := range roots {
		dirUsers[root.Dir]++
		dataDirUsers[root.DataDir()]++
	}
	eachInParallel(roots, func(root *Root) {
		if root.unusable != nil {
			return
		}
		root.SharesDir = dirUsers[root.Dir] > 1
		if root.unusable = p.readModules(root, dataDirUsers[root.DataDir()] > 1, invocation); root.unusable == nil {
			p.findStates(root)
		}
	})
}

func setEnvironment(root *Root, invocation Invocation) error {
	var entries []string
	for _, name := range slices.Sorted(maps.Keys(root.Environment)) {
		entries = append(entries, name+"="+root.Environment[name])
	}
	if root.Workspace != "" {
		entries = append(entries, "TF_WORKSPACE="+root.Workspace)
	}
	inherited := invocation.Env
	if inherited == nil {
		inherited = os.Environ()
	}
	// Terraform would look for a relative cache in each root's own folder.
	if cache := process.Getenv(inherited, "TF_PLUGIN_CACHE_DIR"); cache != "" && !filepath.IsAbs(cache) {
		cache, _ = filepath.Abs(cache)
		entries = slices.Insert(entries, 0, "TF_PLUGIN_CACHE_DIR="+cache)
	}
	root.Workdir = cli.Workdir{Dir: root.Dir, Env: git.Environment(root.Dir, inherited)}.With(entries...)
	if !project.IsDir(root.Dir) {
		return fmt.Errorf("there is no folder %s", root.Path)
	}

	var err error
	root.InitFlags, err = cli.EnvFlags(root.Workdir, "init")
	if invocation.formerPath != nil {
		moveFiles(root.InitFlags, "-backend-config", invocation.formerPath)
		root.BackendFiles = slices.Clone(root.BackendFiles)
		for i, file := range root.BackendFiles {
			root.BackendFiles[i] = invocation.formerPath(file)
		}
	}
	return err
}

func setPlanFlags(root *Root, module *config.Module, invocation Invocation) error {
	fromEnv, err := cli.EnvFlags(root.Workdir, "plan")
	if err != nil {
		return err
	}
	root.variableTexts = map[string]string{}
	for name, value := range config.InOrder(root.Variables) {
		if root.variableTexts[name], err = module.VariableText(name, value); err != nil {
			return err
		}
	}
	root.planFlags = slices.Concat(fromEnv, root.VariableFlags(), invocation.Flags)
	if invocation.formerPath != nil {
		moveFiles(root.planFlags, "-var-file", invocation.formerPath)
	}
	return nil
}

// moveFiles changes each absolute path that a flag is given, with an equals sign or as the next word.
func moveFiles(flags cli.Flags, name string, move func(string) string) {
	for i, word := range flags {
		flag, file, _ := strings.Cut(word, "=")
		if strings.HasSuffix(flag, name) && filepath.IsAbs(file) {
			flags[i] = flag + "=" + move(file)
		} else if i > 0 && strings.HasSuffix(flags[i-1], name) && filepath.IsAbs(word) {
			flags[i] = move(word)
		}
	}
}

// readModules reads the root as the program that will run in it does, and chooses its data directory.
func (p *preparer) readModules(root *Root, sharesDataDir bool, invocation Invocation) error {
	isGivenBackend := root.backendConfigs() != nil
	ownsDataDir := func(module *config.Module) bool {
		return sharesDataDir || isGivenBackend || module.Backend != nil && module.Backend.UsesVariables()
	}
	// Installed modules are left out, so that every job gets the same order and shards, before or after an init.
	read := func(product config.Product) (*config.Tree, error) {
		module, err := p.loader.Module(root.Dir, product)
		if err == nil {
			err = setPlanFlags(root, module, invocation)
		}
		if err != nil {
			return nil, err
		}
		return eval.Load(&p.loader, config.Root{
			Dir: root.Dir, Product: product, Env: root.Workdir.Env, Variables: root.planFlags.Assignments(),
			Workspace: cmp.Or(root.Workdir.SelectedWorkspace(ownsDataDir(module)), "default"),
		})
	}

	product := config.Terraform
	tree, err := read(product)
	if err != nil {
		return err
	}
	if productsDiffer(tree) {
		forOpenTofu, err := read(config.OpenTofu)
		if err != nil {
			return err
		}
		finder := cmp.Or(invocation.Finder, &cli.Finder{})
		root.NeedsOpenTofu = finder.NeedsOpenTofu(forOpenTofu)
		// A program that is missing or will not do stops a run before any work, but the root can still be listed.
		program, err := finder.For(context.Background(), root.Workdir, root.NeedsOpenTofu)
		if err != nil || program.OpenTofu {
			product, tree = config.OpenTofu, forOpenTofu
		}
	}
	root.Tree = tree
	if root.BackendFlags() != nil && tree.Module.Backend == nil && tree.Module.Problems == nil {
		return fmt.Errorf("it has backend settings, but %s has no backend block that %s reads, so they would be ignored\n"+
			"Add one", root.Path, product)
	}
	if root.OwnsDataDir = ownsDataDir(tree.Module); root.OwnsDataDir {
		// A relative path keeps path.module the same in every checkout.
		root.Workdir = root.Workdir.With("TF_DATA_DIR=" + filepath.Join(root.Workdir.DataDir(), "tfassert", root.ID))
	}
	return nil
}

// productsDiffer reports whether it matters which of Terraform and OpenTofu reads a root.
func productsDiffer(tree *config.Tree) bool {
	for node := range tree.All() {
		if node.Module != nil && len(node.Module.Ignored) > 0 {
			return true
		}
	}
	return tree.Module.Encrypted
}

// findStates sets the identity of the root's own state, and of each that it reads.
func (p *preparer) findStates(root *Root) {
	root.evaluation = eval.New(root.Tree)
	inRoot := func(use backend.Config) backend.Config {
		use.Getenv = root.Workdir.Getenv
		use.ResolvePath = func(path string) string { return p.symlinks.Resolve(root.Workdir.Path(path)) }
		return use
	}

	root.backend = inRoot(backend.Config{Settings: backend.Settings{}, Workspace: root.EffectiveWorkspace()})
	if block := root.Tree.Module.Backend; block != nil {
		root.backend.Type = block.Type
		root.BackendSettings = givenBackendSettings(root)
		// The user's own init may have been given more.
		if !root.OwnsDataDir {
			root.backend.Settings = backend.ReadRecord(root.Workdir.BackendRecord(), block.Type).Settings()
		}
		root.backend.Settings.Override(root.BackendSettings)
	}
	root.state = root.backend.Identity()

	for _, remote := range root.evaluation.RemoteStates() {
		use := inRoot(backend.OfRemoteState(remote.Backend, remote.Workspace, remote.Config))
		root.Reads = append(root.Reads, StateRead{RemoteState: remote, state: use.Identity()})
	}
}

// givenBackendSettings returns the settings of the backend block, with those that our init is given.
func givenBackendSettings(root *Root) backend.Settings {
	settings := backend.SettingsOf(cty.ObjectVal(root.evaluation.Backend()))
	for _, flag := range root.backendConfigs() {
		if name, value, isSetting := strings.Cut(flag, "="); isSetting {
			settings.Override(backend.SettingsOfFlag(name, value))
		} else if flag != "" {
			settings.Override(backend.SettingsOfFile(root.Workdir.Path(flag)))
		}
	}
	return settings
}

func checkUsable(roots []*Root) error {
	for _, root := range roots {
		if err := cmp.Or(root.unusable, checkPathsAreText(root), checkNoPipes(root)); err != nil {
			return fmt.Errorf("cannot work on the root %q: %w", root.Name, err)
		}
	}
	return nil
}

// checkPathsAreText rejects a root that could be planned but not applied, since its paths are handed on as JSON.
func checkPathsAreText(root *Root) error {
	paths := []string{root.Dir}
	for _, file := range root.files {
		paths = append(paths, file.Paths...)
	}
	for _, path := range paths {
		if !utf8.ValidString(path) {
			return fmt.Errorf("the path %q is not valid UTF-8\nRename the folder or the file", path)
		}
	}
	return nil
}

// checkNoPipes rejects a named pipe in the place of a file that Terraform opens unasked, and would wait for forever.
func checkNoPipes(root *Root) error {
	if root.Tree == nil {
		return nil
	}
	files := []string{root.Workdir.BackendRecord(), root.Workdir.DataPath("environment")}
	entries, _ := os.ReadDir(root.Dir)
	for _, entry := range entries {
		name := entry.Name()
		if !entry.Type().IsRegular() && isReadUnasked(name) {
			files = append(files, filepath.Join(root.Dir, name))
		}
	}
	// A module's file that is a pipe could not be read.
	for _, problem := range root.Tree.Problems() {
		files = append(files, problem.Position.File)
	}
	for _, file := range files {
		if err := regularfile.Check(file); err != nil {
			return err
		}
	}
	return nil
}

// isReadUnasked reports whether Terraform reads a root's file of that name without being given it.
func isReadUnasked(name string) bool {
	return config.IsConfigFile(name) || config.IsAutomaticVariableFile(name) || name == lockfile.Name
}
