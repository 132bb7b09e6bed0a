package eval

import (
	"maps"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/functions"
)

// convertTo has cty convert a value, and keeps the origin of each part. The defaults may be nil.
func convertTo(value cty.Value, target cty.Type, defaults *typeexpr.Defaults) (cty.Value, error) {
	if target == cty.DynamicPseudoType {
		return value, nil
	}
	before := traitsOf(value)
	if defaults != nil {
		value = defaults.Apply(value)
	}
	if !before.hasOrigins {
		return functions.Convert(value, target)
	}
	if before.isRough && unifies(target) {
		value = beforeUnifying(elementsOf(value)...).apply(value, -1)
	}
	// A set would lose the origins of its elements, so it is a list until they are safe.
	converted, err := functions.Convert(value, withListsForSets(target))
	if err != nil {
		return cty.NilVal, err
	}
	return conversion{target, defaults}.finish(converted), nil
}

// unifies reports whether a conversion looks for a type that elements share, as list(any) does.
func unifies(target cty.Type) bool {
	if target.IsCollectionType() {
		return target.HasDynamicTypes()
	}
	return slices.ContainsFunc(partTypes(target), unifies)
}

func hasObjectType(ty cty.Type) bool {
	return ty.IsObjectType() || slices.ContainsFunc(partTypes(ty), hasObjectType)
}

func partTypes(ty cty.Type) []cty.Type {
	switch {
	case ty.IsCollectionType():
		return []cty.Type{ty.ElementType()}
	case ty.IsTupleType():
		return ty.TupleElementTypes()
	case ty.IsObjectType():
		return slices.Collect(maps.Values(ty.AttributeTypes()))
	}
	return nil
}

func withListsForSets(ty cty.Type) cty.Type {
	switch {
	case ty.IsListType() || ty.IsSetType():
		return cty.List(withListsForSets(ty.ElementType()))
	case ty.IsMapType():
		return cty.Map(withListsForSets(ty.ElementType()))
	case ty.IsTupleType():
		elements := slices.Clone(ty.TupleElementTypes())
		for i, element := range elements {
			elements[i] = withListsForSets(element)
		}
		return cty.Tuple(elements)
	case ty.IsObjectType():
		attributes := maps.Clone(ty.AttributeTypes())
		for name, attribute := range attributes {
			attributes[name] = withListsForSets(attribute)
		}
		return cty.ObjectWithOptionalAttrs(attributes, slices.Collect(maps.Keys(ty.OptionalAttributes())))
	}
	return ty
}

// conversion is a type with the defaults of its optional attributes, which may be nil.
type conversion struct {
	target   cty.Type
	defaults *typeexpr.Defaults
}

// of returns the conversion of an element or an attribute.
func (c conversion) of(key cty.Value) conversion {
	var part conversion
	name := ""
	switch {
	case c.target.IsCollectionType():
		part.target = c.target.ElementType()
	case c.target.IsObjectType():
		name = key.AsString()
		part.target = c.target.AttributeType(name)
	default:
		index, _ := key.AsBigFloat().Int64()
		name, part.target = strconv.FormatInt(index, 10), c.target.TupleElementType(int(index))
	}
	if c.defaults != nil {
		part.defaults = c.defaults.Children[name]
	}
	return part
}

// finish takes what cty has converted. It makes the sets, and brings the origins up to date.
func (c conversion) finish(value cty.Value) cty.Value {
	plain, from := unwrap(value)
	switch {
	case c.target == cty.DynamicPseudoType || c.target.IsPrimitiveType() && !plain.IsNull():
		return value
	case plain.IsNull() && !c.target.HasDynamicTypes():
		return cty.NullVal(c.target.WithoutOptionalAttributesDeep())
	case plain.IsNull():
		return roughly(value, roughType)
	case from.members != nil && c.target.IsCollectionType():
		return c.finishMembers(value)
	case !plain.IsKnown():
		return c.finishUnknown(from)
	}
	finished := mapElements(value, func(key, element cty.Value) cty.Value { return c.of(key).finish(element) })
	switch {
	case c.target.IsSetType() && finished.Type().IsListType():
		finished = setOf(elementsOf(finished), c.elementType(finished.Type()))
	case c.target.IsSetType() || isUnordered(value):
		return unordered(elementsOf(finished))
	}
	shape := origin{keys: from.keys}
	if c.target.HasDynamicTypes() {
		shape.precision = min(from.precision, roughType)
	}
	return withShapeOf(finished, null.Mark(&shape))
}

// elementType is that of an empty set that was converted as a list.
func (c conversion) elementType(list cty.Type) cty.Type {
	if c.target.HasDynamicTypes() {
		return list.ElementType()
	}
	return c.target.ElementType().WithoutOptionalAttributesDeep()
}

// finishMembers converts the elements that cty did not see, since they were in the origin.
func (c conversion) finishMembers(value cty.Value) cty.Value {
	members, err := convertTo(cty.TupleVal(elementsOf(value)), c.target, c.defaults)
	switch {
	case err != nil:
		return withheld(value)
	case value.IsKnown() || !members.IsKnown():
		return members
	}
	return chosenBy(unordered(elementsOf(members)), value)
}

func (c conversion) finishUnknown(from *origin) cty.Value {
	ty := c.target.WithoutOptionalAttributesDeep()
	if ty.HasDynamicTypes() {
		ty = cty.DynamicPseudoType
	}
	return amend(cty.UnknownVal(ty).Mark(from), func(o *origin) {
		if hasObjectType(c.target) {
			// The conversion may drop the attribute that holds what is embedded.
			o.inputs, o.embeds, o.members = slices.Concat(o.inputs, o.embeds, o.members), nil, nil
		}
	})
}
