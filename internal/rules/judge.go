package rules

import (
	"fmt"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// verdict is what one rule makes of one object. The status of a pass is empty.
type verdict struct {
	matched bool
	status  result.FindingStatus
	message string
	values  []result.Value
}

// judge takes an object whose kind and address the rule selects.
func (r *Rule) judge(s *subject) (worst verdict) {
	if s.Does.Any(plan.Unrecognized) {
		message := fmt.Sprintf("%s has the actions %q, which this version of tfassert does not know.", s.Address, s.Actions)
		return verdict{matched: true, status: result.Unknown, message: message}
	}
	for _, self := range r.sides(s.Resource) {
		v := r.judgeSide(s, self)
		if v.status == result.Fail {
			return v
		}
		if v.matched && worst.status == "" {
			worst = v
		}
	}
	return worst
}

func (r *Rule) judgeSide(s *subject, self plan.Side) verdict {
	selected, problem := s.test(r.where, self)
	switch selected {
	case no:
		return verdict{}
	case broken:
		return verdict{status: result.Fail, message: r.failureMessage(s, self, problem)}
	}

	var undecided []*expression
	if selected == unknown {
		undecided = append(undecided, r.where)
	}
	deciding := r.where
	if r.Kind == Assert {
		deciding = r.condition
		switch holds, problem := s.test(r.condition, self); holds {
		case yes:
			return verdict{matched: true}
		case broken:
			return verdict{matched: true, status: result.Fail, message: r.failureMessage(s, self, problem)}
		case unknown:
			undecided = append(undecided, r.condition)
		}
	}

	switch {
	case r.Severity == gate.None:
		return verdict{matched: true}
	case undecided != nil:
		return verdict{matched: true, status: result.Unknown, message: s.label() + ": " + s.explainUnknown(undecided, self)}
	case r.Kind == Require:
		return verdict{matched: true}
	}
	return verdict{matched: true, status: result.Fail, message: r.failureMessage(s, self, ""), values: s.decidingValues(deciding, self)}
}

// failureMessage joins the rule's own message with the problem, if any, that kept an expression from being evaluated.
func (r *Rule) failureMessage(s *subject, self plan.Side, problem string) string {
	var message, messageProblem string
	if r.Kind != Require {
		message, messageProblem = s.render(r.message, self)
	}
	switch {
	case message != "" || problem != "":
	case r.Kind == Assert:
		message = s.label() + " does not meet the condition."
	case s.block != nil:
		message = s.label() + " is forbidden."
	default:
		message = describeAction(s.Resource, r.Actions) + "."
	}
	message = sentences(message, problem, messageProblem)
	if !strings.Contains(message, s.Address) {
		message = s.label() + ": " + message
	}
	return message
}
