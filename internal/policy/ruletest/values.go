package ruletest

import (
	"github.com/go-json-experiment/json/jsontext"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// testVariables are unknown, for an argument that is set, and computed, for one that is left to the provider.
// The plan has the same for both. See [eval.Sketch] for how they differ.
func testVariables() map[string]cty.Value {
	return map[string]cty.Value{"unknown": cty.DynamicVal, "computed": cty.DynamicVal}
}

var anyValue = function.Parameter{
	Type:             cty.DynamicPseudoType,
	AllowNull:        true,
	AllowUnknown:     true,
	AllowDynamicType: true,
	AllowMarked:      true,
}

func testFunctions() map[string]function.Function {
	return map[string]function.Function{"sensitive": function.New(&function.Spec{
		Params: []function.Parameter{anyValue},
		Type:   func(args []cty.Value) (cty.Type, error) { return args[0].Type(), nil },
		Impl:   func(args []cty.Value, _ cty.Type) (cty.Value, error) { return args[0].Mark(plan.Sensitive), nil },
	})}
}

// object is one in the JSON of a plan.
type object = map[string]any

// encode returns a value as the JSON of a plan has it, with its masks of unknown and of sensitive parts.
func encode(marked cty.Value) (encoded, unknown, sensitive any) {
	value, _ := marked.Unmark()
	unknown, sensitive = !value.IsKnown(), false
	switch {
	case !value.IsKnown() || value.IsNull():
	case value.Type() == cty.String:
		encoded = value.AsString()
	case value.Type() == cty.Bool:
		encoded = value.True()
	case value.Type() == cty.Number:
		encoded = jsontext.Value(value.AsBigFloat().Text('f', -1))
	case isObject(value):
		values, unknowns, sensitives := object{}, object{}, object{}
		for name, attribute := range value.AsValueMap() {
			if values[name], unknowns[name], sensitives[name] = encode(attribute); !attribute.IsKnown() {
				delete(values, name)
			}
		}
		encoded, unknown, sensitive = values, unknowns, sensitives
	default:
		length := value.LengthInt()
		values, unknowns, sensitives := make([]any, length), make([]any, length), make([]any, length)
		for i, element := range value.AsValueSlice() {
			values[i], unknowns[i], sensitives[i] = encode(element)
		}
		encoded, unknown, sensitive = values, unknowns, sensitives
	}
	if marked.HasMark(plan.Sensitive) {
		sensitive = true
	}
	return encoded, unknown, sensitive
}

// expressions returns the arguments of a block as the configuration in a plan has them.
func expressions(arguments cty.Value) object {
	encoded := object{}
	if arguments, _ = arguments.Unmark(); arguments.IsNull() {
		return encoded
	}
	for name, value := range arguments.AsValueMap() {
		if constant, _, _ := encode(value); value.IsWhollyKnown() {
			encoded[name] = object{"constant_value": constant}
		} else {
			encoded[name] = object{}
		}
	}
	return encoded
}
