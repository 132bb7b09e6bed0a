package config

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
)

// AnyIndex stands in a reference for a computed key or a splat.
var AnyIndex = hcl.TraverseIndex{Key: cty.DynamicVal}

// SplitReference returns what a reference names, such as "var.a" or "data.aws_ami.base", and the steps after that.
func SplitReference(reference hcl.Traversal) (address string, rest hcl.Traversal) {
	length := 2
	switch first := reference.RootName(); first {
	case addrs.Data, addrs.Ephemeral, addrs.Action:
		address, length = first+"."+StepName(reference, 1)+"."+StepName(reference, 2), 3
	case "resource":
		address, length = StepName(reference, 1)+"."+StepName(reference, 2), 3
	default:
		address = first + "." + StepName(reference, 1)
	}
	return address, reference[min(length, len(reference)):]
}

// StepName returns the attribute or string key at a step, or "".
func StepName(steps hcl.Traversal, step int) string {
	if step >= len(steps) {
		return ""
	}
	switch step := steps[step].(type) {
	case hcl.TraverseAttr:
		return step.Name
	case hcl.TraverseIndex:
		if step.Key.Type() == cty.String && step.Key.IsKnown() && !step.Key.IsNull() {
			return step.Key.AsString()
		}
	}
	return ""
}

// eachReference visits each reference in an expression with all the steps that follow it, as [StepsOf] gives them.
// The constant key of a lookup is one more step. It includes the variables of loops.
func eachReference(expr hclsyntax.Expression, visit func(hcl.Traversal)) {
	// The outermost node of a chain comes first.
	seen := map[*hclsyntax.ScopeTraversalExpr]bool{}
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		var last hcl.Traversal
		if call, isCall := node.(*hclsyntax.FunctionCallExpr); isCall && lookupKey(call) != "" {
			node, last = call.Args[0], hcl.Traversal{hcl.TraverseAttr{Name: lookupKey(call)}}
		}
		if start := startOfChain(node); start != nil && !seen[start] {
			seen[start] = true
			visit(append(StepsOf(node), last...))
		}
		return nil
	})
}

// lookupKey returns the key of a call of lookup, or "" if it is not constant or the function is another.
func lookupKey(call *hclsyntax.FunctionCallExpr) string {
	if call.Name != "lookup" || len(call.Args) < 2 || call.ExpandFinal {
		return ""
	}
	return constantName(call.Args[1])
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

// StepsOf returns those of a chain such as a.b[count.index].c[*].d, with [AnyIndex] for a computed key or a splat.
func StepsOf(node hclsyntax.Node) hcl.Traversal {
	switch expr := node.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return slices.Clone(expr.Traversal)
	case *hclsyntax.RelativeTraversalExpr:
		return append(StepsOf(expr.Source), expr.Traversal...)
	case *hclsyntax.IndexExpr:
		return append(StepsOf(expr.Collection), AnyIndex)
	case *hclsyntax.SplatExpr:
		return slices.Concat(StepsOf(expr.Source), hcl.Traversal{AnyIndex}, StepsOf(expr.Each))
	}
	return nil
}

// picker is told what some steps, such as .a.b, take from the value of an expression.
type picker struct {
	// reference gets a reference with the remaining steps, and whole an expression of which any part may be read.
	reference func(hcl.Traversal)
	whole     func(hclsyntax.Expression)
}

// pick narrows an expression only as far as it passes values on as they are.
func (p picker) pick(expr hclsyntax.Expression, steps hcl.Traversal) {
	switch expr := expr.(type) {
	case nil:
	case *hclsyntax.ScopeTraversalExpr:
		p.reference(slices.Concat(expr.Traversal, steps))
	case *hclsyntax.ParenthesesExpr:
		p.pick(expr.Expression, steps)
	case *hclsyntax.RelativeTraversalExpr:
		p.pick(expr.Source, slices.Concat(expr.Traversal, steps))
	case *hclsyntax.IndexExpr:
		p.pick(expr.Key, nil)
		p.pick(expr.Collection, slices.Concat(hcl.Traversal{AnyIndex}, steps))
	case *hclsyntax.ObjectConsExpr:
		p.pickItems(expr, steps)
	case *hclsyntax.FunctionCallExpr:
		if expr.Name != "try" || expr.ExpandFinal {
			p.whole(expr)
			return
		}
		for _, alternative := range expr.Args {
			p.pick(alternative, steps)
		}
	default:
		p.whole(expr)
	}
}

func (p picker) pickItems(object *hclsyntax.ObjectConsExpr, steps hcl.Traversal) {
	for _, item := range object.Items {
		switch name, wanted := constantName(item.KeyExpr), StepName(steps, 0); {
		case name == "" || wanted == "":
			p.pick(item.KeyExpr, nil)
			p.pick(item.ValueExpr, nil)
		case name == wanted:
			p.pick(item.ValueExpr, steps[1:])
		}
	}
}
