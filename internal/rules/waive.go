package rules

import (
	"fmt"
	"slices"
	"time"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

// Waive applies the policy's waivers to a finding that was made outside a review.
func (p Policy) Waive(finding *result.Finding, now time.Time) {
	newWaivers(p, now).apply(finding, "")
}

type waivers struct {
	// all holds those that apply, and then those that only say why they do not.
	all        []*Waiver
	applicable int
	now        time.Time
	// byRule is filled at the first finding. Most plans of a large run have none.
	byRule map[string]*addressIndex
	// used holds those that have met a finding, even if they have expired.
	used map[*Waiver]bool
}

func newWaivers(policy Policy, now time.Time) *waivers {
	return &waivers{all: slices.Concat(policy.Waivers, policy.NamedRootsWaivers), applicable: len(policy.Waivers), now: now, used: map[*Waiver]bool{}}
}

func (w *waivers) index() {
	w.byRule = map[string]*addressIndex{}
	for i, waiver := range w.all {
		if w.byRule[waiver.Rule] == nil {
			w.byRule[waiver.Rule] = &addressIndex{}
		}
		w.byRule[waiver.Rule].add(i, waiver.Addresses)
	}
}

// apply waives the finding, or says why a waiver for its rule and address does not.
// If movedFrom is set, the waiver must cover that address too.
func (w *waivers) apply(finding *result.Finding, movedFrom string) {
	if w.byRule == nil {
		w.index()
	}
	if w.byRule[finding.Rule] == nil {
		return
	}
	var note string
	var first *Waiver
	for _, i := range w.byRule[finding.Rule].find(finding.Address) {
		waiver := w.all[i]
		w.used[waiver] = true
		switch place := hclfile.Place(waiver.Source); {
		case i >= w.applicable:
			note = fmt.Sprintf("The waiver at %s is for named roots, and --root was not given.", place)
		case waiver.Status != "" && waiver.Status != finding.Status:
			note = fmt.Sprintf("The waiver at %s is only for the status %q.", place, waiver.Status)
		case waiver.Expired(w.now):
			note = fmt.Sprintf("The waiver at %s expired on %s.", place, waiver.Expires.Format(time.DateOnly))
		case movedFrom != "" && !slices.Contains(w.byRule[finding.Rule].find(movedFrom), i):
			note = fmt.Sprintf("The waiver at %s does not cover %s, from which the plan moves it.", place, movedFrom)
		case first == nil:
			first = waiver
		}
	}
	if first == nil {
		finding.Message = sentences(finding.Message, note)
		return
	}
	finding.Status = result.Waived
	finding.Reason = first.Reason
}
