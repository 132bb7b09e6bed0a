package eval

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/functions"
)

// call is a call of a function, with its arguments evaluated. cty gives its result. What differs between functions is
// how the origins of the arguments reach that result.
type call struct {
	scope     scope
	name      string
	arguments []cty.Value
	// traits are those of all arguments.
	traits traits
}

func (s scope) callExpression(expr *hclsyntax.FunctionCallExpr) outcome {
	name := strings.TrimPrefix(expr.Name, "core::")
	if (name == "try" || name == "can") && !expr.ExpandFinal {
		return s.attempt(name, expr.Args)
	}
	arguments := s.evaluateAll(expr.Args)
	if last := len(arguments) - 1; expr.ExpandFinal && last >= 0 && !arguments[last].failed() {
		list := arguments[last].value
		if !isCollection(list) || !isSequence(list.Type()) || isUnordered(list) {
			s.notePaths(expr, name, []cty.Value{unknownUnlinked, unknownUnlinked})
			return s.work.unsure(unknownFrom(valuesOf(arguments)...))
		}
		arguments = arguments[:last]
		for _, element := range elementsOf(list) {
			arguments = append(arguments, outcome{value: element})
		}
	}
	s.notePaths(expr, name, valuesOf(arguments))
	return s.call(name, arguments...)
}

func (s scope) notePaths(expr *hclsyntax.FunctionCallExpr, name string, arguments []cty.Value) {
	if paths := s.module.evaluation.paths; paths != nil {
		paths.noteCall(s, name, arguments, config.PositionOf(expr.NameRange))
	}
}

// attempt is try and can. Terraform decides them at apply, when all is known, so an unknown result that cannot fail stands.
func (s scope) attempt(name string, exprs []hclsyntax.Expression) outcome {
	var candidates []cty.Value
	for i, expr := range exprs {
		result, doubts := s.work.measure(func() outcome { return s.evaluate(expr) })
		if result.failed() {
			continue
		}
		waits := s.module.evaluation.plan.AsPlanned && traitsOf(result.value).hasUnknown
		switch isSafe := doubts.mayFail == 0 && !waits; {
		case name == "can" && isSafe && doubts.roughTypes == 0:
			return outcome{value: cty.True}
		case name == "can":
			return outcome{value: chosenBy(cty.UnknownVal(cty.Bool).RefineNotNull().Mark(&origin{}), result.value)}
		case isSafe && candidates == nil && doubts.roughTypes > 0:
			return outcome{value: presumed(result.value, s.attempt(name, exprs[i+1:]))}
		case isSafe && candidates == nil:
			return result
		case isSafe && doubts.roughTypes == 0 || waits:
			return outcome{value: either(append(candidates, result.value)...)}
		}
		candidates = append(candidates, result.value)
	}
	switch {
	case name == "can":
		return outcome{value: cty.False}
	case len(candidates) == 0:
		return failure
	case len(candidates) == 1:
		return s.work.unsure(candidates[0])
	}
	return s.work.unsure(either(candidates...))
}

// presumed is the result of try for an expression that fails only if a type is not what its author must have thought, as in
// try(aws_eks_cluster.a.vpc_config[0].vpc_id, null). The value is withheld. An unknown one keeps its origin if the
// fallback is known, since the plan then shows which of the two it is.
func presumed(value cty.Value, fallback outcome) cty.Value {
	switch {
	case fallback.failed():
		return value
	case value.IsKnown() || traitsOf(fallback.value).hasOrigins:
		return either(value, fallback.value)
	}
	return amend(cty.DynamicVal.WithSameMarks(value), func(o *origin) { o.forms, o.notNull, o.isID, o.members = nil, false, false, nil })
}

