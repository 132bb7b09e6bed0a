package eval

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
)

// textMakers are the functions whose result can be a path although no argument looks like one.
var textMakers = []string{
	"abspath", "pathexpand", "dirname", "basename", "base64decode", "base64gunzip", "textdecodebase64", "urldecode",
	"jsondecode", "yamldecode", "templatestring",
}

// mayNamePaths reports whether anything in a root could give it a path: an expression, or the value of a variable.
// This takes no evaluation, and a module is looked at once for all the roots that call it.
func (c *PathCache) mayNamePaths(e *Evaluation) bool {
	for node := range e.tree.All() {
		if module := node.Module; module != nil && c.withPaths.Get(module, func() bool { return hasPathSource(module) }) {
			return true
		}
	}
	return slices.ContainsFunc(slices.Collect(maps.Values(e.tree.Module.Variables)), func(v *config.Variable) bool {
		given := e.givenTo(v)
		return given != cty.NilVal && holdsPathText(withoutAnyOrigin(given))
	})
}

func hasPathSource(module *config.Module) bool {
	return module.HasSyntax(func(node hclsyntax.Node) bool {
		switch node := node.(type) {
		case *hclsyntax.FunctionCallExpr:
			name := strings.TrimPrefix(node.Name, "core::")
			return strings.Contains(name, "::") || slices.Contains(fileFunctions, name) || slices.Contains(textMakers, name)
		case *hclsyntax.ScopeTraversalExpr:
			return node.Traversal.RootName() == "path"
		case *hclsyntax.LiteralValueExpr:
			return holdsPathText(node.Val)
		}
		return false
	})
}

// holdsPathText reports whether a value has a string or a key that is a relative path, or could be the start of one.
func holdsPathText(value cty.Value) bool {
	if text, isText := textOf(value); isText {
		return text == "." || strings.Contains(text, "..") || strings.Contains(text, "./")
	}
	if !value.IsKnown() || value.IsNull() || !value.CanIterateElements() {
		return false
	}
	for key, element := range value.Elements() {
		if holdsPathText(key) || holdsPathText(element) {
			return true
		}
	}
	return false
}
