package roots

import (
	"maps"
	"slices"
)

// readers finds the roots that may be affected by what another root writes to its state.
type readers struct {
	declared map[*Root][]*Root
	// byKey holds the reads by the key of their address, and under [unknown] those whose key is not known.
	byKey map[string][]rootRead
}

type rootRead struct {
	root    *Root
	address stateAddress
}

// dependent is a root, and why another root affects it.
type dependent struct {
	root   *Root
	reason string
}

func newReaders(roots []*Root) readers {
	r := readers{declared: map[*Root][]*Root{}, byKey: map[string][]rootRead{}}
	for _, root := range roots {
		for _, upstream := range root.upstream {
			r.declared[upstream] = append(r.declared[upstream], root)
		}
		for _, read := range root.Reads {
			key := read.address.key
			if !isKnown(key) {
				key = unknown
			}
			r.byKey[key] = append(r.byKey[key], rootRead{root, read.address})
		}
	}
	return r
}

// take returns the roots that depend on owner, or may. A read is returned only once, which keeps a search linear.
func (r readers) take(owner *Root) (found []dependent) {
	keys := []string{owner.state.key, unknown}
	if !isKnown(owner.state.key) {
		keys = slices.Sorted(maps.Keys(r.byKey))
	}
	for _, key := range keys {
		r.byKey[key] = slices.DeleteFunc(r.byKey[key], func(read rootRead) bool {
			if read.root == owner || !read.address.mayEqual(owner.state) {
				return false
			}
			verb := "may read"
			if read.address.isKnown() && owner.state.isKnown() {
				verb = "reads"
			}
			found = append(found, dependent{read.root, verb + " the state of " + owner.Name})
			return true
		})
		if len(r.byKey[key]) == 0 {
			delete(r.byKey, key)
		}
	}
	for _, root := range r.declared[owner] {
		found = append(found, dependent{root, "depends on " + owner.Name})
	}
	return found
}
