package result

import (
	"cmp"
	"slices"
)

// Scope says where a run took place, and what it read.
type Scope struct {
	// WorkingDir is the path from the top of the git work tree to the directory that tfassert ran in, with
	// forward slashes: "." at the top, and "" outside git. Every other path in a result starts there.
	WorkingDir string `json:"working_dir,omitempty"`
	// RulesFiles are the rules files that were read.
	RulesFiles []string `json:"rules_files"`
	// Packs holds the source of each pack that those files use.
	Packs []string `json:"packs,omitempty"`
	// RulesFilesUnknown is set for a result from before they were recorded.
	RulesFilesUnknown bool `json:"rules_files_unknown,omitzero"`
	// Notes are sentences that stop nothing, such as one that names a file that was not read.
	Notes []string `json:"notes"`
	// ChangedSince is the value of --changed-since, and Untouched the number of roots that it left out.
	ChangedSince string `json:"changed_since,omitempty"`
	Untouched    int    `json:"untouched,omitzero"`
}

func (s *Scope) addScope(other Scope) {
	s.RulesFiles = append(s.RulesFiles, other.RulesFiles...)
	s.Packs = slices.Compact(slices.Sorted(slices.Values(append(s.Packs, other.Packs...))))
	s.RulesFilesUnknown = s.RulesFilesUnknown || other.RulesFilesUnknown
	s.Notes = append(s.Notes, other.Notes...)
	s.ChangedSince = cmp.Or(s.ChangedSince, other.ChangedSince)
	// Shards split what one selection left, so each has the same count.
	s.Untouched = max(s.Untouched, other.Untouched)
}
