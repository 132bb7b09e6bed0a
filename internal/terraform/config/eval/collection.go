package eval

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// isCollection reports whether a value is a known list, set, tuple, map or object.
func isCollection(value cty.Value) bool {
	return value.IsKnown() && !value.IsNull() && (isSequence(value.Type()) || isMapping(value.Type()))
}

// isKnownSequence reports whether a value is a known list, set or tuple.
func isKnownSequence(value cty.Value) bool {
	return isCollection(value) && isSequence(value.Type())
}

// lengthOf counts the elements of a collection or of an unordered sequence. It is 0 for any other value.
func lengthOf(value cty.Value) int {
	if !isCollection(value) {
		return len(originOf(value).members)
	}
	return withoutOrigin(value).LengthInt()
}

func isSequence(ty cty.Type) bool {
	return ty.IsTupleType() || ty.IsListType() || ty.IsSetType()
}

func isMapping(ty cty.Type) bool {
	return ty.IsObjectType() || ty.IsMapType()
}

// textOf returns a known string.
func textOf(value cty.Value) (string, bool) {
	if value.Type() != cty.String || !value.IsKnown() || value.IsNull() {
		return "", false
	}
	return withoutOrigin(value).AsString(), true
}

// elementsOf returns those of a collection or of an unordered sequence, with their origins.
func elementsOf(value cty.Value) []cty.Value {
	plain, from := unwrap(value)
	if from.members != nil || !isCollection(plain) {
		return from.members
	}
	return plain.AsValueSlice()
}

// entry is a round of a for expression, of a dynamic block or of for_each.
type entry struct{ key, value cty.Value }

// entriesOf returns false for a value that is neither a collection nor an unordered sequence.
func entriesOf(value cty.Value) (entries []entry, ok bool) {
	plain, from := unwrap(value)
	if isCollection(plain) && isMapping(plain.Type()) {
		for key, element := range plain.Elements() {
			if marked, found := from.keys[key.AsString()]; found {
				key = marked
			}
			entries = append(entries, entry{key, element})
		}
		return entries, true
	}
	for i, element := range elementsOf(value) {
		key := cty.NumberIntVal(int64(i))
		switch {
		case !plain.IsKnown() || from.precision == listOrSet:
			key = unknownFrom(element)
		case plain.Type().IsSetType():
			key = element
		}
		entries = append(entries, entry{key, element})
	}
	return entries, isCollection(plain) || from.members != nil
}

// isUnordered reports whether the order of a sequence's elements, or their number, waits for their values.
func isUnordered(value cty.Value) bool {
	plain, from := unwrap(value)
	if !plain.IsKnown() {
		return from.members != nil
	}
	return mayBeSet(value) && lengthOf(value) > 1 && traitsOf(value).hasUnknown
}

func mayBeSet(value cty.Value) bool {
	return originOf(value).precision == listOrSet
}

// setOf returns the set of some elements of one type. It is unordered if any is unknown.
func setOf(elements []cty.Value, elementType cty.Type) cty.Value {
	all := traitsOf(elements...)
	switch {
	case len(elements) == 0:
		return cty.SetValEmpty(elementType)
	case all.hasUnknown && len(elements) == 1:
		return cty.ListVal(elements).Mark(&origin{precision: listOrSet})
	case all.hasUnknown:
		return unordered(elements)
	case !all.hasOrigins:
		return cty.SetVal(elements)
	}
	plain, equal := groupEqual(elements)
	set, from := cty.SetVal(plain), &origin{}
	for _, element := range set.Elements() {
		from.members = append(from.members, oneOfEqual(equal[identity(element)]))
	}
	if all.isRough {
		from.precision = roughType
	}
	return set.Mark(from)
}

// groupEqual returns known values without their origins, and those that are equal by their identity.
func groupEqual(values []cty.Value) (plain []cty.Value, equal map[string][]cty.Value) {
	equal = make(map[string][]cty.Value, len(values))
	for _, value := range values {
		plain = append(plain, withoutAnyOrigin(value))
		key := identity(plain[len(plain)-1])
		equal[key] = append(equal[key], value)
	}
	return plain, equal
}

