package rules

import (
	"cmp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// gateInstance is one of the provider's gates, in any form.
type gateInstance struct {
	address, gateType string
	form              gate.Form
	// marked is for messages, and value for decisions.
	marked, value cty.Value
	// deferredBecause is empty if the gate has run. It continues a sentence that says that it has not.
	deferredBecause string
	// hasConditions is set if the block has a precondition or a postcondition.
	hasConditions bool
}

const (
	becauseUnknown = ", because one of its arguments is unknown."
	becausePending = ", because it depends on a resource that changes."
)

// findGates returns those that the plan keeps.
func (r *review) findGates() (gates []*gateInstance) {
	for _, resource := range r.plan.Resources {
		// A check block asks for no more than a warning, which check_block gives.
		if !isGate(resource) || resource.ReadInCheckBlock() {
			continue
		}
		if resource.Mode != addrs.Ephemeral && (resource.Exists() || resource.Does.Any(plan.Unrecognized)) {
			gates = append(gates, plannedGate(resource))
		}
	}
	if r.usesGateProvider() && !r.isDestroy() {
		gates = append(gates, r.ephemeralGates()...)
	}
	if gates == nil {
		return nil
	}
	hasConditions := map[string]bool{}
	for _, check := range r.plan.Checks {
		hasConditions[addrs.WithoutKeys(check.Address)] = true
	}
	for _, g := range gates {
		g.hasConditions = hasConditions[addrs.WithoutKeys(g.address)]
	}
	return gates
}

func isGate(resource *plan.Resource) bool {
	return gate.IsType(resource.Type) && gate.IsProvider(string(resource.Provider))
}

func usesGateProvider(p *plan.Plan) bool {
	return slices.ContainsFunc(p.ConfiguredProviders(), func(provider plan.Provider) bool { return gate.IsProvider(string(provider)) })
}

var gateAttributes = map[string]bool{
	"condition": true, "checks": true, "severity": true, "error_message": true, "passed": true, "failed": true, "on_unknown": true,
}

func plannedGate(resource *plan.Resource) *gateInstance {
	g := &gateInstance{address: resource.Address, gateType: resource.Type, form: gate.Form(resource.Mode)}
	g.marked = resource.Select(plan.After, gateAttributes)
	g.value, _ = g.marked.UnmarkDeep()
	switch {
	case resource.Reason == "read_because_config_unknown":
		g.deferredBecause = becauseUnknown
	case resource.Reason == "read_because_dependency_pending":
		g.deferredBecause = becausePending
	case resource.Does.Any(plan.Read | plan.Unrecognized):
		g.deferredBecause = "."
	case g.form == gate.Resource && !field(g.value, "passed").IsKnown() && hasUnknownArgument(resource):
		g.deferredBecause = becauseUnknown
	}
	return g
}

// hasUnknownArgument tells a resource gate that waits for apply from one that has run, and will run again then.
func hasUnknownArgument(resource *plan.Resource) bool {
	value, _ := resource.Value(plan.After).UnmarkDeep()
	if !value.IsKnown() {
		return true
	}
	for name, attribute := range value.AsValueMap() {
		if name != "passed" && name != "failed" && name != "error_message" && !attribute.IsWhollyKnown() {
			return true
		}
	}
	return false
}

// isFalse also takes a string, which is what tomap makes of a condition that stands beside a message.
func isFalse(value cty.Value) bool {
	return value.RawEquals(cty.False) || textOf(value) == "false"
}

// gateCheck is one of a gate's checks or, without a name, the gate as a whole.
type gateCheck struct {
	name     string
	isFalse  bool
	severity gate.Severity
}

func (g *gateInstance) checks() (checks []gateCheck) {
	severity := severityOf(g.value, gate.Error)
	entries := field(g.value, "checks")
	if !entries.IsKnown() || entries.IsNull() || !entries.Type().IsObjectType() && !entries.Type().IsMapType() || entries.LengthInt() == 0 {
		return []gateCheck{{isFalse: isFalse(field(g.value, "condition")), severity: severity}}
	}
	for name, entry := range entries.Elements() {
		check := gateCheck{name: name.AsString(), isFalse: isFalse(field(entry, "condition")), severity: severity}
		if entry.IsKnown() {
			check.severity = severityOf(entry, severity)
		}
		checks = append(checks, check)
	}
	return checks
}

// name returns " (a and b)" for named checks, unless the names are sensitive.
func (g *gateInstance) name(checks []gateCheck) string {
	var names []string
	for _, check := range checks {
		if check.name != "" && !field(g.marked, "checks").IsMarked() {
			names = append(names, check.name)
		}
	}
	if names == nil {
		return ""
	}
	return " (" + enumerate(names, "and") + ")"
}

// gateMessage is empty if the check's message is sensitive or unknown.
func (r *review) gateMessage(g *gateInstance, check gateCheck) string {
	own := field(field(field(g.marked, "checks"), check.name), "error_message")
	return r.shorten(cmp.Or(textOf(r.plan.Redact(own)), textOf(r.plan.Redact(field(g.marked, "error_message")))))
}
