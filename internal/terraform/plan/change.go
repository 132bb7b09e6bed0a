package plan

import (
	"slices"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
)

// Change is what a plan does to a resource or an output.
type Change struct {
	// Actions is Terraform's own list, whose order tells the two kinds of replacement apart.
	Actions []string
	Does    Actions

	before, after, afterUnknown raw
	// sensitive holds the masks of before, of after and of the prior state. Each applies to both sides,
	// since a value that stops being sensitive is still the same secret.
	sensitive [3]raw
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

// NeedsApply reports whether the resource is a reason to apply the plan.
func (r *Resource) NeedsApply() bool {
	var changes result.Changes
	r.count(&changes)
	return changes.Any()
}

// ChangedResources lists the resources and invocations that are a reason to apply the plan.
func (p *Plan) ChangedResources() (changed []result.ResourceChange) {
	for _, resource := range p.Resources {
		if resource.NeedsApply() {
			changed = append(changed, resource.summary())
		}
	}
	for _, invocation := range p.ActionInvocations {
		changed = append(changed, invocation.summary())
	}
	return changed
}

// DriftedResources lists the resources that changed outside Terraform.
func (p *Plan) DriftedResources() (drifted []result.ResourceChange) {
	for _, resource := range p.Drift {
		drifted = append(drifted, resource.summary())
	}
	return drifted
}

// Summary returns the counts and both lists, which hold no value.
func (p *Plan) Summary() result.PlanChanges {
	return result.PlanChanges{Changes: p.Changes(), ChangedResources: p.ChangedResources(), DriftedResources: p.DriftedResources()}
}

func (r *Resource) summary() result.ResourceChange {
	actions := slices.DeleteFunc(r.ActionNames(), func(name string) bool { return name == "no-op" || name == "replace" })
	return result.ResourceChange{Address: r.Address, Actions: actions}
}

// Changes counts what the plan does. An action that we do not know counts as an update.
func (p *Plan) Changes() result.Changes {
	changes := result.Changes{Invoke: len(p.ActionInvocations)}
	for _, resource := range p.Resources {
		resource.count(&changes)
	}
	for _, output := range p.Outputs {
		if output.Does != 0 {
			changes.Outputs++
		}
	}
	return changes
}

func (r *Resource) count(changes *result.Changes) {
	add := func(counter *int, actions Actions) {
		if r.Does.Any(actions) {
			*counter++
		}
	}
	switch r.Mode {
	case addrs.Ephemeral:
	case addrs.Data:
		if !r.ReadInCheckBlock() {
			add(&changes.Read, Read|Unrecognized)
		}
	default:
		add(&changes.Create, Create)
		add(&changes.Update, Update|Unrecognized)
		add(&changes.Delete, Delete)
		add(&changes.Forget, Forget)
		add(&changes.Import, Import)
		add(&changes.Move, Move)
	}
}
