package functions

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/provider/predicate"
)

// The functions of this file are not Terraform's.

// isKnown is false for a value of which any part is unknown.
func isKnown() function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{
			{Name: "value", Type: cty.DynamicPseudoType, AllowUnknown: true, AllowNull: true, AllowDynamicType: true},
		},
		Type: function.StaticReturnType(cty.Bool),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			return cty.BoolVal(args[0].IsWhollyKnown()), nil
		},
	})
}

func versionMatches() function.Function {
	return overStrings(cty.Bool, []string{"version", "constraint"}, func(args []cty.Value) (cty.Value, error) {
		matches, err := predicate.VersionMatches(args[0].AsString(), args[1].AsString())
		return cty.BoolVal(matches), err
	})
}

// cidrsOverlap is true as soon as two known prefixes overlap.
func cidrsOverlap() function.Function {
	return function.New(&function.Spec{
		Params:       []function.Parameter{{Name: "list", Type: cty.List(cty.String)}},
		Type:         function.StaticReturnType(cty.Bool),
		RefineResult: notNull,
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			var known []string
			for _, element := range args[0].Elements() {
				if element.IsNull() {
					return cty.NilVal, function.NewArgErrorf(0, "must not hold null")
				}
				if element.IsKnown() {
					known = append(known, element.AsString())
				}
			}
			overlap, err := predicate.CIDRsOverlap(known)
			if !overlap && len(known) < args[0].LengthInt() {
				return cty.UnknownVal(cty.Bool), err
			}
			return cty.BoolVal(overlap), err
		},
	})
}
