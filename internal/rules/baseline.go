package rules

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

// Baseline is a file of known findings, which stop no plan. It is safe for concurrent use.
type Baseline struct {
	// Name is the file as messages give it.
	Name string
	path string

	mutex  sync.Mutex
	byRoot map[baselineRoot]baselineEntries
	// recorded is nil unless the baseline is being written. It holds the entries of the roots that were reviewed since.
	recorded map[baselineRoot]baselineEntries
}

// baselineRoot stands for one state. The default workspace is empty.
type baselineRoot struct {
	Root      string `json:"root"`
	Workspace string `json:"workspace,omitempty"`
}

// baselineEntry is a finding without its root. The message is no part of it, since it changes with the values.
type baselineEntry struct {
	Rule    string `json:"rule"`
	Address string `json:"address,omitempty"`
	// MovedFrom is set for the deletion of a resource that the plan also moves.
	MovedFrom string               `json:"moved_from,omitempty"`
	Status    result.FindingStatus `json:"status"`
}

// baselineEntries counts the findings of each entry. The provisioners of a resource share its address, as its deposed objects do.
type baselineEntries map[baselineEntry]int

// BaselineUse is a baseline as it applies to one root.
type BaselineUse struct {
	*Baseline
	// Root is the root's name in the baseline.
	Root string
	// Workspace is the one that the root's block sets, for a plan that does not name its own.
	Workspace string
	// Excuses reports whether the rules file that names the baseline may excuse a rule.
	Excuses func(rule string) bool
}

// Baselines are those of one root, outermost first.
type Baselines []BaselineUse

// StartRecording makes every later review replace the entries of its root, until [Baseline.Save] writes them.
// It must be called before any review starts.
func (b *Baseline) StartRecording() {
	b.recorded = map[baselineRoot]baselineEntries{}
}

// HasEntries reports whether the baseline knows any finding of the root, in any workspace.
func (u BaselineUse) HasEntries() bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(u.byRoot)), func(key baselineRoot) bool { return key.Root == u.Root })
}

func (u BaselineUse) key(workspace string) baselineRoot {
	if workspace = cmp.Or(workspace, u.Workspace); workspace == "default" {
		workspace = ""
	}
	return baselineRoot{u.Root, workspace}
}

// Apply marks the known findings of one root's review, and lists the entries that it no longer has.
// movedFrom returns the address from which the plan moves what a finding says it deletes, or "".
func (all Baselines) Apply(facts Facts, review *result.Review, movedFrom func(*result.Finding) string) {
	if len(all) == 0 {
		return
	}
	found := map[baselineEntry][]*result.Finding{}
	for i := range review.Findings {
		if finding := &review.Findings[i]; finding.Status != result.Waived && mayBeKnown(finding.Rule) {
			entry := baselineEntry{finding.Rule, finding.Address, movedFrom(finding), finding.Status}
			found[entry] = append(found[entry], finding)
		}
	}
	kept := make([]baselineEntries, len(all))
	for i := range kept {
		kept[i] = baselineEntries{}
	}
	for entry, findings := range found {
		// Nothing tells which of more findings than were recorded is the new one, so none of them is known.
		if keeper := all.keeperOf(facts.Workspace, entry, len(findings)); keeper >= 0 {
			kept[keeper][entry] = len(findings)
			for _, finding := range findings {
				finding.Known = true
			}
		}
	}
	for i, use := range all {
		if use.recorded != nil {
			use.record(use.key(facts.Workspace), kept[i])
			continue
		}
		entries := use.byRoot[use.key(facts.Workspace)]
		for _, entry := range entries.sorted() {
			// An entry that this baseline may not excuse is not fixed, and its finding shows.
			if use.Excuses(entry.Rule) && len(found[entry]) < entries[entry] {
				review.Fixed = append(review.Fixed, result.FixedFinding{Root: facts.Root, Rule: entry.Rule, Address: entry.Address, Status: entry.Status})
			}
		}
	}
}

// mayBeKnown is false for the rules that judge how one run was made, and not what is in the configuration.
func mayBeKnown(rule string) bool {
	return rule != FailedGate && rule != PartialPlan
}

// keeperOf returns the index of the baseline that has an entry so often, or else of the lowest that is recording and may take it, or else -1.
func (all Baselines) keeperOf(workspace string, entry baselineEntry, count int) int {
	keeper := -1
	for i, use := range all {
		switch {
		case !use.Excuses(entry.Rule):
		case use.byRoot[use.key(workspace)][entry] >= count:
			return i
		case use.recorded != nil:
			keeper = i
		}
	}
	return keeper
}

// record adds to what this run has found, since one review can have several plans of a root.
func (u BaselineUse) record(key baselineRoot, entries baselineEntries) {
	u.mutex.Lock()
	defer u.mutex.Unlock()
	for entry, count := range u.recorded[key] {
		entries[entry] = max(entries[entry], count)
	}
	u.recorded[key] = entries
}
