package builtin

import (
	"maps"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// dataDeferredByGates reports each data source that waits for apply only because a resource gate changes, as when it is added.
// What reads it is then unknown, which can replace a resource for nothing.
func dataDeferredByGates(in Input) (findings []result.Finding) {
	var deferred []*plan.Resource
	gates, others := map[string]bool{}, map[string]bool{}
	for _, r := range in.Plan.Resources {
		switch {
		case r.Reason == reasonPending:
			deferred = append(deferred, r)
		case r.Mode != addrs.Managed || !r.Does.Any(plan.Create|plan.Update|plan.Delete):
		case r.IsGate():
			gates[addrs.WithoutKeys(r.Address)] = true
		default:
			addWithModules(others, addrs.WithoutKeys(r.Address))
		}
	}
	if len(deferred) == 0 {
		return nil
	}
	reported := map[string]bool{}
	for _, gateBlock := range slices.Sorted(maps.Keys(gates)) {
		dependents := in.Finder().Dependents(gateBlock)
		for _, data := range deferred {
			if !reported[data.Address] && dependents[addrs.WithoutKeys(data.Address)] && !waitsForAny(in, data.Address, others) {
				reported[data.Address] = true
				findings = append(findings, warning(policy.GateDefersData, data.Address, data.Address+
					" is not read until apply, only because it depends on the gate "+gateBlock+", which changes. "+
					"That can replace what uses it. Take the gate out of depends_on: a failure stops the run without."))
			}
		}
	}
	return findings
}

func addWithModules(blocks map[string]bool, block string) {
	for _, name := range append(addrs.EnclosingModules(block), block) {
		blocks[name] = true
	}
}

// waitsForAny reports whether a block refers directly to one of some managed resources, or has one of them or of some
// modules in its depends_on, or in that of a module around it.
func waitsForAny(in Input, address string, pending map[string]bool) bool {
	block := in.Plan.Configuration().Block(address)
	if block == nil {
		return false
	}
	namesOne := func(module *plan.Module, addresses []string) bool {
		return slices.ContainsFunc(addresses, func(address string) bool {
			return pending[module.Prefix()+addrs.WithoutKeys(address)]
		})
	}
	references := slices.Concat(block.Arguments.AllReferences(), block.Count.AllReferences(), block.ForEach.AllReferences())
	if declared := in.Source().Resource(address); declared != nil {
		references = declared.References()
	}
	references = slices.DeleteFunc(references, func(reference string) bool {
		first, _, _ := strings.Cut(reference, ".")
		return slices.Contains([]string{"module", "local", "var", addrs.Data, addrs.Ephemeral}, first)
	})
	if namesOne(block.Module, references) || namesOne(block.Module, block.DependsOn) {
		return true
	}
	for call := block.Module; call.Parent != nil; call = call.Parent {
		if namesOne(call.Parent, call.DependsOn) {
			return true
		}
	}
	return false
}
