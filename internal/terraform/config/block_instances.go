package config

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// Instance is one instance of a block, with its arguments.
type Instance struct {
	// Address is that of the provider, module or resource. It has the key [*] where count or for_each is not known.
	Address string
	// Arguments is an object, in which nested blocks are tuples. Any part may be unknown, and may be a secret.
	Arguments cty.Value
	// WaitsForApply is set if a part is unknown to Terraform too, and not only to us.
	WaitsForApply bool
}

// Arguments evaluates a provider, resource, provisioner or module block of a module, in each of its instances.
// For a module block, node is the caller or the called module.
func (e *Evaluation) Arguments(node *Tree, block Block) (instances []Instance) {
	e.steps = 0
	if node.Call != nil && node.Call.Body == block.Body {
		node = node.Parent
	}
	if e.owners[node.Module] == nil {
		put(&e.owners, node.Module, node.Module.owners())
	}
	owner, found := e.owners[node.Module][block.Body]
	if !found {
		return nil
	}
	for _, module := range e.instancesOf(node) {
		planned := map[instanceKey]*value{}
		for _, instance := range module.planned[node.Module.Resources[owner.address]] {
			planned[instance.key] = instance.value()
		}
		for _, key := range module.expand(owner.body).keys {
			inner := module.scopeOf(owner.body, key)
			if self := planned[key]; self != nil {
				inner = inner.bind("self", self)
			}
			arguments := inner.body(block.Body, owner.settings)
			instances = append(instances, Instance{
				Address:       module.prefix() + owner.address + key.String(),
				Arguments:     arguments.toCty(),
				WaitsForApply: arguments.waits,
			})
		}
	}
	return instances
}

// owner is the block whose address and instances another has. That is the block itself, but for a provisioner.
type owner struct {
	address string
	body    *hclsyntax.Body
	// settings are Terraform's own in the other block.
	settings []string
}

func (m *Module) owners() map[*hclsyntax.Body]owner {
	owners := map[*hclsyntax.Body]owner{}
	for key, provider := range m.Providers {
		owners[provider.Body] = owner{"provider." + key, provider.Body, providerSettings}
	}
	for name, call := range m.Calls {
		owners[call.Body] = owner{"module." + name, call.Body, callSettings}
	}
	for address, resource := range m.Resources {
		owners[resource.Body] = owner{address, resource.Body, resourceSettings}
		for _, provisioner := range resource.Provisioners {
			owners[provisioner.Body] = owner{address, resource.Body, provisionerSettings}
		}
	}
	for _, removed := range m.Removed {
		for _, provisioner := range removed.Provisioners {
			owners[provisioner.Body] = owner{removed.From, removed.Body, provisionerSettings}
		}
	}
	return owners
}
