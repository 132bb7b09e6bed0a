package report

import (
	"fmt"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

// outputs are the values on which later steps of a pipeline decide.
type outputs struct {
	Changes      bool `json:"changes"`
	ChangedCount int  `json:"changed_count"`
	FailedCount  int  `json:"failed_count"`
}

func outputsOf(r *result.Result) outputs {
	o := outputs{Changes: r.HasChanges()}
	for _, root := range r.Roots {
		if root.Changes.Any() {
			o.ChangedCount++
		}
		if root.Status.Stopped() {
			o.FailedCount++
		}
	}
	return o
}

// lines formats each name and value.
func (o outputs) lines(format string) string {
	return fmt.Sprintf(format, "changes", o.Changes) +
		fmt.Sprintf(format, "changed_count", o.ChangedCount) +
		fmt.Sprintf(format, "failed_count", o.FailedCount)
}
