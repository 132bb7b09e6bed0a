package report

import (
	"slices"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

// Problem is one error or warning, for a CI system to show by itself. The caller must escape its texts.
type Problem struct {
	Title, Message string
	// File starts at the top of the repository. It is empty for the problem of a whole root.
	File string
	Line int
}

// Problems returns what stops the run, and what does not. Each list has causes before their consequences.
func Problems(r *result.Result) (errs, warnings []Problem) {
	var failedRoots, findings, otherRoots []Problem
	for _, c := range causes(r) {
		p := Problem{Title: c.title(), Message: c.message}
		switch {
		case c.status == result.Failed:
			failedRoots = append(failedRoots, p)
		case c.status.Stopped():
			otherRoots = append(otherRoots, p)
		default:
			warnings = append(warnings, p)
		}
	}
	for _, root := range worstRootsFirst(r) {
		if r.Stops(root) && !root.Status.Stopped() {
			const message = "Changes fail this run, because of --fail-on changes."
			otherRoots = append(otherRoots, Problem{Title: headline(root), Message: message})
		}
	}
	for _, same := range groupFindings(r) {
		f := same.first
		at := codePosition(r, f)
		p := Problem{Title: f.Rule, Message: fullExplanation(f), File: at.file, Line: at.line}
		if from := firstFew(slices.Compact(same.names)); from != "" {
			p.Title += " in " + from
		}
		if f.Stops(r.FailOn.Warning) {
			findings = append(findings, p)
		} else if f.Status != result.Waived {
			warnings = append(warnings, p)
		}
	}
	return slices.Concat(failedRoots, findings, otherRoots), warnings
}
