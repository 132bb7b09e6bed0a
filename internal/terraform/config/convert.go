package config

import (
	"math/big"
	"strconv"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// convertTo converts a value as a variable's type does, which can drop attributes, fill them in, and reorder elements.
// The defaults may be nil.
func (v *value) convertTo(target cty.Type, defaults *typeexpr.Defaults) *value {
	switch {
	case v.kind == unknownKind && v.embeds != nil && v.reading == nil && hasObjectType(target):
		// The conversion may drop the attribute that holds what is embedded.
		return derived(v)
	case target == cty.DynamicPseudoType || v.kind == unknownKind || v.kind == nullKind:
		return v
	case v.kind == primitiveKind && target.IsPrimitiveType():
		return v.convertPrimitive(target)
	case v.kind == objectKind && target.IsObjectType():
		return v.convertToObject(target, defaults)
	case v.kind == objectKind && target.IsMapType():
		entries := v.entries()
		for i, entry := range entries {
			entries[i].value = entry.value.convertTo(target.ElementType(), defaultsOf(defaults, ""))
		}
		return object(entries)
	case v.isSequence() && (target.IsListType() || target.IsSetType()):
		elements := make([]*value, len(v.elements))
		for i, element := range v.elements {
			elements[i] = element.convertTo(target.ElementType(), defaultsOf(defaults, ""))
		}
		if target.IsSetType() {
			return set(elements)
		}
		return sequence(listKind, elements, v.unordered)
	case v.isSequence() && target.IsTupleType() && target.Length() == len(v.elements):
		elements := make([]*value, len(v.elements))
		for i, element := range v.elements {
			elements[i] = element.convertTo(target.TupleElementType(i), defaultsOf(defaults, strconv.Itoa(i)))
		}
		return sequence(tupleKind, elements, v.unordered)
	}
	return failure
}

func hasObjectType(t cty.Type) bool {
	return t.IsObjectType() || t.IsTupleType() || t.IsCollectionType() && hasObjectType(t.ElementType())
}

func (v *value) convertPrimitive(target cty.Type) *value {
	if v.primitive.Type() == target {
		return v
	}
	if target == cty.String {
		if text, ok := v.text(); ok {
			return v.withPrimitive(stringValue(text))
		}
		return derived(v)
	}
	converted, err := convert.Convert(v.primitive, target)
	if err != nil {
		return failure
	}
	return v.withPrimitive(primitiveValue(converted))
}

func (v *value) convertToObject(target cty.Type, defaults *typeexpr.Defaults) *value {
	var entries []entry
	for name, attributeType := range target.AttributeTypes() {
		attribute := v.attribute(name)
		if attribute == nil && !target.AttributeOptional(name) {
			return failure
		}
		if attribute == nil {
			attribute = null
		}
		if defaults != nil {
			if fallback, has := defaults.DefaultValues[name]; has {
				attribute = attribute.orDefault(plainValue(fallback))
			}
		}
		entries = append(entries, entry{stringValue(name), attribute.convertTo(attributeType, defaultsOf(defaults, name))})
	}
	return object(entries)
}

// orDefault replaces null. A default is a constant, so an unknown value keeps its origin, but not its patterns.
func (v *value) orDefault(fallback *value) *value {
	switch {
	case v.kind == nullKind:
		return fallback
	case v.patterns != nil && !v.notNull:
		return either(v, fallback)
	}
	return v
}

func defaultsOf(defaults *typeexpr.Defaults, child string) *typeexpr.Defaults {
	if defaults == nil {
		return nil
	}
	return defaults.Children[child]
}

// as returns a primitive in the given type.
func (v *value) as(target cty.Type) (cty.Value, bool) {
	converted := v.convertTo(target, nil)
	return converted.primitive, converted.kind == primitiveKind
}

// wholeNumber returns a primitive as an int.
func (v *value) wholeNumber() (int, bool) {
	number, ok := v.as(cty.Number)
	if !ok {
		return 0, false
	}
	whole, accuracy := number.AsBigFloat().Int64()
	return int(whole), accuracy == big.Exact
}
