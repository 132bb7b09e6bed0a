package baseline

import (
	"cmp"
	"slices"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

// Use is a baseline as it applies to one root.
type Use struct {
	Baseline *Baseline
	// Root is the root's name in the baseline.
	Root string
	// Workspace is the one that the root's block sets, for a plan that does not name its own.
	Workspace string
	// Excuses reports whether the rules file that names the baseline may excuse a rule.
	Excuses func(rule string) bool
}

// HasEntries reports whether the baseline knows any finding of the root, in any workspace.
func (u Use) HasEntries() bool {
	for key := range u.Baseline.known {
		if key.Root == u.Root {
			return true
		}
	}
	return false
}

func (u Use) key(workspace string) stateKey {
	if workspace = cmp.Or(workspace, u.Workspace); workspace == "default" {
		workspace = ""
	}
	return stateKey{u.Root, workspace}
}

// Uses are the baselines of one root, outermost first.
type Uses []Use

// Without returns the same baselines, but they neither know nor record the findings of some rules.
func (all Uses) Without(isLeftOut func(rule string) bool) Uses {
	limited := slices.Clone(all)
	for i, use := range all {
		limited[i].Excuses = func(rule string) bool { return use.Excuses(rule) && !isLeftOut(rule) }
	}
	return limited
}

// Apply marks the known findings of one root's review, and returns the entries that it no longer has.
//
// A known finding keeps its status, so that a reader of results which does not understand baselines fails closed.
func (all Uses) Apply(root, workspace string, findings []result.Finding) (fixed []result.FixedFinding) {
	found, counts := map[entry][]*result.Finding{}, entries{}
	for i := range findings {
		if finding := &findings[i]; finding.Status != result.Waived {
			key := entry{Rule: finding.Rule, Address: finding.Address, Status: finding.Status}
			found[key] = append(found[key], finding)
			counts[key] += max(finding.OffBy, 1)
		}
	}
	kept := make([]entries, len(all))
	for i := range kept {
		kept[i] = entries{}
	}
	for entry, findings := range found {
		// Nothing tells which of more findings than were recorded is the new one, so none of them is known.
		if i := all.baselineFor(workspace, entry, counts[entry]); i >= 0 {
			kept[i][entry] = counts[entry]
			for _, finding := range findings {
				finding.Known = true
			}
		}
	}
	for i, use := range all {
		if use.Baseline.recorded != nil {
			use.Baseline.record(use.key(workspace), kept[i])
			continue
		}
		known := use.Baseline.known[use.key(workspace)]
		for _, entry := range known.sorted() {
			// An entry that this baseline may not excuse is not fixed, and its finding shows.
			if use.Excuses(entry.Rule) && counts[entry] < known[entry] {
				fixed = append(fixed, result.FixedFinding{
					Root: root, Rule: entry.Rule, Address: entry.Address, Status: entry.Status,
				})
			}
		}
	}
	return fixed
}

// baselineFor returns the index of the baseline that has an entry so often. Without one, it returns that of the
// innermost which is recording and may take the entry, or else -1.
func (all Uses) baselineFor(workspace string, entry entry, count int) int {
	recording := -1
	for i, use := range all {
		switch {
		case !use.Excuses(entry.Rule):
		case use.Baseline.known[use.key(workspace)][entry] >= count:
			return i
		case use.Baseline.recorded != nil:
			recording = i
		}
	}
	return recording
}
