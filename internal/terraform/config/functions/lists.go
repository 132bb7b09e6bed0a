package functions

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// overLists wraps a function that wants lists or sets. A plan and a for expression give tuples, which cty takes
// quadratic time to convert, because it looks for a common type even among elements of one type.
func overLists(inner function.Function) function.Function {
	params := inner.Params()
	if rest := inner.VarParam(); rest != nil {
		params = append(params, *rest)
	}
	anyType := func(cty.Type) cty.Type { return cty.DynamicPseudoType }
	return wrapAs(inner, anyType, func(args []cty.Value) (cty.Value, error) {
		converted := make([]cty.Value, len(args))
		for i, arg := range args {
			want := params[min(i, len(params)-1)].Type
			var err error
			if converted[i], err = Convert(arg, want); err != nil {
				return cty.NilVal, function.NewArgError(i, err)
			}
		}
		return inner.Call(converted)
	})
}

// Convert is cty's conversion, in linear time for a tuple whose elements have one type.
func Convert(value cty.Value, want cty.Type) (cty.Value, error) {
	if want.IsListType() || want.IsSetType() {
		value = asList(value, want)
	}
	return convert.Convert(value, want)
}

// coalesceList differs from cty's in passing over a null without a type, as every null in a plan is.
func coalesceList() function.Function {
	return wrap(stdlib.CoalesceListFunc, func(args []cty.Value) (cty.Value, error) {
		lists := slices.Clone(args)
		for i, list := range lists {
			if list.IsNull() && list.Type() == cty.DynamicPseudoType {
				lists[i] = cty.EmptyTupleVal.WithSameMarks(list)
			}
		}
		return stdlib.CoalesceList(lists...)
	})
}

// asList returns a tuple as a list if that needs no search for a common type, and any other value as it is.
func asList(value cty.Value, want cty.Type) cty.Value {
	tuple, marks := value.Unmark()
	if !tuple.Type().IsTupleType() || !tuple.IsKnown() || tuple.IsNull() || tuple.LengthInt() == 0 {
		return value
	}
	elementType := cty.DynamicPseudoType
	if want.IsCollectionType() {
		elementType = want.ElementType()
	}
	elements := tuple.AsValueSlice()
	for i := range elements {
		var err error
		elements[i], err = convert.Convert(elements[i], elementType)
		if err != nil || !elements[i].Type().Equals(elements[0].Type()) {
			return value
		}
	}
	return cty.ListVal(elements).WithMarks(marks)
}

// distinct differs from cty's only in taking linear time.
func distinct() function.Function {
	return function.New(&function.Spec{
		Params:       []function.Parameter{{Name: "list", Type: cty.List(cty.DynamicPseudoType)}},
		Type:         func(args []cty.Value) (cty.Type, error) { return args[0].Type(), nil },
		RefineResult: notNull,
		Impl: func(args []cty.Value, listType cty.Type) (cty.Value, error) {
			if !args[0].IsWhollyKnown() {
				return cty.UnknownVal(listType), nil
			}
			var kept []cty.Value
			seen := cty.NewValueSet(listType.ElementType())
			for _, element := range args[0].Elements() {
				if !seen.Has(element) {
					seen.Add(element)
					kept = append(kept, element)
				}
			}
			if kept == nil {
				return args[0], nil
			}
			return cty.ListVal(kept), nil
		},
	})
}
