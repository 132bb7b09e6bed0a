package rules

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// ephemeralGates come from the source. A plan of Terraform does not hold them, and one of OpenTofu only names them.
func (r *review) ephemeralGates() (gates []*gateInstance) {
	if r.source() != nil {
		gates = r.ephemeralGatesInSource()
	} else {
		for _, resource := range r.plan.Resources {
			if resource.Mode == addrs.Ephemeral && isGate(resource) {
				gates = append(gates, &gateInstance{
					address: resource.Address, gateType: resource.Type, form: gate.Ephemeral, marked: cty.DynamicVal, value: cty.DynamicVal,
				})
			}
		}
	}
	if gates == nil {
		return nil
	}
	changing := r.changingBlocks()
	for _, g := range gates {
		// Only OpenTofu lists the block, and only it waits for the block's dependencies.
		if block := r.plan.Configuration().Block(g.address); g.deferredBecause == "" && block != nil && waitsFor(block, changing) {
			g.deferredBecause = becausePending
		}
	}
	return gates
}

func (r *review) ephemeralGatesInSource() (gates []*gateInstance) {
	for _, node := range r.sourceModules() {
		for _, address := range sortedKeys(node.Module.Resources) {
			block := node.Module.Resources[address]
			if block.Mode != addrs.Ephemeral || !gate.IsType(block.Type) || !isGateProvider(node.Module, block.ProviderName) {
				continue
			}
			for _, instance := range r.finder().Arguments(node, block.Block) {
				g := &gateInstance{address: instance.Address, gateType: block.Type, form: gate.Ephemeral}
				g.value, _ = instance.Arguments.UnmarkDeep()
				g.marked = g.value.Mark(plan.Sensitive)
				if instance.WaitsForApply {
					g.deferredBecause = becauseUnknown
				}
				gates = append(gates, g)
			}
		}
	}
	return gates
}

func isGateProvider(module *config.Module, localName string) bool {
	required := module.RequiredProviders[localName]
	return required != nil && gate.IsProvider(string(plan.ParseProvider(required.Source)))
}

// changingBlocks returns the resource blocks that have a change, and the module calls around them.
func (r *review) changingBlocks() map[string]bool {
	changing := map[string]bool{}
	for _, resource := range r.plan.Resources {
		if resource.Mode == addrs.Managed && resource.Does.Any(plan.Create|plan.Update|plan.Delete) {
			block := addrs.WithoutKeys(resource.Address)
			for _, name := range append(formsOf(block).modules, block) {
				changing[name] = true
			}
		}
	}
	return changing
}

// waitsFor reports whether a block refers directly to one of some resources, or it or a call around it has one in depends_on.
func waitsFor(block *plan.Block, blocks map[string]bool) bool {
	namesOne := func(module *plan.Module, addresses []string) bool {
		return slices.ContainsFunc(addresses, func(address string) bool { return blocks[module.Prefix()+addrs.WithoutKeys(address)] })
	}
	resources := slices.DeleteFunc(block.Arguments.AllReferences(), func(address string) bool { return strings.HasPrefix(address, "module.") })
	if namesOne(block.Module, resources) || namesOne(block.Module, block.DependsOn) {
		return true
	}
	for call := block.Module; call.Parent != nil; call = call.Parent {
		if namesOne(call.Parent, call.DependsOn) {
			return true
		}
	}
	return false
}
