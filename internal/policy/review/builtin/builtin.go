// Package builtin holds the rules that judge every plan, whatever its rules files say.
//
// Three of them keep the promise of a gate where Terraform does not: deferred_gate, delete_before_gate and failed_gate.
// The others pass on warnings, and warn of what a plan does not show.
package builtin

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/review/links"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// Input is a plan, and what is known of it beside its content.
type Input struct {
	Plan                  *plan.Plan
	IsDestroy, IsTargeted bool

	// Source returns nil if there is none. Each of these functions does its work when it is first called.
	Source      func() *config.Tree
	SourceError func() error
	Finder      func() *links.Finder
	// ProviderArguments returns those of a provider block, if its source is at hand.
	ProviderArguments func(*plan.ProviderConfig) (cty.Value, bool)

	// Observed is set if the caller ran the plan itself, so that the next four are complete.
	Observed bool
	// OpenedEphemerals holds the address of each ephemeral resource that Terraform opened.
	OpenedEphemerals map[string]bool
	// LoweredGates holds the address of each gate whose error max_severity lowered.
	LoweredGates []string
	// WarnedGates holds the address of each gate that failed at severity warning, and Warnings the other warnings.
	WarnedGates []string
	Warnings    []Warning
	// MaxSeverity is the value of TF_ASSERT_MAX_SEVERITY here, which matters if the plan was not observed.
	MaxSeverity string
}

// Findings returns those of all built-in rules. They have no place in the source, and may still hold secrets.
func Findings(in Input) []result.Finding {
	var ephemeral []*gateInstance
	var unread []result.Finding
	if usesGateProvider(in.Plan) && !in.IsDestroy {
		finder := &ephemeralFinder{in: in}
		ephemeral, unread = finder.gates(), finder.unreadSource()
	}
	gates := findGates(in, ephemeral)
	atPlan := slices.DeleteFunc(slices.Clone(gates), func(g *gateInstance) bool { return g.runsAtApply })
	return slices.Concat(
		deferredGates(in.Plan, atPlan), unread, deletesBeforeGates(in, gates), failedGates(in, atPlan),
		secretsInGates(in, gates), gateWarnings(in, atPlan), dataDeferredByGates(in),
		failedCheckBlocks(in), invokedActions(in.Plan), partialPlan(in), terraformWarnings(in))
}

func warning(rule, address, message string) result.Finding {
	return result.Finding{Rule: rule, Status: result.Fail, Severity: gate.Warning, Address: address, Message: message}
}

func invokedActions(p *plan.Plan) (findings []result.Finding) {
	for _, invocation := range p.ActionInvocations {
		message := invocation.Address + " would be invoked"
		if invocation.TriggeredBy != "" {
			message += " for " + invocation.TriggeredBy
		}
		message += ". A plan does not show what an action does."
		findings = append(findings, warning(policy.InvokedAction, invocation.Address, message))
	}
	return findings
}

func partialPlan(in Input) []result.Finding {
	if !in.IsTargeted && !in.Plan.Incomplete {
		return nil
	}
	const message = "The plan leaves out part of the root, as after -target or -exclude. " +
		"Gates in that part did not run, and its changes and drift are not shown."
	return []result.Finding{warning(policy.PartialPlan, "", message)}
}
