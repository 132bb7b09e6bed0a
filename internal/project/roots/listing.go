package roots

import (
	"cmp"
	"path"
	"slices"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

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
		listed := result.ListedRoot{Name: root.Name, Path: root.Path, DependsOn: Names(root.After), Reasons: root.Reasons}
		slices.Sort(listed.DependsOn)
		for _, read := range root.Reads {
			if !read.IsEvaluated() {
				listed.UnevaluatedReads = append(listed.UnevaluatedReads, read.Address)
			}
		}
		if problems := root.evaluation.Problems(); problems != nil {
			problems[0].File = path.Join(root.Path, project.Relative(root.Dir, problems[0].File))
			listed.Problem = problems[0].Error()
		}
		listed.StateUnevaluated = !root.state.isKnown()
		listing.Roots = append(listing.Roots, listed)
	}
	return listing
}
