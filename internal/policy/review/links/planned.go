package links

import (
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/eval"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// planned shows a resource to an evaluation.
type planned struct {
	resource *plan.Resource
	// redact is nil if the evaluation may see secrets.
	redact func(cty.Value) cty.Value
}

func (p planned) Address() string { return p.resource.Address }

func (p planned) Attributes(only string) cty.Value {
	var attributes cty.Value
	if only == "" {
		attributes = p.resource.Value(plan.After)
	} else {
		attributes = p.resource.Select(plan.After, map[string]bool{only: true})
	}
	if p.redact != nil {
		attributes = p.redact(attributes)
	}
	return withoutMarks(attributes)
}

// isGone reports whether an object leaves the state.
func isGone(r *plan.Resource) bool {
	return !r.Exists() && r.Mode != addrs.Action
}

// isMadeAnew reports whether an object takes all of its configuration, whatever ignore_changes says.
func isMadeAnew(r *plan.Resource) bool {
	return r.Mode != addrs.Managed || r.Does.Any(plan.Create)
}

// mayKeepItsValue reports whether ignore_changes may keep the source's value from an argument.
func mayKeepItsValue(source *eval.Evaluation, r *plan.Resource, argument string) bool {
	block := source.Block(r.Address)
	return block != nil && !isMadeAnew(r) && block.IgnoresPartOf(argument)
}

// isWriteOnly goes by the name that providers give such an argument, since a plan has no schema.
func isWriteOnly(argument string) bool {
	return strings.HasSuffix(argument, "_wo")
}

// sideOf returns the side that has an object.
func sideOf(r *plan.Resource) plan.Side {
	if isGone(r) {
		return plan.Before
	}
	return plan.After
}

// attribute returns a value as it is after apply, or was before a deletion. Its parts may have marks.
func attribute(r *plan.Resource, name string) (value cty.Value, exists bool) {
	value, exists = selectAttribute(r, name)
	if exists {
		value, _ = value.Unmark()
	}
	return value, exists
}

// markedAttribute gives null for one that the resource lacks.
func markedAttribute(r *plan.Resource, name string) cty.Value {
	if value, exists := selectAttribute(r, name); exists {
		return value
	}
	return cty.NullVal(cty.DynamicPseudoType)
}

func selectAttribute(r *plan.Resource, name string) (cty.Value, bool) {
	object, marks := r.Select(sideOf(r), map[string]bool{name: true}).Unmark()
	switch {
	case !object.IsKnown():
		return cty.DynamicVal.WithMarks(marks), true
	case object.IsNull() || !object.Type().IsObjectType() || !object.Type().HasAttribute(name):
		return cty.NilVal, false
	}
	return object.GetAttr(name).WithMarks(marks), true
}

// knownText returns a string that is known and not empty.
func knownText(value cty.Value) (string, bool) {
	if value == cty.NilVal {
		return "", false
	}
	if value, _ = value.Unmark(); value.Type() != cty.String || !value.IsKnown() || value.IsNull() {
		return "", false
	}
	return value.AsString(), value.AsString() != ""
}

func withoutMarks(value cty.Value) cty.Value {
	value, _ = value.UnmarkDeep()
	return value
}

func markIf(value cty.Value, isSecret bool) cty.Value {
	if isSecret {
		return value.Mark(plan.Sensitive)
	}
	return value
}
