package rules

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// Bounds of the work for one finding.
const (
	maxClues        = 8
	maxLoopElements = 3
	maxTraceDepth   = 100
)

// tracer finds the parts of an expression that decided its outcome: of a && b that is false, only the false operands.
type tracer struct {
	subject    *subject
	expression *expression
	// binding is nil if the expression has none.
	binding *binding
	secrets secrecy
	clues   []clue
	depth   int
}

// traceScope holds the variables at one place in an expression, with the clue that each stands for.
type traceScope struct {
	ctx   *hcl.EvalContext
	roots map[string]clue
}

// trace returns the clues of an expression. With secrets, only their names may be shown.
func (s *subject) trace(e *expression, self plan.Side, secrets secrecy) []clue {
	scope := traceScope{ctx: s.scope(e, self, secrets), roots: map[string]clue{}}
	for name := range e.variables {
		root := clue{name: name, value: scope.ctx.Variables[name]}
		if s.block == nil && name != resourceVariable && name != planVariable && sideOf(name, self) == plan.After {
			root.resource = s.Resource
			root.isSide = true
		}
		scope.roots[name] = root
	}
	t := &tracer{subject: s, expression: e, binding: s.bindings[bindingKey{e, secrets}], secrets: secrets}
	t.visit(e.syntax, scope)
	return t.clues
}

func (t *tracer) add(found clue) {
	if t.secrets == withSecrets && (found.isMissing || found.value.IsWhollyKnown()) {
		return // Only what is unknown is asked for with secrets at hand.
	}
	if len(t.clues) < maxClues && !slices.ContainsFunc(t.clues, func(other clue) bool { return other.name == found.name }) {
		t.clues = append(t.clues, found)
	}
}

func (t *tracer) truth(expr hclsyntax.Expression, scope traceScope) truth {
	if t.binding != nil {
		t.binding.loops.steps = 0
	}
	return truthOf(evaluate(expr, scope.ctx))
}

func (t *tracer) visit(expr hclsyntax.Expression, scope traceScope) {
	if len(t.clues) == maxClues || t.depth == maxTraceDepth {
		return
	}
	t.depth++
	defer func() { t.depth-- }()

	if shared, isShared := expr.(*sharedExpr); isShared {
		t.visitShared(shared, scope)
		return
	}
	if found, isReference := t.resolve(expr, scope); isReference {
		t.add(found)
		return
	}
	switch e := unwrap(expr).(type) {
	case *hclsyntax.BinaryOpExpr:
		if e.Op == hclsyntax.OpLogicalAnd || e.Op == hclsyntax.OpLogicalOr {
			t.visitThoseThatAre(t.truth(e, scope), scope, e.LHS, e.RHS)
			return
		}
	case *hclsyntax.ConditionalExpr:
		t.visitConditional(e, scope)
		return
	case *hclsyntax.ForExpr:
		t.visitLoop(e, scope, func(traceScope) bool { return true })
		return
	case *hclsyntax.SplatExpr:
		t.visitSplat(e, scope)
		return
	case *hclsyntax.FunctionCallExpr:
		// That a value is known only lets the rule go on to test it.
		if e.Name == "isknown" && t.truth(e, scope) == yes || t.visitCall(e, scope) {
			return
		}
	}
	places, _ := operands(unwrap(expr))
	for _, place := range places {
		t.visit(*place, scope)
	}
}

// visitShared traces only once what is the same for every finding.
func (t *tracer) visitShared(shared *sharedExpr, scope traceScope) {
	clues, done := t.binding.sharedClues[shared]
	if !done {
		inner := &tracer{subject: t.subject, expression: t.expression, binding: t.binding, secrets: t.secrets, depth: t.depth}
		inner.visit(shared.Expression, scope)
		clues = inner.clues
		t.binding.sharedClues[shared] = clues
	}
	for _, found := range clues {
		t.add(found)
	}
}

func (t *tracer) visitThoseThatAre(outcome truth, scope traceScope, conditions ...hclsyntax.Expression) {
	for _, condition := range conditions {
		if t.decides(outcome, condition, scope) {
			t.visit(condition, scope)
		}
	}
}

// decides reports whether a condition is a reason for the outcome of an "and" or an "or" around it.
// Where a secret hides that outcome, any may be.
func (t *tracer) decides(outcome truth, condition hclsyntax.Expression, scope traceScope) bool {
	return outcome == unknown && t.secrets == withoutSecrets || t.truth(condition, scope) == outcome
}

func (t *tracer) visitConditional(e *hclsyntax.ConditionalExpr, scope traceScope) {
	t.visit(e.Condition, scope)
	switch t.truth(e.Condition, scope) {
	case yes:
		t.visit(e.TrueResult, scope)
	case no:
		t.visit(e.FalseResult, scope)
	}
}

// visitCall reports whether it knows the function.
func (t *tracer) visitCall(call *hclsyntax.FunctionCallExpr, scope traceScope) bool {
	switch call.Name {
	case "try":
		for _, arg := range call.Args {
			t.visit(arg, scope)
			if _, diags := evaluate(arg, scope.ctx); !diags.HasErrors() {
				break
			}
		}
		return true
	case "alltrue", "anytrue":
		outcome := t.truth(call, scope)
		switch list := unwrap(call.Args[0]).(type) {
		case *hclsyntax.TupleConsExpr:
			t.visitThoseThatAre(outcome, scope, list.Exprs...)
			return true
		case *hclsyntax.ForExpr:
			t.visitLoop(list, scope, func(inner traceScope) bool { return t.decides(outcome, list.ValExpr, inner) })
			return true
		}
	}
	return false
}

// visitLoop visits the body for the first few elements that decide. If there are none, the collection has decided.
func (t *tracer) visitLoop(loop *hclsyntax.ForExpr, scope traceScope, decides func(traceScope) bool) {
	var passedOver []traceScope
	visited := 0
	for key, element := range t.elements(loop.CollExpr, scope) {
		inner := traceScope{ctx: scope.ctx.NewChild(), roots: maps.Clone(scope.roots)}
		if element.name == "" {
			element.name = loop.ValVar
		}
		inner.ctx.Variables = map[string]cty.Value{loop.KeyVar: key, loop.ValVar: element.value}
		inner.roots[loop.KeyVar] = clue{name: loop.KeyVar, value: key, isLoose: true}
		inner.roots[loop.ValVar] = element
		if loop.CondExpr != nil && t.truth(loop.CondExpr, inner) == no {
			passedOver = append(passedOver[:min(len(passedOver), maxLoopElements-1)], inner)
			continue
		}
		if !decides(inner) {
			continue
		}
		before := len(t.clues)
		if loop.CondExpr != nil {
			t.visit(loop.CondExpr, inner)
		}
		t.visit(loop.ValExpr, inner)
		if len(t.clues) > before || t.secrets == withoutSecrets {
			visited++
		}
		if visited == maxLoopElements {
			break
		}
	}
	if visited == 0 {
		t.visit(loop.CollExpr, scope)
		for _, inner := range passedOver {
			t.visit(loop.CondExpr, inner)
		}
	}
}

func (t *tracer) visitSplat(splat *hclsyntax.SplatExpr, scope traceScope) {
	visited := 0
	if each, isPlain := splat.Each.(*hclsyntax.RelativeTraversalExpr); isPlain && each.Source == splat.Item {
		for _, element := range t.elements(splat.Source, scope) {
			if before := len(t.clues); element.name != "" && visited < maxLoopElements {
				t.add(element.after(each.Traversal))
				visited += len(t.clues) - before
			}
		}
	}
	if visited == 0 {
		t.visit(splat.Source, scope)
	}
}
