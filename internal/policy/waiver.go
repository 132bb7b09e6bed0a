package policy

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/wording"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
)

// Waiver sets aside findings of one rule.
type Waiver struct {
	Rule string
	// Addresses is nil if the waiver covers all of the rule's findings.
	Addresses []addrs.Pattern
	Roots     RootSelector
	Reason    string
	// Status is empty if the waiver covers failures and unknowns alike.
	Status result.FindingStatus
	// Expires is the start, in UTC, of the last day on which the waiver applies. It is zero if there is none.
	Expires     time.Time
	Source      hcl.Range
	Fingerprint Fingerprint
}

// Expired reports whether the waiver's last day is over.
func (w *Waiver) Expired(now time.Time) bool {
	return !w.Expires.IsZero() && !now.Before(w.Expires.AddDate(0, 0, 1))
}

func decodeWaiver(block *hcl.Block, ctx *hcl.EvalContext) (*Waiver, hcl.Diagnostics) {
	schema := hclfile.Schema("address", "roots", "expires", "status")
	schema.Attributes = append(schema.Attributes, hcl.AttributeSchema{Name: "reason", Required: true})
	content, diags := block.Body.Content(schema)
	args := &hclfile.Arguments{Attributes: content.Attributes, Context: ctx, Diags: diags}

	waiver := &Waiver{Rule: block.Labels[0], Source: block.DefRange, Roots: decodeRootSelector(args)}
	waiver.Addresses = hclfile.Strings[addrs.Pattern](args, "address", func(pattern string) error {
		if !isAboutObjects(waiver.Rule) || pattern == ThatFunction {
			return nil
		}
		return addrs.Pattern(pattern).Check()
	})
	hclfile.Choose(args, "status", &waiver.Status, result.Fail, result.Unknown)
	problems := len(args.Diags)
	args.Read("reason", "a string", &waiver.Reason)
	if args.Attributes["reason"] != nil && len(args.Diags) == problems && strings.TrimSpace(waiver.Reason) == "" {
		args.Reject("reason", "must say why the rule is waived")
	}
	const wantDate = `a date in quotes, such as "2027-06-30"`
	if date := ""; args.Read("expires", wantDate, &date) {
		var err error
		if waiver.Expires, err = time.Parse(time.DateOnly, date); err != nil || waiver.Expires.IsZero() {
			args.Reject("expires", "must be "+wantDate)
		}
	}
	return waiver, args.Diags
}

// isAboutObjects is false for a built-in rule whose findings can have a selector, a rule, a folder or a heading for an
// address.
func isAboutObjects(rule string) bool {
	others := []string{TerraformWarning, NearMiss, UnusedWaiver, UndeclaredRoot, RemovedRoot, MovedRoot, StillRead}
	return !slices.Contains(others, rule)
}

// WaiverSet applies the waivers of a policy to findings, and remembers which it has used.
type WaiverSet struct {
	// all holds those that apply, and then those that only say why they do not.
	all        []*Waiver
	applicable int
	now        time.Time
	// byRule is filled at the first finding. Most plans of a large run have none.
	byRule map[string]*addrs.PatternIndex
	used   map[*Waiver]bool
}

// NewWaiverSet takes the time that decides which waivers have expired.
func NewWaiverSet(p Policy, now time.Time) *WaiverSet {
	all := slices.Concat(p.Waivers, p.NamedRootsWaivers)
	return &WaiverSet{all: all, applicable: len(p.Waivers), now: now, used: map[*Waiver]bool{}}
}

// Used reports whether a waiver has met a finding, even if it has expired.
func (w *WaiverSet) Used(waiver *Waiver) bool {
	return w.used[waiver]
}

// Apply waives the finding, or says why a waiver for its rule and address does not.
// If movedFrom is set, the waiver must cover that address too.
func (w *WaiverSet) Apply(finding *result.Finding, movedFrom string) {
	var note string
	var first *Waiver
	for _, i := range w.find(finding.Rule, finding.Address) {
		waiver := w.all[i]
		w.used[waiver] = true
		switch place := hclfile.Place(waiver.Source); {
		case i >= w.applicable:
			note = fmt.Sprintf("The waiver at %s is for named roots, and --root was not given.", place)
		case waiver.Status != "" && waiver.Status != finding.Status:
			note = fmt.Sprintf("The waiver at %s is only for the status %q.", place, waiver.Status)
		case waiver.Expired(w.now):
			note = fmt.Sprintf("The waiver at %s expired on %s.", place, waiver.Expires.Format(time.DateOnly))
		case movedFrom != "" && !slices.Contains(w.find(finding.Rule, movedFrom), i):
			note = fmt.Sprintf("The waiver at %s does not cover %s, from which the plan moves it.", place, movedFrom)
		case first == nil:
			first = waiver
		}
	}
	if first == nil {
		finding.Message = wording.Sentences(finding.Message, note)
		return
	}
	finding.Status = result.Waived
	finding.Reason = first.Reason
}

func (w *WaiverSet) find(rule, address string) []int {
	if w.byRule == nil {
		w.byRule = map[string]*addrs.PatternIndex{}
		for i, waiver := range w.all {
			if w.byRule[waiver.Rule] == nil {
				w.byRule[waiver.Rule] = &addrs.PatternIndex{}
			}
			if waiver.Addresses == nil {
				w.byRule[waiver.Rule].Add(i, "*")
			}
			w.byRule[waiver.Rule].Add(i, waiver.Addresses...)
		}
	}
	if w.byRule[rule] == nil {
		return nil
	}
	return w.byRule[rule].Find(address)
}
