package plan

import (
	"iter"
	"strings"
)

// Actions is a set of things that a plan does to an object. It is empty for a no-op.
type Actions uint16

// A replacement has Replace, Create, and either Delete or Forget.
const (
	Create Actions = 1 << iota
	Update
	Delete
	Replace
	Forget
	Import
	Move
	Read
	Open
	Invoke
	// Unrecognized stands for actions that a later Terraform has added.
	Unrecognized
)

// Selectable yields the actions that a rule can select, with their names.
func Selectable() iter.Seq2[string, Actions] {
	return func(yield func(string, Actions) bool) {
		for i, name := range [...]string{"create", "update", "delete", "replace", "forget", "import", "move"} {
			if !yield(name, 1<<i) {
				return
			}
		}
	}
}

// Any reports whether the two sets overlap.
func (a Actions) Any(of Actions) bool {
	return a&of != 0
}

func parseActions(names []string) Actions {
	switch strings.Join(names, " ") {
	case "no-op":
		return 0
	case "create":
		return Create
	case "update":
		return Update
	case "delete":
		return Delete
	case "forget":
		return Forget
	case "read":
		return Read
	case "open":
		return Open
	case "delete create", "create delete":
		return Replace | Create | Delete
	case "forget create", "create forget":
		return Replace | Create | Forget
	}
	return Unrecognized
}
