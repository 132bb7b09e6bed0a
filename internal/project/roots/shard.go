package roots

import (
	"cmp"
	"slices"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/graph"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

// rootsOfShard returns one shard's roots. Roots that depend on each other stay together, and the largest groups are
// dealt out first, each to the shard with the fewest roots. The split depends on nothing but the names and the order.
func rootsOfShard(roots []*Root, shard *result.Shard) []*Root {
	if shard == nil {
		return roots
	}
	groups := connectedGroups(roots)
	slices.SortStableFunc(groups, func(a, b []*Root) int { return cmp.Compare(len(b), len(a)) })
	sizes, isInShard := make([]int, min(shard.Count, len(groups))), map[*Root]bool{}
	for _, group := range groups {
		smallest := slices.Index(sizes, slices.Min(sizes))
		sizes[smallest] += len(group)
		for _, root := range group {
			isInShard[root] = smallest == shard.Index-1
		}
	}
	return filter(roots, func(root *Root) bool { return isInShard[root] })
}

// connectedGroups returns the groups in the order of the first name in each.
func connectedGroups(roots []*Root) [][]*Root {
	later := dependents(roots)
	neighbours := func(root *Root) []*Root { return slices.Concat(root.After, later[root]) }
	byName := slices.SortedFunc(slices.Values(roots), func(a, b *Root) int { return cmp.Compare(a.Name, b.Name) })
	return graph.Components(neighbours, byName...)
}
