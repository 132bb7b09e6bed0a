package rules

import (
	"errors"
	"fmt"
	"slices"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// RequiredParts returns what a review needs of a plan that changes nothing, and of which Terraform gave no warning.
// The built-in rules can find something in such a plan only through the facts.
func RequiredParts(policy Policy, facts Facts) (parts plan.Parts) {
	if len(facts.LoweredGates) > 0 {
		return plan.Whole
	}
	for _, rule := range policy.Rules {
		parts |= rule.requiredParts(false)
	}
	if hasAddresses(policy.Waivers) {
		parts |= plan.PartAddresses
	}
	return parts
}

func (r *Rule) requiredParts(hasChanges bool) (parts plan.Parts) {
	for _, e := range r.expressions() {
		if len(e.calls) > 0 {
			parts |= plan.PartValues // The names in its relations are checked in every plan.
		}
	}
	// Without changes, a rule about actions evaluates nothing but the message of a require.
	isIdle := r.Actions != 0 && !hasChanges
	if !isIdle || r.Types != nil || r.Addresses != nil || r.Providers != nil {
		for _, name := range r.Modes {
			parts |= modes[name].parts
		}
	}
	for _, e := range r.expressions() {
		if !isIdle || r.Kind == Require && e == r.message {
			parts |= e.partsFor(r.Modes)
		}
	}
	if parts != 0 {
		parts |= plan.PartAddresses
	}
	return parts
}

// checkParts refuses a plan on which a rule would pass for lack of anything to look at.
func (r *review) checkParts() error {
	hasChanges := r.plan.Changes().Any()
	for _, rule := range r.policy.Rules {
		needed := rule.requiredParts(hasChanges)
		if r.facts.Links != nil {
			needed &^= plan.PartConfiguration | plan.PartVariables
		}
		if lacking := r.plan.Lacks(needed); lacking != 0 {
			return fmt.Errorf("the rule %q needs the plan's %s, which this input lacks\nGive tfassert the saved plan, or all that terraform show --json prints", rule.Name, lacking)
		}
	}
	if hasAddresses(r.policy.Waivers) && r.plan.Lacks(plan.PartAddresses) != 0 {
		return errors.New("the waivers need the plan's resources, which this input lacks")
	}
	return nil
}

func hasAddresses(waivers []*Waiver) bool {
	return slices.ContainsFunc(waivers, func(waiver *Waiver) bool { return waiver.Addresses != nil })
}
