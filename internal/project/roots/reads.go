package roots

import (
	"fmt"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
)

// StateRead is an instance of terraform_remote_state.
type StateRead struct {
	config.RemoteState
	// Owner is the known root whose state it reads. It is nil if there is none, or if that cannot be told.
	Owner *Root

	address stateAddress
	// owners holds each root that may be meant.
	owners []*Root
}

// IsEvaluated reports whether it is certain which state is read.
func (r StateRead) IsEvaluated() bool {
	return r.address.isKnown()
}

// inferOrder puts each root after those whose states it reads. It returns each group of roots that would then wait
// for one another, and leaves those in no more than their declared order.
func inferOrder(roots []*Root) (cycles [][]*Root) {
	owners := map[stateAddress][]*Root{}
	for _, root := range roots {
		if root.evaluation != nil && root.state.isKnown() {
			owners[root.state] = append(owners[root.state], root)
		}
	}
	inferred := map[*Root][]*Root{}
	for _, root := range roots {
		for i, read := range root.Reads {
			root.Reads[i].owners = owners[read.address]
			// Several have one address only on different servers, and any of them may be meant.
			for _, owner := range owners[read.address] {
				if owner != root {
					root.Reads[i].Owner = owner
					inferred[root] = append(inferred[root], owner)
				}
			}
		}
	}

	groupOf := map[*Root]int{}
	for i, group := range stronglyConnected(roots, func(root *Root) []*Root { return slices.Concat(root.upstream, inferred[root]) }) {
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

// stronglyConnected groups the roots that can all reach one another, by Tarjan's algorithm.
func stronglyConnected(roots []*Root, next func(*Root) []*Root) (groups [][]*Root) {
	var stack []*Root
	// position holds where a root stands on the stack, and is beyond any stack once the root is in a group.
	position := map[*Root]int{}
	const grouped = 1 << 30
	var visit func(root *Root) (lowest int)
	visit = func(root *Root) int {
		if at, seen := position[root]; seen {
			return at
		}
		own := len(stack)
		position[root] = own
		stack = append(stack, root)
		lowest := own
		for _, other := range next(root) {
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
	for _, root := range roots {
		visit(root)
	}
	return groups
}

// describeCycles leaves out those that have no selected root.
func describeCycles(cycles [][]*Root, selected []*Root) (notes []string) {
	isSelected := setOf(selected)
	for _, cycle := range cycles {
		if slices.ContainsFunc(cycle, func(root *Root) bool { return isSelected[root] }) {
			names := strings.Join(slices.Sorted(slices.Values(Names(cycle))), ", ")
			notes = append(notes, fmt.Sprintf("These roots read one another's states in a cycle, so only depends_on orders them: %s.", names))
		}
	}
	return notes
}
