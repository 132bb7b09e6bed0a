package links

import (
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// inventory holds the instances that exist after apply.
type inventory struct {
	all []*plan.Resource
	// byAddress is keyed by the address of each instance, with and without its own key.
	byAddress map[string][]*plan.Resource
}

func (f *Finder) instances() *inventory {
	if f.inventory == nil {
		f.inventory = &inventory{}
		for _, resource := range f.plan.Resources {
			if resource.Exists() {
				f.inventory.all = append(f.inventory.all, resource)
			}
		}
	}
	return f.inventory
}

// at returns an instance, or all that a block has in one instance of its module.
func (v *inventory) at(address string) []*plan.Resource {
	if v.byAddress == nil {
		v.byAddress = make(map[string][]*plan.Resource, len(v.all))
		for i, resource := range v.all {
			v.byAddress[resource.Address] = v.all[i : i+1 : i+1]
			local := strings.TrimPrefix(resource.Address, resource.Module)
			if bracket := strings.IndexByte(local, '['); bracket >= 0 {
				block := resource.Address[:len(resource.Address)-len(local)+bracket]
				v.byAddress[block] = append(v.byAddress[block], resource)
			}
		}
	}
	return v.byAddress[address]
}
