package functions

import (
	"reflect"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/customdecode"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// wrap returns a function with the parameters of inner. It hands call the arguments even if they are null, unknown
// or marked, so that inner can treat those in its own way.
func wrap(inner function.Function, call func(args []cty.Value) (cty.Value, error)) function.Function {
	return wrapAs(inner, func(ty cty.Type) cty.Type { return ty }, call)
}

// wrapAs is [wrap] with other types for the parameters.
func wrapAs(
	inner function.Function, retype func(cty.Type) cty.Type, call func(args []cty.Value) (cty.Value, error),
) function.Function {
	open := func(param function.Parameter) function.Parameter {
		return function.Parameter{
			Name:             param.Name,
			Type:             retype(param.Type),
			AllowNull:        true,
			AllowUnknown:     true,
			AllowDynamicType: true,
			AllowMarked:      true,
		}
	}
	spec := &function.Spec{
		Type: function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) { return call(args) },
	}
	for _, param := range inner.Params() {
		spec.Params = append(spec.Params, open(param))
	}
	if rest := inner.VarParam(); rest != nil {
		spec.VarParam = new(open(*rest))
	}
	return function.New(spec)
}

// overSealed makes a function whose time does not depend on the size of its arguments. cty walks every value that
// it is given, which is quadratic in a loop over a large map, so this function is given them [sealed].
// The arguments may be null, unknown or marked.
func overSealed(params []string, optional string, impl func(args []cty.Value) (cty.Value, error)) function.Function {
	spec := &function.Spec{
		Type: function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(capsules []cty.Value, _ cty.Type) (cty.Value, error) {
			args := make([]cty.Value, len(capsules))
			for i, capsule := range capsules {
				args[i] = *capsule.EncapsulatedValue().(*cty.Value)
			}
			return impl(args)
		},
	}
	for _, name := range params {
		spec.Params = append(spec.Params, function.Parameter{Name: name, Type: sealed})
	}
	if optional != "" {
		spec.VarParam = &function.Parameter{Name: optional, Type: sealed}
	}
	return function.New(spec)
}

// sealed holds an argument that hcl has evaluated, so that cty does not look inside it.
var sealed cty.Type

func init() {
	decode := customdecode.CustomExpressionDecoderFunc(
		func(expr hcl.Expression, ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
			value, diags := expr.Value(ctx)
			return cty.CapsuleVal(sealed, &value), diags
		},
	)
	sealed = cty.CapsuleWithOps("argument", reflect.TypeFor[cty.Value](), &cty.CapsuleOps{ExtensionData: func(key any) any {
		if key == customdecode.CustomExpressionDecoder {
			return decode
		}
		return nil
	}})
}
