package rules

import (
	"fmt"
	"slices"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

const onlyForDestroy = "That is meant only for a destroy."

// failedGates reports each error of a gate that max_severity lowered, or may have.
func (r *review) failedGates(gates []*gateInstance) (findings []result.Finding) {
	if len(gates) == 0 && len(r.facts.LoweredGates) == 0 && !r.usesGateProvider() || r.isDestroy() {
		return nil
	}
	reported := map[string]bool{}
	add := func(status result.FindingStatus, address, message string) {
		if !reported[address] {
			reported[address] = true
			findings = append(findings, result.Finding{Rule: FailedGate, Status: status, Severity: gate.Error, Address: address, Message: message})
		}
	}
	failed := func(address, checks string) {
		add(result.Fail, address, fmt.Sprintf("%s failed%s, and max_severity let the plan go on. %s", address, checks, onlyForDestroy))
	}
	for _, g := range gates {
		if lowered := g.loweredChecks(); len(lowered) > 0 {
			failed(g.address, g.name(lowered))
		}
	}
	for _, address := range r.facts.LoweredGates {
		failed(address, "")
	}
	if !r.facts.Observed {
		for _, address := range r.mayBeLowered(gates, len(findings) > 0) {
			name := address
			if name == "" {
				name = "an ephemeral gate or a call of " + ThatFunction
			}
			add(result.Unknown, address, fmt.Sprintf("max_severity lowers errors, and a plan does not show whether %s had one. %s Plan without it, or with tfassert plan.",
				name, onlyForDestroy))
		}
	}
	if i := slices.IndexFunc(findings, func(finding result.Finding) bool { return finding.Address == ThatFunction }); i >= 0 && r.source() != nil {
		if calls := r.source().FunctionCalls(ThatFunction); len(calls) == 1 {
			findings[i] = r.locate(findings[i], calls[0])
		}
	}
	return findings
}

// loweredChecks returns those that the plan shows to have failed, although they should have stopped it.
func (g *gateInstance) loweredChecks() []gateCheck {
	passed := field(g.value, "passed")
	failed := map[string]bool{"": true}
	switch {
	case g.form == gate.Ephemeral:
		return slices.DeleteFunc(g.checks(), func(check gateCheck) bool {
			return g.deferredBecause != "" || !check.isFalse || check.severity != gate.Error
		})
	case g.form == gate.Resource && !passed.IsKnown() && g.deferredBecause == "":
		// It has run, and only a failure can come out otherwise during apply.
	case !isFalse(passed):
		return nil
	}
	if names := field(g.value, "failed"); names.IsKnown() && names.Type().IsTupleType() {
		for _, name := range names.Elements() {
			failed[textOf(name)] = true
		}
	}
	return slices.DeleteFunc(g.checks(), func(check gateCheck) bool { return !failed[check.name] || check.severity != gate.Error })
}

// mayBeLowered returns what can have had an error that leaves no trace in a plan, if max_severity is in effect.
// The empty address stands for whatever only the source would list.
func (r *review) mayBeLowered(gates []*gateInstance, foundOthers bool) (addresses []string) {
	limit, _ := gate.ParseMaxSeverity(r.facts.MaxSeverity)
	byVariable := limit == gate.Warning
	if !r.usesGateProvider() || !byVariable && !r.providerLowers() {
		return nil
	}
	for _, g := range gates {
		// A command that cannot start is an error at any severity.
		mayNotHaveStarted := g.gateType == gate.Command && (g.form == gate.Ephemeral || isFalse(field(g.value, "passed")))
		if g.deferredBecause == "" && (mayNotHaveStarted || g.form == gate.Ephemeral && !g.isKnownToHold()) {
			addresses = append(addresses, g.address)
		}
	}
	switch tree := r.source(); {
	case tree == nil && !foundOthers:
		addresses = append(addresses, "")
	case tree != nil && byVariable && len(tree.FunctionCalls(ThatFunction)) > 0:
		addresses = append(addresses, ThatFunction)
	}
	return addresses
}

// isKnownToHold reports whether the arguments show that the gate has no error.
func (g *gateInstance) isKnownToHold() bool {
	decided := g.gateType == gate.Assert && field(g.value, "condition").IsKnown() && field(g.value, "checks").IsWhollyKnown()
	return decided || worstSeverity(g.checks()) != gate.Error
}

// providerLowers reports whether a provider block is known to set max_severity to a warning. Where that is not known,
// the gates that the plan does show are all that can be checked, as if the variable was set only while planning.
func (r *review) providerLowers() bool {
	for _, provider := range r.plan.Configuration().Providers {
		declared := provider.Arguments["max_severity"]
		if declared == nil || !gate.IsProvider(string(provider.Source)) {
			continue
		}
		value := declared.Constant
		if arguments, isInSource := r.providerArgumentsInSource(provider); isInSource {
			value, _ = field(arguments, "max_severity").Unmark()
		}
		if gate.Severity(textOf(value)) == gate.Warning {
			return true
		}
	}
	return false
}
