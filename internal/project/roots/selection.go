package roots

import (
	"cmp"
	"slices"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

// Selection is the roots of one run, and what the project has to say about that run.
type Selection struct {
	// Roots may be empty, if nothing was touched or this shard has none.
	Roots []*Root
	// Shard is nil unless Roots is one share.
	Shard *result.Shard
	// Digest identifies the roots of all shards together, with their order, rules, mode and commit.
	Digest string
	// Known counts the roots that the run knows of, selected or not.
	Known int
	// Destroy and RefreshOnly are also set by a flag in the environment.
	Destroy, RefreshOnly bool
	Preflights           []project.Preflight
	// Findings are about the project, and not about a plan. Their waivers have been applied.
	Findings []result.Finding
	// Unselected holds the waivers that may have a use in a root that no shard has.
	Unselected policy.Policy
	Scope      result.Scope
	// Record is what [Recall] needs to find the same rules again.
	Record Record

	// hints is for [Selection.Listing]. It works them out only then.
	hints   func() []result.Hint
	project *project.Project
	// terragruntNotes stand in for a hint, in a run that prints none.
	terragruntNotes []string
}

// InOrder returns each root after those that it depends on.
func (s *Selection) InOrder() []*Root {
	depths := map[*Root]int{}
	var depthOf func(root *Root) int
	depthOf = func(root *Root) int {
		if depths[root] == 0 {
			depths[root] = 1
			for _, upstream := range root.After {
				depths[root] = max(depths[root], depthOf(upstream)+1)
			}
		}
		return depths[root]
	}
	return slices.SortedFunc(slices.Values(s.Roots), func(a, b *Root) int {
		return cmp.Or(cmp.Compare(depthOf(a), depthOf(b)), cmp.Compare(a.Name, b.Name))
	})
}

// Listing describes a selection that [List] has made.
func (s *Selection) Listing() result.Listing {
	groupOf := map[*Root]int{}
	for i, group := range connectedGroups(s.Roots) {
		for _, root := range group {
			groupOf[root] = i + 1
		}
	}
	listing := result.Listing{Scope: s.Scope, Findings: s.Findings, Hints: s.hints()}
	for _, root := range s.InOrder() {
		listed := result.ListedRoot{
			Name: root.Name, Path: root.Path, Workspace: root.backend.Workspace, Group: groupOf[root],
			DependsOn: slices.Sorted(slices.Values(Names(root.After))), Reasons: root.Reasons,
			StateUnevaluated: !root.state.IsNamed(),
		}
		for _, file := range root.VarFiles {
			listed.VarFiles = append(listed.VarFiles, s.project.Show(file))
		}
		for _, read := range root.Reads {
			if !read.state.IsNamed() {
				listed.UnevaluatedReads = append(listed.UnevaluatedReads, read.Address)
			}
		}
		if root.unusable != nil {
			listed.Problem = root.unusable.Error()
		} else if problems := root.evaluation.Problems(); problems != nil {
			listed.Problem = s.project.ShowPosition(problems[0].Position) + ": " + problems[0].Summary
		}
		listing.Roots = append(listing.Roots, listed)
	}
	return listing
}
