package report

import (
	"cmp"
	"fmt"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/logtext"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

// verdict is the last line of a report: the counts, and what they mean.
func verdict(r *result.Result) (counts, conclusion string) {
	if r.IsReview() {
		return reviewCounts(r), reviewConclusion(r)
	}
	return runCounts(r), runConclusion(r)
}

func reviewCounts(r *result.Result) string {
	scope := count(len(r.Rules), "rule") + ", " + count(r.Resources, "resource")
	if len(r.Plans) > 1 {
		scope = count(len(r.Plans), "plan") + ", " + scope
	}
	return scope + ": " + cmp.Or(findingCounts(r), "no findings") + "."
}

const unsavedConclusion = "The work is done, but its results could not be saved."

func reviewConclusion(r *result.Result) string {
	subject := "this plan"
	if len(r.Plans) > 1 {
		subject = "these plans"
	}
	if r.Unsaved {
		return unsavedConclusion
	}
	if r.Passed() {
		return "Passed."
	}
	return "Do not apply " + subject + failOnNote(r) + "."
}

func findingCounts(r *result.Result) string {
	n := countByGrade(r)
	var t tally
	t.add(n[failed], "failed")
	t.add(n[undecided], "unknown")
	t.add(n[warned], plural(n[warned], "warning"))
	t.add(n[waived], "waived")
	t.add(n[known], "known")
	return t.String()
}

func runCounts(r *result.Result) string {
	names := map[result.RootStatus][]string{}
	var statuses []result.RootStatus
	for _, root := range worstRootsFirst(r) {
		if names[root.Status] == nil {
			statuses = append(statuses, root.Status)
		}
		names[root.Status] = append(names[root.Status], root.Name)
	}
	var t tally
	for _, status := range statuses {
		what := string(status)
		if status.Stopped() && status != result.Skipped && len(r.Roots) > 1 {
			what += " (" + firstFew(names[status]) + ")"
		}
		t.add(len(names[status]), what)
	}

	counts := count(len(r.Roots), "root")
	if r.Shard != nil {
		counts = fmt.Sprintf("Shard %d/%d, %s", r.Shard.Index, r.Shard.Count, counts)
	}
	if len(t) > 0 {
		counts += ": " + t.String()
	}
	if len(r.Findings) > 0 {
		counts += ". Findings: " + findingCounts(r)
	}
	return logtext.OneLine(counts + ".")
}

func runConclusion(r *result.Result) string {
	open := 0
	for _, root := range r.Roots {
		if root.Status == result.Waiting || root.MayChangeAfter != nil {
			open++
		}
	}
	switch {
	case r.Unsaved:
		return unsavedConclusion
	case !r.Passed():
		return "The run failed" + failOnNote(r) + "."
	case open > 0:
		return fmt.Sprintf("Passed so far. Once others are applied, %s %s another review.",
			count(open, "root"), agree(open, "needs", "need"))
	case r.Command != "plan":
		return "Passed."
	case r.HasChanges():
		return "Passed, with changes to apply."
	default:
		return "Passed, with nothing to apply."
	}
}

// failOnNote explains a failure that only --fail-on causes.
func failOnNote(r *result.Result) string {
	lenient := *r
	lenient.FailOn = result.FailOn{}
	if !lenient.Passed() {
		return ""
	}
	if r.FailOn.Changes && r.HasChanges() {
		return ", because of --fail-on changes"
	}
	return ", because of --fail-on warning"
}
