package expr

import (
	"reflect"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/limit"
)

var loopLimit = limit.Limit{Max: 1_000_000, Text: "The nested loops of an expression may take 1000000 steps."}

// State is what the nodes of one expression keep while it is evaluated for one plan. It is not safe for concurrent use.
type State struct {
	steps  limit.Budget
	shared map[*SharedExpr]sharedResult
}

type sharedResult struct {
	value cty.Value
	diags hcl.Diagnostics
}

// stateVariable holds the state, under a name that no expression can spell.
const stateVariable = "#state"

var stateType = cty.Capsule("state", reflect.TypeFor[State]())

// NewState returns an empty state.
func NewState() *State {
	return &State{steps: loopLimit.Budget(), shared: map[*SharedExpr]sharedResult{}}
}

// Attach returns a child of ctx in which the nodes find the state.
func (s *State) Attach(ctx *hcl.EvalContext) *hcl.EvalContext {
	child := ctx.NewChild()
	child.Variables = map[string]cty.Value{stateVariable: cty.CapsuleVal(stateType, s)}
	return child
}

// ResetSteps starts the count of loop steps for another evaluation.
func (s *State) ResetSteps() {
	s.steps = loopLimit.Budget()
}

func stateOf(ctx *hcl.EvalContext) *State {
	if value, found := lookUp(ctx, stateVariable); found {
		return value.EncapsulatedValue().(*State)
	}
	return NewState()
}

// countedExpr is the collection of a loop inside another.
type countedExpr struct{ wrapper }

func (e *countedExpr) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	// The loops around this one go on after an error, so each of their remaining steps must be quick.
	if steps := &stateOf(ctx).steps; steps.Spend(0) == nil {
		value, diags := e.Expression.Value(ctx)
		collection, _ := value.Unmark()
		if !IsPlain(collection) || !collection.CanIterateElements() || steps.Spend(collection.LengthInt()) == nil {
			return value, diags
		}
	}
	return cty.DynamicVal, fatalAt(e.SrcRange, "Limit exceeded", loopLimit.Text)
}

// countLoops makes each loop inside another count its steps.
func countLoops(node hclsyntax.Expression, inLoop bool) {
	loop, isLoop := node.(*hclsyntax.ForExpr)
	for _, place := range Operands(node) {
		countLoops(*place, inLoop || isLoop && place != &loop.CollExpr)
	}
	if isLoop && inLoop {
		loop.CollExpr = &countedExpr{wrap(loop.CollExpr)}
	}
}

// SharedExpr is a part of an expression that lists resources, and is the same for each object that a rule judges.
// Evaluating it once keeps such a rule linear in the size of the plan.
type SharedExpr struct{ wrapper }

// Value implements [hcl.Expression].
func (e *SharedExpr) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	state := stateOf(ctx)
	result, isDone := state.shared[e]
	if !isDone {
		result.value, result.diags = e.Expression.Value(ctx)
		state.shared[e] = result
	}
	// hcl appends to the diagnostics that it is given.
	return result.value, slices.Clip(result.diags)
}

// shareCommonParts wraps the largest parts of an expression that can be shared.
func shareCommonParts(place *hclsyntax.Expression) {
	if len(CallsOf(*place, Resources)) == 0 {
		return
	}
	if !slices.ContainsFunc((*place).Variables(), func(r hcl.Traversal) bool { return !isCommon(r.RootName()) }) {
		*place = &SharedExpr{wrap(*place)}
		return
	}
	places := Operands(*place)
	switch e := (*place).(type) {
	case *hclsyntax.SplatExpr:
		places = places[:1] // The rest depends on the item, which is no variable.
	case *hclsyntax.ForExpr:
		if isCommon(e.KeyVar) || isCommon(e.ValVar) {
			places = places[:1] // In the rest, that name is the loop's own variable.
		}
	}
	for _, operand := range places {
		shareCommonParts(operand)
	}
}

// isCommon reports whether a variable is the same for each object that a rule judges.
func isCommon(variable string) bool {
	return isConstant(variable) || variable == Plan
}
