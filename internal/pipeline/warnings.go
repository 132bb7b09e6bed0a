package pipeline

import (
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/review/builtin"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
)

// hasOwnRule holds the headings of the warnings for which check_block, partial_plan and deferred_gate stand.
var hasOwnRule = map[string]bool{
	"Check block assertion failed": true, "Resource targeting is in effect": true, gate.WaitsSummary: true,
}

// sortWarnings returns the addresses of the gates that warned, and the other warnings of a plan.
// The function headingOf returns a heading that is fit to publish, or "".
func sortWarnings(all cli.Diagnostics, headingOf func(cli.Diagnostic) string) (gates []string, others []builtin.Warning) {
	for _, d := range all {
		failure := gate.FailureSummary(addrs.ParseResource(addrs.Parse(d.Address).Block).Type)
		switch {
		case failure != "" && strings.HasPrefix(d.Summary, failure):
			gates = append(gates, d.Address)
		case !hasOwnRule[d.Summary]:
			others = append(others, builtin.Warning{Heading: headingOf(d), Address: d.Address, Location: d.Location()})
		}
	}
	return gates, others
}
