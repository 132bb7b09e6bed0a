package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/terminal"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

// grade is how a report labels a finding, from its status and its severity. The worst comes first.
type grade int

const (
	failed grade = iota
	undecided
	warned
	waived
	known
)

func gradeOf(f *result.Finding) grade {
	switch {
	case f.Status == result.Waived:
		return waived
	case f.Known:
		return known
	case !f.Stops(false):
		return warned
	case f.Status == result.Unknown:
		return undecided
	default:
		return failed
	}
}

func (g grade) label() cell {
	return [...]cell{
		failed:    {text: "FAIL", color: terminal.Red},
		undecided: {text: "UNKNOWN", color: terminal.Red},
		warned:    {text: "WARNING", color: terminal.Yellow},
		waived:    {text: "WAIVED", color: terminal.Faint},
	}[g]
}

func countByGrade(r *result.Result) (n [known + 1]int) {
	for i := range r.Findings {
		n[gradeOf(&r.Findings[i])]++
	}
	return n
}

// worstFirst orders the findings so that whatever is cut from the end matters least, and the same however the roots
// were sharded. It leaves out those that the baseline knows.
func worstFirst(r *result.Result) []*result.Finding {
	findings := make([]*result.Finding, 0, len(r.Findings))
	for i := range r.Findings {
		if f := &r.Findings[i]; gradeOf(f) != known {
			findings = append(findings, f)
		}
	}
	slices.SortStableFunc(findings, func(a, b *result.Finding) int {
		return cmp.Or(cmp.Compare(gradeOf(a), gradeOf(b)), cmp.Compare(a.Root, b.Root))
	})
	return findings
}

// groupFindings puts together the findings that are the same in several roots, as when these share a module.
func groupFindings(r *result.Result) []*group[*result.Finding] {
	type key struct {
		grade              grade
		rule, text         string
		resourceAt, ruleAt position
	}
	var findings groups[key, *result.Finding]
	for _, f := range worstFirst(r) {
		findings.add(key{gradeOf(f), f.Rule, explanation(f), resourcePosition(f), rulePosition(f)}, f, rootOrPlan(r, f))
	}
	return findings.list
}

// findingTable gives a rule's description once, with its first finding.
func findingTable(r *result.Result) *table {
	t := &table{
		title: "Findings", noun: "finding", labelled: true, notes: baselineNotes(r),
		columns: []string{"Result", planColumn(r), "Rule", "Message", "Resource at", "Rule at"},
	}
	described := map[string]bool{}
	for _, same := range groupFindings(r) {
		f := same.first
		text := explanation(f)
		if !described[f.Rule] {
			described[f.Rule] = true
			text = fullExplanation(f)
		}
		t.add(gradeOf(f).label(), nameCell(slices.Compact(same.names)), cell{text: f.Rule}, cell{text: text},
			cell{text: resourcePosition(f).String(), color: terminal.Faint},
			cell{text: rulePosition(f).String(), color: terminal.Faint})
	}
	return t
}

func baselineNotes(r *result.Result) []string {
	var notes []string
	if n := countByGrade(r)[known]; n > 0 {
		notes = append(notes, fmt.Sprintf("%s %s in the baseline.", count(n, "known finding"), agree(n, "is", "are")))
	}
	if n := len(r.Fixed); n > 0 {
		names := make([]string, n)
		for i, fixed := range r.Fixed {
			names[i] = strings.TrimSpace(fixed.Rule + " " + fixed.Address)
			if fixed.Root != "" {
				names[i] += " in " + fixed.Root
			}
		}
		slices.Sort(names)
		note := fmt.Sprintf("%s in the baseline %s fixed: %s.",
			count(n, "finding"), agree(n, "is", "are"), firstFew(names))
		// Beside a new finding, the advice would read as the way to get past it.
		if grades := countByGrade(r); grades[failed]+grades[undecided]+grades[warned] == 0 {
			note += fmt.Sprintf(" Run with --write-baseline to drop %s.", agree(n, "it", "them"))
		}
		notes = append(notes, note)
	}
	return notes
}

// rootOrPlan names the root or plan of a finding, unless there is only one plan.
func rootOrPlan(r *result.Result, f *result.Finding) string {
	if len(r.Plans) == 1 {
		return f.Root
	}
	return cmp.Or(f.Root, f.Plan)
}

// explanation is the message, with the values that decided it.
func explanation(f *result.Finding) string {
	if f.Reason != "" {
		return f.Message + " Waived: " + f.Reason
	}
	lines := []string{f.Message}
	for _, value := range f.Values {
		lines = append(lines, "  "+value.Expression+" is "+value.Value)
	}
	return strings.Join(lines, "\n")
}

// fullExplanation also says why the rule exists.
func fullExplanation(f *result.Finding) string {
	if f.Description == "" || f.Status == result.Waived {
		return explanation(f)
	}
	return explanation(f) + "\n  Why: " + f.Description
}
