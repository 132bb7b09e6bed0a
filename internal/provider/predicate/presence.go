package predicate

import "fmt"

func presencePredicates() []Predicate {
	anything := []Parameter{{Name: "value", Kind: Any, Description: "A value of any type.", OnNull: NullIsAValue}}
	const untypedNull = "**On OpenTofu, compare with `null` instead.** It never calls a function with a null that " +
		"has no type, such as the default of a variable without `type`. " +
		"The result stays unknown, which stops a gate at apply, but passes a precondition."
	flag := []Parameter{subject("bool", Bool)}
	return []Predicate{
		{
			Name: "null", Meaning: "a value is null", Parameters: anything, Notes: untypedNull,
			True: `tostring(null)`, False: `""`, decidesEarly: true,
			decide: func(args arguments) (Answer, error) {
				return countSet(args, func(set, _ int) bool { return set == 0 }), nil
			},
		},
		{
			Name: "not_null", Meaning: "a value is not null", Parameters: anything, Notes: untypedNull, True: `[]`,
			False: `tostring(null)`, decidesEarly: true,
			decide: func(args arguments) (Answer, error) {
				return countSet(args, func(set, _ int) bool { return set == 1 }), nil
			},
		},
		{
			Name: "true", Meaning: "a bool is true", Parameters: flag, True: `true`, False: `false`,
			decide: ofOne(func(b bool) bool { return b }),
		},
		{
			Name: "false", Meaning: "a bool is false", Parameters: flag, True: `false`, False: `true`,
			decide: ofOne(func(b bool) bool { return !b }),
		},

		group("all_or_none_of", "all or none of the attributes of an object or map are set",
			`{ certificate = null, key = null }`, `{ certificate = "web.pem", key = null }`,
			func(set, total int) bool { return set == 0 || set == total }),
		group("at_least_one_of", "at least one attribute of an object or map is set",
			`{ email = null, webhook = "" }`, `{ email = null, webhook = null }`,
			func(set, _ int) bool { return set >= 1 }),
		group("at_most_one_of", "at most one attribute of an object or map is set",
			`{ name = null, prefix = null }`, `{ name = "web", prefix = "web-" }`,
			func(set, _ int) bool { return set <= 1 }),
		group("exactly_one_of", "exactly one attribute of an object or map is set",
			`{ image = "debian", snapshot = null }`, `{ image = null, snapshot = null }`,
			func(set, _ int) bool { return set == 1 }),
	}
}

// group makes a predicate about how many attributes of an object are set.
func group(name, meaning, whenTrue, whenFalse string, holds func(set, total int) bool) Predicate {
	return Predicate{
		Name: name, Meaning: meaning, True: whenTrue, False: whenFalse,
		Notes: fmt.Sprintf("An attribute is set unless it is null: `false`, `0`, `\"\"` and an empty collection are "+
			"all set. An object with no attributes gives `%t`.\n\nA value known only after apply may turn out null "+
			"or set, unless Terraform knows better, as it does of a string template. "+
			"The result is known as soon as it is the same for every such outcome.", holds(0, 0)),
		Parameters: []Parameter{{Name: "object", Kind: Object, Description: "An object or a map, " +
			"such as `{ image = var.image, snapshot = var.snapshot }`."}},
		decide: func(args arguments) (Answer, error) {
			var values []any
			for _, value := range args[0].(map[string]any) {
				values = append(values, value)
			}
			return countSet(values, holds), nil
		},
	}
}

// countSet tries a rule on each number of values that may turn out to be set.
func countSet(values []any, holds func(set, total int) bool) Answer {
	fewest, most := 0, 0
	for _, value := range values {
		if value == nil {
			continue
		}
		most++
		if unknown, ok := value.(Unknown); !ok || unknown.NotNull {
			fewest++
		}
	}
	first := holds(fewest, len(values))
	for set := fewest + 1; set <= most; set++ {
		if holds(set, len(values)) != first {
			return Undecided
		}
	}
	return answer(first)
}
