package plan

import (
	"iter"
	"slices"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/rawjson"
)

// Side chooses between an object's value before and after apply.
type Side int

// Sides of a change.
const (
	Before Side = iota
	After
)

// Sensitive is the cty mark of a value that must not be printed.
const Sensitive = rawjson.Sensitive

// Change is what a plan does to a resource or an output.
type Change struct {
	// Actions is Terraform's own list, whose order tells the two kinds of replacement apart.
	Actions []string
	Does    Actions

	before, after, afterUnknown rawjson.Value
	// sensitive holds the masks of before, of after and of the prior state. Each applies to both sides,
	// since a value that stops being sensitive is still the same secret.
	sensitive [3]rawjson.Value
}

// ActionNames returns Terraform's own list, followed by those of replace, import and move that apply.
func (c *Change) ActionNames() []string {
	names := slices.Clone(c.Actions)
	for name, action := range Selectable() {
		if c.Does.Any(action) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func (c *Change) side(side Side) (value, unknown rawjson.Value) {
	if side == Before {
		return c.before, nil
	}
	return c.after, c.afterUnknown
}

// HasValue reports whether the object or output is not null on that side.
func (c *Change) HasValue(side Side) bool {
	value, _ := c.side(side)
	return !value.IsNull() || side == After && c.HasUnknowns()
}

// AttributeNames yields the names of the object's attributes, unknown ones too.
func (c *Change) AttributeNames(side Side) iter.Seq[string] {
	return func(yield func(string) bool) {
		object, unknown := c.side(side)
		for name := range object.Members() {
			if !yield(string(name)) {
				return
			}
		}
		// Terraform leaves an unknown attribute out of the value.
		for name, part := range unknown.Members() {
			if string(part) == "true" && !yield(string(name)) {
				return
			}
		}
	}
}

// JSON returns one side as Terraform wrote it, without marks.
func (c *Change) JSON(side Side) rawjson.Value {
	value, _ := c.side(side)
	return value
}

// UnknownMask says which parts of the value are known only after apply.
func (c *Change) UnknownMask() *rawjson.Mask {
	return rawjson.ParseMasks(c.afterUnknown)
}

// HasUnknowns reports whether any part of the value is known only after apply.
func (c *Change) HasUnknowns() bool {
	return c.UnknownMask() != nil
}

// SensitiveMask says which parts of the value are sensitive, on either side.
func (c *Change) SensitiveMask() *rawjson.Mask {
	return rawjson.ParseMasks(c.sensitive[:]...)
}
