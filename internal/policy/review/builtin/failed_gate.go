package builtin

import (
	"fmt"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/expr"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

const onlyForDestroy = "Only a destroy may go on so without a waiver."

// failedGates reports each error of a gate that max_severity lowered, or may have.
func failedGates(in Input, gates []*gateInstance) (findings []result.Finding) {
	if in.IsDestroy {
		return nil
	}
	reported := map[string]bool{}
	add := func(status result.FindingStatus, address, message string) {
		if !reported[address] {
			reported[address] = true
			findings = append(findings, result.Finding{
				Rule: policy.FailedGate, Status: status, Severity: gate.Error, Address: address, Message: message,
			})
		}
	}
	failed := func(address, checks string) {
		add(result.Fail, address, fmt.Sprintf("%s failed%s, and max_severity let the plan go on. %s",
			address, checks, onlyForDestroy))
	}
	for _, g := range gates {
		if lowered := g.failedChecks(gate.Error); len(lowered) > 0 {
			failed(g.address, g.checkNames(in.Plan, lowered))
		}
	}
	for _, address := range in.LoweredGates {
		failed(address, "")
	}
	if !in.Observed {
		for _, address := range mayBeLowered(in, gates, len(findings) > 0) {
			name := address
			if name == "" {
				name = "an ephemeral gate or a call of " + policy.ThatFunction
			}
			add(result.Unknown, address, fmt.Sprintf("max_severity lowers errors, and a plan does not show "+
				"whether %s had one. %s Plan without it, or with tfassert plan.", name, onlyForDestroy))
		}
	}
	return findings
}

// mayBeLowered returns what can have had an error that leaves no trace in a plan, if max_severity is in effect.
// The empty address stands for whatever only the source would list.
func mayBeLowered(in Input, gates []*gateInstance, foundOthers bool) (addresses []string) {
	limit, _ := gate.ParseMaxSeverity(in.MaxSeverity)
	byVariable := limit == gate.Warning
	if !usesGateProvider(in.Plan) || !byVariable && !providerLowers(in) {
		return nil
	}
	for _, g := range gates {
		// A command that cannot start is an error at any severity.
		mayNotHaveStarted := g.gateType == gate.Command &&
			(g.form == gate.Ephemeral || isFalse(expr.Field(g.value, "passed")))
		leavesNoTrace := g.form == gate.Ephemeral && !g.isKnownToHold()
		if g.deferredBecause == "" && (mayNotHaveStarted || leavesNoTrace) {
			addresses = append(addresses, g.address)
		}
	}
	switch tree := in.Source(); {
	case tree == nil && !foundOthers:
		addresses = append(addresses, "")
	case tree != nil && byVariable && len(tree.FunctionCalls(policy.ThatFunction)) > 0:
		addresses = append(addresses, policy.ThatFunction)
	}
	return addresses
}

// providerLowers reports whether a provider block is known to set max_severity to a warning. Where that is not known,
// the gates that the plan does show are all that can be checked, as if the variable was set only while planning.
func providerLowers(in Input) bool {
	for _, provider := range in.Plan.Configuration().Providers {
		declared := provider.Arguments["max_severity"]
		if declared == nil || !gate.IsProvider(string(provider.Source)) {
			continue
		}
		value := declared.Constant
		if arguments, isInSource := in.ProviderArguments(provider); isInSource {
			value, _ = expr.Field(arguments, "max_severity").Unmark()
		}
		if gate.Severity(expr.Text(value)) == gate.Warning {
			return true
		}
	}
	return false
}
