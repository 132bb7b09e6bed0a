package roots

import (
	"cmp"
	"path"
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
}

// Listing describes the selection, with each root after those that it depends on.
func (s *Selection) Listing() result.Listing {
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
	ordered := slices.SortedFunc(slices.Values(s.Roots), func(a, b *Root) int {
		return cmp.Or(cmp.Compare(depthOf(a), depthOf(b)), cmp.Compare(a.Name, b.Name))
	})

	listing := result.Listing{Scope: s.Scope, Findings: s.Findings}
	for _, root := range ordered {
		listed := result.ListedRoot{
			Name: root.Name, Path: root.Path, DependsOn: Names(root.After), Reasons: root.Reasons,
		}
		slices.Sort(listed.DependsOn)
		for _, read := range root.Reads {
			if !read.state.IsNamed() {
				listed.UnevaluatedReads = append(listed.UnevaluatedReads, read.Address)
			}
		}
		if problems := root.evaluation.Problems(); problems != nil {
			problems[0].Position.File = path.Join(root.Path, project.Relative(root.Dir, problems[0].Position.File))
			listed.Problem = problems[0].Error()
		}
		listed.StateUnevaluated = !root.state.IsNamed()
		listing.Roots = append(listing.Roots, listed)
	}
	return listing
}
