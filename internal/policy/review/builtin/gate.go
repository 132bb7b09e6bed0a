package builtin

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/expr"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/wording"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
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
	// planned is nil for an ephemeral gate.
	planned *plan.Resource
	// isBlank is set if the plan lacks the arguments. The values above then have them only if the gate has not passed.
	isBlank bool
	// runsAtApply is set for a check after a deploy, which is not deferred.
	runsAtApply bool
}

const reasonPending = "read_because_dependency_pending"

const (
	becauseUnknown = ", because one of its arguments is unknown."
	becausePending = ", because it depends on a resource that changes."
)

// findGates returns the gates that exist after apply, followed by the ephemeral ones.
func findGates(in Input, ephemeral []*gateInstance) (gates []*gateInstance) {
	for _, resource := range in.Plan.Resources {
		// A check block asks for no more than a warning, which check_block gives.
		if !resource.IsGate() || resource.ReadInCheckBlock() {
			continue
		}
		if resource.Mode != addrs.Ephemeral && (resource.Exists() || resource.Does.Any(plan.Unrecognized)) {
			gates = append(gates, plannedGate(in, resource))
		}
	}
	gates = append(gates, ephemeral...)
	if gates == nil {
		return nil
	}
	hasConditions := map[string]bool{}
	for _, check := range in.Plan.Checks {
		hasConditions[addrs.WithoutKeys(check.Address)] = true
	}
	for _, g := range gates {
		g.hasConditions = hasConditions[addrs.WithoutKeys(g.address)]
	}
	return gates
}

func usesGateProvider(p *plan.Plan) bool {
	return slices.ContainsFunc(p.ConfiguredProviders(), func(provider addrs.Provider) bool {
		return gate.IsProvider(string(provider))
	})
}

var gateAttributes = map[string]bool{
	"condition": true, "checks": true, "commands": true, "severity": true, "error_message": true,
	"passed": true, "failed": true, "on_unknown": true,
}

func plannedGate(in Input, resource *plan.Resource) *gateInstance {
	g := &gateInstance{
		address: resource.Address, gateType: resource.Type, form: gate.Form(resource.Mode),
		planned: resource, isBlank: resource.IsBlankGate(), runsAtApply: runsAtApply(resource),
	}
	g.marked = resource.Select(plan.After, gateAttributes)
	if g.isBlank && !expr.Field(g.marked, "passed").RawEquals(cty.True) {
		g.marked = withWrittenArguments(in, resource, g.marked, "condition", "checks", "severity", "error_message")
	} else if g.form == gate.Resource && isFalse(expr.Field(g.marked, "passed")) {
		g.marked = withWrittenArguments(in, resource, g.marked, "error_message")
	}
	g.value, _ = g.marked.UnmarkDeep()
	switch {
	case g.runsAtApply:
	case resource.Reason == "read_because_config_unknown":
		g.deferredBecause = becauseUnknown
	case resource.Reason == reasonPending:
		g.deferredBecause = becausePending
	case resource.Does.Any(plan.Read | plan.Unrecognized):
		g.deferredBecause = "."
	case g.form == gate.Resource && !expr.Field(g.value, "passed").IsKnown() && hasUnknownArgument(resource):
		g.deferredBecause = becauseUnknown
	}
	return g
}

func runsAtApply(resource *plan.Resource) bool {
	return resource.JSON(plan.After).Member("when").Text() == gate.AtApply
}

// withWrittenArguments fills in the blanks of a gate from the configuration.
func withWrittenArguments(in Input, resource *plan.Resource, blank cty.Value, names ...string) cty.Value {
	attributes := blank.AsValueMap()
	for _, name := range names {
		if _, exists := attributes[name]; !exists {
			continue
		}
		attributes[name] = in.Finder().Argument(resource, name)
		block := in.Plan.Configuration().Block(resource.Address)
		if block != nil && block.Arguments[name] != nil && !attributes[name].IsKnown() {
			attributes[name] = block.Arguments[name].Value()
		}
	}
	return cty.ObjectVal(attributes)
}

// hasUnknownArgument tells a resource gate that waits for apply from one that has run, and will run again then.
func hasUnknownArgument(resource *plan.Resource) bool {
	value, _ := resource.Value(plan.After).UnmarkDeep()
	if !value.IsKnown() {
		return true
	}
	for name, attribute := range value.AsValueMap() {
		if !slices.Contains([]string{"passed", "failed", "error_message"}, name) && !attribute.IsWhollyKnown() {
			return true
		}
	}
	return false
}

// isFalse also takes a string, which is what tomap makes of a condition that stands beside a message.
func isFalse(value cty.Value) bool {
	return value.RawEquals(cty.False) || expr.Text(value) == "false"
}

