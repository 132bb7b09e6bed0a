package links

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// Argument returns a top-level argument with its marks, as it is after apply or was before a deletion.
// Where the plan gives none of it, as many providers do for a map with one unknown value, it returns what the
// configuration gives, in which only the parts that wait are unknown.
// That is null if it is not configured, lacks the provider's types and defaults, and is marked whole if any of it may be secret.
func (f *Finder) Argument(r *plan.Resource, name string) cty.Value {
	value := markedAttribute(r, name)
	if value.IsKnown() {
		return value
	}
	if configured, undecided := f.Configured(r, name); undecided == "" && !configured {
		return cty.NullVal(cty.DynamicPseudoType)
	}
	configured, holdsSecret := f.askSource(func(e *config.Evaluation) cty.Value {
		if mayKeepItsValue(e, r, name) {
			return cty.DynamicVal
		}
		return e.Argument(r.Address, name)
	})
	if holdsSecret || value.IsMarked() {
		return configured.Mark(plan.Sensitive)
	}
	return configured
}

// mayKeepItsValue reports whether ignore_changes may keep the source's value from an argument.
func mayKeepItsValue(e *config.Evaluation, r *plan.Resource, argument string) bool {
	origins, _ := e.Origins(r.Address, argument)
	return origins.MayBeIgnored && !isMadeAnew(r)
}

// markedAttribute gives null for one that the resource lacks.
func markedAttribute(r *plan.Resource, name string) cty.Value {
	object, marks := r.Select(sideOf(r), map[string]bool{name: true}).Unmark()
	switch {
	case !object.IsKnown():
		return cty.DynamicVal.WithMarks(marks)
	case object.IsNull() || !object.Type().IsObjectType() || !object.Type().HasAttribute(name):
		return cty.NullVal(cty.DynamicPseudoType)
	}
	return object.GetAttr(name).WithMarks(marks)
}

// askSource gives an unknown value if there is no source. It finds secrets in the answer by asking again without them,
// since Terraform drops its marks from some unknown values.
func (f *Finder) askSource(question func(*config.Evaluation) cty.Value) (answer cty.Value, holdsSecret bool) {
	if f.tree == nil {
		return cty.DynamicVal, false
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.public == nil {
		f.public = f.tree.EvaluatePlan(config.Plan{
			Variables:   f.plan.Redact(f.plan.Variables()),
			Instances:   f.show(func(r *plan.Resource) config.Planned { return redacted{planned{r}, f.plan} }),
			HideSecrets: true,
		})
	}
	answer = question(f.evaluate())
	return answer, !answer.RawEquals(question(f.public))
}

// redacted shows a resource to an evaluation without its secrets.
type redacted struct {
	planned
	plan *plan.Plan
}

func (r redacted) Attribute(name string) (cty.Value, bool) {
	_, exists := r.planned.Attribute(name)
	return r.plan.Redact(markedAttribute(r.resource, name)), exists
}
