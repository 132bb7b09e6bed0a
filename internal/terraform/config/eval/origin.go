package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/pathpattern"
)

// origin is the one cty mark of this package. It says where a value came from, and never what the value is.
// What only chooses a value, such as a condition or a key, is no origin. An origin does not change once a value has it.
//
// hcl and cty spread the marks of their operands over the whole result. So a value is always unwrapped before they
// work on it, and the result is given its own origin. Marks on the elements of a collection move with those elements.
type origin struct {
	// read is set for a value that is read straight from an instance.
	read *attributeRead
	// embeds holds the values that certainly stand whole in this one.
	embeds []cty.Value
	// inputs holds the values that this one may be made from.
	inputs []cty.Value
	// block is the address of a resource whose instances are not known, or [Anywhere].
	block string
	// members holds the elements of a set with their marks, which a cty set cannot hold. On an unknown value, it holds
	// the elements of a sequence whose order is not known, and some of which may turn out equal.
	members []cty.Value
	// keys holds those keys of a map or an object that have an origin.
	keys map[string]cty.Value
	// document is the argument of jsonencode, on its unknown result.
	document cty.Value
	// filled holds the arguments of a replace that fills in a token, on its unknown result.
	filled []cty.Value
	// forms lists the patterns that an unknown string can match. Nil allows any text.
	forms []string

	precision precision
	// readiness is that of an unknown value.
	readiness Readiness
	// notNull is for an unknown value without a type, which cty cannot refine. isID also says that it is not empty.
	notNull, isID bool
	// isPath is set for a string that is built from path.module or its kin.
	isPath bool

	// traits and candidates remember the results of [traitsOf] and [candidatesOf].
	traits     *traits
	candidates *[]string
}

// attributeRead is a part of an instance.
type attributeRead struct {
	// instance is nil for what no plan holds: an ephemeral resource, or an ephemeral variable.
	instance  *instance
	attribute string
	path      hcl.Traversal
}

func (r *attributeRead) then(step hcl.Traverser) *attributeRead {
	return &attributeRead{instance: r.instance, attribute: r.attribute, path: append(slices.Clip(r.path), step)}
}

// precision says how far the type of a null or a collection is the one that Terraform gives it.
// A plan has no schemas, so its maps are objects, its lists and sets are tuples, and its nulls have no type.
type precision uint8

const (
	exactType precision = iota
	roughType
	// listOrSet is a rough type too, of which we do not know whether it has indexes.
	listOrSet
)

// Readiness says whether Terraform knows a value while it plans. A greater one is less ready.
type Readiness uint8

const (
	// KnownInPlan may still be unknown to us, as the content of a file or the result of an ephemeral resource is.
	KnownInPlan Readiness = iota
	// CannotTell is for what lies past a limit, or in source that could not be read.
	CannotTell
	// KnownAfterApply is for what depends on an unknown attribute in the plan, or on a function such as timestamp.
	KnownAfterApply
)

// Anywhere stands for every instance in [Origins.Possible].
const Anywhere = "*"

var (
	noOrigin = &origin{}
	// unknownUnlinked depends on no resource. unknownFromAny may depend on any.
	unknownUnlinked = cty.DynamicVal.Mark(&origin{})
	unknownFromAny  = cty.DynamicVal.Mark(&origin{block: Anywhere, readiness: CannotTell})
	null            = cty.NullVal(cty.DynamicPseudoType)
)

// originOf returns that of a value itself, and not of its elements.
func originOf(value cty.Value) *origin {
	found := noOrigin
	for from := range cty.ValueMarksOfType[*origin](value) {
		if found != noOrigin {
			return mergedOrigin(value)
		}
		found = from
	}
	return found
}

// mergedOrigin is for a set to which cty has moved the marks of its elements.
func mergedOrigin(value cty.Value) *origin {
	var spread []cty.Value
	for mark := range value.Marks() {
		spread = append(spread, cty.DynamicVal.Mark(mark))
	}
	merged := derivedFrom(spread...)
	merged.precision = listOrSet
	return merged
}

// unwrap takes the origin off a value, and leaves those of its elements.
func unwrap(value cty.Value) (cty.Value, *origin) {
	return withoutOrigin(value), originOf(value)
}

