package builtin

import (
	"slices"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/wording"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// deferredGates reports each gate that waits for apply, by which time other changes may have been made.
func deferredGates(p *plan.Plan, gates []*gateInstance) (findings []result.Finding) {
	for _, g := range gates {
		if g.deferredBecause == "" {
			continue
		}
		when := g.address + " does not run until apply" + g.deferredBecause
		add := func(status result.FindingStatus, severity gate.Severity, texts ...string) {
			message := wording.Sentences(slices.Concat([]string{when}, texts, []string{g.fixForDeferral()})...)
			findings = append(findings, result.Finding{
				Rule: policy.DeferredGate, Status: status, Severity: severity, Address: g.address, Message: message,
			})
		}
		failing := slices.DeleteFunc(g.checks(), func(check gateCheck) bool {
			return !check.isFalse || check.severity == gate.None
		})
		if len(failing) > 0 {
			reason := "It will fail then: a condition is already false" + g.checkNames(p, failing) + "."
			add(result.Fail, worstSeverity(failing), reason, g.message(p, failing[0]))
		}
		if severity := g.severity(); severity != worstSeverity(failing) {
			add(result.Unknown, severity, "Other changes may be made before it fails.")
		}
	}
	return findings
}
