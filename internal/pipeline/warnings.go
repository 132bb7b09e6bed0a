package pipeline

import (
	"context"
	"strings"
	"sync"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/review/builtin"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// hasOwnRule holds the headings of the warnings for which check_block, partial_plan and deferred_gate stand.
var hasOwnRule = map[string]bool{
	"Check block assertion failed": true, "Resource targeting is in effect": true, gate.WaitsSummary: true,
}

// sortWarnings returns the addresses of the gates that warned, and the other warnings of a plan.
func (j *job) sortWarnings(
	ctx context.Context, all cli.Diagnostics, p *plan.Plan,
) (gates []string, others []builtin.Warning) {
	filter := sync.OnceValue(func() diagnosticFilter { return j.diagnosticFilter(ctx, p) })
	// The instances of a block mostly share a warning, which gives one finding.
	seen := map[[3]string]bool{}
	for _, d := range all {
		failure := gate.FailureSummary(addrs.ParseResource(addrs.Parse(d.Address).Block).Type)
		key := [3]string{d.Summary, addrs.WithoutKeys(d.Address), d.Location()}
		switch {
		case failure != "" && strings.HasPrefix(d.Summary, failure):
			gates = append(gates, d.Address)
		case !hasOwnRule[d.Summary] && !seen[key]:
			seen[key] = true
			others = append(others, builtin.Warning{Heading: filter().heading(d), Address: key[1], Location: key[2]})
		}
	}
	return gates, others
}
