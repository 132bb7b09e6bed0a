package eval

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// callMover calls a function that only moves elements about, which cty lets keep their marks.
func callMover(c call) (outcome, bool) {
	arguments, shape := slices.Clone(c.arguments), origin{}
	hasSet, isUnknown := false, false
	for i, argument := range arguments {
		from := originOf(argument)
		shape.precision = max(shape.precision, min(from.precision, roughType))
		hasSet = hasSet || isSet(argument) || mayBeSet(argument)
		isUnknown = isUnknown || holdsAtDepth(c, argument, mayBeAnySequence)
		for key, marked := range from.keys {
			put(&shape.keys, key, marked)
		}
		arguments[i] = openForMover(c, argument)
	}
	hasUnordered := slices.ContainsFunc(c.arguments,
		func(argument cty.Value) bool { return holdsAtDepth(c, argument, isUnordered) })
	keepsAll := slices.Contains([]string{"concat", "flatten", "reverse", "setproduct"}, c.name)
	switch {
	case isUnknown && keepsAll && c.name != "setproduct":
		return c.scope.work.unsure(unknownHolding(c.arguments...)), true
	case isUnknown || slices.Contains(needIndexes, c.name) && slices.ContainsFunc(c.arguments, isSet):
		return outcome{}, false
	case c.traits.isRough && moverUnifies(c):
		var elements []cty.Value
		for _, argument := range arguments {
			elements = append(elements, elementsOf(argument)...)
		}
		u := beforeUnifying(elements...)
		for i, argument := range arguments {
			if isCollection(argument) {
				arguments[i] = withoutOrigin(u.apply(argument, -1))
			}
		}
	case c.name == "zipmap":
		for _, key := range elementsOf(arguments[0]) {
			if text, isText := textOf(key); isText && key.IsMarked() {
				put(&shape.keys, text, key)
			}
		}
		arguments[0] = withoutAnyOrigin(arguments[0])
	}
	result := c.ask(arguments...)
	switch {
	case result.failed() && hasUnordered:
		return c.scope.work.unsure(unknownFrom(c.arguments...)), true
	case result.failed() || c.name == "one" && !hasUnordered:
		return result, true
	case !isCollection(result.value) || result.value.IsMarked():
		return c.scope.work.unsure(unknownFrom(c.arguments...)), true
	}
	moved := result.value
	switch {
	case hasUnordered && keepsAll && moved.LengthInt() > 0:
		return outcome{value: chosenBy(unordered(elementsOf(moved)), c.arguments...)}, true
	case hasUnordered:
		return c.scope.work.unsure(unknownFrom(c.arguments...)), true
	case c.name == "setproduct" && hasSet:
		return productOfSets(c, moved), true
	case !isMapping(moved.Type()):
		shape.keys = nil
	}
	if c.traits.isRough && (moverUnifies(c) || c.name == "flatten") {
		shape.precision = roughType
	}
	return outcome{value: withShapeOf(moved, null.Mark(&shape))}, true
}

// openForMover returns an argument of [callMover] without an origin of its own, which cty would spread. A set becomes a
// list.
func openForMover(c call, argument cty.Value) cty.Value {
	plain, from := unwrap(argument)
	switch {
	case c.name == "flatten" && (from.members != nil || isKnownSequence(plain)):
		return cty.TupleVal(each(elementsOf(argument), func(element cty.Value) cty.Value {
			if from := originOf(element); from.members == nil && !isSequence(element.Type()) {
				return element
			}
			return openForMover(c, element)
		}))
	case from.members != nil || plain.Type().IsSetType() && lengthOf(plain) > 0:
		return withoutOrigin(listOf(elementsOf(argument)))
	}
	return plain
}

// holdsAtDepth tests a value, as deep as the function takes sequences apart.
func holdsAtDepth(c call, value cty.Value, test func(cty.Value) bool) bool {
	if c.name != "flatten" || isMapping(value.Type()) {
		return test(value)
	}
	holds := func(element cty.Value) bool { return holdsAtDepth(c, element, test) }
	return test(value) || slices.ContainsFunc(elementsOf(value), holds)
}

// mayBeAnySequence reports whether a value is unknown, and neither a string nor an unordered sequence.
func mayBeAnySequence(value cty.Value) bool {
	from := originOf(value)
	isString := from.isID || value.Type() == cty.String
	return !value.IsKnown() && from.members == nil && !isString
}

// moverUnifies reports whether the function converts the elements of its arguments to one type.
func moverUnifies(c call) bool {
	isPlainTuple := func(value cty.Value) bool {
		from := originOf(value)
		return value.Type().IsTupleType() && from.precision == exactType
	}
	if c.name == "concat" {
		return !slices.ContainsFunc(c.arguments, isPlainTuple)
	}
	return c.name == "chunklist" || c.name == "setproduct"
}

func isSet(value cty.Value) bool {
	from := originOf(value)
	return value.Type().IsSetType() && from.precision != listOrSet
}

// productOfSets takes the product of the arguments as lists. That of any set is a set.
func productOfSets(c call, product cty.Value) outcome {
	mayBeList := !slices.ContainsFunc(c.arguments, isSet)
	switch elements := elementsOf(product); {
	case mayBeList && len(elements) > 1:
		return outcome{value: unordered(elements)}
	case mayBeList || !haveOneType(elements):
		return outcome{value: roughly(cty.TupleVal(elements), listOrSet)}
	default:
		return outcome{value: setOf(elements, product.Type().ElementType())}
	}
}

func callKeys(c call) (outcome, bool) {
	plain, from := unwrap(c.arguments[0])
	if len(c.arguments) != 1 || !isCollection(plain) {
		return outcome{}, false
	}
	result := c.ask(plain)
	if result.failed() || !isCollection(result.value) {
		return result, true
	}
	keys := mapElements(result.value, func(_, key cty.Value) cty.Value {
		if marked, found := from.keys[key.AsString()]; found {
			return marked
		}
		return key
	})
	return outcome{value: withShapeOf(keys, null.Mark(&origin{precision: from.precision}))}, true
}
