package functions

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// wrap returns a function with the parameters of inner. It hands call the arguments even if they are null, unknown
// or marked, so that inner can treat those in its own way.
func wrap(inner function.Function, call func(args []cty.Value) (cty.Value, error)) function.Function {
	return wrapAs(inner, func(ty cty.Type) cty.Type { return ty }, call)
}

// wrapAs is [wrap] with other types for the parameters.
func wrapAs(inner function.Function, retype func(cty.Type) cty.Type, call func(args []cty.Value) (cty.Value, error)) function.Function {
	open := func(param function.Parameter) function.Parameter {
		return function.Parameter{
			Name: param.Name, Type: retype(param.Type), AllowNull: true, AllowUnknown: true, AllowDynamicType: true, AllowMarked: true,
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
