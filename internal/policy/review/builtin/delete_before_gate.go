package builtin

import (
	"maps"
	"slices"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/expr"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/wording"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// lateGate is a gate that runs during apply, where Terraform deletes its dependents first.
type lateGate struct {
	address  string
	severity gate.Severity
	// runsAgain is set for a gate that has also run during plan.
	runsAgain bool
}

// lateBlock holds the late instances of one block.
type lateBlock struct {
	// module is the module instance around any one of them.
	module addrs.Module
	// worstIn has the worst gate in each module instance around them, and in the root module.
	worstIn map[string]lateGate
}

// deletesBeforeGates reports each resource that would be deleted before a gate that it depends on has run.
func deletesBeforeGates(in Input, gates []*gateInstance) (findings []result.Finding) {
	// With create_before_destroy the deletion waits for the creation, which waits for the gate.
	var deleted []*plan.Resource
	for _, resource := range in.Plan.Resources {
		if resource.Mode == addrs.Managed && resource.Does.Any(plan.Delete) && resource.Actions[0] != "create" {
			deleted = append(deleted, resource)
		}
	}
	if deleted == nil {
		return nil
	}

	// Dependencies name a block, not its instances.
	blocks := lateBlocks(gates)
	declared := map[string][]string{}
	for _, block := range slices.Sorted(maps.Keys(blocks)) {
		for dependent := range in.Finder().Dependents(block) {
			declared[dependent] = append(declared[dependent], block)
		}
	}
	for _, resource := range deleted {
		dependencies := slices.Concat(resource.DependsOn, declared[addrs.WithoutKeys(resource.Address)])
		late := worstGateOf(resource, dependencies, blocks)
		if late.severity == gate.None {
			continue
		}
		message := wording.Action(resource, plan.Delete) + ". The deletion does not wait for " + late.address
		if late.runsAgain {
			message += ", which has run, and runs again during apply."
		} else {
			message += ", which does not run until apply."
		}
		if resource.Does.Any(plan.Replace) {
			message += " If the gate fails then, the resource is not created again."
		}
		findings = append(findings, result.Finding{
			Rule: policy.DeleteBeforeGate, Status: result.Fail, Severity: late.severity,
			Address: resource.Address, Message: message,
		})
	}
	return findings
}

func lateBlocks(gates []*gateInstance) map[string]*lateBlock {
	blocks := map[string]*lateBlock{}
	for _, g := range gates {
		isDue := g.runsAtApply && !expr.Field(g.value, "passed").IsKnown()
		if g.deferredBecause == "" && !isDue && !g.runsAgain() {
			continue
		}
		late := lateGate{address: g.address, severity: g.severity(), runsAgain: g.runsAgain()}
		if late.runsAgain && late.severity == gate.Error {
			late.severity = gate.Warning
		}
		address, module := addrs.WithoutKeys(g.address), addrs.Parse(g.address).Module
		if blocks[address] == nil {
			blocks[address] = &lateBlock{module: module, worstIn: map[string]lateGate{}}
		}
		for depth := range len(module) + 1 {
			outer := module[:depth].String()
			if worst, found := blocks[address].worstIn[outer]; !found || late.severity.WorseThan(worst.severity) {
				blocks[address].worstIn[outer] = late
			}
		}
	}
	return blocks
}

func worstGateOf(resource *plan.Resource, dependencies []string, blocks map[string]*lateBlock) lateGate {
	worst := lateGate{severity: gate.None}
	for _, address := range dependencies {
		var late lateGate
		if block := blocks[address]; block != nil {
			late = block.worstIn[block.moduleSharedWith(resource.Address)]
		} else if isEphemeralGate(address) {
			late = lateGate{address: address, severity: gate.Warning, runsAgain: true}
		}
		if late.severity.WorseThan(worst.severity) {
			worst = late
		}
	}
	return worst
}

// moduleSharedWith returns the module instance around an address that can hold gates of the block. Those in another
// instance of the same call, as module.m["b"] is to module.m["a"], are no concern of what is at the address.
func (b *lateBlock) moduleSharedWith(address string) string {
	module := addrs.Parse(address).Module
	for i, call := range module {
		if i == len(b.module) || !isComparable(call, b.module[i]) {
			return module[:i].String()
		}
	}
	return module.String()
}

// isComparable reports whether two instances are of one module block, so that their keys tell them apart.
func isComparable(call, gates addrs.Call) bool {
	var none addrs.Key
	return call.Name == gates.Name && (call.Key == none) == (gates.Key == none) && gates.Key != addrs.AnyKey
}

// isEphemeralGate goes by the type, for a plan without its source shows an ephemeral resource only as a dependency.
func isEphemeralGate(block string) bool {
	resource := addrs.ParseResource(addrs.Parse(block).Block)
	return resource.Mode == addrs.Ephemeral && gate.IsType(resource.Type)
}