// identity returns the same text for equal values of one type. It takes a known value without origins.
func identity(plain cty.Value) string {
	if text, isText := textOf(plain); isText {
		return `"` + text
	}
	return plain.GoString()
}

// oneOfEqual returns a value that has the origins of all those that are equal to it.
func oneOfEqual(equal []cty.Value) cty.Value {
	if len(equal) == 1 {
		return equal[0]
	}
	return amend(equal[0], func(o *origin) { o.embeds, o.isPath = equal, traitsOf(equal...).isPath })
}

// mapElements rebuilds a collection, without its own origin. A list or a map whose new elements differ in type becomes
// a tuple or an object.
func mapElements(value cty.Value, change func(key, element cty.Value) cty.Value) cty.Value {
	plain := withoutOrigin(value)
	if plain.LengthInt() == 0 {
		return plain
	}
	if isMapping(plain.Type()) {
		attributes := plain.AsValueMap()
		for name, attribute := range attributes {
			attributes[name] = change(cty.StringVal(name), attribute)
		}
		if plain.Type().IsMapType() && haveOneType(slices.Collect(maps.Values(attributes))) {
			return cty.MapVal(attributes)
		}
		return cty.ObjectVal(attributes)
	}
	elements := slices.Clone(elementsOf(value))
	for i, element := range elements {
		elements[i] = change(cty.NumberIntVal(int64(i)), element)
	}
	switch {
	case plain.Type().IsTupleType():
		return cty.TupleVal(elements)
	case plain.Type().IsSetType() && haveOneType(elements):
		return setOf(elements, elements[0].Type())
	case plain.Type().IsSetType():
		return unordered(elements)
	}
	return listOf(elements)
}

// listOf returns a tuple with a rough type if the elements differ in type, as unknown ones may.
func listOf(elements []cty.Value) cty.Value {
	if len(elements) > 0 && haveOneType(elements) {
		return cty.ListVal(elements)
	}
	return cty.TupleVal(elements).Mark(&origin{precision: roughType})
}

func haveOneType(values []cty.Value) bool {
	return !slices.ContainsFunc(values, func(value cty.Value) bool { return !value.Type().Equals(values[0].Type()) })
}

// mapLeaves changes each part of a value that is no collection.
func mapLeaves(value cty.Value, change func(cty.Value) cty.Value) cty.Value {
	if !isCollection(value) {
		return change(value)
	}
	return mapElements(value, func(_, element cty.Value) cty.Value { return mapLeaves(element, change) })
}

// withShapeOf gives a collection the keys' origins and the precision of the one that it was made from.
func withShapeOf(value, source cty.Value) cty.Value {
	from := originOf(source)
	if !isCollection(value) || from.keys == nil && from.precision == exactType {
		return value
	}
	return amend(value, func(o *origin) { o.keys, o.precision = from.keys, max(o.precision, from.precision) })
}

// roughly says of a null or a collection that its type may be another.
func roughly(value cty.Value, precision precision) cty.Value {
	if !value.IsNull() && !isCollection(value) {
		return value
	}
	if !isSequence(value.Type()) {
		precision = min(precision, roughType)
	}
	return amend(value, func(o *origin) { o.precision = max(o.precision, precision) })
}

// asPlanned returns a value as the JSON of a plan would have it: with objects, tuples, untyped nulls and no origins.
func asPlanned(value cty.Value) cty.Value {
	return asPlannedWith(value, withoutOrigin)
}

func asPlannedWith(value cty.Value, ifUnknown func(cty.Value) cty.Value) cty.Value {
	plain := withoutOrigin(value)
	switch {
	case !plain.IsKnown():
		return ifUnknown(value)
	case plain.IsNull():
		return null
	case isUnordered(value):
		return cty.DynamicVal
	case isMapping(plain.Type()):
		attributes := plain.AsValueMap()
		for name, attribute := range attributes {
			attributes[name] = asPlannedWith(attribute, ifUnknown)
		}
		return cty.ObjectVal(attributes)
	case isSequence(plain.Type()):
		elements := plain.AsValueSlice()
		for i, element := range elements {
			elements[i] = asPlannedWith(element, ifUnknown)
		}
		return cty.TupleVal(elements)
	}
	return plain
}
