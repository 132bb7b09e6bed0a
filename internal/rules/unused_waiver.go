package rules

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
)

func (w *Waiver) key() string {
	return "waiver " + hclfile.Place(w.Source)
}

// waiverSelectors says of each waiver whether it has a use in this plan.
//
// A rule about what exists finds the same in every plan, so a waiver of it that meets no finding has no use.
// A rule about actions, or a built-in one, finds something only now and then, and a value is unknown only
// now and then. A waiver of those has a use as long as its address is in the plan.
func (r *review) waiverSelectors(applied *waivers) (selectors []result.Selector) {
	if len(r.policy.Waivers) == 0 {
		return nil
	}
	rules := map[string]*Rule{}
	for _, rule := range r.policy.Rules {
		rules[rule.Name] = rule
	}
	inPlan, isDestroy := r.waiversInPlan(), r.isDestroy()
	for i, waiver := range r.policy.Waivers {
		rule, selector := rules[waiver.Rule], result.Selector{Key: waiver.key()}
		var reason string
		switch {
		case rule == nil && !slices.Contains(BuiltInRules(), waiver.Rule):
			continue // Its rule does not govern this root.
		case applied.used[waiver] || isDestroy:
		case rule != nil && rule.Actions == 0 && !rule.readsRun() && waiver.Status != result.Unknown:
			reason = "the rule finds nothing that it covers"
		case waiver.Addresses != nil && !inPlan[i] && (rule != nil || slices.Contains([]string{DeferredGate, DeleteBeforeGate, FailedGate}, waiver.Rule)):
			reason = "nothing has the address " + enumerate(waiver.Addresses, "or")
		}
		if selector.Matched = reason == ""; !selector.Matched {
			selector.Finding = &result.Finding{
				Rule: UnusedWaiver, Status: result.Fail, Severity: gate.Warning, Address: waiver.Rule,
				Message: fmt.Sprintf("A waiver of %s matches nothing: %s. Correct it or remove it.", waiver.Rule, reason),
				File:    filepath.ToSlash(waiver.Source.Filename), Line: waiver.Source.Start.Line,
			}
		}
		selectors = append(selectors, selector)
	}
	return selectors
}

// readsRun reports whether the rule can find different things in two plans of the same code and state.
func (r *Rule) readsRun() bool {
	return slices.Contains(r.Modes, addrs.Action) || slices.Contains(r.Modes, planMode) || r.readsChange() ||
		slices.ContainsFunc(r.conditions(), func(e *expression) bool { return e.variables[planVariable] != nil })
}

// readsChange reports whether the rule's expressions look at what the plan does to a resource.
func (r *Rule) readsChange() bool {
	return slices.ContainsFunc(r.conditions(), func(e *expression) bool {
		return e.variables[beforeVariable] != nil || e.variables[resourceVariable].has("actions")
	})
}

// unlisted matches the address of what a plan may lack although the configuration has it.
var unlisted = regexp.MustCompile(`(^|[.*])(action|ephemeral)\.|::`)

// waiversInPlan says of each of the policy's waivers that has addresses whether one is in the plan.
func (r *review) waiversInPlan() []bool {
	inPlan := make([]bool, len(r.policy.Waivers))
	var index addressIndex
	for i, waiver := range r.policy.Waivers {
		if waiver.Addresses != nil {
			index.add(i, waiver.Addresses)
			inPlan[i] = slices.ContainsFunc(waiver.Addresses, func(pattern hclfile.Pattern) bool { return unlisted.MatchString(string(pattern)) })
		}
	}
	for _, o := range r.objects {
		for _, i := range index.find(o.Address) {
			inPlan[i] = true
		}
	}
	return inPlan
}
