package provider

import (
	"maps"
	"math/big"

	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check"
)

// Gates work on plain values, as [check.Arguments] describes them. This file converts to and from Terraform's.

func argumentsOf(config tfsdk.Config) check.Arguments {
	arguments, _ := plainValue(config.Raw).(map[string]any)
	return arguments
}

func plainValue(value tftypes.Value) any {
	switch {
	case !value.IsKnown():
		return check.Unknown{}
	case value.IsNull():
		return nil
	}
	switch value.Type().(type) {
	case tftypes.Object, tftypes.Map:
		members := map[string]any{}
		for name, member := range unwrap[map[string]tftypes.Value](value) {
			members[name] = plainValue(member)
		}
		return members
	case tftypes.Tuple, tftypes.List, tftypes.Set:
		elements := []any{}
		for _, element := range unwrap[[]tftypes.Value](value) {
			elements = append(elements, plainValue(element))
		}
		return elements
	}
	switch {
	case value.Type().Is(tftypes.Bool):
		return unwrap[bool](value)
	case value.Type().Is(tftypes.Number):
		number := unwrap[big.Float](value)
		// A large integer may arrive as a float64, whose shortest form would be rounded.
		if number.IsInt() && number.Prec() <= 64 {
			return check.Number(number.Text('f', 0))
		}
		return check.Number(number.Text('g', -1))
	}
	return unwrap[string](value)
}

// terraformValue also takes an int. The plain value must have the shape of the type.
func terraformValue(valueType tftypes.Type, plain any) tftypes.Value {
	switch plain := plain.(type) {
	case check.Unknown:
		return tftypes.NewValue(valueType, tftypes.UnknownValue)
	case []any:
		elements := make([]tftypes.Value, len(plain))
		for i, element := range plain {
			elements[i] = terraformValue(valueType.(tftypes.List).ElementType, element)
		}
		return tftypes.NewValue(valueType, elements)
	case map[string]any:
		members := make(map[string]tftypes.Value, len(plain))
		for name, member := range plain {
			if object, ok := valueType.(tftypes.Object); ok {
				members[name] = terraformValue(object.AttributeTypes[name], member)
			} else {
				members[name] = terraformValue(valueType.(tftypes.Map).ElementType, member)
			}
		}
		return tftypes.NewValue(valueType, members)
	}
	return tftypes.NewValue(valueType, plain)
}

// withAttributes returns a copy of a block with some attributes replaced. It passes over those that the block's form
// does not have.
func withAttributes(block tftypes.Value, replacements map[string]any) tftypes.Value {
	attributes := attributesOf(block)
	for name, attributeType := range block.Type().(tftypes.Object).AttributeTypes {
		if plain, ok := replacements[name]; ok {
			attributes[name] = terraformValue(attributeType, plain)
		}
	}
	return tftypes.NewValue(block.Type(), attributes)
}

// attributesOf returns a map that the caller may change.
func attributesOf(block tftypes.Value) map[string]tftypes.Value {
	return maps.Clone(unwrap[map[string]tftypes.Value](block))
}

// unwrap takes a known value whose type is T's.
func unwrap[T any](value tftypes.Value) (native T) {
	if err := value.As(&native); err != nil {
		panic(err)
	}
	return native
}
