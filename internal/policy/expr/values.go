package expr

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// Null is the null of no particular type, as a plan has it.
var Null = cty.NullVal(cty.DynamicPseudoType)

// IsPlain reports whether a value is known, not null and not sensitive. Its parts may be any of these.
func IsPlain(value cty.Value) bool {
	return !value.IsMarked() && value.IsKnown() && !value.IsNull()
}

// IsObject reports whether a value is a plain object. The keys of a sensitive one may be secrets.
func IsObject(value cty.Value) bool {
	return IsPlain(value) && value.Type().IsObjectType()
}

// IsTuple reports whether a value is a plain tuple, which is how a plan has a list.
func IsTuple(value cty.Value) bool {
	return IsPlain(value) && value.Type().IsTupleType()
}

// IsPrimitive reports whether a value is a plain string, number or bool.
func IsPrimitive(value cty.Value) bool {
	return IsPlain(value) && value.Type().IsPrimitiveType()
}

// Text returns a plain string, and "" for any other value.
func Text(value cty.Value) string {
	if !IsPlain(value) || value.Type() != cty.String {
		return ""
	}
	return value.AsString()
}

// Field returns an attribute: null if it is missing, and unknown if the object is.
func Field(object cty.Value, name string) cty.Value {
	switch {
	case !object.IsKnown():
		return cty.DynamicVal
	case object.IsNull():
	case object.Type().IsObjectType() && object.Type().HasAttribute(name):
		return object.GetAttr(name)
	case object.Type().IsMapType():
		if value, diags := hcl.Index(object, cty.StringVal(name), nil); !diags.HasErrors() {
			return value
		}
	}
	return Null
}

// Follow takes steps from a value as far as they lead through known values. It returns the last value, and the number
// of steps that it took.
func Follow(value cty.Value, steps hcl.Traversal) (cty.Value, int) {
	for taken, step := range steps {
		if !value.IsKnown() {
			return value, taken
		}
		next, diags := step.TraversalStep(value)
		if diags.HasErrors() {
			return value, taken
		}
		value = next
	}
	return value, len(steps)
}

// lookUp returns a variable of a context or of one of its parents.
func lookUp(ctx *hcl.EvalContext, name string) (value cty.Value, found bool) {
	for ; ctx != nil && !found; ctx = ctx.Parent() {
		value, found = ctx.Variables[name]
	}
	return value, found
}
