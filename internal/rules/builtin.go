package rules

import (
	"slices"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

func (r *review) builtInFindings() []result.Finding {
	gates := r.findGates()
	findings := slices.Concat(
		r.deferredGates(gates), r.deletesBeforeGates(gates), r.failedGates(gates), r.failedCheckBlocks(), r.invokedActions(), r.partialPlan())
	for i, finding := range findings {
		var position config.Position
		if finding.Address != "" && finding.ResourceFile == "" {
			position = r.position(object{Resource: &plan.Resource{Address: finding.Address}})
		}
		findings[i] = r.locate(finding, position)
	}
	return findings
}

func warning(rule, address, message string) result.Finding {
	return result.Finding{Rule: rule, Status: result.Fail, Severity: gate.Warning, Address: address, Message: message}
}

func (r *review) failedCheckBlocks() (findings []result.Finding) {
	for _, check := range r.plan.Checks {
		if check.Kind == plan.CheckBlock && check.Failed {
			message := sentences(append([]string{check.Address + " failed."}, check.Problems...)...)
			findings = append(findings, warning(CheckBlock, check.Address, r.shorten(message)))
		}
	}
	return findings
}

func (r *review) invokedActions() (findings []result.Finding) {
	for _, invocation := range r.plan.ActionInvocations {
		message := invocation.Address + " would be invoked"
		if invocation.TriggeredBy != "" {
			message += " for " + invocation.TriggeredBy
		}
		findings = append(findings, warning(InvokedAction, invocation.Address, message+". A plan does not show what an action does."))
	}
	return findings
}

func (r *review) partialPlan() []result.Finding {
	if r.facts.Targeted != statedTrue && !r.plan.Incomplete {
		return nil
	}
	return []result.Finding{warning(PartialPlan, "",
		"The plan leaves out part of the root, as after -target or -exclude. Gates in that part did not run, and its changes and drift are not shown.")}
}

// isDestroy goes by the facts. Without them it relies on Terraform, which gives a reason for each deletion but
// those of a destroy.
func (r *review) isDestroy() bool {
	if r.facts.Destroy != notStated {
		return r.facts.Destroy == statedTrue
	}
	found := false
	for _, resource := range r.plan.Resources {
		switch {
		case resource.Mode != addrs.Managed:
		case resource.Does.Any(plan.Create | plan.Update | plan.Import | plan.Unrecognized):
			return false
		case resource.Does.Any(plan.Delete) && resource.Deposed == "" && resource.Reason == "":
			found = true
		}
	}
	return found && len(r.plan.ActionInvocations) == 0
}
