package plan

import (
	"iter"

	"github.com/zclconf/go-cty/cty"
)

// Side chooses between an object's value before and after apply.
type Side int

// Sides of a change.
const (
	Before Side = iota
	After
)

type mark string

// Sensitive is the cty mark of a value that must not be printed.
const Sensitive mark = "sensitive"

func (c *Change) side(side Side) (value, unknown raw) {
	if side == Before {
		return c.before, nil
	}
	return c.after, c.afterUnknown
}

// HasValue reports whether the object or output is not null on that side.
func (c *Change) HasValue(side Side) bool {
	value, _ := c.side(side)
	return !value.isNull() || side == After && c.hasUnknowns()
}

// Value decodes the whole object. A plan carries no schema, so maps are objects, lists and sets are tuples, and
// null and unknown values have no type.
func (r *Resource) Value(side Side) cty.Value {
	value, unknown := r.side(side)
	return decodeValue(value, parseMasks(unknown), r.sensitiveMask())
}

// Select is [Resource.Value] without the attributes that are not named.
func (r *Resource) Select(side Side, names map[string]bool) cty.Value {
	object, encodedUnknown := r.side(side)
	unknown, sensitive := parseMasks(encodedUnknown), r.sensitiveMask()
	if object.isNull() || object[0] != '{' || unknown.covers() || sensitive.covers() {
		return decodeValue(object, unknown, sensitive)
	}
	attributes := make(map[string]cty.Value, len(names))
	for encodedName, value := range object.members() {
		if names[string(encodedName)] {
			name := string(encodedName)
			if attributes[name] = decodeValue(value, unknown.part(name), sensitive.part(name)); len(attributes) == len(names) {
				break
			}
		}
	}
	for name := range names {
		if _, found := attributes[name]; !found && (r.omitsNulls || unknown.part(name) != nil) {
			attributes[name] = decodeValue(nil, unknown.part(name), sensitive.part(name))
		}
	}
	return cty.ObjectVal(attributes)
}

// AttributeNames yields the names of the object's attributes, unknown ones too.
func (c *Change) AttributeNames(side Side) iter.Seq[string] {
	return func(yield func(string) bool) {
		object, unknown := c.side(side)
		for name := range object.members() {
			if !yield(string(name)) {
				return
			}
		}
		// Terraform leaves an unknown attribute out of the value.
		for name, part := range unknown.members() {
			if string(part) == "true" && !yield(string(name)) {
				return
			}
		}
	}
}

func (r *Resource) sensitiveMask() *mask {
	sensitive := parseMasks(r.sensitive[:]...)
	// terraform_data repeats its input without the masks.
	if r.Type == "terraform_data" && sensitive.part("input") != nil {
		for _, encoded := range r.sensitive {
			sensitive.parts["output"] = sensitive.part("output").with(encoded.member("input"))
		}
	}
	return sensitive
}
