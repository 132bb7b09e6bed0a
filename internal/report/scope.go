package report

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

// caveats are the sentences that a reader needs beside the verdict: what did not apply, and what was left out.
func caveats(r *result.Result) []string {
	var sentences []string
	switch {
	case len(r.RulesFiles) > 0:
		if len(r.Rules) == 0 && (len(r.Plans) > 0 || slices.ContainsFunc(r.Roots, wasReviewed)) {
			sentences = append(sentences, "No rules applied but the built-in ones.")
		}
	case r.RulesFilesUnknown:
		sentences = append(sentences,
			"An earlier tfassert made this result, and did not record which rules files it read.")
	case len(r.Rules) > 0:
		sentences = append(sentences, "No rules file was read.")
	default:
		sentences = append(sentences, "No rules file was read, so no rules applied but the built-in ones.")
	}
	sentences = append(sentences, r.Notes...)
	switch {
	case r.ChangedSince == "":
	case len(r.Roots) == 0 && r.Shard == nil:
		sentences = append(sentences, fmt.Sprintf("No root is touched by the changes since %s.", r.ChangedSince))
	case r.Untouched > 0:
		sentences = append(sentences, fmt.Sprintf("The changes since %s leave %s untouched.",
			r.ChangedSince, count(r.Untouched, "other root")))
	}
	return sentences
}

func wasReviewed(root result.Root) bool {
	return slices.Contains([]result.RootStatus{result.Unchanged, result.Changed, result.Applied, result.Blocked}, root.Status)
}

// rulesFilesNote is empty if there were none, which is one of the [caveats].
func rulesFilesNote(r *result.Result) (notes []string) {
	if n := len(r.RulesFiles); n > 0 {
		notes = append(notes, "Read the rules "+plural(n, "file")+" "+listUpTo(maxListed, r.RulesFiles)+".")
	}
	if n := len(r.Packs); n > 0 {
		notes = append(notes, "Used the "+plural(n, "pack")+" "+listUpTo(maxListed, r.Packs)+".")
	}
	return notes
}

// matchTable gives the rules that matched nothing one line together.
func matchTable(r *result.Result) *table {
	t := &table{title: "Rules", noun: "rule", columns: []string{"Rule", "Kind", "Matches"}}
	var idle []string
	for _, rule := range r.Rules {
		if rule.Matches == 0 {
			idle = append(idle, rule.Rule)
			continue
		}
		t.add(cell{text: rule.Rule}, cell{text: rule.Kind}, cell{text: strconv.Itoa(rule.Matches), alignRight: true})
	}
	if len(idle) > 0 {
		t.notes = append(t.notes, "No matches: "+listUpTo(maxListed, idle)+".")
	}
	t.notes = append(t.notes, rulesFilesNote(r)...)
	return t
}
