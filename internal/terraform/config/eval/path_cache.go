package eval

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/digest"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/once"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
)

// PathCache shares work among the searches for the paths of many roots. It is safe for concurrent use.
type PathCache struct {
	loader *config.Loader
	// decoded holds what each function has made of each text.
	decoded      once.Map[[2]string, outcome]
	anyWorkspace once.Map[string, []Path]
	withPaths    once.Map[*config.Module, bool]
}

// NewPathCache takes the loader that has read the roots.
func NewPathCache(loader *config.Loader) *PathCache {
	return &PathCache{loader: loader}
}

// Paths is [Evaluation.Paths].
func (c *PathCache) Paths(e *Evaluation) []Path {
	if !c.mayNamePaths(e) {
		return nil
	}
	return e.findPaths(c)
}

// InAnyWorkspace returns all that a root may read, in its own workspace or any other. It is worked out once for the
// roots that differ in nothing else. It is false if that cannot be told.
func (c *PathCache) InAnyWorkspace(tree *config.Tree) (_ []Path, ok bool) {
	root := *tree.Root
	root.Workspace = ""
	root.Env = slices.DeleteFunc(slices.Clone(root.Env), func(entry string) bool { return !strings.HasPrefix(entry, "TF_VAR_") })
	paths := c.anyWorkspace.Get(digest.Of(root), func() []Path {
		general, err := Load(c.loader, root)
		if err != nil {
			return nil
		}
		e := New(general)
		if paths := c.Paths(e); e.Problems() == nil {
			return append([]Path{}, paths...)
		}
		return nil
	})
	return paths, paths != nil
}

// askFunction decodes each document once, since many roots read the same files of settings.
func (c *PathCache) askFunction(name string, arguments []cty.Value) outcome {
	isText := len(arguments) == 1 && !arguments[0].IsMarked() && arguments[0].IsKnown() &&
		arguments[0].Type() == cty.String && !arguments[0].IsNull()
	if !isText || name != "jsondecode" && name != "yamldecode" {
		return askFunction(name, arguments...)
	}
	return c.decoded.Get([2]string{name, arguments[0].AsString()}, func() outcome { return askFunction(name, arguments...) })
}
