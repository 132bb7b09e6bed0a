package rules

import (
	"fmt"
	"iter"
	"slices"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// key names a selector of the rule in the same way in every root and shard.
func (r *Rule) key(kind, text string) string {
	return fmt.Sprintf("%s %s %s %s", hclfile.Place(r.Source), r.Name, kind, text)
}

// nearMiss has the selector's text for its address, by which a waiver finds it.
func (r *Rule) nearMiss(text, message string) *result.Finding {
	finding := r.finding(result.Fail, text, message)
	finding.Rule = NearMiss
	finding.Severity = gate.Warning
	finding.Description = ""
	return &finding
}

// The kinds of selector.
const (
	typeSelector     = "type"
	providerSelector = "provider"
	addressSelector  = "address"
	relatedSelector  = "related type"
)

// selectors yields the kind and the text of each part of the rule that could be misspelt.
func (r *Rule) selectors() iter.Seq2[string, string] {
	var all [][2]string
	for _, pattern := range r.Types {
		all = append(all, [2]string{typeSelector, string(pattern)})
	}
	for _, provider := range r.Providers {
		all = append(all, [2]string{providerSelector, string(provider)})
	}
	for _, pattern := range r.Addresses {
		all = append(all, [2]string{addressSelector, string(pattern)})
	}
	for _, named := range r.namedTypes() {
		all = append(all, [2]string{relatedSelector, named.name})
	}
	return func(yield func(string, string) bool) {
		for i, selector := range all {
			isRepeated := selector[0] == relatedSelector && slices.Contains(all[:i], selector)
			if !isRepeated && r.Severity != gate.None && !yield(selector[0], selector[1]) {
				return
			}
		}
	}
}

// nearMisses says of each selector whether it matches in this plan and, if not, what it may be meant for.
// A name that another of the rule's patterns selects is no sign of a typo.
func (r *review) nearMisses() (selectors []result.Selector) {
	names := newPlanNames(r.objects, r.policy.Rules)
	for _, rule := range r.policy.Rules {
		for kind, text := range rule.selectors() {
			var matched bool
			var near string
			switch kind {
			case typeSelector:
				matched, near = names.findType(rule, hclfile.Pattern(text))
			case providerSelector:
				matched, near = names.findProvider(rule, plan.Provider(text))
			case addressSelector:
				matched, near = names.findAddress(rule, hclfile.Pattern(text))
			case relatedSelector:
				matched = r.inventory().byType[text] != nil
				near = r.nearRelatedType(rule, text)
			}
			selector := result.Selector{Key: rule.key(kind, text), Matched: matched}
			if near != "" {
				selector.Finding = rule.nearMiss(text, fmt.Sprintf("The %s %s matches nothing, but the plan has %s. Is it a typo in the rule %s?", kind, text, near, rule.Name))
			}
			selectors = append(selectors, selector)
		}
	}
	return selectors
}
