package rules

import (
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// lateGate is a gate that runs during apply, where Terraform deletes its dependents first.
type lateGate struct {
	address  string
	severity gate.Severity
	// runsAgain is set for an ephemeral gate that has also run during plan.
	runsAgain bool
}

// lateBlock holds the late instances of one block.
type lateBlock struct {
	// calls are the module calls around any one of them.
	calls []string
	// worstIn has the worst gate in each module instance around them, and in the root module.
	worstIn map[string]lateGate
}

func (r *review) deletesBeforeGates(gates []*gateInstance) (findings []result.Finding) {
	// With create_before_destroy the deletion waits for the creation, which waits for the gate.
	var deleted []*plan.Resource
	for _, resource := range r.plan.Resources {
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
	for _, block := range sortedKeys(blocks) {
		for dependent := range r.finder().Dependents(block) {
			declared[dependent] = append(declared[dependent], block)
		}
	}
	for _, resource := range deleted {
		late := worstGateOf(resource, slices.Concat(resource.DependsOn, declared[addrs.WithoutKeys(resource.Address)]), blocks)
		if late.severity == gate.None {
			continue
		}
		message := describeAction(resource, plan.Delete) + ". The deletion does not wait for " + late.address
		if late.runsAgain {
			message += ", which has passed, but runs again during apply."
		} else {
			message += ", which does not run until apply."
		}
		if resource.Does.Any(plan.Replace) {
			message += " If the gate fails then, the resource is not created again."
		}
		findings = append(findings, result.Finding{
			Rule: DeleteBeforeGate, Status: result.Fail, Severity: late.severity, Address: resource.Address, Message: message,
		})
	}
	return findings
}

func lateBlocks(gates []*gateInstance) map[string]*lateBlock {
	blocks := map[string]*lateBlock{}
	for _, g := range gates {
		late := lateGate{address: g.address, severity: g.severity()}
		if g.deferredBecause == "" {
			if g.form != gate.Ephemeral {
				continue
			}
			late.runsAgain = true
			if late.severity == gate.Error {
				late.severity = gate.Warning
			}
		}
		address, calls := addrs.WithoutKeys(g.address), moduleCallsOf(g.address)
		if blocks[address] == nil {
			blocks[address] = &lateBlock{calls: calls, worstIn: map[string]lateGate{}}
		}
		for depth := range len(calls) + 1 {
			module := strings.Join(calls[:depth], ".")
			if worst, found := blocks[address].worstIn[module]; !found || isWorse(late.severity, worst.severity) {
				blocks[address].worstIn[module] = late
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
		if isWorse(late.severity, worst.severity) {
			worst = late
		}
	}
	return worst
}

// moduleSharedWith returns the module instance around an address that can hold gates of the block. Those in another
// instance of the same call, as module.m["b"] is to module.m["a"], are no concern of what is at the address.
func (b *lateBlock) moduleSharedWith(address string) string {
	calls, shared := moduleCallsOf(address), 0
	for shared < min(len(calls), len(b.calls)) {
		name, _, hasKey := strings.Cut(calls[shared], "[")
		blocksName, blocksKey, blockHasKey := strings.Cut(b.calls[shared], "[")
		if name != blocksName || hasKey != blockHasKey || blocksKey == "*]" {
			break
		}
		shared++
	}
	return strings.Join(calls[:shared], ".")
}

// moduleCallsOf returns the calls at the start of an address, each as in module.m["a"].
func moduleCallsOf(address string) (calls []string) {
	start, names := 0, 0
	for step, end := range addrs.Steps(address) {
		switch {
		case strings.HasPrefix(step, "[") && calls != nil:
			calls[len(calls)-1] += step
		case names%2 == 1:
			calls = append(calls, address[start:end])
			names++
		case step != "module":
			return calls
		default:
			start = end - len(step)
			names++
		}
	}
	return calls
}

// isEphemeralGate goes by the type, for a plan without its source shows an ephemeral resource only as a dependency.
func isEphemeralGate(block string) bool {
	if !strings.Contains(block, "ephemeral.") {
		return false
	}
	steps := strings.Split(block, ".")
	return len(steps)%2 == 1 && len(steps) >= 3 && steps[len(steps)-3] == addrs.Ephemeral && gate.IsType(steps[len(steps)-2])
}
