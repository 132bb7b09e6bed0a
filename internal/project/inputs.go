package project

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/pathpattern"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/expr"
)

// Inputs are the paths on which the declarations of a [File] depend.
type Inputs struct {
	// Files matter by their content.
	Files []string
	// Folders matter by the names below them.
	Folders []string
	// Anything is set if a path cannot be told.
	Anything bool
}

// addCall notes what a call of file, fileset or their kin reads. Its paths start at dir.
func (i *Inputs) addCall(call *hclsyntax.FunctionCallExpr, ctx *hcl.EvalContext, dir string) {
	arguments := make([]string, max(2, len(call.Args)))
	for index, argument := range call.Args {
		value, diags := argument.Value(ctx)
		if diags.HasErrors() || !hclfile.StoreValue(value, &arguments[index]) {
			i.Anything = true
		}
	}
	path := hclfile.PathFrom(dir, arguments[0])
	if call.Name == "fileset" {
		i.Folders = append(i.Folders, pathpattern.New(path, "./"+pathpattern.GlobText(arguments[1])).Base)
	} else {
		i.Files = append(i.Files, path)
	}
}

func fileCalls(node hclsyntax.Node) []*hclsyntax.FunctionCallExpr {
	return slices.DeleteFunc(expr.CallsOf(node), func(call *hclsyntax.FunctionCallExpr) bool {
		return !strings.HasPrefix(call.Name, "file") && call.Name != "templatefile"
	})
}

func localsUsedIn(block *hclsyntax.Block) (names []string) {
	for _, attribute := range block.Body.Attributes {
		for _, reference := range attribute.Expr.Variables() {
			if name := expr.FirstAttribute(reference); reference.RootName() == expr.Local && name != "" {
				names = append(names, name)
			}
		}
	}
	return names
}
