package roots

import (
	"cmp"
	"slices"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

// share returns one shard's roots. Linked roots stay together, and the largest groups are dealt out first,
// each to the shard with the fewest roots. The split depends on nothing but the names and links.
func share(roots []*Root, shard *result.Shard) []*Root {
	if shard == nil {
		return roots
	}
	groups := linkedGroups(roots)
	slices.SortStableFunc(groups, func(a, b []*Root) int { return cmp.Compare(len(b), len(a)) })
	sizes, mine := make([]int, min(shard.Count, len(groups))), map[*Root]bool{}
	for _, group := range groups {
		smallest := slices.Index(sizes, slices.Min(sizes))
		sizes[smallest] += len(group)
		for _, r := range group {
			mine[r] = smallest == shard.Index-1
		}
	}
	return slices.DeleteFunc(slices.Clone(roots), func(r *Root) bool { return !mine[r] })
}

func linkedGroups(roots []*Root) [][]*Root {
	var groups [][]*Root
	later, seen := Dependents(roots), map[*Root]bool{}
	for _, first := range slices.SortedFunc(slices.Values(roots), func(a, b *Root) int { return cmp.Compare(a.Name, b.Name) }) {
		var group []*Root
		for queue := []*Root{first}; len(queue) > 0; queue = queue[1:] {
			if r := queue[0]; !seen[r] {
				seen[r] = true
				group = append(group, r)
				queue = append(append(queue, r.After...), later[r]...)
			}
		}
		if group != nil {
			groups = append(groups, group)
		}
	}
	return groups
}
