package builtin

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/graph"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/expr"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/wording"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

// Warning is one that Terraform gave while it planned, and that no other built-in rule stands for.
type Warning struct {
	// Heading is fit to publish.
	Heading string
	// Address is the block that it is about, without keys, and Location its file and line. Either may be empty.
	Address, Location string
}

const seeTheLog = "The rest is in Terraform's output."

// gateWarnings reports each gate that failed at severity warning, or may have. It does not quote the warning itself,
// since an ephemeral value may be in it.
func gateWarnings(in Input, gates []*gateInstance) (findings []result.Finding) {
	unreported := graph.Set(in.WarnedGates)
	for _, g := range gates {
		failed := g.failedChecks(gate.Warning)
		switch {
		case in.Observed && in.IsTargeted && !unreported[g.address]:
			// Outside the target, the plan has only the verdict of an earlier run.
		case len(failed) > 0:
			message := wording.Sentences(g.address+" failed"+g.checkNames(in.Plan, failed)+".", g.message(in.Plan, failed[0]))
			findings = append(findings, warning(policy.GateWarning, g.address, message))
		case unreported[g.address]:
			message := wording.Sentences(g.address+" failed.", g.message(in.Plan, gateCheck{}), seeTheLog)
			findings = append(findings, warning(policy.GateWarning, g.address, message))
		case !in.Observed && !in.IsDestroy && g.mayHaveWarnedUnseen():
			finding := warning(policy.GateWarning, g.address,
				"A plan does not show whether "+g.address+" failed with a warning. tfassert plan sees that.")
			finding.Status = result.Unknown
			findings = append(findings, finding)
		}
		delete(unreported, g.address)
	}
	for _, address := range slices.Sorted(maps.Keys(unreported)) {
		findings = append(findings, warning(policy.GateWarning, address, address+" failed. "+seeTheLog))
	}
	return findings
}

// mayHaveWarnedUnseen reports whether a gate has run, can warn, and leaves no verdict in a plan.
func (g *gateInstance) mayHaveWarnedUnseen() bool {
	canWarn := slices.ContainsFunc(g.checks(), func(check gateCheck) bool { return check.severity == gate.Warning })
	if g.form == gate.Ephemeral {
		return g.deferredBecause == "" && canWarn && !g.hasKnownConditions()
	}
	return g.deferredBecause == "" && canWarn && !expr.IsPlain(expr.Field(g.value, "passed"))
}

// terraformWarnings gives a warning about no block its heading for an address, so that it can be waived alone.
func terraformWarnings(in Input) (findings []result.Finding) {
	for _, w := range in.Warnings {
		message := w.Heading
		if place := strings.Trim(w.Address+", "+w.Location, ", "); place != "" {
			message += " (" + place + ")"
		}
		message = wording.Sentences(message+".", seeTheLog)
		findings = append(findings, warning(policy.TerraformWarning, cmp.Or(w.Address, w.Heading), message))
	}
	// Terraform walks its graph in parallel, so its own order differs from run to run.
	slices.SortFunc(findings, func(a, b result.Finding) int { return cmp.Compare(a.Message, b.Message) })
	return findings
}
