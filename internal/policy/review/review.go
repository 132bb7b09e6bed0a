// Package review judges a plan by a policy, and explains each finding.
//
// [Review] lists the objects that rules can match (object.go), and has each rule judge each one (judge.go). For a rule
// that fails or cannot be decided, it finds the values that are the reason (trace.go) and puts them into words
// (explain.go). It adds the findings of the built-in rules and of likely typos, and last applies waivers and baselines.
//
// All that comes from the plan's .tf files, or from following links between resources, goes through source.go.
package review

import (
	"errors"
	"fmt"
	"slices"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/graph"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/review/builtin"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// Review returns the findings in the order of the rules, then of the plan. Those about the whole run stay open until
// [result.Review.Settle]. An error means that there is no verdict. It is safe for concurrent use.
func Review(governing policy.Policy, p *plan.Plan, facts Facts) (result.Review, error) {
	in := newInput(p, facts)
	if err := checkInput(governing, in); err != nil {
		return result.Review{}, err
	}
	objects := listObjects(in, func(mode string) bool {
		return slices.ContainsFunc(governing.Rules, func(rule *policy.Rule) bool { return rule.HasMode(mode) })
	})
	tallies, err := judgeAll(governing.Rules, objects, in)
	if err != nil {
		return result.Review{}, err
	}

	var out result.Review
	for _, resource := range p.Resources {
		if resource.Mode == addrs.Managed && resource.Deposed == "" {
			out.Resources++
		}
	}
	for _, rule := range slices.Concat(governing.Rules, governing.OtherRootsRules) {
		out.Rules = append(out.Rules, result.RuleMatches{Rule: rule.Name, Kind: rule.Kind})
	}
	typos := newTypoFinder(governing.Rules, objects, in)
	for i, rule := range governing.Rules {
		out.Rules[i].Matches = tallies[i].matches
		if rule.Severity == gate.None {
			continue
		}
		count, err := judgeCount(rule, tallies[i], in)
		if err != nil {
			return result.Review{}, err
		}
		mistakes, attributes := typos.checkAttributes(rule)
		out.Findings = append(out.Findings, slices.Concat(tallies[i].findings, count, mistakes, movedAway(rule, p))...)
		out.Selectors = append(out.Selectors, slices.Concat(attributes, typos.checkSelectors(rule))...)
	}
	out.Findings = append(out.Findings, builtInFindings(in)...)
	excuse(&out, governing, objects, in)
	return out, nil
}

func builtInFindings(in *input) []result.Finding {
	findings := builtin.Findings(builtin.Input{
		Plan: in.plan, IsDestroy: in.isDestroy(), IsTargeted: in.facts.Targeted == statedTrue,
		Source: in.source.tree, SourceError: in.source.readError, OpenedEphemerals: in.facts.OpenedEphemerals,
		Finder: in.source.finder, ProviderArguments: in.source.declaredProviderArguments,
		Observed: in.facts.Observed, LoweredGates: in.facts.LoweredGates, MaxSeverity: in.facts.MaxSeverity,
		WarnedGates: in.facts.WarnedGates, Warnings: in.facts.Warnings,
	})
	for i, finding := range findings {
		if finding.Address != "" {
			in.source.locate(&findings[i], object{resource: &plan.Resource{Address: finding.Address}})
		}
	}
	return findings
}

// excuse applies the waivers and the baselines, and masks the secrets in all findings, the open ones too.
func excuse(out *result.Review, governing policy.Policy, objects []object, in *input) {
	waivers := policy.NewWaiverSet(governing, in.facts.Now)
	finish := func(finding *result.Finding) {
		movedFrom := ""
		finding.Root, finding.Plan = in.facts.Root, in.facts.Plan
		if previous := in.movedAndLost(finding.Address); previous != "" && isAboutLoss(finding.Rule, governing.Rules) {
			// What excuses the loss of the object at one address must not excuse that of another which is moved there.
			movedFrom = previous
		}
		in.publish(finding)
		waivers.Apply(finding, movedFrom)
	}
	for i := range out.Findings {
		finish(&out.Findings[i])
	}
	out.Selectors = append(out.Selectors, checkWaivers(governing, waivers, objects, in)...)
	for _, selector := range out.Selectors {
		if selector.Finding != nil {
			finish(selector.Finding)
		}
	}
	if len(governing.Baselines) > 0 {
		out.Fixed = governing.Baselines.Without(rulesAboutActions(governing.Rules)).
			Apply(in.facts.Root, in.facts.Workspace, out.Findings)
	}
}

// rulesAboutActions tells the rules that judge what one run does. A baseline is for what exists: an entry for a
// deletion would let every later plan delete that resource.
func rulesAboutActions(rules []*policy.Rule) func(name string) bool {
	names := graph.Set([]string{
		policy.DeleteBeforeGate, policy.FailedGate, policy.GateWarning, policy.GateDefersData,
		policy.InvokedAction, policy.PartialPlan,
	})
	for _, rule := range rules {
		names[rule.Name] = rule.IsAboutActions()
	}
	return func(name string) bool { return names[name] }
}

// isAboutLoss reports whether the findings of a rule may be about deleting or forgetting a resource.
func isAboutLoss(name string, rules []*policy.Rule) bool {
	i := slices.IndexFunc(rules, func(rule *policy.Rule) bool { return rule.Name == name })
	if i < 0 {
		return name == policy.DeleteBeforeGate
	}
	if rules[i].Actions == 0 {
		return rules[i].ReadsChange()
	}
	return rules[i].Actions.Any(plan.Delete | plan.Replace | plan.Forget)
}

// RequiredParts returns what a review needs of a plan that changes nothing, and of which Terraform gave no warning.
// The built-in rules can find something in such a plan only through the facts.
func RequiredParts(governing policy.Policy, facts Facts) (parts plan.Parts) {
	if len(facts.LoweredGates) > 0 {
		return plan.Whole
	}
	for _, rule := range governing.Rules {
		parts |= rule.RequiredParts(false)
	}
	if hasAddresses(governing.Waivers) {
		parts |= plan.PartAddresses
	}
	return parts
}

// checkInput rejects a plan on which a rule would pass for lack of anything to look at, and a rule whose relations
// name something that the plan shows not to exist.
func checkInput(governing policy.Policy, in *input) error {
	hasChanges := in.plan.Changes().Any()
	for _, rule := range governing.Rules {
		if lacking := in.source.lacks(rule.RequiredParts(hasChanges)); lacking != 0 {
			const advice = "Give tfassert the saved plan, or all that terraform show --json prints"
			return fmt.Errorf("the rule %q needs the plan's %s, which this input lacks\n%s", rule.Name, lacking, advice)
		}
		if err := checkRelations(rule, in); err != nil {
			return err
		}
	}
	if hasAddresses(governing.Waivers) && in.plan.Lacks(plan.PartAddresses) != 0 {
		return errors.New("the waivers need the plan's resources, which this input lacks")
	}
	return nil
}

func hasAddresses(waivers []*policy.Waiver) bool {
	return slices.ContainsFunc(waivers, func(waiver *policy.Waiver) bool { return waiver.Addresses != nil })
}

// NotReviewed stands in for the review of a root that is part of the run, but gave no plan. Any of its selectors and
// waivers might have matched there, so none is reported.
func NotReviewed(governing policy.Policy) result.Review {
	out := NotSelected(governing)
	for _, rule := range governing.Rules {
		for _, name := range selectorsOf(rule) {
			out.Selectors = append(out.Selectors, result.Selector{Key: name.key(), Matched: true})
		}
	}
	return out
}

// NotSelected stands in for the review of a root that is not part of the run, where any of its waivers might have a use.
// A near miss is still reported, or a project that plans only what has changed would never hear of one.
func NotSelected(governing policy.Policy) (out result.Review) {
	for _, waiver := range governing.Waivers {
		out.Selectors = append(out.Selectors, result.Selector{Key: waiverKey(waiver), Matched: true})
	}
	return out
}
