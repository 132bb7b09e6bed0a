package ruletest

import (
	"github.com/go-json-experiment/json/jsontext"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// origin is the cty mark of a value that is not known, and says why.
type origin string

const (
	// fromUnknown is an argument that the configuration sets to something of which the test says no more.
	fromUnknown origin = "unknown"
	// fromProvider is an attribute that the configuration leaves for the provider to fill.
	fromProvider origin = "computed"
)

func placeholders() map[string]cty.Value {
	return map[string]cty.Value{
		string(fromUnknown):  cty.DynamicVal.Mark(fromUnknown),
		string(fromProvider): cty.DynamicVal.Mark(fromProvider),
	}
}

var anyValue = function.Parameter{Type: cty.DynamicPseudoType, AllowNull: true, AllowUnknown: true, AllowDynamicType: true, AllowMarked: true}

func placeholderFunctions() map[string]function.Function {
	return map[string]function.Function{"jsonencode": jsonEncode(), "sensitive": function.New(&function.Spec{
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
