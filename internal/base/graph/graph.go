// Package graph walks directed graphs, such as that of the blocks which wait for a gate, or of the roots which read a state.
package graph

import (
	"math"
	"slices"
)

// Graph maps each node to those that its edges lead to.
type Graph[N comparable] map[N][]N

// Add adds an edge.
func (g Graph[N]) Add(from, to N) {
	g[from] = append(g[from], to)
}

// Next returns the nodes that are one edge away.
func (g Graph[N]) Next(from N) []N {
	return g[from]
}

// Reach returns each node that one or more edges lead to from the starts, once, and the nearest first.
// A start is among them only if an edge leads to it. The function next gives the edges of a node.
func Reach[N comparable](next func(N) []N, starts ...N) (reached []N) {
	seen := map[N]bool{}
	follow := func(from N) {
		for _, node := range next(from) {
			if !seen[node] {
				seen[node] = true
				reached = append(reached, node)
			}
		}
	}
	for _, start := range starts {
		follow(start)
	}
	for i := 0; i < len(reached); i++ { //nolint:intrange // The list grows, and a range would not see that.
		follow(reached[i])
	}
	return reached
}

// Components groups the starts, and the nodes that they lead to, so that those of a group can all reach one another.
// Each group comes after those that it leads to, and otherwise in the order of the starts. This is Tarjan's algorithm.
func Components[N comparable](next func(N) []N, starts ...N) (groups [][]N) {
	var stack []N
	// position holds where a node stands on the stack, and is beyond any stack once the node is in a group.
	position := map[N]int{}
	const grouped = math.MaxInt
	var visit func(node N) (lowest int)
	visit = func(node N) int {
		if at, seen := position[node]; seen {
			return at
		}
		own := len(stack)
		position[node] = own
		stack = append(stack, node)
		lowest := own
		for _, other := range next(node) {
			lowest = min(lowest, visit(other))
		}
		if lowest < own {
			return lowest
		}
		groups = append(groups, slices.Clone(stack[own:]))
		for _, member := range stack[own:] {
			position[member] = grouped
		}
		stack = stack[:own]
		return grouped
	}
	for _, start := range starts {
		visit(start)
	}
	return groups
}

// Cycle returns the nodes along one cycle that the starts lead to, with the first repeated at the end, or nil.
func Cycle[N comparable](next func(N) []N, starts ...N) []N {
	for _, group := range Components(next, starts...) {
		inGroup, path := Set(group), []N{group[0]}
		for {
			edges := next(path[len(path)-1])
			i := slices.IndexFunc(edges, func(node N) bool { return inGroup[node] })
			if i < 0 {
				break // The group is one node, which does not lead to itself.
			}
			if first := slices.Index(path, edges[i]); first >= 0 {
				return append(path[first:], edges[i])
			}
			path = append(path, edges[i])
		}
	}
	return nil
}

// Set returns nodes as a set.
func Set[N comparable](nodes []N) map[N]bool {
	set := make(map[N]bool, len(nodes))
	for _, node := range nodes {
		set[node] = true
	}
	return set
}
