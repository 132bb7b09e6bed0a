package expr

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/graph"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
)

// wrapper is the start of each node of ours. hcl allows no other kind of node than its own, so it must be embedded.
type wrapper struct{ hclsyntax.ParenthesesExpr }

type wrapping interface{ inner() *hclsyntax.Expression }

func wrap(node hclsyntax.Expression) wrapper {
	return wrapper{hclsyntax.ParenthesesExpr{Expression: node, SrcRange: node.Range()}}
}

func (w *wrapper) inner() *hclsyntax.Expression {
	return &w.Expression
}

// fetchExpr is a node that only fetches a value, so that try can take it with any unknown parts.
type fetchExpr struct{ wrapper }

// IsReference implements [functions.Reference].
func (*fetchExpr) IsReference() {}

// Unwrap returns what stands inside any parentheses and nodes of ours.
func Unwrap(node hclsyntax.Expression) hclsyntax.Expression {
	switch e := node.(type) {
	case *hclsyntax.ParenthesesExpr:
		return Unwrap(e.Expression)
	case wrapping:
		return Unwrap(*e.inner())
	}
	return node
}

// Operands returns the places of a node's direct parts.
func Operands(node hclsyntax.Expression) []*hclsyntax.Expression {
	places, _ := operands(node)
	return places
}

// operands returns false for a kind of node that a later hcl has added.
func operands(node hclsyntax.Expression) (places []*hclsyntax.Expression, isKnownKind bool) {
	add := func(parts []hclsyntax.Expression) {
		for i := range parts {
			places = append(places, &parts[i])
		}
	}
	switch e := node.(type) {
	case *hclsyntax.LiteralValueExpr, *hclsyntax.ScopeTraversalExpr, *hclsyntax.AnonSymbolExpr:
	case *hclsyntax.ParenthesesExpr:
		places = append(places, &e.Expression)
	case wrapping:
		places = append(places, e.inner())
	case *hclsyntax.RelativeTraversalExpr:
		places = append(places, &e.Source)
	case *hclsyntax.IndexExpr:
		places = append(places, &e.Collection, &e.Key)
	case *hclsyntax.SplatExpr:
		places = append(places, &e.Source, &e.Each)
	case *hclsyntax.UnaryOpExpr:
		places = append(places, &e.Val)
	case *hclsyntax.BinaryOpExpr:
		places = append(places, &e.LHS, &e.RHS)
	case *hclsyntax.ConditionalExpr:
		places = append(places, &e.Condition, &e.TrueResult, &e.FalseResult)
	case *hclsyntax.ForExpr:
		places = append(places, &e.CollExpr, &e.KeyExpr, &e.ValExpr, &e.CondExpr)
	case *hclsyntax.FunctionCallExpr:
		add(e.Args)
	case *hclsyntax.TupleConsExpr:
		add(e.Exprs)
	case *hclsyntax.TemplateExpr:
		add(e.Parts)
	case *hclsyntax.TemplateWrapExpr:
		places = append(places, &e.Wrapped)
	case *hclsyntax.TemplateJoinExpr:
		places = append(places, &e.Tuple)
	case *hclsyntax.ObjectConsExpr:
		for i := range e.Items {
			places = append(places, &e.Items[i].KeyExpr, &e.Items[i].ValueExpr)
		}
	case *hclsyntax.ObjectConsKeyExpr:
		if e.ForceNonLiteral || hcl.ExprAsKeyword(e.Wrapped) == "" {
			places = append(places, &e.Wrapped)
		}
	default:
		return nil, false
	}
	return slices.DeleteFunc(places, func(place *hclsyntax.Expression) bool { return *place == nil }), true
}

// replace gives each node below the top one to f, innermost first, and puts the result in its place.
func replace(node hclsyntax.Expression, f func(hclsyntax.Expression) hclsyntax.Expression) {
	for _, place := range Operands(node) {
		replace(*place, f)
		*place = f(*place)
	}
}

// Find returns the nodes of one kind in an expression or a block, outermost first.
func Find[T hclsyntax.Expression](syntax hclsyntax.Node) (found []T) {
	_ = hclsyntax.VisitAll(syntax, func(node hclsyntax.Node) hcl.Diagnostics {
		if wanted, isWanted := node.(T); isWanted {
			found = append(found, wanted)
		}
		return nil
	})
	return found
}

// CallsOf returns the calls of some functions in an expression or a block, or all calls if it is given no names.
func CallsOf(syntax hclsyntax.Node, functions ...string) []*hclsyntax.FunctionCallExpr {
	return slices.DeleteFunc(Find[*hclsyntax.FunctionCallExpr](syntax), func(call *hclsyntax.FunctionCallExpr) bool {
		return functions != nil && !slices.Contains(functions, call.Name)
	})
}

// Comparisons returns the uses of == and != in an expression.
func Comparisons(syntax hclsyntax.Expression) []*hclsyntax.BinaryOpExpr {
	return slices.DeleteFunc(Find[*hclsyntax.BinaryOpExpr](syntax), func(e *hclsyntax.BinaryOpExpr) bool {
		return e.Op != hclsyntax.OpEqual && e.Op != hclsyntax.OpNotEqual
	})
}

// guardedNodes returns those whose errors try or can would hide.
func guardedNodes(syntax hclsyntax.Expression) map[hclsyntax.Expression]bool {
	guarded := map[hclsyntax.Expression]bool{}
	for _, guard := range CallsOf(syntax, "try", "can") {
		if !guarded[guard] {
			maps.Copy(guarded, graph.Set(Find[hclsyntax.Expression](guard)))
		}
	}
	return guarded
}

// traversalOf returns nil for anything but a reference.
func traversalOf(node hclsyntax.Expression) hcl.Traversal {
	if reference, isReference := Unwrap(node).(*hclsyntax.ScopeTraversalExpr); isReference {
		return reference.Traversal
	}
	return nil
}

// FirstAttribute returns "tags" for self.tags.owner or self["tags"], and "" for a reference to the whole object.
func FirstAttribute(reference hcl.Traversal) string {
	if len(reference) < 2 {
		return ""
	}
	return hclfile.StepName(reference[1])
}

// Spell returns the text of a reference, or of some of its steps.
func Spell(steps hcl.Traversal) string {
	return string(hclwrite.TokensForTraversal(steps).Bytes())
}
