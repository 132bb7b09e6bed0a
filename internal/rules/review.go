// Package rules is the rule language: it decodes rules and waivers, and judges a plan by them and by the built-in rules.
package rules

import (
	"fmt"
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/review/links"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// review is the judging of one plan. Its functions do their work at the first call, since few reviews need them all.
type review struct {
	policy  Policy
	plan    *plan.Plan
	facts   Facts
	objects []object

	// source returns nil if there is none.
	source           func() *config.Tree
	finder           func() *links.Finder
	inventory        func() *inventory
	variables        func() cty.Value
	movedAndLost     func() map[string]string
	workingDir       func() string
	usesGateProvider func() bool
	// validArguments is a set of [argumentKey].
	validArguments sync.Map
	// argumentsByProvider holds what the source says of each [*plan.ProviderConfig].
	argumentsByProvider sync.Map
}

func newReview(policy Policy, p *plan.Plan, facts Facts) *review {
	r := &review{policy: policy, plan: p, facts: facts.withDefaults(p)}
	r.source = sync.OnceValue(facts.readSource)
	r.finder = sync.OnceValue(func() *links.Finder { return links.New(p, r.source()) })
	r.inventory = sync.OnceValue(func() *inventory { return newInventory(p) })
	r.variables = sync.OnceValue(r.rootVariables)
	r.movedAndLost = sync.OnceValue(func() map[string]string { return movedAndLost(p) })
	r.workingDir = sync.OnceValue(workingDir)
	r.usesGateProvider = sync.OnceValue(func() bool { return usesGateProvider(p) })
	return r
}

// Review returns the findings in the order of the rules, then of the plan. Those about the whole run stay open until
// [result.Review.Settle]. An error means that there is no verdict. It is safe for concurrent use.
func Review(policy Policy, p *plan.Plan, facts Facts) (result.Review, error) {
	r := newReview(policy, p, facts)
	if err := r.checkParts(); err != nil {
		return result.Review{}, err
	}
	r.objects = r.listObjects()
	if err := r.checkRelations(); err != nil {
		return result.Review{}, err
	}
	tallies, err := r.tallyRules()
	if err != nil {
		return result.Review{}, err
	}

	var out result.Review
	for _, resource := range p.Resources {
		if resource.Mode == addrs.Managed && resource.Deposed == "" {
			out.Resources++
		}
	}
	for _, rule := range slices.Concat(policy.Rules, policy.OtherRootsRules) {
		out.Rules = append(out.Rules, result.RuleMatches{Rule: rule.Name, Kind: rule.Kind})
	}
	counter := &subject{object: r.wholePlan()[0], worker: r.newWorker()}
	for i, rule := range policy.Rules {
		out.Rules[i].Matches = tallies[i].matches
		if rule.Severity != gate.None {
			misspelt, selectors := r.checkAttributes(rule)
			out.Findings = append(out.Findings, slices.Concat(tallies[i].findings, rule.judgeCount(tallies[i], counter), misspelt)...)
			out.Selectors = append(out.Selectors, selectors...)
		}
	}
	if counter.fatal != nil {
		return result.Review{}, counter.fatal
	}
	out.Findings = append(out.Findings, r.builtInFindings()...)
	out.Selectors = append(out.Selectors, r.nearMisses()...)
	r.finish(&out)
	policy.Baselines.Apply(r.facts, &out, r.movedFrom)
	return out, nil
}

// finish waives and publishes the findings, the open ones too.
func (r *review) finish(out *result.Review) {
	waivers := newWaivers(r.policy, r.facts.Now)
	finish := func(finding *result.Finding) {
		finding.Root = r.facts.Root
		finding.Plan = r.facts.Plan
		waivers.apply(finding, r.movedFrom(finding))
		r.plan.Secrets().Publish(finding)
	}
	for i := range out.Findings {
		finish(&out.Findings[i])
	}
	out.Selectors = append(out.Selectors, r.waiverSelectors(waivers)...)
	for _, selector := range out.Selectors {
		if selector.Finding != nil {
			finish(selector.Finding)
		}
	}
}

// movedFrom returns the previous address of a resource that is both moved and deleted or forgotten, if the finding may be about
// that. What excuses the loss of the object at one address must not excuse that of another which is moved there.
func (r *review) movedFrom(finding *result.Finding) string {
	previous := r.movedAndLost()[finding.Address]
	if previous != "" && (finding.Rule == DeleteBeforeGate || slices.ContainsFunc(r.policy.Rules, func(rule *Rule) bool {
		return rule.Name == finding.Rule && (rule.Actions.Any(plan.Delete|plan.Replace|plan.Forget) || rule.Actions == 0 && rule.readsChange())
	})) {
		return previous
	}
	return ""
}

func movedAndLost(p *plan.Plan) map[string]string {
	previous := map[string]string{}
	for _, resource := range p.Resources {
		if resource.PreviousAddress != "" && resource.Does.Any(plan.Delete|plan.Forget) {
			previous[resource.Address] = resource.PreviousAddress
		}
	}
	return previous
}

// locate gives a finding the place of what it is about.
func (r *review) locate(finding result.Finding, position config.Position) result.Finding {
	if position.File != "" {
		finding.ResourceFile = shownPath(r.workingDir(), position.File)
		finding.ResourceLine = position.Line
	}
	return finding
}

// errorAt returns a mistake in a rules file that only a plan brings out.
func (r *review) errorAt(place hcl.Range, summary, detail string) error {
	return fmt.Errorf("%s: %s\n%s", hclfile.Place(place), summary, r.publish(detail))
}
