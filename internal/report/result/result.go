// Package result is the one model of findings and root outcomes, from which every report is made.
package result

import "slices"

// Result is everything that one run of tfassert has to report.
type Result struct {
	// Command is review, plan, apply or deploy. Merged shards keep the command that made them.
	Command string `json:"command"`
	FailOn  FailOn `json:"fail_on"`
	// Shard is set when the run covered one share of the roots.
	Shard *Shard `json:"shard,omitempty"`
	// Plans names the inputs of tfassert review.
	Plans []string `json:"plans"`
	// PlanChanges says what each of those does.
	PlanChanges []PlanChanges `json:"plan_changes"`
	Roots       []Root        `json:"roots"`
	Scope
	Review
}

// Scope says where a run took place, and what it read.
type Scope struct {
	// WorkingDir is the path from the top of the git work tree to the directory that tfassert ran in, with
	// forward slashes: "." at the top, and "" outside git. Every other path in a result starts there.
	WorkingDir string `json:"working_dir,omitempty"`
	// RulesFiles are the rules files that were read.
	RulesFiles []string `json:"rules_files"`
	// RulesFilesUnknown is set for a result from before they were recorded.
	RulesFilesUnknown bool `json:"rules_files_unknown,omitzero"`
	// Notes are sentences that stop nothing, such as one that names a file that was not read.
	Notes []string `json:"notes"`
	// ChangedSince is the value of --changed-since, and Untouched the number of roots that it left out.
	ChangedSince string `json:"changed_since,omitempty"`
	Untouched    int    `json:"untouched,omitzero"`
}

// FailOn holds the values of --fail-on.
type FailOn struct {
	Warning bool `json:"warning"`
	Changes bool `json:"changes"`
}

// Or fails on whatever either fails on.
func (f FailOn) Or(other FailOn) FailOn {
	return FailOn{Warning: f.Warning || other.Warning, Changes: f.Changes || other.Changes}
}

// Shard is share Index, counted from 1, of Count.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
}

// IsReview reports whether the result is that of tfassert review, which has plans in place of roots.
func (r *Result) IsReview() bool {
	return r.Command == "review"
}

// Stops reports whether the root makes the run fail.
func (r *Result) Stops(root Root) bool {
	return root.Status.Stopped() || r.FailOn.Changes && root.Changes.Any()
}

// HasChanges reports whether the plan of any root changes something.
func (r *Result) HasChanges() bool {
	for _, root := range r.Roots {
		if root.Changes.Any() {
			return true
		}
	}
	return false
}

// Passed is the verdict. Any failure wins.
func (r *Result) Passed() bool {
	for _, finding := range r.Findings {
		if finding.Stops(r.FailOn.Warning) {
			return false
		}
	}
	return !slices.ContainsFunc(r.Roots, r.Stops)
}
