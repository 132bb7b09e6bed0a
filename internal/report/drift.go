package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/terminal"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

// drift is a resource that changed outside Terraform.
type drift struct {
	address string
	deleted bool
	// attributes lists those that changed, if they are known.
	attributes string
	// planned is what the plan does to it, if anything.
	planned string
}

func driftOf(p result.Root) []drift {
	if len(p.DriftedResources) == 0 {
		return nil
	}
	planned := make(map[string]result.ResourceChange, len(p.ChangedResources))
	for _, change := range p.ChangedResources {
		planned[change.Address] = change
	}
	drifts := make([]drift, len(p.DriftedResources))
	for i, drifted := range p.DriftedResources {
		actions := describeActions(planned[drifted.Address])
		drifts[i] = drift{address: drifted.Address, deleted: drifted.Deletes(), planned: actions}
		drifts[i].attributes = listUpTo(maxListed, drifted.Attributes)
	}
	return drifts
}

func describeActions(change result.ResourceChange) string {
	if change.Replaces() {
		return "replace"
	}
	return strings.Join(change.Actions, " and ")
}

func (d drift) sentence() string {
	sentence := d.address + " was changed outside Terraform."
	if d.deleted {
		sentence = d.address + " was deleted outside Terraform."
	} else if d.attributes != "" {
		sentence = d.address + " was changed outside Terraform: " + d.attributes + "."
	}
	if d.planned != "" {
		sentence += " Planned: " + d.planned + "."
	}
	return sentence
}

// driftTotals says how much of what is planned follows from drift, and not only from new code.
func driftTotals(plans []result.Root) string {
	var drifted, planned, changed int
	for _, p := range plans {
		changed += len(p.ChangedResources)
		for _, d := range driftOf(p) {
			drifted++
			if d.planned != "" {
				planned++
			}
		}
	}
	if drifted == 0 || changed == 0 {
		return ""
	}
	return fmt.Sprintf("Drift: %s changed outside Terraform. Planned changes: %d to drifted resources, %d to others.",
		count(drifted, "resource"), planned, changed-planned)
}

// driftTable starts with the drift that a plan acts on.
func driftTable(r *result.Result) *table {
	var actedOn, accepted groups[drift, drift]
	for _, p := range plansOf(r) {
		for _, d := range driftOf(p) {
			if d.planned != "" {
				actedOn.add(d, d, p.Name)
			} else {
				accepted.add(d, d, p.Name)
			}
		}
	}
	drifts := slices.Concat(actedOn.list, accepted.list)
	t := &table{
		title: "Drift", noun: "drifted resource", labelled: true,
		columns: []string{"Kind", planColumn(r), "Resource"},
	}
	for _, d := range drifts[:min(len(drifts), maxListed)] {
		t.add(cell{text: "DRIFT", color: terminal.Yellow}, planCell(r, d.names), cell{text: d.first.sentence()})
	}
	if rest := len(drifts) - maxListed; rest > 0 {
		t.notes = append(t.notes, "The JSON report names "+count(rest, "more drifted resource")+".")
	}
	return t
}
