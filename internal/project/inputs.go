package project

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/pathpattern"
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

func fileCalls(node hclsyntax.Node) (calls []*hclsyntax.FunctionCallExpr) {
	_ = hclsyntax.VisitAll(node, func(node hclsyntax.Node) hcl.Diagnostics {
		call, isCall := node.(*hclsyntax.FunctionCallExpr)
		if isCall && (strings.HasPrefix(call.Name, "file") || call.Name == "templatefile") {
			calls = append(calls, call)
		}
		return nil
	})
	return calls
}

func localsUsedIn(block *hclsyntax.Block) (names []string) {
	for _, attribute := range block.Body.Attributes {
		for _, reference := range attribute.Expr.Variables() {
			if reference.RootName() != "local" || len(reference) < 2 {
				continue
			}
			switch step := reference[1].(type) {
			case hcl.TraverseAttr:
				names = append(names, step.Name)
			case hcl.TraverseIndex:
				if name := ""; hclfile.StoreValue(step.Key, &name) {
					names = append(names, name)
				}
			}
		}
	}
	return names
}
