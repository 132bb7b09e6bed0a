package provider

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types/basetypes"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/vmihailenco/msgpack/v5/msgpcode"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/provider/predicate"
)

// argumentKeeper hands functions their arguments as Terraform sent them. The protocol says whether an unknown
// value can be null, and how an unknown string starts, but the framework drops that.
type argumentKeeper struct{ tfprotov6.ProviderServer }

type argumentsKey struct{}

func (k argumentKeeper) CallFunction(
	ctx context.Context, req *tfprotov6.CallFunctionRequest,
) (*tfprotov6.CallFunctionResponse, error) {
	// OpenTofu sends a null as no bytes at all, which the framework refuses.
	for i, argument := range req.Arguments {
		if argument == nil || len(argument.MsgPack)+len(argument.JSON) == 0 {
			req.Arguments[i] = &tfprotov6.DynamicValue{MsgPack: []byte{msgpcode.Nil}}
		}
	}
	return k.ProviderServer.CallFunction(context.WithValue(ctx, argumentsKey{}, req.Arguments), req)
}

// decodeArguments returns the arguments of the current call, as a predicate takes them.
func decodeArguments(ctx context.Context, parameters []predicate.Parameter) ([]any, error) {
	encoded, _ := ctx.Value(argumentsKey{}).([]*tfprotov6.DynamicValue)
	if len(encoded) != len(parameters) {
		return nil, errors.New("its arguments were lost, which is a bug in the provider")
	}
	args := make([]any, len(parameters))
	for i, parameter := range parameters {
		value, err := msgpack.Unmarshal(encoded[i].MsgPack, wireType(parameter.Kind))
		if err != nil {
			return nil, &predicate.ArgumentError{Index: i, Reason: "could not be decoded, " +
				"which is a bug in the provider"}
		}
		if kind := kindUnlessObject(value.Type()); kind != "" && parameter.Kind == predicate.Object {
			return nil, &predicate.ArgumentError{Index: i, Reason: "must be an object or a map, such as { a = var.a, " +
				"b = var.b }, but is " + kind}
		}
		args[i] = predicateValue(value)
	}
	return args, nil
}

func wireType(kind predicate.Kind) cty.Type {
	switch kind {
	case predicate.Bool:
		return cty.Bool
	case predicate.Number:
		return cty.Number
	case predicate.String:
		return cty.String
	case predicate.Strings:
		return cty.List(cty.String)
	case predicate.Map:
		return cty.Map(cty.String)
	default:
		return cty.DynamicPseudoType
	}
}

// kindUnlessObject names a type whose values cannot turn out to be an object or a map.
func kindUnlessObject(t cty.Type) string {
	switch {
	case t.IsPrimitiveType():
		return "a " + t.FriendlyName()
	case t.IsListType() || t.IsTupleType():
		return "a list"
	case t.IsSetType():
		return "a set"
	default:
		return ""
	}
}

func predicateValue(value cty.Value) any {
	switch t := value.Type(); {
	case !value.IsKnown():
		unknown := predicate.Unknown{NotNull: value.Range().DefinitelyNotNull()}
		if t == cty.String {
			unknown.Prefix = value.Range().StringPrefix()
		}
		return unknown
	case value.IsNull():
		return nil
	case t == cty.Bool:
		return value.True()
	case t == cty.Number:
		return value.AsBigFloat()
	case t == cty.String:
		return value.AsString()
	case t.IsMapType() || t.IsObjectType():
		members := make(map[string]any, value.LengthInt())
		for name, member := range value.Elements() {
			members[name.AsString()] = predicateValue(member)
		}
		return members
	default:
		elements := make([]any, 0, value.LengthInt())
		for _, element := range value.Elements() {
			elements = append(elements, predicateValue(element))
		}
		return elements
	}
}

// unconvertedType saves the framework from converting an argument of any depth that nothing reads through it.
type unconvertedType struct{ basetypes.DynamicType }

func (unconvertedType) ValueFromTerraform(context.Context, tftypes.Value) (attr.Value, error) {
	return basetypes.NewDynamicNull(), nil
}
