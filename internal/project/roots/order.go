package roots

import (
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/graph"
)

// inferOrder finds the owner of each state that is read, and puts its readers after it. It returns each group of roots
// that would then wait for one another, and leaves those in their declared order.
func inferOrder(roots []*Root) (cycles [][]*Root) {
	owners, inferred := byStateName(roots), graph.Graph[*Root]{}
	for _, root := range roots {
		for i := range root.Reads {
			read := &root.Reads[i]
			read.findOwners(root, owners[read.state.Name()])
			inferred[root] = append(inferred[root], read.owners...)
		}
	}

	groupOf := map[*Root]int{}
	allUpstream := func(root *Root) []*Root { return slices.Concat(root.upstream, inferred[root]) }
	for i, group := range graph.Components(allUpstream, roots...) {
		for _, root := range group {
			groupOf[root] = i
		}
		if len(group) > 1 {
			cycles = append(cycles, group)
		}
	}
	for _, root := range roots {
		for _, owner := range inferred[root] {
			if groupOf[owner] != groupOf[root] {
				root.upstream = append(root.upstream, owner)
			}
		}
	}
	return cycles
}

// describeCycles returns a note for each cycle that has a selected root.
func describeCycles(cycles [][]*Root, selected []*Root) (notes []string) {
	isSelected := graph.Set(selected)
	for _, cycle := range cycles {
		if slices.ContainsFunc(cycle, func(root *Root) bool { return isSelected[root] }) {
			names := strings.Join(slices.Sorted(slices.Values(Names(cycle))), ", ")
			notes = append(notes, "These roots read one another's states in a cycle, "+
				"so only depends_on orders them: "+names+".")
		}
	}
	return notes
}

// setOrder orders the roots of a run. Two of them keep their order even if a root between them is left out.
func setOrder(selected []*Root) {
	isSelected := graph.Set(selected)
	for _, root := range selected {
		reached := graph.Reach(func(from *Root) []*Root {
			if from != root && isSelected[from] {
				return nil
			}
			return from.upstream
		}, root)
		root.After = append(root.After, filter(reached, func(upstream *Root) bool { return isSelected[upstream] })...)
	}
}

// dependents leads from each root to those of the given ones that come directly after it.
func dependents(roots []*Root) graph.Graph[*Root] {
	later := graph.Graph[*Root]{}
	for _, root := range roots {
		for _, upstream := range root.After {
			later.Add(upstream, root)
		}
	}
	return later
}

// reverseOrder is for destroying.
func reverseOrder(roots []*Root) {
	later := dependents(roots)
	for _, root := range roots {
		root.After = later[root]
	}
}
