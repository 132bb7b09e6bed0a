package review

import (
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// object is one thing that a rule can match: an instance, a block of the configuration, or the plan itself.
type object struct {
	// resource is how selectors see the object. For what is no instance, it is made up.
	resource *plan.Resource

	// At most one of these is set.
	module      *plan.Module
	provider    *plan.ProviderConfig
	provisioner *provisioner
	declaration *plan.Declaration
}

// isInstance is true of a resource, a data source or an invocation, whose provider defines its attributes.
func (o object) isInstance() bool {
	return attributeValues[o.resource.Mode] == nil
}

// label names the object at the start of a sentence.
func (o object) label() string {
	switch o.resource.Mode {
	case policy.PlanMode:
		return "The plan"
	case policy.ProvisionerMode:
		return "The " + o.resource.Type + " provisioner of " + o.resource.Address
	}
	return o.resource.Address
}

// objectKind is what the instances of one block have in common.
type objectKind struct {
	mode, objectType string
	provider         addrs.Provider
}

func (o object) kind() objectKind {
	return objectKind{o.resource.Mode, o.resource.Type, o.resource.Provider}
}

// listObjects returns the resources and data sources, followed by the objects of the other modes that are wanted.
func listObjects(in *input, isWanted func(mode string) bool) []object {
	objects := instances(in.plan.Resources)
	for _, mode := range policy.Modes {
		if !isResourceMode(mode) && isWanted(mode) {
			objects = append(objects, objectsOfMode(in, mode)...)
		}
	}
	return objects
}

// isResourceMode is true of the modes that every review lists, whatever its rules.
func isResourceMode(mode string) bool {
	return mode == addrs.Managed || mode == addrs.Data
}

func objectsOfMode(in *input, mode string) (objects []object) {
	switch mode {
	case addrs.Action:
		return instances(in.plan.ActionInvocations)
	case policy.PlanMode:
		return []object{wholePlan()}
	case policy.ProvisionerMode:
		return in.source.provisioners()
	case policy.ProviderMode:
		for _, provider := range in.plan.Configuration().Providers {
			resource := blockResource(mode, provider.Module, provider.Address, provider.Name)
			resource.Provider = provider.Source
			objects = append(objects, object{resource: resource, provider: provider})
		}
	case policy.ModuleMode:
		for _, module := range in.plan.Configuration().Modules {
			if module.Parent != nil {
				resource := blockResource(mode, module.Parent.Address, module.Address, module.Name)
				objects = append(objects, object{resource: resource, module: module})
			}
		}
	case policy.VariableMode, policy.OutputMode:
		for _, module := range in.plan.Configuration().Modules {
			declarations := module.Variables
			if mode == policy.OutputMode {
				declarations = module.Outputs
			}
			for _, declaration := range declarations {
				resource := blockResource(mode, module.Address, declaration.Address, declaration.Name)
				objects = append(objects, object{resource: resource, declaration: declaration})
			}
		}
	}
	return objects
}

func instances(resources []*plan.Resource) []object {
	objects := make([]object, len(resources))
	for i, resource := range resources {
		objects[i].resource = resource
	}
	return objects
}

func wholePlan() object {
	return object{resource: blockResource(policy.PlanMode, "", "", "")}
}

func blockResource(mode, module, address, name string) *plan.Resource {
	resource := &plan.Resource{Mode: mode, Module: module, Address: address, Name: name}
	resource.Actions = []string{"no-op"}
	return resource
}
