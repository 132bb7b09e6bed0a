package rules

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// judgeCount returns the finding, if any, of a require rule about its number of matches.
func (r *Rule) judgeCount(t tally, wholePlan *subject) []result.Finding {
	certain := t.matches - len(t.unknownMatches)
	if r.Kind != Require || certain >= r.Min && t.matches <= r.Max {
		return nil
	}
	bound := fmt.Sprintf("at least %d must", r.Min)
	if certain >= r.Min {
		bound = fmt.Sprintf("at most %d may", r.Max)
	}
	if t.matches >= r.Min && certain <= r.Max {
		found := r.describeMatches(fmt.Sprintf("From %d to %d", certain, t.matches), true)
		message := fmt.Sprintf("%s, and %s. %s", found, bound, t.unknownMatches[0])
		return []result.Finding{r.finding(result.Unknown, "", message)}
	}

	count := t.matches
	if certain > r.Max {
		count = certain
	}
	found := r.describeMatches(strconv.Itoa(count), count != 1) + ", but " + bound + "."
	if count == 0 && r.Min == 1 {
		found = r.describeMatches("No", false) + "."
	}
	message, problem := wholePlan.render(r.message, plan.After)
	return []result.Finding{r.finding(result.Fail, "", sentences(message, found, problem))}
}

// describeMatches returns a clause such as "2 resources of type aws_vpc would exist after apply".
func (r *Rule) describeMatches(quantity string, plural bool) string {
	var nouns []string
	for _, name := range r.Modes {
		noun := modes[name].noun
		if plural {
			noun += "s"
		}
		nouns = append(nouns, noun)
	}
	text := quantity + " " + enumerate(nouns, "or")
	if r.Types != nil {
		text += " of type " + enumerate(r.Types, "or")
	}
	if r.Providers != nil {
		text += " from " + enumerate(r.Providers, "or")
	}
	if r.Addresses != nil {
		text += " at " + enumerate(r.Addresses, "or")
	}
	if r.where != nil {
		text += " satisfying the rule's where"
	}
	switch {
	case !slices.Contains(r.Modes, addrs.Managed) && !slices.Contains(r.Modes, addrs.Data):
		return text + " would be in the plan"
	case r.Actions == 0:
		return text + " would exist after apply"
	}
	var actions []string
	for name, action := range plan.Selectable() {
		if r.Actions.Any(action) {
			actions = append(actions, name)
		}
	}
	return text + " would have the action " + enumerate(actions, "or")
}
