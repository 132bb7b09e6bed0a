package review

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/parallel"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/expr"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/wording"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// tally is what one rule made of the objects.
type tally struct {
	// matches includes the objects of which it is not certain.
	matches  int
	findings []result.Finding
	// unknownMatches says, for a require rule, why each uncertain match is so.
	unknownMatches []string
}

func (t *tally) add(rule *policy.Rule, s *subject) {
	v := judge(rule, s)
	if v.matched {
		t.matches++
	}
	switch {
	case v.status == "" || rule.Severity == gate.None:
	case v.status == result.Unknown && rule.Kind == policy.Require:
		t.unknownMatches = append(t.unknownMatches, v.message)
	default:
		finding := rule.Finding(v.status, s.object.resource.Address, v.message)
		finding.Values = v.values
		s.worker.in.source.locate(&finding, s.object)
		t.findings = append(t.findings, finding)
	}
}

// judgeAll returns a tally for each rule.
func judgeAll(rules []*policy.Rule, objects []object, in *input) ([]tally, error) {
	// Fewer objects than this are not worth a goroutine.
	const minShare = 256
	shares := slices.Collect(slices.Chunk(objects, max(minShare, len(objects)/runtime.GOMAXPROCS(0)+1)))
	tallies, errs := make([][]tally, len(shares)), make([]error, len(shares))
	parallel.Each(len(shares), len(shares), func(i int) { tallies[i], errs[i] = judgeShare(rules, shares[i], in) })

	total := make([]tally, len(rules))
	for _, share := range tallies {
		for i, part := range share {
			total[i].matches += part.matches
			total[i].findings = append(total[i].findings, part.findings...)
			total[i].unknownMatches = append(total[i].unknownMatches, part.unknownMatches...)
		}
	}
	return total, cmp.Or(errs...)
}

func judgeShare(rules []*policy.Rule, objects []object, in *input) ([]tally, error) {
	w, tallies := newWorker(in), make([]tally, len(rules))
	byKind := map[objectKind]*candidates{}
	for _, o := range objects {
		c := byKind[o.kind()]
		if c == nil {
			c = newCandidates(rules, o.resource)
			byKind[o.kind()] = c
		}
		if selecting := c.selecting(o.resource); len(selecting) > 0 {
			s := w.subject(o, c.attributes)
			for _, i := range selecting {
				tallies[i].add(rules[i], s)
			}
		}
		if w.fatal != nil {
			break
		}
	}
	return tallies, w.fatal
}

// candidates are the rules that select one kind of object, by their indexes.
type candidates struct {
	anyAddress []int
	// byPrevious has the rules about actions once more, since moving a resource does not escape those.
	byAddress, byPrevious addrs.PatternIndex
	// attributes are those of the object that their conditions name.
	attributes map[string]bool
}

func newCandidates(rules []*policy.Rule, sample *plan.Resource) *candidates {
	c := &candidates{attributes: map[string]bool{}}
	for i, rule := range rules {
		if !rule.Selects(sample) {
			continue
		}
		if rule.Addresses == nil {
			c.anyAddress = append(c.anyAddress, i)
		}
		c.byAddress.Add(i, rule.Addresses...)
		if rule.Actions != 0 {
			c.byPrevious.Add(i, rule.Addresses...)
		}
		for _, e := range rule.Conditions() {
			for _, reference := range e.References {
				if name := expr.FirstAttribute(reference); name != "" && isSide(reference.RootName()) {
					c.attributes[name] = true
				}
			}
		}
	}
	return c
}

// selecting returns those whose address selects a resource.
func (c *candidates) selecting(resource *plan.Resource) []int {
	found := c.byAddress.Find(resource.Address)
	if resource.PreviousAddress != "" {
		found = append(found, c.byPrevious.Find(resource.PreviousAddress)...)
		slices.Sort(found)
	}
	return append(slices.Clip(c.anyAddress), slices.Compact(found)...)
}

// verdict is what one rule makes of one object. The status of a pass is empty.
type verdict struct {
	matched bool
	status  result.FindingStatus
	message string
	values  []result.Value
}

// judge takes an object whose kind and address the rule selects.
func judge(rule *policy.Rule, s *subject) (worst verdict) {
	resource := s.object.resource
	if resource.Does.Any(plan.Unrecognized) {
		return verdict{matched: true, status: result.Unknown, message: fmt.Sprintf(
			"%s has the actions %q, which this version of tfassert does not know.", resource.Address, resource.Actions)}
	}
	for _, self := range rule.Sides(resource) {
		v := judgeSide(rule, s, self)
		if v.status == result.Fail {
			return v
		}
		if v.matched && worst.status == "" {
			worst = v
		}
	}
	return worst
}

func judgeSide(rule *policy.Rule, s *subject, self plan.Side) verdict {
	var undecided []evaluation
	deciding := s.evaluation(rule.Where, self)
	switch selected, problem := deciding.test(); selected {
	case no:
		return verdict{}
	case broken:
		return verdict{status: result.Fail, message: failureMessage(rule, s, self, problem)}
	case unknown:
		undecided = append(undecided, deciding)
	}
	if rule.Kind == policy.Assert {
		deciding = s.evaluation(rule.Condition, self)
		switch holds, problem := deciding.test(); holds {
		case yes:
			return verdict{matched: true}
		case broken:
			return verdict{matched: true, status: result.Fail, message: failureMessage(rule, s, self, problem)}
		case unknown:
			undecided = append(undecided, deciding)
		}
	}

	v := verdict{matched: true}
	switch {
	case rule.Severity == gate.None:
	case undecided != nil:
		v.status, v.message = result.Unknown, s.object.label()+": "+explainUnknown(undecided...)
	case rule.Kind != policy.Require:
		v.status, v.message, v.values = result.Fail, failureMessage(rule, s, self, ""), decidingValues(deciding)
	}
	return v
}

// failureMessage gives the problem that kept an expression from being evaluated, or else the rule's own message.
func failureMessage(rule *policy.Rule, s *subject, self plan.Side, problem string) string {
	var message, messageProblem string
	if rule.Kind != policy.Require && problem == "" {
		message, messageProblem = s.evaluation(rule.Message, self).render()
	}
	switch {
	case message != "" || problem != "":
	case rule.Kind == policy.Assert:
		message = s.object.label() + " does not meet the condition."
	case !s.object.isInstance():
		message = s.object.label() + " is forbidden."
	default:
		message = wording.Action(s.object.resource, rule.Actions) + "."
	}
	message = wording.Sentences(message, problem, messageProblem)
	if !strings.Contains(message, s.object.resource.Address) {
		message = s.object.label() + ": " + message
	}
	return message
}
