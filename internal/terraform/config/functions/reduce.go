package functions

import (
	"errors"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

func isSequence(ty cty.Type) bool {
	return ty.IsListType() || ty.IsSetType() || ty.IsTupleType()
}

func overBools(reduce func(elements []cty.Value) cty.Value) function.Function {
	return function.New(&function.Spec{
		Params:       []function.Parameter{{Name: "list", Type: cty.List(cty.Bool)}},
		Type:         function.StaticReturnType(cty.Bool),
		RefineResult: notNull,
		Impl:         func(args []cty.Value, _ cty.Type) (cty.Value, error) { return reduce(args[0].AsValueSlice()), nil },
	})
}

// allOf stops at the first element that is not true, as Terraform's alltrue does, even if that one is unknown.
func allOf(elements []cty.Value) cty.Value {
	for _, element := range elements {
		if !element.IsKnown() {
			return cty.UnknownVal(cty.Bool)
		}
		if element.IsNull() || element.False() {
			return cty.False
		}
	}
	return cty.True
}

func anyOf(elements []cty.Value) cty.Value {
	result := cty.False
	for _, element := range elements {
		if !element.IsKnown() {
			result = cty.UnknownVal(cty.Bool)
		} else if !element.IsNull() && element.True() {
			return cty.True
		}
	}
	return result
}

func sum() function.Function {
	return function.New(&function.Spec{
		Params:       []function.Parameter{{Name: "list", Type: cty.DynamicPseudoType}},
		Type:         function.StaticReturnType(cty.Number),
		RefineResult: notNull,
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			if !isSequence(args[0].Type()) || args[0].LengthInt() == 0 {
				return cty.NilVal, function.NewArgErrorf(0, "must be a list, set or tuple that is not empty")
			}
			if !args[0].IsWhollyKnown() {
				return cty.UnknownVal(cty.Number), nil
			}
			total := cty.Zero
			for _, element := range args[0].Elements() {
				number, err := convert.Convert(element, cty.Number)
				if err != nil || number.IsNull() {
					return cty.NilVal, function.NewArgErrorf(0, "must hold only numbers")
				}
				if total, err = stdlib.Add(total, number); err != nil {
					return cty.NilVal, err
				}
			}
			return total, nil
		},
	})
}

// coalesce differs from cty's in passing over empty strings.
func coalesce() function.Function {
	return function.New(&function.Spec{
		VarParam: &function.Parameter{
			Name:             "vals",
			Type:             cty.DynamicPseudoType,
			AllowUnknown:     true,
			AllowDynamicType: true,
			AllowNull:        true,
		},
		Type:         stdlib.CoalesceFunc.ReturnTypeForValues,
		RefineResult: notNull,
		Impl: func(args []cty.Value, resultType cty.Type) (cty.Value, error) {
			for _, arg := range args {
				value, err := convert.Convert(arg, resultType)
				if err != nil || !value.IsNull() && !value.RawEquals(cty.StringVal("")) {
					return value, err
				}
			}
			return cty.NilVal, errors.New("every argument is null or an empty string")
		},
	})
}
