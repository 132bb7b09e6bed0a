package report

import (
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/reporttest"
)

func TestAListingSaysWhichFindingsWouldStopARun(t *testing.T) {
	t.Parallel()
	text := listingAsText(result.Listing{Findings: []result.Finding{
		{Rule: "moved_root", Status: result.Fail, Severity: gate.Error, Message: "Moved."},
		{Rule: "removed_root", Status: result.Fail, Severity: gate.Warning, Message: "Gone."},
	}})
	reporttest.WantAll(t, text, "Error (moved_root): Moved.", "Warning (removed_root): Gone.")
}
