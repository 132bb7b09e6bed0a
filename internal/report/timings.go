package report

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

func timingTable(r *result.Result) *table {
	const slowest = 5
	roots := slices.SortedStableFunc(slices.Values(r.Roots), func(a, b result.Root) int {
		return cmp.Or(cmp.Compare(totalSeconds(b.Seconds), totalSeconds(a.Seconds)), cmp.Compare(a.Name, b.Name))
	})
	t := &table{title: "Timings", noun: "timing", columns: []string{"Slowest", "Init", "Plan", "Review", "Apply", "Total"}}
	for _, root := range roots[:min(len(roots), slowest)] {
		s := root.Seconds
		if totalSeconds(s) == 0 {
			break
		}
		row := []cell{{text: root.Name}}
		for _, seconds := range []float64{s.Init, s.Plan, s.Review, s.Apply, totalSeconds(s)} {
			row = append(row, cell{text: formatSeconds(seconds), alignRight: true})
		}
		t.add(row...)
	}
	return t
}

func totalSeconds(s result.Seconds) float64 {
	return s.Init + s.Plan + s.Review + s.Apply
}

// formatSeconds is empty for a phase that did not take place.
func formatSeconds(seconds float64) string {
	if seconds == 0 {
		return ""
	}
	return strconv.FormatFloat(seconds, 'f', 1, 64) + "s"
}
