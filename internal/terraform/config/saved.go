package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/once"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/planfile"
)

// ReadSaved reads the configuration that a saved plan holds, which is the one that was planned. It fails for a plan
// that is encrypted. Of the root, Dir says where positions start, and Product is not needed.
func ReadSaved(planFile string, root Root, sources func(*Tree) Sources) (*Tree, error) {
	saved, err := planfile.Read(planFile, (*planfile.File).Source)
	if err != nil {
		return nil, fmt.Errorf("cannot read the source in %s: %w", planFile, err)
	}
	var modules once.Map[*planfile.Module, *Module]
	find := func(key string) (*Module, error) {
		folder := saved.Modules[key]
		if folder == nil {
			return nil, errors.New("the saved plan does not list the module")
		}
		return modules.Try(folder, func() (*Module, error) { return decodeSaved(root.Path(folder.Dir), folder) })
	}
	module, err := find("")
	if err != nil {
		return nil, fmt.Errorf("cannot read the source in %s: %w", planFile, err)
	}
	tree := &Tree{Module: module, Root: &root, savedLock: saved.Lock}
	tree.grow(sources(tree), func(node *Tree) (*Module, error) { return find(node.key()) })
	return tree, nil
}

func decodeSaved(dir string, folder *planfile.Module) (*Module, error) {
	if folder.Err != nil {
		return nil, folder.Err
	}
	var files []file
	for _, name := range inReadingOrder(slices.Sorted(maps.Keys(folder.Files))) {
		files = append(files, file{name: name, content: folder.Files[name]})
	}
	// Terraform saves no .tofu file, so OpenTofu's choice of files suits both.
	return decodeModule(dir, files, OpenTofu), nil
}
