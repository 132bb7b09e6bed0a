package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/logtext"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/terminal"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

// statusesWorstFirst lists causes before their consequences.
func statusesWorstFirst() []result.RootStatus {
	return []result.RootStatus{
		result.Failed, result.Blocked, result.Outdated, result.Skipped,
		result.Waiting, result.Changed, result.Applied, result.Unchanged,
	}
}

func statusColor(status result.RootStatus) terminal.Color {
	switch {
	case status.Stopped():
		return terminal.Red
	case status == result.Applied:
		return terminal.Green
	case status == result.Unchanged:
		return terminal.Plain
	default:
		return terminal.Yellow
	}
}

// worstRootsFirst orders by status and then by name, so that neither time nor sharding moves a root.
// A status that this version does not know comes first of all.
func worstRootsFirst(r *result.Result) []result.Root {
	order := statusesWorstFirst()
	return slices.SortedStableFunc(slices.Values(r.Roots), func(a, b result.Root) int {
		return cmp.Or(slices.Index(order, a.Status)-slices.Index(order, b.Status), cmp.Compare(a.Name, b.Name))
	})
}

// rootEntries groups the roots that have the same status, and do the same to the same addresses.
func rootEntries(r *result.Result) []*group[result.Root] {
	var entries groups[string, result.Root]
	for _, root := range worstRootsFirst(r) {
		entries.add(entryKey(root), root, root.Name)
	}
	return entries.list
}

func entryKey(root result.Root) string {
	var key strings.Builder
	key.WriteString(string(root.Status) + "\x00" + describeRoot(root))
	for _, change := range root.ChangedResources {
		key.WriteString("\x00" + describeActions(change) + " " + change.Address)
	}
	return key.String()
}

func rootTable(r *result.Result) *table {
	const maxEntries = 50
	t := &table{title: "Roots", noun: "row", columns: []string{"Root", "Status", "Changes"}}
	var unlisted []string
	for _, entry := range rootEntries(r) {
		root := entry.first
		names := nameCell(entry.names)
		if root.Status == result.Unchanged {
			names.text = firstFew(entry.names)
		}
		if len(t.rows) >= maxEntries && (root.Status != result.Unchanged || describeRoot(root) != "") {
			unlisted = append(unlisted, entry.names...)
			continue
		}
		t.add(names, cell{text: string(root.Status), color: statusColor(root.Status)}, cell{text: describeRoot(root)})
	}
	if len(unlisted) > 0 {
		t.notes = append(t.notes, fmt.Sprintf("The JSON report has %s: %s.",
			count(len(unlisted), "more root"), firstFew(unlisted)))
	}
	return t
}

// describeRoot says what a root's plan does, and is empty if there is nothing to say.
func describeRoot(root result.Root) string {
	var parts []string
	if root.Changes.Any() {
		parts = append(parts, describeChanges(root.Changes))
	}
	if n := len(root.MayChangeAfter); n > 0 {
		parts = append(parts, fmt.Sprintf("may change once %s %s applied",
			firstFew(root.MayChangeAfter), agree(n, "is", "are")))
	}
	return strings.Join(parts, "; ")
}

// headline is a root's outcome in one line.
func headline(root result.Root) string {
	line := root.Name + ": " + string(root.Status)
	if description := describeRoot(root); description != "" {
		line += " (" + description + ")"
	}
	return logtext.OneLine(line)
}

// RootLine is a root's outcome and how long it took, in one line that holds no logging command.
func RootLine(root result.Root, colors terminal.Palette) string {
	line := colors.Paint(statusColor(root.Status), headline(root))
	if seconds := root.Seconds.Total(); seconds > 0 {
		line += " in " + formatSeconds(seconds)
	}
	return line
}

// Question asks whether a root's changes are to be applied, after the findings that did not stop them.
func Question(root result.Root, findings []result.Finding) string {
	var text strings.Builder
	writeFindings(&text, &result.Result{Review: result.Review{Findings: findings}}, Options{})
	fmt.Fprintf(&text, "\nApply these changes to %s (%s)?\n  Only 'yes' approves: ",
		logtext.OneLine(root.Name), describeChanges(root.Changes))
	return text.String()
}

func timingTable(r *result.Result) *table {
	const slowest = 5
	roots := slices.SortedStableFunc(slices.Values(r.Roots), func(a, b result.Root) int {
		return cmp.Or(cmp.Compare(b.Seconds.Total(), a.Seconds.Total()), cmp.Compare(a.Name, b.Name))
	})
	t := &table{
		title: "Timings", noun: "timing",
		columns: []string{"Slowest", "Init", "Plan", "Review", "Apply", "Total"},
	}
	for _, root := range roots[:min(len(roots), slowest)] {
		s := root.Seconds
		if s.Total() == 0 {
			break
		}
		row := []cell{{text: root.Name}}
		for _, seconds := range []float64{s.Init, s.Plan, s.Review, s.Apply, s.Total()} {
			row = append(row, cell{text: formatSeconds(seconds), alignRight: true})
		}
		t.add(row...)
	}
	return t
}

// formatSeconds is empty for a phase that did not take place.
func formatSeconds(seconds float64) string {
	if seconds == 0 {
		return ""
	}
	return strconv.FormatFloat(seconds, 'f', 1, 64) + "s"
}
