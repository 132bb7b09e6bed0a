package rules

import (
	"fmt"
	"slices"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

func (r *review) deferredGates(gates []*gateInstance) (findings []result.Finding) {
	for _, g := range gates {
		if g.deferredBecause == "" {
			continue
		}
		when := g.address + " does not run until apply" + g.deferredBecause
		add := func(status result.FindingStatus, severity gate.Severity, texts ...string) {
			message := sentences(slices.Concat([]string{when}, texts, []string{g.fixForDeferral()})...)
			findings = append(findings, result.Finding{Rule: DeferredGate, Status: status, Severity: severity, Address: g.address, Message: message})
		}
		failing := slices.DeleteFunc(g.checks(), func(check gateCheck) bool { return !check.isFalse || check.severity == gate.None })
		if len(failing) > 0 {
			add(result.Fail, worstSeverity(failing), "It will fail then: a condition is already false"+g.name(failing)+".", r.gateMessage(g, failing[0]))
		}
		if severity := g.severity(); severity != worstSeverity(failing) {
			add(result.Unknown, severity, "Other changes may be made before it fails.")
		}
	}
	return findings
}

func (g *gateInstance) fixForDeferral() string {
	if g.form == gate.Resource {
		return `Without on_unknown = "warning", Terraform refuses such a plan.`
	}
	return fmt.Sprintf("Write resource %q in place of %s %[1]q, which Terraform cannot defer.", g.gateType, g.form)
}
