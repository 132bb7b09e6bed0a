package rules

import (
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

// Waiver sets aside findings of one rule.
type Waiver struct {
	Rule      string
	Addresses hclfile.Patterns
	Roots     RootSelector
	Reason    string
	// Status is empty if the waiver covers failures and unknowns alike.
	Status result.FindingStatus
	// Expires is the start, in UTC, of the last day on which the waiver applies. It is zero if there is none.
	Expires time.Time
	Source  hcl.Range
}

// Expired reports whether the waiver's last day is over.
func (w *Waiver) Expired(now time.Time) bool {
	return !w.Expires.IsZero() && !now.Before(w.Expires.AddDate(0, 0, 1))
}

func (d *decoder) decodeWaivers() {
	schema := hclfile.Schema("address", "roots", "expires", "status")
	schema.Attributes = append(schema.Attributes, hcl.AttributeSchema{Name: "reason", Required: true})

	for _, block := range d.blocks.OfType("waive") {
		args := d.arguments(block, schema)
		waiver := &Waiver{Rule: block.Labels[0], Source: block.DefRange, Roots: decodeRootSelector(args)}
		waiver.Addresses = hclfile.Strings[hclfile.Pattern](args, "address", func(pattern string) error {
			if !isAboutObjects(waiver.Rule) || pattern == ThatFunction {
				return nil
			}
			return checkAddress(pattern)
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
		d.Waivers = append(d.Waivers, waiver)
		d.diags = append(d.diags, args.Diags...)
	}
}

// isAboutObjects is false for a built-in rule whose findings have a selector, a rule or a folder for an address.
func isAboutObjects(rule string) bool {
	return !slices.Contains([]string{NearMiss, UnusedWaiver, UndeclaredRoot, RemovedRoot, StillRead}, rule)
}
