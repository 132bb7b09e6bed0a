package review

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/expr"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// sideDecoder turns the attributes of a resource before and after apply into values.
//
// Finding an attribute in a resource's JSON costs more than most conditions, so it finds those of all rules in one
// pass. Thirty rules over large resources take three times as long without that. Each expression still gets exactly
// what it would get alone.
type sideDecoder struct {
	resource *plan.Resource
	// expected holds the attributes that are found together.
	expected map[string]bool
	// selected and whole are indexed by side, and filled when first needed.
	selected, whole [2]cty.Value
}

// value returns an object with the attributes that are read.
func (d *sideDecoder) value(side plan.Side, read *expr.Selection) cty.Value {
	named := d.named(side, read)
	if !read.Whole {
		return named
	}
	if d.whole[side] == cty.NilVal {
		d.whole[side] = d.resource.Value(side)
	}
	whole := d.whole[side]
	if !expr.IsObject(whole) || !expr.IsObject(named) || named.LengthInt() == 0 {
		return whole
	}
	// A sketch leaves out the attributes that are null, and has one only if it is asked for by name.
	attributes := named.AsValueMap()
	maps.Copy(attributes, whole.AsValueMap())
	return cty.ObjectVal(attributes)
}

func (d *sideDecoder) named(side plan.Side, read *expr.Selection) cty.Value {
	isExpected := true
	for name := range read.Named {
		isExpected = isExpected && d.expected[name]
	}
	if !isExpected {
		names := map[string]bool{}
		for name := range read.Named {
			names[name] = true
		}
		return d.resource.Select(side, names)
	}
	if d.selected[side] == cty.NilVal {
		d.selected[side] = d.resource.Select(side, d.expected)
	}
	selected := d.selected[side]
	if !expr.IsObject(selected) || len(read.Named) == len(d.expected) {
		return selected
	}
	attributes := make(map[string]cty.Value, len(read.Named))
	for name := range read.Named {
		if selected.Type().HasAttribute(name) {
			attributes[name] = selected.GetAttr(name)
		}
	}
	return cty.ObjectVal(attributes)
}

// sideOf returns the side that a variable stands for, given that of self.
func sideOf(variable string, self plan.Side) plan.Side {
	switch variable {
	case expr.Before:
		return plan.Before
	case expr.After:
		return plan.After
	}
	return self
}

// isSide reports whether a variable holds an object's own attributes.
func isSide(variable string) bool {
	return variable == expr.Self || variable == expr.Before || variable == expr.After
}

// currentSide is the one that has an object.
func currentSide(resource *plan.Resource) plan.Side {
	if resource.Exists() {
		return plan.After
	}
	return plan.Before
}

func currentAttribute(resource *plan.Resource, name string) cty.Value {
	return expr.Field(resource.Select(currentSide(resource), map[string]bool{name: true}), name)
}

// attributeNames returns all that the resource's type has, since a plan lists those that are not set too.
func attributeNames(resource *plan.Resource) []string {
	return slices.Collect(resource.AttributeNames(currentSide(resource)))
}