func withoutOrigin(value cty.Value) cty.Value {
	plain, _ := value.Unmark()
	return plain
}

func withoutAnyOrigin(value cty.Value) cty.Value {
	plain, _ := value.UnmarkDeep()
	return plain
}

// amend returns a value with a changed copy of its origin.
func amend(value cty.Value, change func(*origin)) cty.Value {
	plain, before := unwrap(value)
	after := *before
	after.traits, after.candidates = nil, nil
	change(&after)
	return plain.Mark(&after)
}

// derivedFrom returns the origin of what is made from some values in a way that we do not follow.
func derivedFrom(inputs ...cty.Value) *origin {
	all := traitsOf(inputs...)
	return &origin{inputs: inputs, readiness: all.readiness, isPath: all.isPath}
}

// unknownFrom returns an unknown value that is made from others.
func unknownFrom(inputs ...cty.Value) cty.Value {
	return cty.DynamicVal.Mark(derivedFrom(inputs...))
}

// unknownHolding returns an unknown value in which all the others stand.
func unknownHolding(embeds ...cty.Value) cty.Value {
	from := derivedFrom(embeds...)
	from.inputs, from.embeds, from.notNull = nil, embeds, true
	return cty.DynamicVal.Mark(from)
}

// unordered returns a sequence of which we know the elements, but not their order or which of them are equal.
func unordered(members []cty.Value) cty.Value {
	from := derivedFrom(members...)
	from.inputs, from.members, from.notNull = nil, members, true
	return cty.DynamicVal.Mark(from)
}

// chosenBy makes an unknown value wait for the conditions or keys that choose it.
func chosenBy(value cty.Value, choosers ...cty.Value) cty.Value {
	readiness := traitsOf(choosers...).readiness
	if value.IsKnown() || readiness == KnownInPlan {
		return value
	}
	return amend(value, func(o *origin) { o.readiness = max(o.readiness, readiness) })
}

// either returns the unknown result of a choice that cannot be made yet.
func either(choices ...cty.Value) cty.Value {
	if len(choices) > 0 && allAre(func(choice cty.Value) bool { return isSameUnknown(choice, choices[0]) }, choices) {
		return choices[0]
	}
	from, result := derivedFrom(choices...), cty.UnknownVal(cty.String)
	from.notNull = !slices.ContainsFunc(choices, mayBeNull)
	for _, choice := range choices {
		from.forms = append(from.forms, formsOf(choice)...)
		if choice.Type() != cty.String {
			result = cty.DynamicVal
		}
	}
	if len(from.forms) > maxForms || slices.Contains(from.forms, pathpattern.AnyText) {
		from.forms = nil
	}
	return result.Mark(from)
}

// isSameUnknown reports whether two values are the same unknown attribute of one instance.
func isSameUnknown(a, b cty.Value) bool {
	first := originOf(a)
	second := originOf(b)
	if a.IsKnown() || !a.Type().Equals(b.Type()) || first.read == nil || second.read == nil {
		return false
	}
	isWhole := first.read.instance != nil && len(first.read.path)+len(second.read.path) == 0
	return isWhole && first.read.instance == second.read.instance && first.read.attribute == second.read.attribute
}

// withheld returns an unknown value in place of one that Terraform may have otherwise.
func withheld(value cty.Value) cty.Value {
	if !value.IsKnown() {
		return value
	}
	return amend(unknownFrom(value), func(o *origin) { o.notNull = !value.IsNull() })
}

func mayBeNull(value cty.Value) bool {
	plain, from := unwrap(value)
	return !from.notNull && !plain.Range().DefinitelyNotNull()
}

// attach gives one origin to each string and each unknown part of a value. Numbers and bools that are computed, such as
// a length, only choose or count, and so come from nowhere.
func attach(value cty.Value, from *origin) cty.Value {
	return mapLeaves(value, func(leaf cty.Value) cty.Value {
		if !leaf.IsKnown() || leaf.Type() == cty.String && !leaf.IsNull() {
			return leaf.Mark(from)
		}
		return leaf
	})
}
