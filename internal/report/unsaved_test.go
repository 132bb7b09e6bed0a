package report

import (
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

func TestRunWhoseResultsAreLostHasNotPassed(t *testing.T) {
	t.Parallel()
	r := &result.Result{Command: "apply", Roots: []result.Root{{Name: "app", Status: result.Applied}}, Unsaved: true}
	for _, format := range []Format{Text, Markdown} {
		got := render(t, format, r)
		if strings.Contains(got, "Passed") || !strings.Contains(got, "1 applied") || !strings.Contains(got, "could not be saved") {
			t.Errorf("%v:\n%s", format, got)
		}
	}
}