func (s scope) call(name string, arguments ...outcome) outcome {
	if slices.ContainsFunc(arguments, outcome.failed) {
		return failure
	}
	c := call{scope: s, name: name, arguments: valuesOf(arguments)}
	c.traits = traitsOf(c.arguments...)
	if result, isHandled := c.withFiles(); isHandled {
		return result
	}
	if result, isHandled := c.access(); isHandled {
		return result
	}
	if !s.work.spend(c.traits.size) {
		return s.work.unsure(unknownFromAny)
	}
	if library().Functions[name] == (function.Function{}) {
		return c.unavailable()
	}
	if c.traits.isRough {
		s.work.doubts.roughTypes += c.needsExactTypes()
	}
	if follow := followers[name]; follow != nil && c.traits.hasOrigins && len(c.arguments) > 0 {
		if result, isFollowed := follow(c); isFollowed {
			return result
		}
	}
	return c.opaque()
}

// needIndexes names the functions that refuse a set.
var needIndexes = []string{"coalescelist", "concat", "index", "slice", "zipmap"}

// needsExactTypes returns 1 if the call would fail for a set that we take for a list.
func (c call) needsExactTypes() int {
	mayBeSet := func(value cty.Value) bool {
		_, from := unwrap(value)
		return from.precision == listOrSet
	}
	if slices.Contains(needIndexes, c.name) && slices.ContainsFunc(c.arguments, mayBeSet) {
		return 1
	}
	return 0
}

// followers handle the functions whose result holds their arguments, or parts of them. Each returns false for arguments
// that it does not expect.
var followers map[string]func(call) (outcome, bool)

func init() {
	followers = map[string]func(call) (outcome, bool){
		"chunklist": call.move, "concat": call.move, "flatten": call.move, "keys": call.keys, "merge": call.move,
		"one": call.move, "reverse": call.move, "setproduct": call.move, "slice": call.move, "values": call.move,
		"zipmap": call.move, "coalescelist": call.coalesceList, "coalesce": call.coalesce,
		"compact": call.filter, "distinct": call.filter, "sort": call.filter, "setunion": call.setUnion,
		"format": call.layOut, "formatlist": call.layOut, "join": call.layOut, "jsonencode": call.encode,
		"tobool": call.convert, "tolist": call.convert, "tomap": call.convert, "tonumber": call.convert,
		"toset": call.convert, "tostring": call.convert,
	}
}

// ask calls the function. A limit, or an error that may come from our rough types, gives an unknown value.
func (c call) ask(arguments ...cty.Value) outcome {
	result := askFunction(c.name, arguments...)
	switch {
	case !result.failed():
		return result
	case functions.Fatal(result.diags) != nil:
		return c.scope.work.unsure(unknownFromAny)
	case c.traits.isRough:
		return c.scope.work.unsure(unknownFrom(c.arguments...))
	}
	return failure
}

// opaque calls a function that looks inside its arguments.
func (c call) opaque() outcome {
	arguments := c.arguments
	if !c.traits.hasOrigins {
		return c.ask(arguments...)
	}
	if c.traits.isRough && c.comparesTypes() {
		return c.scope.work.unsure(unknownFrom(arguments...))
	}
	result := c.ask(each(arguments, func(argument cty.Value) cty.Value {
		if isUnordered(argument) {
			return cty.DynamicVal
		}
		return withoutAnyOrigin(argument)
	})...)
	if result.failed() || result.value.IsMarked() {
		return result
	}
	result = c.scope.computed(result, arguments...)
	switch {
	case c.name == "basename":
		result.value = amend(result.value, func(o *origin) { o.isPath = false })
	case c.traits.isRough && !result.value.Type().IsPrimitiveType():
		result.value = unification{}.apply(result.value, -1)
	}
	return result
}

// comparesTypes reports whether the function compares or unifies collections, or primitives of different types.
func (c call) comparesTypes() bool {
	switch c.name {
	case "contains", "index":
		return len(c.arguments) == 2 && isCollection(c.arguments[1])
	case "setintersection", "setsubtract", "setunion", "distinct", "coalesce":
		isNoString := func(element cty.Value) bool { return element.Type() != cty.String }
		return slices.ContainsFunc(c.arguments, func(list cty.Value) bool { return slices.ContainsFunc(elementsOf(list), isNoString) })
	}
	return false
}

