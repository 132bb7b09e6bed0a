package expr

import (
	"maps"
	"reflect"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Substitute returns a copy of an expression, in which each variable that has a replacement is a copy of that.
//
// This is how a user's function is called. With its result in the place of the call, all that looks at the syntax of a
// rule also sees through the function: what it reads of a plan, its mistakes, and the values that decided it.
func Substitute(node hclsyntax.Expression, replacements map[string]hclsyntax.Expression) hclsyntax.Expression {
	s := substitution{replacements: replacements, taken: map[string]bool{}}
	for _, replacement := range replacements {
		for _, reference := range replacement.Variables() {
			s.taken[reference.RootName()] = true
		}
	}
	return s.apply(node)
}

type substitution struct {
	replacements map[string]hclsyntax.Expression
	// taken holds the variables that the replacements use, which no loop around them may hide.
	taken map[string]bool
}

func (s substitution) apply(node hclsyntax.Expression) hclsyntax.Expression {
	if reference, isReference := node.(*hclsyntax.ScopeTraversalExpr); isReference {
		if replacement := s.replacements[reference.Traversal.RootName()]; replacement != nil {
			return followFrom(substitution{}.apply(replacement), reference)
		}
	}
	node = shallowCopy(node)
	inner := s
	loop, isLoop := node.(*hclsyntax.ForExpr)
	if isLoop {
		inner = s.enter(loop)
	}
	for _, place := range Operands(node) {
		if isLoop && place == &loop.CollExpr {
			*place = s.apply(*place)
		} else {
			*place = inner.apply(*place)
		}
	}
	return node
}

// enter returns the substitution for the body of a loop, whose variables it renames if they are taken.
func (s substitution) enter(loop *hclsyntax.ForExpr) substitution {
	inner := substitution{replacements: map[string]hclsyntax.Expression{}, taken: map[string]bool{}}
	maps.Copy(inner.replacements, s.replacements)
	maps.Copy(inner.taken, s.taken)
	for _, variable := range []*string{&loop.KeyVar, &loop.ValVar} {
		name := *variable
		for inner.taken[*variable] {
			// No expression can spell such a name.
			*variable += "'"
		}
		if delete(inner.replacements, name); *variable != name {
			inner.taken[*variable] = true
			inner.replacements[name] = &hclsyntax.ScopeTraversalExpr{Traversal: hcl.Traversal{hcl.TraverseRoot{Name: *variable}}}
		}
	}
	return inner
}

// followFrom takes the steps of a reference from the expression that stands for its variable.
func followFrom(start hclsyntax.Expression, reference *hclsyntax.ScopeTraversalExpr) hclsyntax.Expression {
	steps := reference.Traversal[1:]
	switch start := start.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		if len(steps) == 0 && start.SrcRange.Filename != "" {
			return start
		}
		// A range must start and end in one file.
		root := hcl.TraverseRoot{Name: start.Traversal.RootName(), SrcRange: reference.Traversal[0].SourceRange()}
		whole := slices.Concat(hcl.Traversal{root}, start.Traversal[1:], steps)
		return &hclsyntax.ScopeTraversalExpr{Traversal: whole, SrcRange: reference.SrcRange}
	case *hclsyntax.LiteralValueExpr:
		if value, diags := steps.TraverseRel(start.Val); !diags.HasErrors() {
			return &hclsyntax.LiteralValueExpr{Val: value, SrcRange: reference.SrcRange}
		}
	}
	if len(steps) == 0 {
		return start
	}
	return &hclsyntax.RelativeTraversalExpr{Source: start, Traversal: steps, SrcRange: reference.SrcRange}
}

// shallowCopy returns a node whose operands can be replaced without changing the original.
func shallowCopy(node hclsyntax.Expression) hclsyntax.Expression {
	if _, isItem := node.(*hclsyntax.AnonSymbolExpr); isItem {
		return node // Its splat knows it by its address.
	}
	copied := reflect.New(reflect.TypeOf(node).Elem())
	copied.Elem().Set(reflect.ValueOf(node).Elem())
	switch e := copied.Interface().(type) {
	case *hclsyntax.ScopeTraversalExpr:
		e.Traversal = slices.Clone(e.Traversal)
	case *hclsyntax.FunctionCallExpr:
		e.Args = slices.Clone(e.Args)
	case *hclsyntax.TupleConsExpr:
		e.Exprs = slices.Clone(e.Exprs)
	case *hclsyntax.TemplateExpr:
		e.Parts = slices.Clone(e.Parts)
	case *hclsyntax.ObjectConsExpr:
		e.Items = slices.Clone(e.Items)
	}
	return copied.Interface().(hclsyntax.Expression)
}

// Size counts the nodes of an expression.
func Size(node hclsyntax.Expression) int {
	size := 1
	for _, place := range Operands(node) {
		size += Size(*place)
	}
	return size
}

// referenceID tells apart two references that are copies of the same text.
type referenceID *hcl.Traverser

func idOf(reference hcl.Traversal) referenceID {
	return &reference[0]
}
