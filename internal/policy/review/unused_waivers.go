package review

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/wording"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
)

// waiverKey is the same in every root and shard.
func waiverKey(waiver *policy.Waiver) string {
	return "waiver " + hclfile.Place(waiver.Source)
}

// checkWaivers says of each waiver whether it has a use in this plan.
//
// A rule about what exists finds the same in every plan, so a waiver of it that meets no finding has no use.
// A rule about actions, or a built-in one, finds something only in some plans, and a value is unknown only in some.
// A waiver of those has a use as long as its address is in the plan.
func checkWaivers(governing policy.Policy, applied *policy.WaiverSet, objects []object, in *input) (selectors []result.Selector) {
	if len(governing.Waivers) == 0 {
		return nil
	}
	rules := map[string]*policy.Rule{}
	for _, rule := range governing.Rules {
		rules[rule.Name] = rule
	}
	gateRules := []string{
		policy.DeferredGate, policy.DeleteBeforeGate, policy.FailedGate, policy.GateWarning, policy.SecretInGate,
	}
	inPlan, isDestroy := waiversInPlan(governing.Waivers, rules, objects), in.isDestroy()
	for i, waiver := range governing.Waivers {
		rule, selector := rules[waiver.Rule], result.Selector{Key: waiverKey(waiver)}
		var reason string
		switch {
		case rule == nil && !slices.Contains(policy.BuiltInRules(), waiver.Rule):
			continue // Its rule does not govern this root.
		case applied.Used(waiver) || isDestroy:
		case rule != nil && !rule.DependsOnRun() && waiver.Status != result.Unknown:
			reason = "the rule finds nothing that it covers"
		case !inPlan[i] && (rule != nil || slices.Contains(gateRules, waiver.Rule)):
			reason = "nothing has the address " + wording.List(waiver.Addresses, "or")
		}
		if selector.Matched = reason == ""; !selector.Matched {
			selector.Finding = &result.Finding{
				Rule: policy.UnusedWaiver, Status: result.Fail, Severity: gate.Warning, Address: waiver.Rule,
				Message: fmt.Sprintf("A waiver of %s matches nothing: %s. Correct it or remove it.", waiver.Rule, reason),
				File:    filepath.ToSlash(waiver.Source.Filename), Line: waiver.Source.Start.Line,
			}
		}
		selectors = append(selectors, selector)
	}
	return selectors
}

// unlisted matches the address of what a plan may lack although the configuration has it.
var unlisted = regexp.MustCompile(`(^|[.*])(action|ephemeral)\.|::`)

// waiversInPlan says of each waiver whether the plan may have something at its addresses.
func waiversInPlan(waivers []*policy.Waiver, rules map[string]*policy.Rule, objects []object) []bool {
	inPlan := make([]bool, len(waivers))
	var index addrs.PatternIndex
	for i, waiver := range waivers {
		index.Add(i, waiver.Addresses...)
		inPlan[i] = waiver.Addresses == nil ||
			slices.ContainsFunc(waiver.Addresses, func(p addrs.Pattern) bool { return unlisted.MatchString(string(p)) })
	}
	for _, o := range objects {
		for _, i := range index.Find(o.resource.Address) {
			// A block that is listed only for the sake of another rule does not count.
			rule := rules[waivers[i].Rule]
			inPlan[i] = inPlan[i] || o.isInstance() || rule != nil && rule.HasMode(o.resource.Mode)
		}
	}
	return inPlan
}
