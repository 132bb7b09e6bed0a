package rules

import (
	"os"
	"path/filepath"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// readSource returns nil if there is no source, or it cannot be read.
func (f Facts) readSource() *config.Tree {
	if f.Source == nil {
		return nil
	}
	tree, err := f.Source()
	if err != nil {
		return nil
	}
	return tree
}

// sourceModule returns nil if the source of that module is not at hand, or not all of it is understood.
func (r *review) sourceModule(address string) *config.Tree {
	node, _ := r.source().Find(address)
	if node == nil || node.Module == nil || len(node.Module.Problems) > 0 {
		return nil
	}
	return node
}

// sourceModules returns those of which the source is at hand.
func (r *review) sourceModules() (nodes []*config.Tree) {
	if tree := r.source(); tree != nil {
		for node := range tree.All() {
			if node.Module != nil {
				nodes = append(nodes, node)
			}
		}
	}
	return nodes
}

// sourceOf returns the block that declares a resource, or nil.
func (r *review) sourceOf(address string) *config.Resource {
	return r.source().Resource(address)
}

// position returns where the user can change an object, or the zero position. For one in a module that init installs,
// that is the call in their own files.
func (r *review) position(o object) config.Position {
	node, rest := r.source().Find(o.Address)
	if node == nil || o.Mode == planMode {
		return config.Position{}
	}
	if rest == "" && node.Parent != nil && !isInstalled(node.Parent) {
		return node.Call.Position
	}
	if isInstalled(node) {
		for isInstalled(node.Parent) {
			node = node.Parent
		}
		return node.Call.Position
	}
	switch {
	case o.Mode == provisionerMode && o.block.provisioner.inSource != nil:
		return o.block.provisioner.inSource.Position
	case o.Mode == providerMode && node.Module != nil:
		if declared := node.Module.Providers[providerKey(o.block.provider)]; declared != nil {
			return declared.Position
		}
		if required := node.Module.RequiredProviders[o.Name]; required != nil {
			return required.Position
		}
	}
	position, _ := r.source().Position(o.Address)
	return position
}

func isInstalled(node *config.Tree) bool {
	return node.Parent != nil && node.LocalDir == ""
}

// providerKey returns the key in [source.Module.Providers].
func providerKey(provider *plan.ProviderConfig) string {
	if provider.Alias == "" {
		return provider.Name
	}
	return provider.Name + "." + provider.Alias
}

// workingDir is free of symbolic links, as the folders of roots are. It is empty if it cannot be found.
func workingDir() string {
	dir, _ := os.Getwd()
	dir, _ = filepath.EvalSymlinks(dir)
	return dir
}

// shownPath returns a path as reports give it.
func shownPath(workingDir, path string) string {
	if relative, err := filepath.Rel(workingDir, path); err == nil && filepath.IsAbs(path) {
		path = relative
	}
	return filepath.ToSlash(path)
}
