package review

import (
	"cmp"
	"fmt"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/once"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/wording"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// input is a plan with all that is known of it. Few reviews need all of its indexes, so each is made when it is first
// used. It is safe for concurrent use.
type input struct {
	plan   *plan.Plan
	facts  Facts
	source *source

	byAddress, byType once.Value[map[string]*plan.Resource]
	instanceCounts    once.Value[map[string]int64]
	previous          once.Value[map[string]string]
}

func newInput(p *plan.Plan, facts Facts) *input {
	return &input{plan: p, facts: facts.withDefaults(p), source: newSource(p, facts)}
}

// resourceAt also finds a resource that is being deleted, since a link can lead to one.
func (in *input) resourceAt(address string) *plan.Resource {
	return in.byAddress.Get(func() map[string]*plan.Resource {
		all := make(map[string]*plan.Resource, len(in.plan.Resources))
		for _, resource := range in.plan.Resources {
			if resource.Deposed == "" {
				all[resource.Address] = resource
			}
		}
		return all
	})[address]
}

// types returns one resource of each type, by the name that a relation has for the type.
func (in *input) types() map[string]*plan.Resource {
	return in.byType.Get(func() map[string]*plan.Resource {
		all := map[string]*plan.Resource{}
		for _, resource := range in.plan.Resources {
			name := resource.Type
			if resource.Mode != addrs.Managed {
				name = resource.Mode + "." + name
			}
			all[name] = cmp.Or(all[name], resource)
		}
		return all
	})
}

// instancesOf counts those of a block, with the ones that the plan deletes.
func (in *input) instancesOf(block string) int64 {
	return in.instanceCounts.Get(func() map[string]int64 {
		counts := map[string]int64{}
		for _, resource := range in.plan.Resources {
			counts[addrs.WithoutKeys(resource.Address)]++
		}
		return counts
	})[block]
}

// movedAndLost returns the previous address of a resource that is both moved and deleted or forgotten, or "".
func (in *input) movedAndLost(address string) string {
	return in.previous.Get(func() map[string]string {
		all := map[string]string{}
		for _, resource := range in.plan.Resources {
			if resource.PreviousAddress != "" && resource.Does.Any(plan.Delete|plan.Forget) {
				all[resource.Address] = resource.PreviousAddress
			}
		}
		return all
	})[address]
}

// isDestroy goes by the facts. Without them it relies on Terraform, which gives a reason for each deletion but
// those of a destroy.
func (in *input) isDestroy() bool {
	if in.facts.Destroy != notStated {
		return in.facts.Destroy == statedTrue
	}
	found := false
	for _, resource := range in.plan.Resources {
		switch {
		case resource.Mode != addrs.Managed:
		case resource.Does.Any(plan.Create | plan.Update | plan.Import | plan.Unrecognized):
			return false
		case resource.Does.Any(plan.Delete) && resource.Deposed == "" && resource.Reason == "":
			found = true
		}
	}
	return found && len(in.plan.ActionInvocations) == 0
}

// errorAt returns a mistake in a rules file that only a plan brings out.
func (in *input) errorAt(place hcl.Range, summary, detail string) error {
	return fmt.Errorf("%s: %s\n%s", hclfile.Place(place), summary, wording.Mask(in.plan, detail))
}
