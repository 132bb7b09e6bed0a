package pipeline

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// pendingApply is what applying a plan would do for the roots after it.
type pendingApply struct {
	// isFirst is whether the root has no state yet.
	isFirst bool
	// changedOutputs includes addedOutputs.
	addedOutputs, changedOutputs []string
	created                      []createdResource
	// outgoingSecrets holds the present value of each changed output that has a secret.
	outgoingSecrets []cty.Value
}

// createdResource is copied from the plan, so that the plan can be freed. Its values may be secret.
type createdResource struct {
	Address, Type string
	values        cty.Value
}

func pendingApplyOf(p *plan.Plan) pendingApply {
	pending := pendingApply{isFirst: true}
	for _, resource := range p.Resources {
		if resource.Mode == addrs.Managed && resource.Does == plan.Create {
			values, _ := resource.Value(plan.After).UnmarkDeep()
			pending.created = append(pending.created, createdResource{resource.Address, resource.Type, values})
		} else if resource.Mode == addrs.Managed && !resource.Does.Any(plan.Import) {
			pending.isFirst = false
		}
	}
	for name, output := range config.InOrder(p.Outputs) {
		if output.Does != 0 {
			pending.changedOutputs = append(pending.changedOutputs, name)
			if before := output.JSON(plan.Before).Cty(nil, nil); !p.Redact(before).IsWhollyKnown() {
				pending.outgoingSecrets = append(pending.outgoingSecrets, before)
			}
		}
		if output.Does == plan.Create {
			pending.addedOutputs = append(pending.addedOutputs, name)
		} else if output.HasValue(plan.Before) {
			pending.isFirst = false
		}
	}
	return pending
}
