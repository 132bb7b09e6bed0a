// Package predicate holds the plain functions that answer yes or no. It knows none of Terraform's types.
//
// An argument is nil, an [Unknown], or the Go type of its [Kind]. A predicate decides while parts of its
// arguments are unknown only if no value of those parts could give the other answer.
package predicate

import (
	"math/big"
	"slices"
)

// Predicate is one row of the table.
type Predicate struct {
	Name string
	// Meaning completes the sentence "Returns whether ...". Like Notes, it is Markdown.
	Meaning string
	Notes   string
	// Parameters are in the order of the call.
	Parameters []Parameter
	// True and False each hold the arguments, as Terraform source, of a call that gives that answer.
	True, False string

	// decide is given no null unless the parameter accepts it, and no Unknown unless decidesEarly is set.
	decide       func(arguments) (Answer, error)
	decidesEarly bool
}

// Parameter describes one argument.
type Parameter struct {
	Name        string
	Kind        Kind
	Description string
	OnNull      NullPolicy
}

// Kind is the type of a parameter.
type Kind int

// The kinds, each with the Go type of its argument. An element may be nil or an [Unknown] too.
const (
	Any     Kind = iota // anything, since only its presence is read
	Bool                // bool
	Number              // *big.Float
	String              // string
	Strings             // []any, of strings
	Map                 // map[string]any, of strings
	Object              // map[string]any, of anything
)

// NullPolicy is what a null argument does.
type NullPolicy int

// The value under test gives false, so that an optional variable can be tested where || does not short-circuit.
// Where a predicate names a problem, it is negated in a condition, and false would pass. There null is an error.
const (
	NullIsError NullPolicy = iota
	NullIsFalse
	NullIsAValue
)

// Unknown is a value that is known only after apply, with what is known of it already.
type Unknown struct {
	NotNull bool
	// Prefix is how the value starts, if it turns out to be a string.
	Prefix string
}

// Answer is the result of a call.
type Answer int

// The answers.
const (
	Undecided Answer = iota
	Yes
	No
)

// All returns the table.
func All() []Predicate {
	return slices.Concat(presencePredicates(), numberPredicates(), textPredicates(), collectionPredicates(),
		networkPredicates(), formatPredicates(), versionPredicates())
}

// Call takes one argument for each parameter. An error is an [*ArgumentError].
func (p Predicate) Call(args ...any) (Answer, error) {
	nullSubject := false
	for i, parameter := range p.Parameters {
		if args[i] == nil && parameter.OnNull == NullIsError {
			return Undecided, argumentError(i, "must not be null")
		}
		nullSubject = nullSubject || args[i] == nil && parameter.OnNull == NullIsFalse
	}
	switch {
	case nullSubject:
		return No, nil
	case !p.decidesEarly && slices.ContainsFunc(args, isUnknown):
		return Undecided, nil
	default:
		return p.decide(args)
	}
}

type arguments []any

func (a arguments) text(i int) string       { return a[i].(string) }
func (a arguments) number(i int) *big.Float { return a[i].(*big.Float) }

func isUnknown(value any) bool {
	_, unknown := value.(Unknown)
	return unknown
}

func answer(yes bool) Answer {
	if yes {
		return Yes
	}
	return No
}

// ofOne adapts a test of a single known argument.
func ofOne[T any](test func(T) bool) func(arguments) (Answer, error) {
	return func(args arguments) (Answer, error) { return answer(test(args[0].(T))), nil }
}

// subject is the parameter for the value under test.
func subject(name string, kind Kind) Parameter {
	return Parameter{Name: name, Kind: kind, Description: "The value to test.", OnNull: NullIsFalse}
}

// nonNullSubject is [subject] for a predicate that conditions negate.
func nonNullSubject(name string, kind Kind) Parameter {
	parameter := subject(name, kind)
	parameter.OnNull = NullIsError
	return parameter
}
