package builtin

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// ephemeralGates come from the source. A plan of Terraform does not hold them, and one of OpenTofu only names them.
func ephemeralGates(in Input) (gates []*gateInstance) {
	if in.Source() != nil {
		gates = ephemeralGatesInSource(in)
	} else {
		for _, resource := range in.Plan.Resources {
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
	changing := changingBlocks(in)
	for _, g := range gates {
		// Only OpenTofu lists the block, and only it waits for the block's dependencies.
		if block := in.Plan.Configuration().Block(g.address); g.deferredBecause == "" && block != nil && waitsFor(block, changing) {
			g.deferredBecause = becausePending
		}
	}
	return gates
}

func ephemeralGatesInSource(in Input) (gates []*gateInstance) {
	for node := range in.Source().All() {
		if node.Module == nil {
			continue
		}
		for _, address := range slices.Sorted(maps.Keys(node.Module.Resources)) {
			block := node.Module.Resources[address]
			if block.Mode != addrs.Ephemeral || !gate.IsType(block.Type) || !isGateProvider(node.Module, block.ProviderName) {
				continue
			}
			for _, instance := range in.Finder().Arguments(node, block.Block) {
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
	return required != nil && gate.IsProvider(string(addrs.ParseProvider(required.Source)))
}

// changingBlocks returns the resource blocks that have a change, and the module calls around them.
func changingBlocks(in Input) map[string]bool {
	changing := map[string]bool{}
	for _, resource := range in.Plan.Resources {
		if resource.Mode == addrs.Managed && resource.Does.Any(plan.Create|plan.Update|plan.Delete) {
			block := addrs.WithoutKeys(resource.Address)
			for _, name := range append(addrs.EnclosingModules(block), block) {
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
