package pipeline

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/progress"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

// preflightFindings returns one for each command that did not pass, and shows its output in the log.
func preflightFindings(p project.Preflight, outcomes map[string]check.Outcome, log *progress.Progress) []result.Finding {
	var findings []result.Finding
	for _, key := range slices.Sorted(maps.Keys(outcomes)) {
		outcome := outcomes[key]
		if outcome.Status == check.Passed {
			continue
		}
		subject := fmt.Sprintf("The preflight %s (%s)", strings.TrimSuffix(p.Name+"/"+key, "/"), outcome.Subject)
		log.Notice(subject + " did not pass.\n\n" + outcome.Detail + "\n ")
		// The streams belong in the log alone, where a CI system masks its secrets.
		finding := result.Finding{
			Rule: p.Name, Status: result.Fail, Severity: p.Severity, File: p.File, Line: p.Line,
			Message: strings.Join(strings.Fields(subject+" did not pass. "+outcome.Message+" "+outcome.Reason), " "),
		}
		if outcome.Status != check.Failed {
			finding.Severity = gate.Error // It gave no answer.
		}
		findings = append(findings, finding)
	}
	return findings
}
