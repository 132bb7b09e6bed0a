package pipeline

import (
	"slices"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/store"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/workdir"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// readWithoutShow returns as much of an unchanged plan as the rules need, if the saved file is enough for that.
// It returns nil if "terraform show" must run, as it must for any change, warning, drift or gate.
func readWithoutShow(file store.PlanFile, planned workdir.Planned, needed plan.Parts) *plan.Plan {
	switch {
	case planned.MayChange || planned.Warns || planned.Drifted || planned.MayHaveGates:
		return nil
	case needed == 0:
		return &plan.Plan{}
	}
	if p, ok := plan.ReadUnchanged(string(file)); ok && p.Lacks(needed) == 0 {
		return p
	}
	return nil
}

// countChanges counts what a plan does. Any count above zero makes the root changed.
func countChanges(p *plan.Plan, planned workdir.Planned, refreshOnly bool) result.Changes {
	changes := p.Changes()
	if refreshOnly {
		// Such a plan is there to record the drift. Its exit code tells nothing, since Terraform 1.15 exits 2
		// whenever there is a data source.
		changes.Update += len(p.Drift)
		return changes
	}
	// A data source in a check block makes Terraform exit with changes, though there is nothing to apply.
	isExplained := changes.Any() || slices.ContainsFunc(p.Resources, (*plan.Resource).ReadInCheckBlock)
	if planned.ExitedWithChanges && !isExplained {
		changes.Update = 1 // Terraform sees a change of a kind that we do not know.
	}
	return changes
}
