package rules

import (
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// inventory finds resources by name.
type inventory struct {
	byAddress map[string]*plan.Resource
	// byType has one resource of each type. That of a data source starts with "data.".
	byType map[string]*plan.Resource
}

func newInventory(p *plan.Plan) *inventory {
	found := &inventory{byAddress: make(map[string]*plan.Resource, len(p.Resources)), byType: map[string]*plan.Resource{}}
	for _, resource := range p.Resources {
		// A link can lead to a resource that is being deleted.
		if resource.Deposed == "" {
			found.byAddress[resource.Address] = resource
		}
		if name := qualifiedType(resource); found.byType[name] == nil {
			found.byType[name] = resource
		}
	}
	return found
}

func qualifiedType(resource *plan.Resource) string {
	if resource.Mode == addrs.Managed {
		return resource.Type
	}
	return resource.Mode + "." + resource.Type
}
