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

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/functions"
)

// InOrder yields the entries of a map by sorted key.
func InOrder[V any](entries map[string]V) iter.Seq2[string, V] {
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

// constant returns the value of an expression that refers to nothing and calls no function. Any other is unknown.
// So is one with a loop or an enormous number, on which hcl could spend any time.
func constant(expr hclsyntax.Expression) cty.Value {
	isCheap := true
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		switch node := node.(type) {
		case *hclsyntax.ForExpr:
			isCheap = false
		case *hclsyntax.LiteralValueExpr:
			isCheap = isCheap && functions.CheckSize(node.Val) == nil
		}
		return nil
	})
	if !isCheap {
		return cty.DynamicVal
	}
	value, diags := expr.Value(nil)
	if diags.HasErrors() {
		return cty.DynamicVal
	}
	return value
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

// DottedName returns the names of a reference without its keys, as "a.b" for a.b[0]. Old configurations quote it.
func DottedName(expr hclsyntax.Expression) string {
	switch expr := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return strings.Join(namesOf(expr.Traversal), ".")
	case *hclsyntax.IndexExpr:
		return DottedName(expr.Collection)
	case *hclsyntax.ObjectConsKeyExpr:
		return DottedName(expr.Wrapped)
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

// GeneratedType returns the type of a nested block, or of those that a dynamic block generates.
func GeneratedType(block *hclsyntax.Block) string {
	if block.Type == "dynamic" && len(block.Labels) == 1 {
		return block.Labels[0]
	}
	return block.Type
}

// Without returns a copy of a body that lacks the named arguments and nested blocks.
func Without(body *hclsyntax.Body, names ...string) *hclsyntax.Body {
	rest := &hclsyntax.Body{Attributes: maps.Clone(body.Attributes), SrcRange: body.SrcRange}
	for _, name := range names {
		delete(rest.Attributes, name)
	}
	for _, block := range body.Blocks {
		if !slices.Contains(names, block.Type) {
			rest.Blocks = append(rest.Blocks, block)
		}
	}
	return rest
}
