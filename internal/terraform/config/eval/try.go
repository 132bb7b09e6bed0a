package eval

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// attempt is try and can. Terraform decides them at apply, when all is known, so an unknown result that cannot fail
// stands.
func attempt(s scope, name string, exprs []hclsyntax.Expression) outcome {
	var candidates []cty.Value
	for i, expr := range exprs {
		result, doubts := s.work.measure(func() outcome { return s.evaluate(expr) })
		if result.failed() {
			continue
		}
		waits := s.module.evaluation.plan.AsPlanned && traitsOf(result.value).hasUnknown
		switch isSafe := doubts.mayFail == 0 && !waits; {
		case name == "can" && isSafe && doubts.roughTypes == 0:
			return outcome{value: cty.True}
		case name == "can":
			return outcome{value: chosenBy(cty.UnknownVal(cty.Bool).RefineNotNull().Mark(&origin{}), result.value)}
		case isSafe && candidates == nil && doubts.roughTypes > 0:
			return outcome{value: presumed(result.value, attempt(s, name, exprs[i+1:]))}
		case isSafe && candidates == nil:
			return result
		case isSafe && doubts.roughTypes == 0 || waits:
			return outcome{value: either(append(candidates, result.value)...)}
		}
		candidates = append(candidates, result.value)
	}
	switch {
	case name == "can":
		return outcome{value: cty.False}
	case len(candidates) == 0:
		return failure
	case len(candidates) == 1:
		return s.work.unsure(candidates[0])
	}
	return s.work.unsure(either(candidates...))
}

// presumed is the result of try for an expression that fails only if a type is not what its author must have thought,
// as in try(aws_eks_cluster.a.vpc_config[0].vpc_id, null). The value is withheld. An unknown one keeps its origin if
// the fallback is known, since the plan then shows which of the two it is.
func presumed(value cty.Value, fallback outcome) cty.Value {
	switch {
	case fallback.failed():
		return value
	case value.IsKnown() || traitsOf(fallback.value).hasOrigins:
		return either(value, fallback.value)
	}
	return amend(cty.DynamicVal.WithSameMarks(value),
		func(o *origin) { o.forms, o.notNull, o.isID, o.members = nil, false, false, nil })
}
