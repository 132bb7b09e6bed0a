package rules

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/functions"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// worker evaluates expressions for one goroutine of a review.
type worker struct {
	*review
	bindings    map[bindingKey]*binding
	memo        memo[truth]
	shownValues memo[[]result.Value]
	// fatal is the first error that leaves the review without a verdict.
	fatal error
}

func (r *review) newWorker() *worker {
	return &worker{review: r, bindings: map[bindingKey]*binding{}, memo: memo[truth]{}, shownValues: memo[[]result.Value]{}}
}

// subject is an object that is being judged.
type subject struct {
	object
	*worker
	// shared is what all the rules for its kind read, so that its values are decoded only once.
	shared selections
	// decoded holds those values, by the side that self stands for.
	decoded [2]map[string]cty.Value
	// read is what is read of the attribute that is being decoded.
	read *selection
}

// secrecy says whether an evaluation sees secrets.
type secrecy bool

const (
	// withSecrets is for deciding. Only a boolean may be taken from such an evaluation.
	withSecrets secrecy = true
	// withoutSecrets makes every secret unknown, so that any result may be shown, errors too.
	// Marks alone would not do: try drops them, and errors ignore them.
	withoutSecrets secrecy = false
)

// scope returns the context in which to evaluate an expression, or any part of it, for this subject.
func (s *subject) scope(e *expression, self plan.Side, secrets secrecy) *hcl.EvalContext {
	parent := e.context
	if e.keepsState {
		parent = s.bind(e, secrets).context
	}
	ctx := parent.NewChild()
	if secrets == withSecrets && s.block == nil && s.shared != nil && e.name != messageArgument {
		if s.decoded[self] == nil {
			s.decoded[self] = s.decode(s.shared, self)
		}
		ctx.Variables = s.decoded[self]
		return ctx
	}
	ctx.Variables = s.decode(e.variables, self)
	if secrets == withoutSecrets {
		for name, value := range ctx.Variables {
			ctx.Variables[name] = s.redact(name, value)
		}
	}
	return ctx
}

// redact leaves the names in resource alone, which even a plan without masks can show.
func (s *subject) redact(variable string, value cty.Value) cty.Value {
	if variable != resourceVariable {
		return s.plan.Redact(value)
	}
	values := value.AsValueMap()
	for name, attribute := range values {
		if attribute.IsMarked() {
			values[name] = s.plan.Redact(attribute)
		}
	}
	return cty.ObjectVal(values)
}

func (s *subject) decode(read selections, self plan.Side) map[string]cty.Value {
	variables := make(map[string]cty.Value, len(read))
	for name, selected := range read {
		switch {
		case name == resourceVariable:
			variables[name] = cty.ObjectVal(resourceAttributes.values(s, selected))
		case name == planVariable:
			variables[name] = cty.ObjectVal(planAttributes.values(s, selected))
		case s.block != nil:
			variables[name] = cty.ObjectVal(modes[s.Mode].self.values(s, selected))
		default:
			variables[name] = decodeSide(s.Resource, sideOf(name, self), selected)
		}
	}
	return variables
}

func decodeSide(resource *plan.Resource, side plan.Side, read *selection) cty.Value {
	if read.whole {
		return resource.Value(side)
	}
	return resource.Select(side, read.names)
}

func sideOf(variable string, self plan.Side) plan.Side {
	switch variable {
	case beforeVariable:
		return plan.Before
	case afterVariable:
		return plan.After
	}
	return self
}

// noteFatal ends the review if the diagnostics hold an error that is not the plan's fault, and reports whether it has ended.
func (s *subject) noteFatal(diags hcl.Diagnostics) bool {
	if fatal := functions.Fatal(diags); fatal != nil && s.fatal == nil {
		s.fatal = s.errorAt(*fatal.Subject, fatal.Summary, fatal.Detail)
	}
	return s.fatal != nil
}

// truth is the outcome of a condition.
type truth int

const (
	yes truth = iota
	no
	unknown
	broken
)

// test evaluates a condition, and says why if it is broken. One that is not set holds.
func (s *subject) test(e *expression, self plan.Side) (truth, string) {
	if e == nil {
		return yes, ""
	}
	ctx := s.scope(e, self, withSecrets)
	inputs := e.inputs(ctx.Variables)
	if outcome, seen := s.memo[e][string(inputs)]; seen && inputs != nil {
		return outcome, ""
	}
	value, diags := evaluate(e.syntax, ctx)
	outcome := truthOf(value, diags)
	switch {
	case outcome != broken:
		s.memo.keep(e, inputs, outcome)
		return outcome, ""
	case s.noteFatal(diags):
		return broken, ""
	case diags.HasErrors():
		return broken, s.explainError(e, self, diags)
	case value.IsNull():
		return broken, fmt.Sprintf("The rule's %s is null, not true or false.", e.name)
	}
	return broken, fmt.Sprintf("The rule's %s is of type %s, not true or false.", e.name, value.Type().FriendlyName())
}

func truthOf(value cty.Value, diags hcl.Diagnostics) truth {
	value, _ = value.Unmark()
	switch {
	case diags.HasErrors() || value.IsNull() || value.Type() != cty.Bool && value.Type() != cty.DynamicPseudoType:
		return broken
	case !value.IsKnown():
		return unknown
	case value.True():
		return yes
	}
	return no
}
