package config

import (
	"path/filepath"
	"slices"
	"sync"
)

// Loader reads each folder once, however many roots use it. The zero value is ready, and safe for concurrent use.
type Loader struct {
	folders  onceEach[*folder]
	resolved onceEach[string]
}

// folder holds a module for each product. They are one, unless the folder has .tofu files.
type folder struct {
	modules [2]func() *Module
	err     error
}

// Module returns what the product reads in dir, which should be absolute and free of symbolic links.
// The error is for a folder that cannot be listed or a file over the limit, and is an [*EmptyFolderError] if there is nothing to read.
func (l *Loader) Module(dir string, product Product) (*Module, error) {
	loaded := l.folders.get(dir, loadFolder)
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
	digest, err := digestOf(dir, files)
	loaded := &folder{err: err}
	for _, product := range []Product{Terraform, OpenTofu} {
		loaded.modules[product] = sync.OnceValue(func() *Module {
			module := decodeModule(dir, files, product)
			module.Digest = digest
			return module
		})
	}
	if !slices.ContainsFunc(files, func(f file) bool { return isTofuFile(f.name) }) {
		loaded.modules[OpenTofu] = loaded.modules[Terraform]
	}
	return loaded
}

// resolve follows the symbolic links in a path, which it leaves as it is if it does not exist.
func (l *Loader) resolve(path string) string {
	return l.resolved.get(path, func(path string) string {
		if target, err := filepath.EvalSymlinks(path); err == nil {
			return target
		}
		return path
	})
}

// NeedsOpenTofu returns the file that shows a root to be written for OpenTofu, or "". That is a .tofu file or an
// encryption block in the root, or a .tofu file in a local module that has no .tf file of the same name for Terraform.
func (l *Loader) NeedsOpenTofu(dir string) string {
	tree, err := l.Tree(Root{Dir: dir, Product: OpenTofu})
	if err != nil {
		return ""
	}
	for node := range tree.All() {
		if node.Module == nil {
			continue
		}
		for _, name := range node.Module.Files {
			stem, language, syntax := splitName(name)
			if language == ".tofu" && (node == tree || !slices.Contains(node.Module.Ignored, stem+".tf"+syntax)) {
				return filepath.Join(node.Module.Dir, name)
			}
		}
	}
	for _, block := range tree.Module.others {
		if block.Type == "encryption" {
			return block.TypeRange.Filename
		}
	}
	return ""
}

// onceEach computes one value for each key, while other callers for that key wait.
type onceEach[V any] struct{ entries sync.Map }

func (o *onceEach[V]) get(key string, compute func(string) V) V {
	entry, found := o.entries.Load(key)
	if !found {
		entry, _ = o.entries.LoadOrStore(key, sync.OnceValue(func() V { return compute(key) }))
	}
	return entry.(func() V)()
}
