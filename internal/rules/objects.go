package rules

import (
	"maps"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// object is one thing that a rule can match. Selectors see each as a resource, with the mode of its kind.
type object struct {
	*plan.Resource
	// block is nil for a resource or an invocation.
	block *configBlock
}

// configBlock is the block of the configuration that an object stands for. At most one field is set.
type configBlock struct {
	module      *plan.Module
	provider    *plan.ProviderConfig
	provisioner *provisioner
	declaration *plan.Declaration
}

type provisioner struct {
	resourceType string
	// Provisioner is what the JSON says, which is less than inSource does.
	plan.Provisioner
	inSource *config.Provisioner
}

func blockObject(resource plan.Resource, block configBlock) object {
	resource.Actions = []string{"no-op"}
	return object{&resource, &block}
}

// listObjects returns the resources, followed by the things of the rules' other modes.
func (r *review) listObjects() []object {
	objects := resourceObjects(r.plan.Resources)
	for _, name := range modeNames {
		hasMode := func(rule *Rule) bool { return slices.Contains(rule.Modes, name) }
		if modes[name].list != nil && slices.ContainsFunc(r.policy.Rules, hasMode) {
			objects = append(objects, modes[name].list(r)...)
		}
	}
	return objects
}

func resourceObjects(resources []*plan.Resource) []object {
	objects := make([]object, len(resources))
	for i, resource := range resources {
		objects[i].Resource = resource
	}
	return objects
}

func (r *review) invocations() []object {
	return resourceObjects(r.plan.ActionInvocations)
}

func (r *review) wholePlan() []object {
	return []object{blockObject(plan.Resource{Mode: planMode}, configBlock{})}
}

func (r *review) moduleCalls() (objects []object) {
	for _, module := range r.plan.Configuration().Modules {
		if module.Parent != nil {
			call := plan.Resource{Mode: moduleMode, Address: module.Address, Name: module.Name, Module: module.Parent.Address}
			objects = append(objects, blockObject(call, configBlock{module: module}))
		}
	}
	return objects
}

func (r *review) providerConfigs() (objects []object) {
	for _, provider := range r.plan.Configuration().Providers {
		config := plan.Resource{Mode: providerMode, Address: provider.Address, Name: provider.Name, Module: provider.Module, Provider: provider.Source}
		objects = append(objects, blockObject(config, configBlock{provider: provider}))
	}
	return objects
}

func (r *review) variableDeclarations() []object {
	return r.declarations(variableMode, func(module *plan.Module) []*plan.Declaration { return module.Variables })
}

func (r *review) outputDeclarations() []object {
	return r.declarations(outputMode, func(module *plan.Module) []*plan.Declaration { return module.Outputs })
}

func (r *review) declarations(mode string, in func(*plan.Module) []*plan.Declaration) (objects []object) {
	for _, module := range r.plan.Configuration().Modules {
		for _, declaration := range in(module) {
			declared := plan.Resource{Mode: mode, Address: declaration.Address, Name: declaration.Name, Module: module.Address}
			objects = append(objects, blockObject(declared, configBlock{declaration: declaration}))
		}
	}
	return objects
}

// provisioners gives each the address of its resource block.
func (r *review) provisioners() (objects []object) {
	for _, module := range r.plan.Configuration().Modules {
		for _, block := range module.Blocks {
			for i, declared := range block.Provisioners {
				found := &provisioner{resourceType: block.Type, Provisioner: declared}
				if inSource := r.sourceOf(block.Address); inSource != nil && len(inSource.Provisioners) == len(block.Provisioners) {
					found.inSource = inSource.Provisioners[i]
				}
				owner := plan.Resource{Mode: provisionerMode, Address: block.Address, Type: declared.Type, Name: block.Name, Module: module.Address}
				if block.Provider != nil {
					owner.Provider = block.Provider.Source
				}
				objects = append(objects, blockObject(owner, configBlock{provisioner: found}))
			}
		}
	}
	return append(objects, r.removedProvisioners()...)
}

// removedProvisioners returns those of removed blocks, which the JSON leaves out.
func (r *review) removedProvisioners() (objects []object) {
	providers := map[string]plan.Provider{}
	for _, resource := range r.plan.Resources {
		providers[resource.Type] = resource.Provider
	}
	for _, node := range r.sourceModules() {
		for _, removed := range node.Module.Removed {
			steps := strings.Split(removed.From, ".")
			resourceType, name := steps[max(0, len(steps)-2)], steps[len(steps)-1]
			for _, declared := range removed.Provisioners {
				owner := plan.Resource{
					Mode: provisionerMode, Address: addrs.Within(node.Address, removed.From), Type: declared.Type, Name: name,
					Module: node.Address, Provider: providers[resourceType],
				}
				objects = append(objects, blockObject(owner, configBlock{provisioner: &provisioner{resourceType: resourceType, inSource: declared}}))
			}
		}
	}
	return objects
}

// label names the object at the start of a sentence.
func (o object) label() string {
	switch o.Mode {
	case planMode:
		return "The plan"
	case provisionerMode:
		return "The " + o.Type + " provisioner of " + o.Address
	}
	return o.Address
}

func sortedKeys[V any](m map[string]V) []string {
	return slices.Sorted(maps.Keys(m))
}
