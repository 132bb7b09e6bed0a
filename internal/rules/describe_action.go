package rules

import (
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// describeAction says what happens to a resource that the given actions have matched.
func describeAction(r *plan.Resource, actions plan.Actions) string {
	name, action := r.Address, "exist after apply"
	if r.Deposed != "" {
		name += " (deposed object " + r.Deposed + ")"
	}
	switch matched := actions & r.Does; {
	case r.Mode == addrs.Action:
		action = "be invoked"
	case r.Mode == addrs.Data:
		action = "be read"
	case matched.Any(plan.Delete|plan.Replace) && r.Does.Any(plan.Replace) && r.Does.Any(plan.Delete):
		action = "be replaced, which deletes it"
	case matched.Any(plan.Forget|plan.Replace) && r.Does.Any(plan.Replace):
		action = "be replaced, and its old object forgotten"
	case matched.Any(plan.Delete):
		action = "be deleted"
	case matched.Any(plan.Forget):
		action = "be forgotten: removed from state, but not deleted"
	case matched.Any(plan.Create) && r.Does.Any(plan.Replace):
		action = "be replaced, which creates it anew"
	case matched.Any(plan.Create):
		action = "be created"
	case matched.Any(plan.Update):
		action = "be updated"
	case matched.Any(plan.Import):
		action = "be imported"
	case matched.Any(plan.Move):
		return name + " would be moved from " + r.PreviousAddress
	}
	if r.PreviousAddress != "" {
		name += " (moved from " + r.PreviousAddress + ")"
	}
	return name + " would " + action
}
