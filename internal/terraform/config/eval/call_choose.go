package eval

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// callCoalesceList asks which argument is the one by their lengths alone.
func callCoalesceList(c call) (outcome, bool) {
	for i, list := range c.arguments {
		if !isCollection(list) || !list.Type().IsTupleType() && !list.Type().IsListType() {
			break
		}
		if withoutOrigin(list).LengthInt() > 0 {
			result := c.ask(each(c.arguments, withoutAnyOrigin)...)
			if result.failed() {
				return result, true
			}
			return outcome{value: c.arguments[i]}, true
		}
	}
	return outcome{}, false
}

// callCoalesce finds the argument that the result is. It is the first that is neither null nor empty.
func callCoalesce(c call) (outcome, bool) {
	var candidates []cty.Value
	for _, argument := range c.arguments {
		if text, isText := textOf(argument); argument.IsNull() || isText && text == "" {
			continue
		}
		if candidates = append(candidates, argument); argument.IsKnown() || c.isNeverEmpty(argument) {
			break
		}
	}
	result := c.ask(each(c.arguments, withoutAnyOrigin)...)
	switch {
	case result.failed() || len(candidates) == 0:
		return result, true
	case len(candidates) > 1:
		return outcome{
			value: amend(cty.DynamicVal.WithSameMarks(either(candidates...)), func(o *origin) { o.notNull = true }),
		}, true
	case !candidates[0].IsKnown() && !c.isNeverEmpty(candidates[0]):
		c.scope.work.doubts.mayFail++
	}
	if c.traits.isRough {
		return outcome{value: beforeUnifying(c.arguments...).apply(candidates[0], 0)}, true
	}
	converted, err := convertTo(candidates[0], result.value.Type(), nil)
	return outcome{value: converted}, err == nil
}

// callFilter calls compact, distinct or sort, whose result has all the different elements of a list.
func callFilter(c call) (outcome, bool) {
	list := c.arguments[0]
	if _, isIterable := entriesOf(list); len(c.arguments) != 1 || isMapping(list.Type()) {
		return outcome{}, false
	} else if !isIterable {
		return c.scope.work.unsure(unknownHolding(list)), !list.IsKnown()
	}
	elementType := cty.String
	if c.name == "distinct" {
		elementType = cty.DynamicPseudoType
	}
	converted, err := convertTo(cty.TupleVal(elementsOf(list)), cty.List(elementType), nil)
	if err != nil || !isCollection(converted) {
		return outcome{}, false
	}
	elements := elementsOf(converted)
	if c.name == "compact" {
		return compact(c, elements), true
	}
	if found := traitsOf(converted); found.hasUnknown || isUnordered(list) {
		if c.name == "sort" && slices.ContainsFunc(elements, mayBeNull) {
			c.scope.work.doubts.mayFail++
		}
		return outcome{value: chosenBy(unordered(elements), list)}, true
	} else if found.isRough && slices.ContainsFunc(elements, isCollection) {
		return outcome{value: unordered(elements)}, true
	}
	result := c.ask(withoutAnyOrigin(converted))
	if result.failed() || !isCollection(result.value) {
		return result, true
	}
	_, equal := groupEqual(elements)
	restored := mapElements(result.value, func(_, element cty.Value) cty.Value {
		group := equal[identity(element)]
		if c.name == "distinct" {
			return oneOfEqual(group)
		}
		equal[identity(element)] = group[1:]
		return group[0]
	})
	if c.name == "distinct" && c.traits.isRough {
		restored = roughly(restored, roughType)
	}
	return outcome{value: restored}, true
}

// compact shows cty a placeholder for each element that has an origin, and is not empty.
func compact(c call, elements []cty.Value) outcome {
	var replaced placeholders
	isDecided := true
	result := c.ask(cty.TupleVal(each(elements, func(element cty.Value) cty.Value {
		if text, _ := textOf(element); element.IsKnown() && (text == "" || !element.IsMarked()) {
			return withoutOrigin(element)
		}
		isDecided = isDecided && (element.IsKnown() || c.isNeverEmpty(element))
		return replaced.replace(element)
	})))
	if result.failed() || !isCollection(result.value) {
		return result
	}
	kept := mapElements(result.value, func(_, text cty.Value) cty.Value { return replaced.partsOf(text.AsString())[0] })
	switch {
	case !isDecided:
		return outcome{value: unknownHolding(kept)}
	case isUnordered(c.arguments[0]) && kept.LengthInt() > 0:
		return outcome{value: chosenBy(unordered(elementsOf(kept)), c.arguments[0])}
	}
	return outcome{value: kept}
}

func callSetUnion(c call) (outcome, bool) {
	var all []cty.Value
	for _, set := range c.arguments {
		if _, isIterable := entriesOf(set); !isIterable || isMapping(set.Type()) {
			return c.scope.work.unsure(unknownHolding(c.arguments...)), !set.IsKnown()
		}
		all = append(all, elementsOf(set)...)
	}
	// Only strings are sure to be of the type that all the sets share, even the empty ones.
	if len(all) == 0 || slices.ContainsFunc(all, func(element cty.Value) bool { return element.Type() != cty.String }) {
		return c.scope.work.unsure(unknownHolding(c.arguments...)), c.traits.hasUnknown
	}
	return outcome{value: chosenBy(setOf(all, cty.String), c.arguments...)}, true
}
