package builtin

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/once"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/eval"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/planfile"
)

// ephemeralFinder finds the ephemeral gates of a plan, and whether each ran during it.
// A plan of Terraform does not hold them, and one of OpenTofu only names them, so they come from the source.
type ephemeralFinder struct {
	in Input
	// pending holds the blocks that have a change or wait for one that has, and the module calls around them.
	pending once.Value[map[string]bool]
}

const becauseUnclear = ", or may not: the plan does not show whether Terraform knew its arguments."

func (f *ephemeralFinder) gates() (gates []*gateInstance) {
	if f.in.Source() == nil {
		return f.listedGates()
	}
	asPlanned := sync.OnceValue(func() *eval.Evaluation { return f.in.Finder().AsPlanned(f.waitsForDependencies) })
	for node := range f.in.Source().All() {
		if node.Module == nil {
			continue
		}
		for _, block := range config.InOrder(node.Module.Resources) {
			if block.Mode != addrs.Ephemeral || !gate.IsType(block.Type) || !isGateProvider(node.Module, block.ProviderName) {
				continue
			}
			for _, instance := range asPlanned().Arguments(node, block.Block) {
				gates = append(gates, f.gate(block.Type, instance))
			}
		}
	}
	return gates
}

// listedGates returns those that OpenTofu names, for a plan whose source is not at hand.
func (f *ephemeralFinder) listedGates() (gates []*gateInstance) {
	for _, resource := range f.in.Plan.Resources {
		if resource.Mode != addrs.Ephemeral || !resource.IsGate() {
			continue
		}
		instance := eval.Instance{Address: resource.Address, Arguments: cty.DynamicVal, Readiness: eval.CannotTell}
		mayWait := func(reference string) bool { return resource.Module != "" || !strings.HasPrefix(reference, "var.") }
		block := f.in.Plan.Configuration().Block(resource.Address)
		// The JSON leaves out what a precondition refers to.
		if block != nil && !f.hasConditions(block.Address) && !slices.ContainsFunc(block.Arguments.AllReferences(), mayWait) {
			instance.Readiness = eval.KnownInPlan
		}
		gates = append(gates, f.gate(resource.Type, instance))
	}
	return gates
}

func (f *ephemeralFinder) gate(gateType string, instance eval.Instance) *gateInstance {
	g := &gateInstance{address: instance.Address, gateType: gateType, form: gate.Ephemeral}
	g.value, g.marked = instance.Arguments, instance.Arguments.Mark(plan.Sensitive)
	// The events cannot tell of instances whose keys we do not know.
	hasEvents := f.in.Observed && !strings.Contains(instance.Address, addrs.AnyKey.String())
	switch {
	case hasEvents && f.in.OpenedEphemerals[instance.Address]:
	case instance.Readiness == eval.KnownAfterApply:
		g.deferredBecause = becauseUnknown
	case f.waitsForDependencies(instance.Address):
		g.deferredBecause = becausePending
	case hasEvents && !f.in.IsTargeted:
		g.deferredBecause = "."
	case instance.Readiness == eval.CannotTell:
		g.deferredBecause = becauseUnclear
	}
	return g
}

// unreadSource reports the part of the source that could not be read, since an ephemeral gate there would go unseen.
func (f *ephemeralFinder) unreadSource() []result.Finding {
	problem := f.in.SourceError()
	if tree := f.in.Source(); tree != nil && len(tree.Problems()) > 0 {
		first := tree.Problems()[0]
		first.Position.File = filepath.Base(first.Position.File)
		problem = first
	}
	// Only OpenTofu encrypts a plan, and it lists its ephemeral gates.
	if problem == nil || errors.Is(problem, planfile.ErrNotArchive) {
		return nil
	}
	return []result.Finding{{
		Rule: policy.DeferredGate, Status: result.Unknown, Severity: gate.Error,
		Message: fmt.Sprintf("An ephemeral gate may not run until apply, in source that tfassert cannot read (%v).", problem),
	}}
}

func isGateProvider(module *config.Module, localName string) bool {
	required := module.RequiredProviders[localName]
	return required != nil && gate.IsProvider(string(addrs.ParseProvider(required.Source)))
}

// waitsForDependencies reports whether OpenTofu puts an ephemeral block off as it would a data source. Only it does so, and
// only it lists the block. It waits for what is in depends_on, for each managed resource that the block refers to directly,
// and for all that those wait for. With a precondition or a postcondition, it waits for everything.
func (f *ephemeralFinder) waitsForDependencies(address string) bool {
	if f.in.Plan.Configuration().Block(address) == nil {
		return false
	}
	pending, block := f.pending.Get(f.pendingBlocks), addrs.WithoutKeys(address)
	return waitsForAny(f.in, address, pending) || pending[block] && f.hasConditions(block)
}

func (f *ephemeralFinder) hasConditions(block string) bool {
	return slices.ContainsFunc(f.in.Plan.Checks, func(check plan.Check) bool { return addrs.WithoutKeys(check.Address) == block })
}

func (f *ephemeralFinder) pendingBlocks() map[string]bool {
	var changing []string
	for _, resource := range f.in.Plan.Resources {
		if resource.Does.Any(plan.Create | plan.Update | plan.Delete | plan.Read) {
			changing = append(changing, addrs.WithoutKeys(resource.Address))
		}
	}
	pending := map[string]bool{}
	for _, block := range slices.AppendSeq(changing, maps.Keys(f.in.Finder().Dependents(changing...))) {
		addWithModules(pending, block)
	}
	return pending
}
