package review

import (
	"fmt"
	"strconv"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/wording"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// judgeCount returns the finding, if any, of a require rule about its number of matches.
func judgeCount(rule *policy.Rule, t tally, in *input) ([]result.Finding, error) {
	certain := t.matches - len(t.unknownMatches)
	if rule.Kind != policy.Require || certain >= rule.Min && t.matches <= rule.Max {
		return nil, nil
	}
	bound := fmt.Sprintf("at least %d must", rule.Min)
	if certain >= rule.Min {
		bound = fmt.Sprintf("at most %d may", rule.Max)
	}
	if t.matches >= rule.Min && certain <= rule.Max {
		found := describeMatches(rule, fmt.Sprintf("From %d to %d", certain, t.matches), true)
		message := fmt.Sprintf("%s, and %s. %s", found, bound, t.unknownMatches[0])
		return []result.Finding{rule.Finding(result.Unknown, "", message)}, nil
	}

	count := t.matches
	if certain > rule.Max {
		count = certain
	}
	found := describeMatches(rule, strconv.Itoa(count), count != 1) + ", but " + bound + "."
	if count == 0 && rule.Min == 1 {
		found = describeMatches(rule, "No", false) + "."
	}
	w := newWorker(in)
	message, problem := w.subject(wholePlan(), nil).evaluation(rule.Message, plan.After).render()
	finding := rule.Finding(result.Fail, "", wording.Sentences(message, found, problem))
	finding.OffBy = max(rule.Min-count, count-rule.Max)
	return []result.Finding{finding}, w.fatal
}

// describeMatches returns a clause such as "2 resources of type aws_vpc would exist after apply".
func describeMatches(rule *policy.Rule, quantity string, plural bool) string {
	var nouns []string
	for _, name := range rule.Modes {
		noun := policy.Noun(name)
		if plural {
			noun += "s"
		}
		nouns = append(nouns, noun)
	}
	text := quantity + " " + wording.List(nouns, "or")
	if rule.Types != nil {
		text += " of type " + wording.List(rule.Types, "or")
	}
	if rule.Providers != nil {
		text += " from " + wording.List(rule.Providers, "or")
	}
	if rule.Addresses != nil {
		text += " at " + wording.List(rule.Addresses, "or")
	}
	if rule.Where != nil {
		text += " satisfying the rule's where"
	}
	switch {
	case !rule.HasMode(addrs.Managed, addrs.Data):
		return text + " would be in the plan"
	case rule.Actions == 0:
		return text + " would exist after apply"
	}
	var actions []string
	for name, action := range plan.Selectable() {
		if rule.Actions.Any(action) {
			actions = append(actions, name)
		}
	}
	return text + " would have the action " + wording.List(actions, "or")
}
