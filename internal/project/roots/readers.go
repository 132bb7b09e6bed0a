package roots

import (
	"maps"
	"slices"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/graph"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/backend"
)

// readers finds the roots that may be affected by what another root writes to its state.
type readers struct {
	// declared holds the roots that depend on each root.
	declared graph.Graph[*Root]
	// byKey holds the reads by the key of their state, and under "" those whose key is not known.
	byKey map[string][]rootRead
}

type rootRead struct {
	root *Root
	read *StateRead
}

// dependent is a root, and why another root affects it.
type dependent struct {
	root   *Root
	reason string
	// doubt is the read that may or may not be of the other root's state. It is nil if that is certain.
	doubt *StateRead
}

func newReaders(roots []*Root) readers {
	r := readers{declared: graph.Graph[*Root]{}, byKey: map[string][]rootRead{}}
	for _, root := range roots {
		for _, upstream := range root.upstream {
			r.declared.Add(upstream, root)
		}
		for i, read := range root.Reads {
			key := read.state.Key()
			r.byKey[key] = append(r.byKey[key], rootRead{root, &root.Reads[i]})
		}
	}
	return r
}

// take returns the roots that depend on owner, or may. A read is returned only once, which keeps a search linear.
func (r readers) take(owner *Root) (found []dependent) {
	keys := []string{owner.state.Key(), ""}
	if keys[0] == "" {
		keys = slices.Sorted(maps.Keys(r.byKey))
	}
	for _, key := range keys {
		r.byKey[key] = slices.DeleteFunc(r.byKey[key], func(reader rootRead) bool {
			if reader.root == owner || !reader.read.mayRead(owner.state) {
				return false
			}
			if reader.read.state.Compare(owner.state) == backend.Same {
				found = append(found, dependent{reader.root, "reads the state of " + owner.Name, nil})
			} else {
				found = append(found, dependent{reader.root, "may read the state of " + owner.Name, reader.read})
			}
			return true
		})
		if len(r.byKey[key]) == 0 {
			delete(r.byKey, key)
		}
	}
	for _, root := range r.declared.Next(owner) {
		found = append(found, dependent{root, "depends on " + owner.Name, nil})
	}
	return found
}
