package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/terminal"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

// plansOf returns the roots by name or, for a review, its plans in the shape of roots.
func plansOf(r *result.Result) []result.Root {
	plans := slices.SortedStableFunc(slices.Values(r.Roots), func(a, b result.Root) int {
		return cmp.Compare(a.Name, b.Name)
	})
	for _, p := range r.PlanChanges {
		plans = append(plans, result.Root{
			Name: p.Plan, Changes: p.Changes,
			ChangedResources: p.ChangedResources, DriftedResources: p.DriftedResources,
		})
	}
	return plans
}

// planNoun is the word for what [plansOf] returns.
func planNoun(r *result.Result) string {
	if r.IsReview() {
		return "plan"
	}
	return "root"
}

func planColumn(r *result.Result) string {
	if r.IsReview() {
		return "Plan"
	}
	return "Root"
}

// planCell is empty for the only plan of a review, which needs no naming.
func planCell(r *result.Result, names []string) cell {
	if len(r.Plans) == 1 {
		return cell{}
	}
	return nameCell(slices.Compact(names))
}

func totalChanges(plans []result.Root) (total result.Changes, changed int) {
	for _, p := range plans {
		if p.Changes.Any() {
			total = total.Plus(p.Changes)
			changed++
		}
	}
	return total, changed
}

// totals adds up the changes and the drift of all plans, in one sentence each. It leaves out an empty one.
func totals(r *result.Result) []string {
	plans := plansOf(r)
	sentences := []string{changeTotals(plans, planNoun(r)), driftTotals(plans)}
	return slices.DeleteFunc(sentences, func(s string) bool { return s == "" })
}

func changeTotals(plans []result.Root, noun string) string {
	total, changed := totalChanges(plans)
	switch {
	case changed == 0:
		return ""
	case len(plans) == 1:
		return "Changes: " + describeChanges(total) + "."
	default:
		return fmt.Sprintf("Changes in %d of %s: %s.", changed, count(len(plans), noun), describeChanges(total))
	}
}

// describeChanges returns "" for a plan without changes.
func describeChanges(c result.Changes) string {
	var t tally
	t.add(c.Create, "create")
	t.add(c.Update, "update")
	t.add(c.Delete, "delete")
	t.add(c.Import, "import")
	t.add(c.Move, "move")
	t.add(c.Forget, "forget")
	t.add(c.Read, "read")
	t.add(c.Invoke, "invoke")
	t.add(c.Outputs, plural(c.Outputs, "output"))
	return t.String()
}

// deletionTable names every object that a plan deletes or forgets. The same deletion in many roots takes one row.
func deletionTable(r *result.Result) *table {
	type deletion struct{ label, address string }
	var deletions groups[deletion, deletion]
	for _, p := range plansOf(r) {
		for _, change := range p.ChangedResources {
			var planned, done string
			switch {
			case change.Replaces():
				planned, done = "REPLACE", "REPLACED"
			case change.Deletes():
				planned, done = "DELETE", "DELETED"
			case slices.Contains(change.Actions, "forget"):
				planned, done = "FORGET", "FORGOTTEN"
			default:
				continue
			}
			d := deletion{label: planned, address: change.Address}
			if p.Status == result.Applied {
				d.label = done
			}
			deletions.add(d, d, p.Name)
		}
	}
	slices.SortStableFunc(deletions.list, func(a, b *group[deletion]) int {
		return cmp.Compare(a.first.label, b.first.label)
	})
	t := &table{
		title: "Deletions and replacements", noun: "deletion", labelled: true,
		columns: []string{"Action", planColumn(r), "Address"},
	}
	for _, d := range deletions.list {
		t.add(cell{text: d.first.label, color: terminal.Red}, planCell(r, d.names), cell{text: d.first.address})
	}
	return t
}
