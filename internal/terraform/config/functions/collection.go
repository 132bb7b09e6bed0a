package functions

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
	"github.com/zclconf/go-cty/cty/gocty"
)

// length differs from cty's in taking strings and objects too.
func length() function.Function {
	return overSealed([]string{"value"}, "", func(args []cty.Value) (cty.Value, error) {
		switch ty := args[0].Type(); {
		case args[0].IsNull():
			return cty.NilVal, errNull(0)
		case ty == cty.DynamicPseudoType:
			return cty.UnknownVal(cty.Number).RefineNotNull().WithSameMarks(args[0]), nil
		case ty == cty.String:
			return countCharacters(args[0])
		case ty.IsObjectType():
			return cty.NumberIntVal(int64(len(ty.AttributeTypes()))).WithSameMarks(args[0]), nil
		case ty.IsMapType() || isSequence(ty):
			return args[0].Length(), nil
		}
		return cty.NilVal, function.NewArgErrorf(0, "must be a string or a collection")
	})
}

func errNull(argument int) error {
	return function.NewArgErrorf(argument, "argument must not be null")
}

// element differs from cty's only in not walking the list, for an index that is not negative.
func element() function.Function {
	return overSealed([]string{"list", "index"}, "", func(args []cty.Value) (cty.Value, error) {
		list, listMarks := args[0].Unmark()
		index, err := convert.Convert(args[1], cty.Number)
		if err != nil {
			return cty.NilVal, function.NewArgError(1, err)
		}
		hasIndexes := (list.Type().IsListType() || list.Type().IsTupleType()) && list.IsKnown() && !list.IsNull()
		var position uint
		isPosition := !index.IsMarked() && gocty.FromCtyValue(index, &position) == nil
		if hasIndexes && isPosition && list.LengthInt() > 0 {
			return list.Index(cty.NumberIntVal(int64(position % uint(list.LengthInt())))).WithMarks(listMarks), nil
		}
		return stdlib.Element(args[0], index)
	})
}

// countCharacters spares plain ASCII the slow search for grapheme clusters.
func countCharacters(text cty.Value) (cty.Value, error) {
	if text.IsMarked() || !text.IsKnown() ||
		strings.ContainsFunc(text.AsString(), func(r rune) bool { return r == '\r' || r >= utf8.RuneSelf }) {
		return stdlib.Strlen(text)
	}
	return cty.NumberIntVal(int64(len(text.AsString()))), nil
}

// contains differs from cty's in deciding for a null without a type, as every null in a plan is.
func contains() function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{
			{Name: "list", Type: cty.DynamicPseudoType},
			{Name: "value", Type: cty.DynamicPseudoType, AllowNull: true, AllowDynamicType: true},
		},
		Type:         function.StaticReturnType(cty.Bool),
		RefineResult: notNull,
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			if !isSequence(args[0].Type()) {
				return cty.NilVal, function.NewArgErrorf(0, "must be a list, set or tuple")
			}
			var equal []cty.Value
			for _, element := range args[0].Elements() {
				equal = append(equal, element.Equals(args[1]))
			}
			return anyOf(equal), nil
		},
	})
}

func index() function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{
			{Name: "list", Type: cty.DynamicPseudoType},
			{Name: "value", Type: cty.DynamicPseudoType},
		},
		Type:         function.StaticReturnType(cty.Number),
		RefineResult: notNull,
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			if !args[0].Type().IsListType() && !args[0].Type().IsTupleType() {
				return cty.NilVal, function.NewArgErrorf(0, "must be a list or tuple")
			}
			for position, element := range args[0].Elements() {
				if equal := element.Equals(args[1]); !equal.IsKnown() {
					return cty.UnknownVal(cty.Number), nil
				} else if equal.True() {
					return position, nil
				}
			}
			return cty.NilVal, errors.New("the list does not hold the value")
		},
	})
}

// lookup differs from cty's in that the default may be null or omitted.
func lookup() function.Function {
	return overSealed([]string{"map", "key"}, "default", func(args []cty.Value) (cty.Value, error) {
		collection, collectionMarks := args[0].Unmark()
		key, keyMarks := args[1].Unmark()
		key, err := convert.Convert(key, cty.String)
		switch {
		case err != nil:
			return cty.NilVal, function.NewArgError(1, err)
		case collection.IsNull():
			return cty.NilVal, errNull(0)
		case key.IsNull():
			return cty.NilVal, errNull(1)
		case collection.Type() == cty.DynamicPseudoType:
			return cty.DynamicVal.WithMarks(collectionMarks, keyMarks), nil
		}
		value, err := lookUp(collection, key, args[2:])
		return value.WithMarks(collectionMarks, keyMarks), err
	})
}

func lookUp(collection, key cty.Value, fallback []cty.Value) (cty.Value, error) {
	ty := collection.Type()
	if !ty.IsMapType() && !ty.IsObjectType() {
		return cty.DynamicVal, function.NewArgErrorf(0, "must be a map or an object")
	}
	if len(fallback) > 1 {
		return cty.DynamicVal, errors.New("lookup takes at most three arguments")
	}
	if ty.IsMapType() && len(fallback) == 1 {
		converted, err := convert.Convert(fallback[0], ty.ElementType())
		if err != nil {
			return cty.DynamicVal, function.NewArgErrorf(2, "must have the type of the map's elements")
		}
		fallback = []cty.Value{converted}
	}
	switch {
	case !collection.IsKnown() || !key.IsKnown():
		return cty.DynamicVal, nil
	case ty.IsObjectType() && ty.HasAttribute(key.AsString()):
		return collection.GetAttr(key.AsString()), nil
	case ty.IsMapType() && collection.HasIndex(key).True():
		return collection.Index(key), nil
	case len(fallback) == 1:
		return fallback[0], nil
	}
	return cty.DynamicVal, fmt.Errorf("the map has no key %q", key.AsString())
}

func one() function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{{Name: "list", Type: cty.DynamicPseudoType, AllowMarked: true}},
		Type:   function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			switch list, marks := args[0].Unmark(); {
			case !isSequence(list.Type()):
			case !list.Length().IsKnown():
				return cty.DynamicVal.WithMarks(marks), nil
			case list.LengthInt() == 0 && list.Type().IsCollectionType():
				return cty.NullVal(list.Type().ElementType()).WithMarks(marks), nil
			case list.LengthInt() == 0:
				return cty.NullVal(cty.DynamicPseudoType).WithMarks(marks), nil
			case list.LengthInt() == 1:
				return list.AsValueSlice()[0].WithMarks(marks), nil
			}
			return cty.NilVal, function.NewArgErrorf(0, "must be a list, set or tuple with at most one element")
		},
	})
}

func isSensitive() function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{
			{
				Name:             "value",
				Type:             cty.DynamicPseudoType,
				AllowUnknown:     true,
				AllowNull:        true,
				AllowMarked:      true,
				AllowDynamicType: true,
			},
		},
		Type: function.StaticReturnType(cty.Bool),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			if !args[0].IsMarked() && !args[0].IsKnown() {
				return cty.UnknownVal(cty.Bool), nil
			}
			return cty.BoolVal(args[0].IsMarked()), nil
		},
	})
}
