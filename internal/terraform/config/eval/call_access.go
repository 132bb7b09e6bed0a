package eval

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// accessors holds the numbers of arguments that each takes.
var accessors = map[string][]int{"length": {1}, "element": {2}, "lookup": {2, 3}}

// callAccessor calls the functions that take one thing from a collection, in a time that does not depend on its size.
func callAccessor(c call) (outcome, bool) {
	if !slices.Contains(accessors[c.name], len(c.arguments)) {
		return outcome{}, false
	}
	collection, from := unwrap(c.arguments[0])
	if c.name == "length" {
		if isUnordered(c.arguments[0]) {
			collection = cty.DynamicVal
		}
		length := c.ask(collection)
		if !length.failed() && !length.value.IsKnown() {
			return c.scope.work.unsure(chosenBy(withoutOrigin(length.value).Mark(&origin{}), c.arguments[0])), true
		}
		return length, true
	}
	key, fallback := c.arguments[1], c.arguments[2:]
	if !key.IsKnown() || !collection.IsKnown() {
		chosen := anyElement(c.arguments[0])
		if len(fallback) > 0 {
			chosen = cty.DynamicVal.WithSameMarks(either(chosen, fallback[0]))
		}
		return c.scope.work.unsure(chosenBy(chosen, key)), true
	}
	if from.precision == listOrSet {
		c.scope.work.doubts.roughTypes++
	}
	if len(fallback) > 0 && from.precision != exactType && isCollection(collection) {
		// If this is a map, the default takes the type of its elements.
		sample := cty.DynamicVal
		for _, element := range collection.Elements() {
			sample = element
			break
		}
		fallback = []cty.Value{beforeUnifying(fallback[0], sample).apply(fallback[0], 0)}
	} else if len(fallback) > 0 && collection.Type().IsMapType() {
		converted, err := convertTo(fallback[0], collection.Type().ElementType(), nil)
		if err != nil && !c.traits.isRough {
			return failure, true
		} else if err == nil {
			fallback = []cty.Value{converted}
		}
	}
	return c.ask(slices.Concat([]cty.Value{collection, withoutAnyOrigin(key)}, fallback)...), true
}
