package eval

import (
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

func evaluateCall(s scope, expr *hclsyntax.FunctionCallExpr) outcome {
	name := strings.TrimPrefix(expr.Name, "core::")
	if (name == "try" || name == "can") && !expr.ExpandFinal {
		return attempt(s, name, expr.Args)
	}
	arguments := s.evaluateAll(expr.Args)
	if last := len(arguments) - 1; expr.ExpandFinal && last >= 0 && !arguments[last].failed() {
		list := arguments[last].value
		if !isCollection(list) || !isSequence(list.Type()) || isUnordered(list) {
			notePaths(s, expr, name, []cty.Value{unknownUnlinked, unknownUnlinked})
			return s.work.unsure(unknownFrom(valuesOf(arguments)...))
		}
		arguments = arguments[:last]
		for _, element := range elementsOf(list) {
			arguments = append(arguments, outcome{value: element})
		}
	}
	notePaths(s, expr, name, valuesOf(arguments))
	return callFunction(s, name, arguments...)
}

func notePaths(s scope, expr *hclsyntax.FunctionCallExpr, name string, arguments []cty.Value) {
	if paths := s.module.evaluation.paths; paths != nil {
		paths.noteCall(s, name, arguments, config.PositionOf(expr.NameRange))
	}
}

func callFunction(s scope, name string, arguments ...outcome) outcome {
	if slices.ContainsFunc(arguments, outcome.failed) {
		return failure
	}
	c := call{scope: s, name: name, arguments: valuesOf(arguments)}
	c.traits = traitsOf(c.arguments...)
	if result, isHandled := callWithFiles(c); isHandled {
		return result
	}
	if result, isHandled := callAccessor(c); isHandled {
		return result
	}
	if !s.work.spend(c.traits.size) {
		return s.work.unsure(unknownFromAny)
	}
	if library().Functions[name] == (function.Function{}) {
		return c.unavailable()
	}
	if slices.Contains(needIndexes, name) && slices.ContainsFunc(c.arguments, mayBeSet) {
		s.work.doubts.roughTypes++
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

// followers handle the functions whose result holds their arguments, or parts of them. Each returns false for arguments
// that it does not expect.
var followers map[string]func(call) (outcome, bool)

func init() {
	followers = map[string]func(call) (outcome, bool){
		"chunklist": callMover, "concat": callMover, "flatten": callMover, "keys": callKeys, "merge": callMover,
		"one": callMover, "reverse": callMover, "setproduct": callMover, "slice": callMover, "values": callMover,
		"zipmap": callMover, "coalescelist": callCoalesceList, "coalesce": callCoalesce,
		"compact": callFilter, "distinct": callFilter, "sort": callFilter, "setunion": callSetUnion,
		"format": callFormatter, "formatlist": callFormatter, "join": callFormatter, "jsonencode": callJSONEncode,
		"replace": callReplace, "split": callSplit,
		"tobool": callConversion, "tolist": callConversion, "tomap": callConversion, "tonumber": callConversion,
		"toset": callConversion, "tostring": callConversion,
	}
}

// ask calls the function. A limit, or an error that may come from our rough types, gives an unknown value.
func (c call) ask(arguments ...cty.Value) outcome {
	var result outcome
	if finder := c.scope.module.evaluation.paths; finder != nil && finder.cache != nil {
		result = finder.cache.askFunction(c.name, arguments)
	} else {
		result = askFunction(c.name, arguments...)
	}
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
		return slices.ContainsFunc(c.arguments,
			func(list cty.Value) bool { return slices.ContainsFunc(elementsOf(list), isNoString) })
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

func (c call) isNeverEmpty(unknown cty.Value) bool {
	return !c.scope.module.evaluation.plan.AsPlanned && isNeverEmpty(unknown)
}

var conversionTypes = map[string]cty.Type{
	"tobool": cty.Bool, "tonumber": cty.Number, "tostring": cty.String,
	"tolist": cty.List(cty.DynamicPseudoType), "tomap": cty.Map(cty.DynamicPseudoType), "toset": cty.Set(cty.DynamicPseudoType),
}

func callConversion(c call) (outcome, bool) {
	value, target := c.arguments[0], conversionTypes[c.name]
	if len(c.arguments) != 1 || target == cty.Number && isHuge(value) {
		return outcome{}, false
	}
	converted, err := convertTo(value, target, nil)
	from := originOf(value)
	hasTargetType := value.Type() == target || target == cty.String && from.isID
	mayFail := !value.IsKnown() && !hasTargetType && from.members == nil
	elementsMayDiffer := isCollection(value) && c.traits.isRough && c.traits.hasUnknown
	switch {
	case err != nil && c.traits.isRough:
		return c.scope.work.unsure(unknownFrom(value)), true
	case err != nil:
		return failure, true
	case mayFail || elementsMayDiffer:
		return c.scope.work.unsure(converted), true
	}
	return outcome{value: converted}, true
}
