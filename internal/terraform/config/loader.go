package config

import (
	"errors"
	"path/filepath"
	"slices"
	"sync"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/once"
)

// Loader reads each folder once, however many roots use it. The zero value is ready, and safe for concurrent use.
type Loader struct {
	folders  once.Map[string, *folder]
	resolved once.Map[string, string]
}

// folder holds a module for each product. They are one, unless the folder has .tofu files.
type folder struct {
	modules [2]func() *Module
	err     error
}

// Module returns what the product reads in dir, which should be absolute and free of symlinks. The error is for a
// folder that cannot be listed or a file over the limit, and is an [*EmptyFolderError] if there is nothing to read.
func (l *Loader) Module(dir string, product Product) (*Module, error) {
	loaded := l.folders.Get(dir, func() *folder { return loadFolder(dir) })
	if loaded.err != nil {
		return nil, loaded.err
	}
	return loaded.modules[product](), nil
}

func loadFolder(dir string) *folder {
	files, err := readFolder(dir)
	if err != nil {
		return &folder{err: err}
	}
	loaded := &folder{err: checkFolder(dir, files)}
	for _, product := range []Product{Terraform, OpenTofu} {
		loaded.modules[product] = sync.OnceValue(func() *Module { return decodeModule(dir, files, product) })
	}
	if !slices.ContainsFunc(files, func(f file) bool { return isTofuFile(f.name) }) {
		loaded.modules[OpenTofu] = loaded.modules[Terraform]
	}
	return loaded
}

// resolve follows the symlinks in a path, which it leaves as it is if it does not exist.
func (l *Loader) resolve(path string) string {
	return l.resolved.Get(path, func() string {
		if target, err := filepath.EvalSymlinks(path); err == nil {
			return target
		}
		return path
	})
}

// Tree reads a root and the modules that it calls. The error is that of [Loader.Module] for the root's own folder.
func (l *Loader) Tree(root Root, sources func(*Tree) Sources) (*Tree, error) {
	module, err := l.Module(root.Dir, root.Product)
	if err != nil {
		return nil, err
	}
	var installed map[string]string
	if root.DataDir != "" && len(module.Calls) > 0 {
		installed = installedModules(root.Path(root.DataDir))
	}
	tree := &Tree{Module: module, Root: &root}
	tree.grow(sources(tree), func(node *Tree) (*Module, error) {
		dir, isInstalled := installed[node.key()]
		switch local := localDir(node.Source); {
		case local != "":
			dir = fromDir(node.Parent.Module.Dir, local)
		case isInstalled:
			dir = root.Path(dir)
		case node.Source == "":
			return nil, errors.New("its source cannot be evaluated")
		default:
			return nil, nil
		}
		dir = l.resolve(dir)
		module, err := l.Module(dir, root.Product)
		if _, isEmpty := errors.AsType[*EmptyFolderError](err); isEmpty {
			return &Module{Dir: dir}, nil
		}
		return module, err
	})
	return tree, nil
}
