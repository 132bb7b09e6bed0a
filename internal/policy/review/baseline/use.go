package baseline

import (
	"cmp"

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

// Candidate is a finding that a baseline may know.
type Candidate struct {
	Finding *result.Finding
	// MovedFrom is the address from which the plan moves what the finding says it deletes, or "".
	MovedFrom string
}

// Apply marks the known findings of one root's review, and returns the entries that it no longer has.
//
// A known finding keeps its status, so that a reader of results which does not understand baselines fails closed.
func (all Uses) Apply(root, workspace string, candidates []Candidate) (fixed []result.FixedFinding) {
	found := map[entry][]*result.Finding{}
	for _, candidate := range candidates {
		if finding := candidate.Finding; finding.Status != result.Waived {
			key := entry{finding.Rule, finding.Address, candidate.MovedFrom, finding.Status}
			found[key] = append(found[key], finding)
		}
	}
	kept := make([]entries, len(all))
	for i := range kept {
		kept[i] = entries{}
	}
	for entry, findings := range found {
		// Nothing tells which of more findings than were recorded is the new one, so none of them is known.
		if i := all.baselineFor(workspace, entry, len(findings)); i >= 0 {
			kept[i][entry] = len(findings)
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
			if use.Excuses(entry.Rule) && len(found[entry]) < known[entry] {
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
