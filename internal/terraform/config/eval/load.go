package eval

import "github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"

// Load reads a root and the modules that it calls, whose sources it evaluates.
// The error is that of [config.Loader.Module] for the root's own folder.
func Load(loader *config.Loader, root config.Root) (*config.Tree, error) {
	return loader.Tree(root, func(tree *config.Tree) config.Sources { return New(tree) })
}

// LoadSaved reads the configuration that a saved plan holds. See [config.ReadSaved].
func LoadSaved(planFile string, root config.Root) (*config.Tree, error) {
	return config.ReadSaved(planFile, root, func(tree *config.Tree) config.Sources { return WithPlan(tree, Plan{}) })
}

// WithInstalled returns the tree with the modules that init has put in a data directory.
func WithInstalled(tree *config.Tree, dataDir string) (*config.Tree, error) {
	for node := range tree.All() {
		if node.Module == nil {
			root := *tree.Root
			root.DataDir = dataDir
			return Load(new(config.Loader), root)
		}
	}
	return tree, nil
}
