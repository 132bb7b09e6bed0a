package config

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// FunctionCalls returns the sorted positions at which the tree calls a function, such as "provider::assert::that".
func (t *Tree) FunctionCalls(name string) (positions []Position) {
	seen := map[*Module]bool{nil: true}
	for node := range t.All() {
		if seen[node.Module] {
			continue
		}
		seen[node.Module] = true
		node.Module.eachExpression(func(expr hclsyntax.Expression) {
			_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
				if call, isCall := node.(*hclsyntax.FunctionCallExpr); isCall && call.Name == name {
					positions = append(positions, positionOf(call.NameRange))
				}
				return nil
			})
		})
	}
	slices.SortFunc(positions, func(a, b Position) int { return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line)) })
	return positions
}
