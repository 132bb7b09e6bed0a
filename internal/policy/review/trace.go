package review

import (
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/expr"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// A finding shows only the first few values, which also bounds the work for it.
const (
	maxEvidence     = 8
	maxLoopElements = 3
	maxTraceDepth   = 100
)

// tracer finds the parts of an expression that decided its outcome: of a && b that is false, only the false operands.
type tracer struct {
	binding *binding
	found   []evidence
	depth   int
}

// traceScope holds the variables at one place in an expression, with the evidence that each stands for.
type traceScope struct {
	ctx       *hcl.EvalContext
	variables map[string]evidence
}

// trace returns the evidence for the outcome of an evaluation. With secrets, only its names may be shown.
func trace(e evaluation, view secrecy) []evidence {
	scope := traceScope{ctx: e.scope(view), variables: map[string]evidence{}}
	for name, value := range scope.ctx.Variables {
		variable := evidence{name: name, value: value}
		if o := e.subject.object; o.isInstance() && isSide(name) && sideOf(name, e.self) == plan.After {
			variable.resource, variable.isSide = o.resource, true
		}
		scope.variables[name] = variable
	}
	t := &tracer{binding: e.binding(view)}
	t.visit(e.expression.Syntax, scope)
	return t.found
}

func (t *tracer) add(found evidence) {
	if t.binding.view == withSecrets && (found.isMissing || found.value.IsWhollyKnown()) {
		return // Only what is unknown is asked for with secrets at hand.
	}
	isSame := func(other evidence) bool { return other.name == found.name }
	if len(t.found) < maxEvidence && !slices.ContainsFunc(t.found, isSame) {
		t.found = append(t.found, found)
	}
}

func (t *tracer) truth(node hclsyntax.Expression, scope traceScope) truth {
	t.binding.state.ResetSteps()
	return truthOf(expr.Evaluate(node, scope.ctx))
}

func (t *tracer) visit(node hclsyntax.Expression, scope traceScope) {
	if len(t.found) == maxEvidence || t.depth == maxTraceDepth {
		return
	}
	t.depth++
	defer func() { t.depth-- }()

	if shared, isShared := node.(*expr.SharedExpr); isShared {
		t.visitShared(shared, scope)
		return
	}
	if found, isReference := t.resolve(node, scope); isReference {
		t.add(found)
		return
	}
	switch e := expr.Unwrap(node).(type) {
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
	for _, place := range expr.Operands(expr.Unwrap(node)) {
		t.visit(*place, scope)
	}
}

// visitShared traces only once what is the same for every finding.
func (t *tracer) visitShared(shared *expr.SharedExpr, scope traceScope) {
	all, done := t.binding.sharedEvidence[shared]
	if !done {
		inner := tracer{binding: t.binding, depth: t.depth}
		inner.visit(shared.Expression, scope)
		all = inner.found
		t.binding.sharedEvidence[shared] = all
	}
	for _, found := range all {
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
	return outcome == unknown && t.binding.view == withoutSecrets || t.truth(condition, scope) == outcome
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
			if _, diags := expr.Evaluate(arg, scope.ctx); !diags.HasErrors() {
				break
			}
		}
		return true
	case "alltrue", "anytrue":
		outcome := t.truth(call, scope)
		switch list := expr.Unwrap(call.Args[0]).(type) {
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
	var skipped []traceScope
	visited := 0
	for key, element := range t.elements(loop.CollExpr, scope) {
		inner := traceScope{ctx: scope.ctx.NewChild(), variables: maps.Clone(scope.variables)}
		if element.name == "" {
			element.name = loop.ValVar
		}
		inner.ctx.Variables = map[string]cty.Value{loop.KeyVar: key, loop.ValVar: element.value}
		inner.variables[loop.KeyVar] = evidence{name: loop.KeyVar, value: key, isLoopVariable: true}
		inner.variables[loop.ValVar] = element
		if loop.CondExpr != nil && t.truth(loop.CondExpr, inner) == no {
			skipped = append(skipped[:min(len(skipped), maxLoopElements-1)], inner)
			continue
		}
		if !decides(inner) {
			continue
		}
		before := len(t.found)
		if loop.CondExpr != nil {
			t.visit(loop.CondExpr, inner)
		}
		t.visit(loop.ValExpr, inner)
		if len(t.found) > before || t.binding.view == withoutSecrets {
			visited++
		}
		if visited == maxLoopElements {
			break
		}
	}
	if visited == 0 {
		t.visit(loop.CollExpr, scope)
		for _, inner := range skipped {
			t.visit(loop.CondExpr, inner)
		}
	}
}

func (t *tracer) visitSplat(splat *hclsyntax.SplatExpr, scope traceScope) {
	visited := 0
	if each, isPlain := expr.Unwrap(splat.Each).(*hclsyntax.RelativeTraversalExpr); isPlain && each.Source == splat.Item {
		for _, element := range t.elements(splat.Source, scope) {
			if before := len(t.found); element.name != "" && visited < maxLoopElements {
				t.add(element.after(each.Traversal))
				visited += len(t.found) - before
			}
		}
	}
	if visited == 0 {
		t.visit(splat.Source, scope)
	}
}

// elements yields those of a collection that is known and not sensitive. One that cannot be named has no name.
func (t *tracer) elements(node hclsyntax.Expression, scope traceScope) iter.Seq2[cty.Value, evidence] {
	return func(yield func(cty.Value, evidence) bool) {
		value, diags := expr.Evaluate(node, scope.ctx)
		if diags.HasErrors() || !expr.IsPlain(value) || !value.CanIterateElements() {
			return
		}
		if call, isCall := expr.Unwrap(node).(*hclsyntax.FunctionCallExpr); isCall && call.Name == "try" {
			node = call.Args[0]
		}
		collection, isNamed := t.resolve(node, scope)
		isNamed = isNamed && collection.namesElements() && !value.Type().IsSetType()
		for key, element := range value.Elements() {
			found, isInstance := t.instance(element)
			switch {
			case isInstance:
			case isNamed:
				found = collection.after(hcl.Traversal{hcl.TraverseIndex{Key: key}})
			default:
				found = evidence{value: element, isLoopVariable: true}
			}
			if !yield(key, found) {
				return
			}
		}
	}
}

func (t *tracer) instance(value cty.Value) (evidence, bool) {
	if t.binding.expression.Calls == nil || value.IsMarked() {
		return evidence{}, false
	}
	resource := t.binding.subject.instanceOf(value)
	if resource == nil {
		return evidence{}, false
	}
	return evidence{name: resource.Address, value: value, resource: resource, isInstance: true}, true
}

// resolve returns the evidence that a reference or a call of a relation stands for.
func (t *tracer) resolve(node hclsyntax.Expression, scope traceScope) (evidence, bool) {
	switch e := expr.Unwrap(node).(type) {
	case *hclsyntax.ScopeTraversalExpr:
		root, found := scope.variables[e.Traversal.RootName()]
		if found {
			return root.after(e.Traversal[1:]), true
		}
	case *hclsyntax.RelativeTraversalExpr:
		return t.resolveSteps(e, scope)
	case *hclsyntax.IndexExpr:
		return t.resolveIndex(e.Collection, e.Key, scope)
	case *hclsyntax.FunctionCallExpr:
		if expr.IsRelation(e.Name) {
			return t.resolveRelation(e, scope)
		} else if e.Name == "lookup" && len(e.Args) > 1 {
			return t.resolveIndex(e.Args[0], e.Args[1], scope)
		}
	}
	return evidence{}, false
}

func (t *tracer) resolveIndex(of, by hclsyntax.Expression, scope traceScope) (evidence, bool) {
	key, diags := expr.Evaluate(by, scope.ctx)
	collection, isNamed := t.resolve(of, scope)
	mayShowKey := t.binding.view == withoutSecrets && !t.binding.expression.UsesFiles && !diags.HasErrors()
	if !isNamed || !mayShowKey || expr.Text(key) == "" {
		return evidence{}, false
	}
	return collection.after(hcl.Traversal{hcl.TraverseIndex{Key: key}}), true
}

// resolveSteps takes those after a call or an index, as in one(uses(resource, "vpc_id")).after.id.
func (t *tracer) resolveSteps(e *hclsyntax.RelativeTraversalExpr, scope traceScope) (evidence, bool) {
	value, diags := expr.Evaluate(e.Source, scope.ctx)
	for i := 0; i <= len(e.Traversal) && !diags.HasErrors(); i++ {
		reached, taken := expr.Follow(value, e.Traversal[:i])
		if found, isInstance := t.instance(reached); isInstance && taken == i {
			return found.after(e.Traversal[i:]), true
		}
	}
	source, isNamed := t.resolve(e.Source, scope)
	if !isNamed || source.isRelation {
		return source, isNamed
	}
	return source.after(e.Traversal), true
}

func (t *tracer) resolveRelation(call *hclsyntax.FunctionCallExpr, scope traceScope) (evidence, bool) {
	arguments := fmt.Sprintf("%q", expr.LastArgument(call, t.binding.expression.Context))
	if call.Name != expr.Resources {
		value, _ := expr.Evaluate(call.Args[0], scope.ctx)
		instance, isInstance := t.instance(value)
		if !isInstance {
			return evidence{}, false
		}
		if instance.resource == t.binding.subject.object.resource {
			instance.name = expr.Resource
		}
		arguments = instance.name + ", " + arguments
	}
	value, diags := expr.Evaluate(call, scope.ctx)
	found := evidence{name: call.Name + "(" + arguments + ")", value: value, undecided: t.binding.undecided}
	// A value that is there has parts to name, as an attribute has.
	found.isRelation = expr.Relations[call.Name].GivesInstances || !value.IsKnown() && !value.IsMarked()
	return found, !diags.HasErrors()
}
