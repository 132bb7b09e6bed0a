// Package result is the one model of what a run found, from which every report is made.
//
// Start at [Result]. It holds a [Finding] for each thing that a rule has to say, and a [Root] for the outcome of each
// root module. The JSON names of the fields are the public format of "--format json", and of stored results.
package result

import (
	"cmp"
	"path/filepath"
	"slices"
)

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
	// Unsaved is set if the files that later steps need could not be written. The roots are still as they say.
	Unsaved bool `json:"unsaved,omitzero"`
	// The fields of these two are at the top level of the JSON.
	Scope
	Review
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
	return slices.ContainsFunc(r.Roots, func(root Root) bool { return root.Changes.Any() })
}

// Passed is the verdict. Any failure wins.
func (r *Result) Passed() bool {
	for _, finding := range r.Findings {
		if finding.Stops(r.FailOn.Warning) {
			return false
		}
	}
	return !r.Unsaved && !slices.ContainsFunc(r.Roots, r.Stops)
}

// Outputs are the values on which later steps of a pipeline decide.
type Outputs struct {
	Changes      bool `json:"changes"`
	ChangedCount int  `json:"changed_count"`
	FailedCount  int  `json:"failed_count"`
	// ReadyCount is how many roots an apply would change, and WaitingCount how many need another round.
	ReadyCount   int `json:"ready_count"`
	WaitingCount int `json:"waiting_count"`
}

// Outputs counts the roots by their outcomes.
func (r *Result) Outputs() Outputs {
	outputs := Outputs{Changes: r.HasChanges()}
	stopsAll := slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Root == "" && f.Stops(r.FailOn.Warning) })
	for _, root := range r.Roots {
		if root.Changes.Any() {
			outputs.ChangedCount++
		}
		if root.Status.Stopped() {
			outputs.FailedCount++
		}
		if root.Status == Changed && !stopsAll {
			outputs.ReadyCount++
		}
		if root.Status == Waiting || root.Status == Outdated {
			outputs.WaitingCount++
		}
	}
	return outputs
}

// relativeTo returns the result with its paths starting at another directory of the same work tree.
func (r *Result) relativeTo(dir string) *Result {
	if dir == r.WorkingDir || dir == "" || r.WorkingDir == "" {
		return r
	}
	move := func(file *string) {
		if *file == "" || filepath.IsAbs(*file) {
			return
		}
		if moved, err := filepath.Rel(dir, filepath.Join(r.WorkingDir, *file)); err == nil {
			*file = filepath.ToSlash(moved)
		}
	}
	moved := *r
	moved.Findings = slices.Clone(r.Findings)
	moved.RulesFiles = slices.Clone(r.RulesFiles)
	moved.Roots = slices.Clone(r.Roots)
	for i := range moved.Findings {
		move(&moved.Findings[i].File)
		move(&moved.Findings[i].ResourceFile)
	}
	for i := range moved.RulesFiles {
		move(&moved.RulesFiles[i])
	}
	for i := range moved.Roots {
		move(&moved.Roots[i].Path)
	}
	return &moved
}

func (r *Result) shard() Shard {
	return *cmp.Or(r.Shard, &Shard{})
}
