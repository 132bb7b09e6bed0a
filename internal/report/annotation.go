package report

import (
	"fmt"
	"slices"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/logtext"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

// GitHub and Azure both show 10 errors and 10 warnings for a step, and GitHub cuts a message at 4,096 characters.
const (
	maxAnnotations     = 10
	maxAnnotationBytes = 4000
)

// annotation is a problem that the CI system shows on the run's page. Its texts are harmless.
type annotation struct {
	level          string // error or warning
	title, message string
	position
}

// annotationsOf returns the worst problems, causes before consequences.
func annotationsOf(r *result.Result) []annotation {
	var failedRoots, stopping, otherRoots, warnings []annotation
	for _, c := range causes(r) {
		a := annotation{title: c.title(), message: c.message}
		switch {
		case c.status == result.Failed:
			failedRoots = append(failedRoots, a)
		case c.status.Stopped():
			otherRoots = append(otherRoots, a)
		default:
			warnings = append(warnings, a)
		}
	}
	for _, root := range worstRootsFirst(r) {
		if r.Stops(root) && !root.Status.Stopped() {
			otherRoots = append(otherRoots, annotation{title: headline(root), message: "Changes fail this run, because of --fail-on changes."})
		}
	}
	for _, folded := range foldedFindings(r) {
		f := folded.first
		a := annotation{title: f.Rule, message: fullExplanation(f), position: codePosition(r, f)}
		if from := firstFew(slices.Compact(folded.names)); from != "" {
			a.title += " in " + from
		}
		if f.Stops(r.FailOn.Warning) {
			stopping = append(stopping, a)
		} else if f.Status != result.Waived {
			warnings = append(warnings, a)
		}
	}
	return append(shown("error", slices.Concat(failedRoots, stopping, otherRoots)), shown("warning", warnings)...)
}

func shown(level string, all []annotation) []annotation {
	if len(all) > maxAnnotations {
		more := fmt.Sprintf("%d more %ss are in the summary and the log.", len(all)-maxAnnotations+1, level)
		all = append(all[:maxAnnotations-1], annotation{title: "tfassert", message: more})
	}
	for i, a := range all {
		message := logtext.Shorten(logtext.Harmless(a.message), maxAnnotationBytes)
		all[i] = annotation{level: level, title: logtext.OneLine(a.title), message: message, position: position{logtext.OneLine(a.file), a.line}}
	}
	return all
}