// unavailable is for a provider's function, and for those of Terraform that we lack.
func (c call) unavailable() outcome {
	var unknown cty.Value
	switch c.name {
	case "sensitive", "nonsensitive":
		if len(c.arguments) != 1 {
			return failure
		}
		if c.name == "sensitive" && c.scope.module.evaluation.plan.HideSecrets {
			return outcome{value: unknownUnlinked}
		}
		return outcome{value: c.arguments[0]}
	case "yamlencode":
		unknown = cty.UnknownVal(cty.String).WithSameMarks(unknownHolding(c.arguments...))
	case "timestamp", "uuid", "bcrypt":
		unknown = cty.UnknownVal(cty.String).Mark(&origin{readiness: KnownAfterApply, notNull: true})
	default:
		mayBeNull := strings.Contains(c.name, "::") || c.name == "ephemeralasnull" || c.name == "convert"
		unknown = amend(unknownFrom(c.arguments...), func(o *origin) { o.notNull = !mayBeNull })
	}
	return c.scope.work.unsure(unknown)
}

// access calls the functions that take one thing from a collection, in a time that does not depend on its size.
func (c call) access() (outcome, bool) {
	isAccess := c.name == "length" && len(c.arguments) == 1 || c.name == "element" && len(c.arguments) == 2 ||
		c.name == "lookup" && (len(c.arguments) == 2 || len(c.arguments) == 3)
	if !isAccess {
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

// move calls a function that only moves elements about, which cty lets keep their marks.
func (c call) move() (outcome, bool) {
	arguments, shape := slices.Clone(c.arguments), origin{}
	hasSet, isUnknown := false, false
	for i, argument := range arguments {
		_, from := unwrap(argument)
		shape.precision = max(shape.precision, min(from.precision, roughType))
		hasSet = hasSet || argument.Type().IsSetType() || from.precision == listOrSet || isUnordered(argument)
		isUnknown = isUnknown || c.holds(argument, mayBeAnySequence)
		for key, marked := range from.keys {
			put(&shape.keys, key, marked)
		}
		arguments[i] = c.opened(argument)
	}
	hasUnordered := slices.ContainsFunc(c.arguments, func(argument cty.Value) bool { return c.holds(argument, isUnordered) })
	switch {
	case isUnknown && (c.name == "concat" || c.name == "flatten" || c.name == "reverse"):
		return c.scope.work.unsure(unknownHolding(c.arguments...)), true
	case isUnknown || slices.Contains(needIndexes, c.name) && slices.ContainsFunc(c.arguments, isSet):
		return outcome{}, false
	case c.traits.isRough && c.unifies():
		u := beforeUnifying(slices.Concat(mapped(arguments, elementsOf)...)...)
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
	switch keepsAll := slices.Contains([]string{"concat", "flatten", "reverse", "setproduct"}, c.name); {
	case hasUnordered && keepsAll && moved.LengthInt() > 0:
		return outcome{value: chosenBy(unordered(elementsOf(moved)), c.arguments...)}, true
	case hasUnordered:
		return c.scope.work.unsure(unknownFrom(c.arguments...)), true
	case c.name == "setproduct" && hasSet:
		return c.productOfSets(moved), true
	case !isMapping(moved.Type()):
		shape.keys = nil
	}
	if c.traits.isRough && (c.unifies() || c.name == "flatten") {
		shape.precision = roughType
	}
	return outcome{value: withShapeOf(moved, null.Mark(&shape))}, true
}

func isSet(value cty.Value) bool {
	_, from := unwrap(value)
	return value.Type().IsSetType() && from.precision != listOrSet
}

func mapped[T any](values []cty.Value, change func(cty.Value) T) (all []T) {
	for _, value := range values {
		all = append(all, change(value))
	}
	return all
}

// opened returns an argument of [call.move] without an origin of its own, which cty would spread. A set becomes a list.
func (c call) opened(argument cty.Value) cty.Value {
	plain, from := unwrap(argument)
	switch {
	case c.name == "flatten" && (from.members != nil || isCollection(plain) && isSequence(plain.Type())):
		return cty.TupleVal(each(elementsOf(argument), func(element cty.Value) cty.Value {
			if _, from := unwrap(element); from.members == nil && !isSequence(element.Type()) {
				return element
			}
			return c.opened(element)
		}))
	case from.members != nil || isCollection(plain) && plain.Type().IsSetType() && plain.LengthInt() > 0:
		return withoutOrigin(listOf(elementsOf(argument)))
	}
	return plain
}

// holds tests a value, as deep as the function takes sequences apart.
func (c call) holds(value cty.Value, test func(cty.Value) bool) bool {
	if c.name != "flatten" || isMapping(value.Type()) {
		return test(value)
	}
	return test(value) || slices.ContainsFunc(elementsOf(value), func(element cty.Value) bool { return c.holds(element, test) })
}

// mayBeAnySequence reports whether a value is unknown, and neither a string nor an unordered sequence.
func mayBeAnySequence(value cty.Value) bool {
	_, from := unwrap(value)
	return !value.IsKnown() && from.members == nil && !from.isID && value.Type() != cty.String
}

// unifies reports whether the function converts the elements of its arguments to one type.
func (c call) unifies() bool {
	isPlainTuple := func(value cty.Value) bool {
		_, from := unwrap(value)
		return value.Type().IsTupleType() && from.precision == exactType
	}
	return c.name == "chunklist" || c.name == "setproduct" || c.name == "concat" && !slices.ContainsFunc(c.arguments, isPlainTuple)
}

// productOfSets takes the product of the arguments as lists. That of any set is a set.
func (c call) productOfSets(product cty.Value) outcome {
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

func (c call) keys() (outcome, bool) {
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

// coalesceList asks which argument is the one by their lengths alone.
func (c call) coalesceList() (outcome, bool) {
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

// coalesce finds the argument that the result is. It is the first that is neither null nor empty.
func (c call) coalesce() (outcome, bool) {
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
		return outcome{value: amend(cty.DynamicVal.WithSameMarks(either(candidates...)), func(o *origin) { o.notNull = true })}, true
	case !candidates[0].IsKnown() && !c.isNeverEmpty(candidates[0]):
		c.scope.work.doubts.mayFail++
	}
	if c.traits.isRough {
		return outcome{value: beforeUnifying(c.arguments...).apply(candidates[0], 0)}, true
	}
	converted, err := convertTo(candidates[0], result.value.Type(), nil)
	return outcome{value: converted}, err == nil
}

func (c call) isNeverEmpty(unknown cty.Value) bool {
	return !c.scope.module.evaluation.plan.AsPlanned && isNeverEmpty(unknown)
}

// filter calls compact, distinct or sort, whose result has all the different elements of a list.
func (c call) filter() (outcome, bool) {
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
		return c.compact(elements), true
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
func (c call) compact(elements []cty.Value) outcome {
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

func (c call) setUnion() (outcome, bool) {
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

// verb matches those of format. Only a plain one inserts its argument as it is.
var (
	verb      = regexp.MustCompile(`%.?`)
	plainVerb = regexp.MustCompile(`^%[%svd]$`)
)

// layOut calls join, format or formatlist twice: for the value, and with placeholders to see where each argument goes.
func (c call) layOut() (outcome, bool) {
	layout, isText := textOf(c.arguments[0])
	if !isText || c.name != "join" && !allMatch(plainVerb, verb.FindAllString(layout, -1)) {
		return outcome{}, false
	}
	var replaced placeholders
	arguments := []cty.Value{cty.StringVal(layout)}
	if c.name != "join" {
		arguments[0] = cty.StringVal(verb.ReplaceAllStringFunc(layout, func(found string) string { return strings.Replace(found, "d", "s", 1) }))
	}
	for _, argument := range c.arguments[1:] {
		_, isList := entriesOf(argument)
		if c.name == "format" && isList || c.name == "join" && !isList || isMapping(argument.Type()) {
			return outcome{}, false
		}
		if isList {
			arguments = append(arguments, cty.TupleVal(each(elementsOf(argument), replaced.replace)))
		} else {
			arguments = append(arguments, replaced.replace(argument))
		}
	}
	return c.layOutWith(replaced, arguments, slices.ContainsFunc(c.arguments, isUnordered))
}

func (c call) layOutWith(replaced placeholders, arguments []cty.Value, isUnordered bool) (outcome, bool) {
	if slices.ContainsFunc(replaced, isCollection) {
		return outcome{}, false
	}
	result := c.ask(each(c.arguments, func(argument cty.Value) cty.Value {
		if _, from := unwrap(argument); from.members != nil {
			argument = cty.TupleVal(from.members)
		}
		return withoutAnyOrigin(argument)
	})...)
	pattern := askFunction(c.name, arguments...)
	if result.failed() || result.value.IsMarked() || pattern.failed() {
		return result, result.failed() || result.value.IsMarked()
	}
	isSafe := func(part cty.Value) bool { return part.IsKnown() || part.Type() == cty.String && !mayBeNull(part) }
	if layout, _ := textOf(c.arguments[0]); !allAre(isSafe, replaced) || c.traits.hasUnknown && strings.Contains(layout, "%d") {
		c.scope.work.doubts.mayFail++
	}
	text := func(value, pattern cty.Value) cty.Value {
		if isUnordered && c.name == "join" || !value.IsKnown() {
			value = cty.UnknownVal(cty.String).RefineNotNull()
		}
		parts := replaced.partsOf(pattern.AsString())
		return amend(joined(value, parts), func(o *origin) {
			o.isPath = o.isPath || c.traits.isPath && traitsOf(c.arguments[0]).isPath
			if isUnordered {
				o.forms, o.readiness = nil, c.traits.readiness
			}
		})
	}
	if c.name != "formatlist" {
		return outcome{value: text(result.value, pattern.value)}, true
	}
	if !isCollection(result.value) || result.value.LengthInt() != pattern.value.LengthInt() {
		return outcome{}, false
	}
	list := mapElements(result.value, func(index, value cty.Value) cty.Value { return text(value, pattern.value.Index(index)) })
	if isUnordered {
		list = chosenBy(unordered(elementsOf(list)), c.arguments...)
	}
	return outcome{value: list}, true
}

func allMatch(pattern *regexp.Regexp, texts []string) bool {
	return allAre(pattern.MatchString, texts)
}

func allAre[T any](test func(T) bool, values []T) bool {
	return !slices.ContainsFunc(values, func(value T) bool { return !test(value) })
}

// encode calls jsonencode, which cannot fail. An unknown result keeps the argument, for [Evaluation.Documents].
func (c call) encode() (outcome, bool) {
	if len(c.arguments) != 1 {
		return outcome{}, false
	}
	document := c.arguments[0]
	from := &origin{embeds: c.arguments, readiness: c.traits.readiness, isPath: c.traits.isPath, document: document}
	result := c.ask(asPlanned(document))
	if !result.failed() {
		result.value = withoutOrigin(result.value).Mark(from)
	}
	if !result.failed() && result.value.Type() != cty.String {
		result.value = cty.UnknownVal(cty.String).RefineNotNull().Mark(from)
	}
	return result, true
}

var conversionTypes = map[string]cty.Type{
	"tobool": cty.Bool, "tonumber": cty.Number, "tostring": cty.String,
	"tolist": cty.List(cty.DynamicPseudoType), "tomap": cty.Map(cty.DynamicPseudoType), "toset": cty.Set(cty.DynamicPseudoType),
}

func (c call) convert() (outcome, bool) {
	value, target := c.arguments[0], conversionTypes[c.name]
	if len(c.arguments) != 1 || target == cty.Number && isHuge(value) {
		return outcome{}, false
	}
	converted, err := convertTo(value, target, nil)
	_, from := unwrap(value)
	isSafe := value.Type() == target || target == cty.String && from.isID || from.members != nil
	switch {
	case err != nil && c.traits.isRough:
		return c.scope.work.unsure(unknownFrom(value)), true
	case err != nil:
		return failure, true
	case !value.IsKnown() && !isSafe || c.traits.isRough && c.traits.hasUnknown && isCollection(value):
		return c.scope.work.unsure(converted), true
	}
	return outcome{value: converted}, true
}
