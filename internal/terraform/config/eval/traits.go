package eval

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/functions"
)

// traits sums up the parts of a value.
type traits struct {
	// size counts the parts, and the bytes of strings in steps of bytesPerStep.
	size      int
	readiness Readiness
	// hasOrigins is set if a part has an origin, as each unknown part does.
	hasOrigins, hasUnknown, isPath bool
	// isRough is set if Terraform may give a part another type than we do.
	isRough bool
}

// largeSize is the size from which a value carries its traits, so that it is walked only once.
const largeSize = 32

func traitsOf(values ...cty.Value) (all traits) {
	for _, value := range values {
		all.add(value)
	}
	return all
}

func (t *traits) add(value cty.Value) {
	from := originOf(value)
	if known := from.traits; known != nil {
		t.size += known.size
		t.readiness = max(t.readiness, known.readiness)
		t.hasOrigins, t.hasUnknown = t.hasOrigins || known.hasOrigins, t.hasUnknown || known.hasUnknown
		t.isPath, t.isRough = t.isPath || known.isPath, t.isRough || known.isRough
		return
	}
	t.size++
	t.hasOrigins = t.hasOrigins || from != noOrigin
	t.isPath = t.isPath || from.isPath
	t.isRough = t.isRough || from.precision != exactType
	switch {
	case !value.IsKnown():
		t.hasUnknown, t.readiness = true, max(t.readiness, from.readiness)
		t.isRough = t.isRough || value.Type().HasDynamicTypes()
	case value.IsNull():
	case value.Type() == cty.String:
		t.size += len(withoutOrigin(value).AsString()) / bytesPerStep
	case value.Type() == cty.Number && functions.CheckSize(value) != nil:
		t.size += valueLimit.Max
	case isCollection(value):
		for _, element := range elementsOf(value) {
			if t.add(element); t.size > valueLimit.Max {
				return
			}
		}
	}
}

// remember lets a large collection carry its traits.
func remember(value cty.Value, found traits) cty.Value {
	if found.size < largeSize || !isCollection(value) {
		return value
	}
	if from := originOf(value); from.traits != nil {
		return value
	}
	return amend(value, func(o *origin) { o.traits = &found })
}
