package eval

import (
	"github.com/zclconf/go-cty/cty"
)

// unification says what may happen to values that Terraform converts to one type, as it does the results of a
// conditional, where we lack the type of some part. A number or a bool becomes a string beside one, and a tuple a set
// beside one. Only parts at the same depth meet, so there is an entry for each depth.
type unification []level

type level struct{ meetsString, meetsSet bool }

func beforeUnifying(values ...cty.Value) (u unification) {
	for _, value := range values {
		u.add(value, 0)
	}
	return u
}

func (u *unification) add(value cty.Value, depth int) {
	plain, from := unwrap(value)
	if depth == len(*u) {
		*u = append(*u, level{})
	}
	here := &(*u)[depth]
	here.meetsString = here.meetsString || plain.Type() == cty.String
	here.meetsSet = here.meetsSet || plain.Type().IsSetType() || from.precision == listOrSet
	for _, element := range elementsOf(value) {
		u.add(element, depth+1)
	}
	// What has no elements to look at may hide any type below it.
	isOpaque := !isCollection(plain) || lengthOf(plain) == 0
	isPlainlyEmpty := plain.IsKnown() && from.precision == exactType && len(partTypes(plain.Type())) == 0
	if isOpaque && !isPlainlyEmpty && !plain.Type().IsPrimitiveType() {
		if !isCollection(plain) && plain.Type() == cty.DynamicPseudoType {
			u.meetsAnything(depth)
		}
		u.meetsAnything(depth + 1)
	}
}

// maxUnifiedDepth is how far below an opaque part we look. Whatever lies deeper is withheld.
const maxUnifiedDepth = 8

func (u *unification) meetsAnything(from int) {
	for depth := from; depth <= from+maxUnifiedDepth; depth++ {
		if depth == len(*u) {
			*u = append(*u, level{})
		}
		(*u)[depth].meetsString, (*u)[depth].meetsSet = true, true
	}
}

// apply withholds the parts of a value that may change. The depth is -1 for the collection whose elements are unified.
func (u unification) apply(value cty.Value, depth int) cty.Value {
	meetsString, meetsSet := depth > maxUnifiedDepth, depth > maxUnifiedDepth
	if depth >= 0 && depth < len(u) {
		meetsString, meetsSet = meetsString || u[depth].meetsString, meetsSet || u[depth].meetsSet
	}
	plain, from := unwrap(value)
	switch {
	case plain.IsNull():
		return roughly(value, roughType)
	case !plain.IsKnown() && plain.Type() != cty.String:
		return cty.DynamicVal.Mark(from)
	case !isCollection(plain) && plain.Type() != cty.String && meetsString:
		return unknownHolding(value)
	case !isCollection(plain):
		return value
	}
	changed := mapElements(value, func(_, element cty.Value) cty.Value { return u.apply(element, depth+1) })
	changed = withShapeOf(changed, value)
	mayBecomeSet := meetsSet && plain.Type().IsTupleType() && from.precision != listOrSet
	switch {
	case mayBecomeSet && plain.LengthInt() > 1:
		return unordered(elementsOf(changed))
	case mayBecomeSet || depth >= 0 && plain.Type().IsSetType():
		return roughly(changed, listOrSet)
	}
	return roughly(changed, roughType)
}
