package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/logtext"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

// statusesWorstFirst lists causes before their consequences.
func statusesWorstFirst() []result.RootStatus {
	return []result.RootStatus{
		result.Failed, result.Blocked, result.Outdated, result.Skipped,
		result.Waiting, result.Changed, result.Applied, result.Unchanged,
	}
}

func statusColor(status result.RootStatus) color {
	switch {
	case status.Stopped():
		return red
	case status == result.Applied:
		return green
	case status == result.Unchanged:
		return plain
	default:
		return yellow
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

// rootEntries makes one entry of the roots that have the same status, and do the same to the same addresses.
func rootEntries(r *result.Result) []*group[result.Root] {
	var entries groups[string, result.Root]
	for _, root := range worstRootsFirst(r) {
		if root.Status == result.Unchanged {
			root.DriftedResources = nil // Drift has a table of its own, and must not split the one line.
		}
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
		t.notes = append(t.notes, fmt.Sprintf("The JSON report has %s: %s.", count(len(unlisted), "more root"), firstFew(unlisted)))
	}
	return t
}

// describeRoot says what a root's plan does, and is empty if there is nothing to say.
func describeRoot(root result.Root) string {
	var parts []string
	if root.Changes.Any() {
		parts = append(parts, describeChanges(root.Changes))
	}
	if n := len(root.DriftedResources); n > 0 {
		parts = append(parts, fmt.Sprintf("%d drifted", n))
	}
	if n := len(root.MayChangeAfter); n > 0 {
		parts = append(parts, fmt.Sprintf("may change once %s %s applied", firstFew(root.MayChangeAfter), agree(n, "is", "are")))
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
