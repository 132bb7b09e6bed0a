package predicate

import (
	"maps"
	"slices"
)

func collectionPredicates() []Predicate {
	const elementNote = "Numbers and bools are compared as strings, and a null element equals nothing. " +
		"A match decides while other elements are known only after apply."
	return []Predicate{
		{
			Name: "contains", Meaning: "a list or set holds an element", Notes: elementNote,
			True: `["dev", "prod"], "prod"`, False: `["dev", "prod"], "test"`,
			Parameters: []Parameter{
				{Name: "list", Kind: Strings, Description: "Where to look."}, subject("element", String),
			},
			decidesEarly: true,
			decide: func(args arguments) (Answer, error) {
				if isUnknown(args[0]) {
					return Undecided, nil
				}
				return find(args[1], args[0].([]any)), nil
			},
		},
		{
			Name: "key", Meaning: "a map has a key", Notes: "The key's value may be null, or known only after apply.",
			True: `"owner", { owner = "web" }`, False: `"owner", { team = "web" }`,
			Parameters: []Parameter{
				{Name: "key", Kind: String, Description: "What to look for."}, subject("map", Map),
			},
			decidesEarly: true,
			decide: func(args arguments) (Answer, error) {
				if isUnknown(args[1]) {
					return Undecided, nil
				}
				var keys []any
				for key := range args[1].(map[string]any) {
					keys = append(keys, key)
				}
				return find(args[0], keys), nil
			},
		},
		{
			Name: "value", Meaning: "a map has a value", Notes: elementNote,
			True: `"web", { owner = "web" }`, False: `"owner", { owner = "web" }`,
			Parameters: []Parameter{
				{Name: "value", Kind: String, Description: "What to look for."}, subject("map", Map),
			},
			decidesEarly: true,
			decide: func(args arguments) (Answer, error) {
				if isUnknown(args[1]) {
					return Undecided, nil
				}
				return find(args[0], slices.Collect(maps.Values(args[1].(map[string]any)))), nil
			},
		},
	}
}

// find looks for a string, or for an unknown one, among elements that may be null or unknown.
func find(wanted any, elements []any) Answer {
	result := No
	for _, element := range elements {
		switch {
		case element == nil:
		case isUnknown(element) || isUnknown(wanted):
			result = Undecided
		case element == wanted:
			return Yes
		}
	}
	return result
}
