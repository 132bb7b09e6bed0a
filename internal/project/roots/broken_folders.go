package roots

import (
	"cmp"
	"slices"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
)

// brokenFolders makes a root of each touched folder that cannot be read and is no module, so that its plan fails.
// The commit may have broken the very file that held its backend.
func (t *toucher) brokenFolders(request Request) ([]*Root, error) {
	var broken []*Root
	for _, folder := range t.unreadable {
		if t.byDir[folder.dir] != nil || t.changeInModule(folder.dir) == "" || !t.isInScope(folder.dir) || t.isCalled(folder.dir) {
			continue
		}
		roots, err := t.rootsIn(folder.dir)
		for _, root := range roots {
			err = cmp.Or(err, t.govern(root), t.setPolicy(root))
		}
		if err != nil {
			return nil, err
		}
		t.prepare(roots, request.Invocation)
		broken = append(broken, roots...)
	}
	return slices.DeleteFunc(broken, func(root *Root) bool { return !request.Only.Select(root.Name) }), nil
}

// isInScope reports whether discovery would have taken a folder with a backend.
func (t *toucher) isInScope(dir string) bool {
	return t.discovered != "" && project.Contains(t.discovered, dir)
}

func (t *toucher) isCalled(dir string) bool {
	return slices.ContainsFunc(t.all, func(root *Root) bool {
		if root.Tree == nil {
			return false
		}
		for node := range root.Tree.All() {
			if node.Module != nil && node.Module.Dir == dir {
				return true
			}
		}
		return false
	})
}
