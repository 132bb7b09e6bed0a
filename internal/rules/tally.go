package rules

import (
	"cmp"
	"runtime"
	"slices"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/parallel"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

// tally is what one rule made of the objects.
type tally struct {
	// matches includes the objects of which it is not certain.
	matches  int
	findings []result.Finding
	// unknownMatches says, for a require rule, why each uncertain match is so.
	unknownMatches []string
}

// minShare is the fewest objects that are worth a goroutine.
const minShare = 256

// tallyRules returns a tally for each of the policy's rules.
func (r *review) tallyRules() ([]tally, error) {
	shares := slices.Collect(slices.Chunk(r.objects, max(minShare, len(r.objects)/runtime.GOMAXPROCS(0)+1)))
	tallies, errs := make([][]tally, len(shares)), make([]error, len(shares))
	parallel.Each(len(shares), len(shares), func(i int) {
		w := r.newWorker()
		tallies[i] = w.tallyShare(shares[i])
		errs[i] = w.fatal
	})

	total := make([]tally, len(r.policy.Rules))
	for _, share := range tallies {
		for i, part := range share {
			total[i].matches += part.matches
			total[i].findings = append(total[i].findings, part.findings...)
			total[i].unknownMatches = append(total[i].unknownMatches, part.unknownMatches...)
		}
	}
	return total, cmp.Or(errs...)
}

func (w *worker) tallyShare(objects []object) []tally {
	rules := w.policy.Rules
	tallies := make([]tally, len(rules))
	var byAddress addressIndex
	for i, rule := range rules {
		if rule.Addresses != nil {
			byAddress.add(i, rule.Addresses)
		}
	}
	byKind := map[objectKind]*candidates{}
	for _, o := range objects {
		if w.fatal != nil {
			break
		}
		kind := kindOf(o.Resource)
		if byKind[kind] == nil {
			byKind[kind] = candidatesFor(kind, rules)
		}
		candidates := byKind[kind]
		if len(candidates.anyAddress)+len(candidates.someAddresses) == 0 {
			continue
		}
		s := &subject{object: o, worker: w, shared: candidates.read}
		for _, i := range candidates.anyAddress {
			tallies[i].add(rules[i], s)
		}
		if len(candidates.someAddresses) == 0 {
			continue
		}
		for _, i := range addressed(&byAddress, o, rules) {
			if candidates.someAddresses[i] {
				tallies[i].add(rules[i], s)
			}
		}
	}
	return tallies
}

// addressed returns the rules whose address selects the object. Moving it does not escape a rule about actions.
func addressed(byAddress *addressIndex, o object, rules []*Rule) []int {
	found := byAddress.find(o.Address)
	if o.PreviousAddress != "" {
		for _, i := range byAddress.find(o.PreviousAddress) {
			if rules[i].Actions != 0 && !slices.Contains(found, i) {
				found = append(found, i)
			}
		}
	}
	return found
}

// candidates are the rules that select one kind of object, and all that their conditions read of it.
type candidates struct {
	anyAddress    []int
	someAddresses map[int]bool
	read          selections
}

func candidatesFor(kind objectKind, rules []*Rule) *candidates {
	c := &candidates{someAddresses: map[int]bool{}, read: selections{}}
	for i, rule := range rules {
		if !rule.selectsKind(kind) {
			continue
		}
		if rule.Addresses == nil {
			c.anyAddress = append(c.anyAddress, i)
		} else {
			c.someAddresses[i] = true
		}
		for _, e := range rule.conditions() {
			for variable, read := range e.variables {
				if c.read[variable] == nil {
					c.read[variable] = &selection{}
				}
				c.read[variable].include(read)
			}
		}
	}
	return c
}

func (t *tally) add(r *Rule, s *subject) {
	v := r.judge(s)
	if v.matched {
		t.matches++
	}
	switch {
	case v.status == "" || r.Severity == gate.None:
	case v.status == result.Unknown && r.Kind == Require:
		t.unknownMatches = append(t.unknownMatches, v.message)
	default:
		finding := r.finding(v.status, s.Address, v.message)
		finding.Values = v.values
		t.findings = append(t.findings, s.locate(finding, s.position(s.object)))
	}
}
