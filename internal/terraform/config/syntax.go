package config

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// inOrder yields the entries of a map by sorted key.
func inOrder[V any](entries map[string]V) iter.Seq2[string, V] {
	return func(yield func(string, V) bool) {
		if len(entries) == 0 {
			return
		}
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			if !yield(key, entries[key]) {
				return
			}
		}
	}
}

// eachExpression visits the expression of every attribute in a body, at any depth.
func eachExpression(body *hclsyntax.Body, visit func(hclsyntax.Expression)) {
	for _, attribute := range body.Attributes {
		visit(attribute.Expr)
	}
	for _, block := range body.Blocks {
		eachExpression(block.Body, visit)
	}
}

// expressionOf returns the expression of an attribute, or nil if the body lacks it.
func expressionOf(body *hclsyntax.Body, name string) hclsyntax.Expression {
	if attribute := body.Attributes[name]; attribute != nil {
		return attribute.Expr
	}
	return nil
}

// lifecycleArgument returns nil if the body has no lifecycle block with that argument.
func lifecycleArgument(body *hclsyntax.Body, name string) hclsyntax.Expression {
	for _, block := range body.Blocks {
		if block.Type == "lifecycle" {
			return expressionOf(block.Body, name)
		}
	}
	return nil
}

// constant returns the value of an expression that refers to nothing. Any other is unknown.
func constant(expr hclsyntax.Expression) cty.Value {
	if template, isTemplate := expr.(*hclsyntax.TemplateExpr); isTemplate && template.IsStringLiteral() {
		expr = template.Parts[0]
	}
	if literal, isLiteral := expr.(*hclsyntax.LiteralValueExpr); isLiteral {
		return literal.Val
	}
	// Our own evaluation has limits, which that of hcl lacks. With a plan, it reads no files.
	nowhere := &Tree{Module: &Module{}, root: &Root{}}
	return nowhere.EvaluatePlan(Plan{}).top.scope().evaluate(expr).toCty()
}

// constantString returns "" for an expression that is absent, or is no constant string.
func constantString(expr hclsyntax.Expression) string {
	if expr == nil {
		return ""
	}
	if text := constant(expr); text.Type() == cty.String && text.IsKnown() && !text.IsNull() {
		return text.AsString()
	}
	return ""
}

// isSwitchedOn reports whether an attribute is present, and anything but plainly false.
func isSwitchedOn(body *hclsyntax.Body, name string) bool {
	expr := expressionOf(body, name)
	if expr == nil {
		return false
	}
	flag, err := convert.Convert(constant(expr), cty.Bool)
	return err != nil || !flag.RawEquals(cty.False)
}

// dottedName returns the names of a reference without its keys, as "a.b" for a.b[0]. Old configurations quote it.
func dottedName(expr hclsyntax.Expression) string {
	switch expr := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return strings.Join(namesOf(expr.Traversal), ".")
	case *hclsyntax.IndexExpr:
		return dottedName(expr.Collection)
	case *hclsyntax.ObjectConsKeyExpr:
		return dottedName(expr.Wrapped)
	}
	return constantString(expr)
}

func namesOf(traversal hcl.Traversal) []string {
	names := make([]string, 0, len(traversal))
	for _, step := range traversal {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			names = append(names, step.Name)
		case hcl.TraverseAttr:
			names = append(names, step.Name)
		}
	}
	return names
}

// generatedType returns the type of a nested block, or of those that a dynamic block generates.
func generatedType(block *hclsyntax.Block) string {
	if block.Type == "dynamic" && len(block.Labels) == 1 {
		return block.Labels[0]
	}
	return block.Type
}

// eachExpression visits every expression of the module.
func (m *Module) eachExpression(visit func(hclsyntax.Expression)) {
	for _, local := range m.Locals {
		visit(local.Expr)
	}
	bodies := slices.Concat(bodiesOf(m.Variables), bodiesOf(m.Outputs), bodiesOf(m.Calls), bodiesOf(m.Providers), bodiesOf(m.Resources))
	for _, block := range m.others {
		bodies = append(bodies, block.Body)
	}
	for _, body := range bodies {
		eachExpression(body, visit)
	}
}

func bodiesOf[T interface{ declaration() Block }](declared map[string]T) (bodies []*hclsyntax.Body) {
	for _, block := range declared {
		bodies = append(bodies, block.declaration().Body)
	}
	return bodies
}

// eachReference visits each reference in an expression with all the steps that follow it, where a computed key or a splat
// is an unknown key. It includes the variables of loops.
func eachReference(expr hclsyntax.Expression, visit func(hcl.Traversal)) {
	// The outermost node of a chain comes first.
	seen := map[*hclsyntax.ScopeTraversalExpr]bool{}
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		if start := startOfChain(node); start != nil && !seen[start] {
			seen[start] = true
			visit(stepsOfChain(node))
		}
		return nil
	})
}

func startOfChain(node hclsyntax.Node) *hclsyntax.ScopeTraversalExpr {
	for {
		switch expr := node.(type) {
		case *hclsyntax.ScopeTraversalExpr:
			return expr
		case *hclsyntax.RelativeTraversalExpr:
			node = expr.Source
		case *hclsyntax.IndexExpr:
			node = expr.Collection
		case *hclsyntax.SplatExpr:
			node = expr.Source
		default:
			return nil
		}
	}
}

func stepsOfChain(node hclsyntax.Node) hcl.Traversal {
	anyIndex := hcl.TraverseIndex{Key: cty.DynamicVal}
	switch expr := node.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return slices.Clone(expr.Traversal)
	case *hclsyntax.RelativeTraversalExpr:
		return append(stepsOfChain(expr.Source), expr.Traversal...)
	case *hclsyntax.IndexExpr:
		return append(stepsOfChain(expr.Collection), anyIndex)
	case *hclsyntax.SplatExpr:
		return slices.Concat(stepsOfChain(expr.Source), hcl.Traversal{anyIndex}, stepsOfChain(expr.Each))
	}
	return nil
}
