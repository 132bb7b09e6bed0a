// Package graph walks directed graphs, such as that of the blocks which wait for a gate, or of the roots which read a state.
package graph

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
	for i := 0; i < len(reached); i++ {
		follow(reached[i])
	}
	return reached
}

// Set returns nodes as a set.
func Set[N comparable](nodes []N) map[N]bool {
	set := make(map[N]bool, len(nodes))
	for _, node := range nodes {
		set[node] = true
	}
	return set
}
