package result

import "cmp"

// RuleMatches is how many resources a rule's selectors matched.
type RuleMatches struct {
	Rule    string `json:"rule"`
	Kind    string `json:"kind"` // require, forbid or assert
	Matches int    `json:"matches"`
}

// Review is what the rules found in one plan or, added up, in several.
type Review struct {
	Resources int            `json:"resources"`
	Rules     []RuleMatches  `json:"rules"`
	Findings  []Finding      `json:"findings"`
	Fixed     []FixedFinding `json:"fixed"`
	// Selectors are open until [Review.Settle], so only a shard's result has any.
	Selectors []Selector `json:"selectors,omitempty"`
}

// Add counts another plan's review in.
func (r *Review) Add(other Review) {
	r.Resources += other.Resources
	r.Findings = append(r.Findings, other.Findings...)
	r.Fixed = append(r.Fixed, other.Fixed...)
	r.addSelectors(other.Selectors)
	positions := make(map[string]int, len(r.Rules))
	for i, known := range r.Rules {
		positions[known.Rule] = i
	}
	for _, rule := range other.Rules {
		if i, known := positions[rule.Rule]; known {
			r.Rules[i].Matches += rule.Matches
		} else {
			r.Rules = append(r.Rules, rule)
		}
	}
}

// Selector is a part of a rule or a waiver that is reported only if it matches nothing in the whole run.
type Selector struct {
	// Key is the same in every root and shard.
	Key     string `json:"key"`
	Matched bool   `json:"matched"`
	// Finding is what to report if no plan has a match. It is nil if there is nothing to say.
	Finding *Finding `json:"finding,omitempty"`
}

func (r *Review) addSelectors(others []Selector) {
	positions := make(map[string]int, len(r.Selectors))
	for i, selector := range r.Selectors {
		positions[selector.Key] = i
	}
	for _, other := range others {
		i, known := positions[other.Key]
		if !known {
			positions[other.Key] = len(r.Selectors)
			r.Selectors = append(r.Selectors, other)
			continue
		}
		selector := &r.Selectors[i]
		selector.Matched = selector.Matched || other.Matched
		selector.Finding = cmp.Or(selector.Finding, other.Finding)
	}
}

// Settle turns each selector that matched nothing into its finding. Call it once every plan of the run has been
// added, which for a shard is in [Merge].
func (r *Review) Settle() {
	for _, selector := range r.Selectors {
		if !selector.Matched && selector.Finding != nil {
			r.Findings = append(r.Findings, *selector.Finding)
		}
	}
	r.Selectors = nil
}