// gateCheck is one of a gate's checks or, without a name, the gate as a whole.
type gateCheck struct {
	name     string
	isFalse  bool
	severity gate.Severity
}

func (g *gateInstance) checks() (checks []gateCheck) {
	severity := severityOf(g.value, gate.Error)
	entries := entriesOf(expr.Field(g.value, "checks"))
	if len(entries) == 0 {
		return []gateCheck{{isFalse: isFalse(expr.Field(g.value, "condition")), severity: severity}}
	}
	for name, entry := range config.InOrder(entries) {
		check := gateCheck{name: name, isFalse: isFalse(expr.Field(entry, "condition")), severity: severity}
		if entry.IsKnown() {
			check.severity = severityOf(entry, severity)
		}
		checks = append(checks, check)
	}
	return checks
}

// checkNames returns " (a and b)" for named checks, unless the names are sensitive.
func (g *gateInstance) checkNames(p *plan.Plan, checks []gateCheck) string {
	var names []string
	for _, check := range checks {
		if check.name != "" && !expr.Field(g.marked, "checks").IsMarked() {
			names = append(names, wording.Quote(p, check.name))
		}
	}
	if names == nil {
		return ""
	}
	return " (" + wording.List(names, "and") + ")"
}

// message is empty if the check's message is sensitive or unknown.
func (g *gateInstance) message(p *plan.Plan, check gateCheck) string {
	own := expr.Field(expr.Field(expr.Field(g.marked, "checks"), check.name), "error_message")
	common := expr.Field(g.marked, "error_message")
	return wording.Quote(p, cmp.Or(expr.Text(p.Redact(own)), expr.Text(p.Redact(common))))
}

// severity is the worst that the gate can do to an apply. A postcondition stops it at any severity.
func (g *gateInstance) severity() gate.Severity {
	if g.hasConditions {
		return gate.Error
	}
	return worstSeverity(g.checks())
}

// severityOf takes the gate or one of its checks. What is unknown or invalid counts as an error.
func severityOf(object cty.Value, fallback gate.Severity) gate.Severity {
	value := expr.Field(object, "severity")
	if value.IsNull() {
		return fallback
	}
	if severity := gate.Severity(expr.Text(value)); severity == gate.Warning || severity == gate.None {
		return severity
	}
	return gate.Error
}

func worstSeverity(checks []gateCheck) gate.Severity {
	worst := gate.None
	for _, check := range checks {
		if check.severity.WorseThan(worst) {
			worst = check.severity
		}
	}
	return worst
}

// failedChecks returns those of a severity that the plan shows to have failed. An error among them was lowered, or
// there would be no plan.
func (g *gateInstance) failedChecks(severity gate.Severity) []gateCheck {
	passed := expr.Field(g.value, "passed")
	failed := map[string]bool{"": true}
	switch {
	case g.form == gate.Ephemeral:
		return slices.DeleteFunc(g.checks(), func(check gateCheck) bool {
			return g.deferredBecause != "" || !check.isFalse || check.severity != severity
		})
	case severity == gate.Error && g.form == gate.Resource && !passed.IsKnown() && g.deferredBecause == "":
		// It has run, and only a failure can come out otherwise during apply.
	case !isFalse(passed):
		return nil
	}
	if names := expr.Field(g.value, "failed"); names.IsKnown() && names.Type().IsTupleType() {
		for _, name := range names.Elements() {
			failed[expr.Text(name)] = true
		}
	}
	return slices.DeleteFunc(g.checks(), func(check gateCheck) bool {
		return !failed[check.name] || check.severity != severity
	})
}

// runsAgain reports whether a gate that has run during plan runs a second time during apply, and may answer otherwise.
func (g *gateInstance) runsAgain() bool {
	isChangingProbe := g.form == gate.Resource && g.gateType != gate.Assert && g.planned.Does.Any(plan.Create|plan.Update)
	return g.deferredBecause == "" && !g.runsAtApply && (g.form == gate.Ephemeral || isChangingProbe)
}

// isKnownToHold reports whether the arguments show that the gate has no error.
func (g *gateInstance) isKnownToHold() bool {
	return g.hasKnownConditions() || worstSeverity(g.checks()) != gate.Error
}

func (g *gateInstance) hasKnownConditions() bool {
	return g.gateType == gate.Assert &&
		expr.Field(g.value, "condition").IsKnown() && expr.Field(g.value, "checks").IsWhollyKnown()
}

func (g *gateInstance) fixForDeferral() string {
	if g.form == gate.Resource {
		return `Without on_unknown = "warning", Terraform refuses such a plan.`
	}
	fix := fmt.Sprintf("Write resource %q in place of %s %[1]q, which Terraform cannot defer.", g.gateType, g.form)
	if g.gateType != gate.Assert {
		fix += ` If it checks what this apply deploys, also set when = "apply".`
	}
	return fix
}
