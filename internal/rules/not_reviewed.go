package rules

import "github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"

// NotReviewed stands in for the review of a root that is part of the run, but gave no plan. Any of its selectors and
// waivers might have matched there, so none is reported.
func NotReviewed(policy Policy) result.Review {
	review := NotSelected(policy)
	for _, rule := range policy.Rules {
		for kind, text := range rule.selectors() {
			review.Selectors = append(review.Selectors, result.Selector{Key: rule.key(kind, text), Matched: true})
		}
	}
	return review
}

// NotSelected stands in for the review of a root that is not part of the run, where any of its waivers might have a use.
// A near miss is still reported, or a project that plans only what has changed would never hear of one.
func NotSelected(policy Policy) (review result.Review) {
	for _, waiver := range policy.Waivers {
		review.Selectors = append(review.Selectors, result.Selector{Key: waiver.key(), Matched: true})
	}
	return review
}
