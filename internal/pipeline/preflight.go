package pipeline

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/parallel"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/check"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// runPreflights runs, side by side, those that are due in any of the phases.
// What one of them found in an earlier run gives way to what it finds now.
func (r *run) runPreflights(ctx context.Context, phases []string) {
	due := slices.DeleteFunc(slices.Clone(r.selection.Preflights), func(p project.Preflight) bool {
		return !slices.ContainsFunc(phases, func(phase string) bool { return slices.Contains(p.When, phase) })
	})
	runner := check.NewRunner(r.Env, check.DefaultConcurrency)
	findings := make([][]result.Finding, len(due))
	parallel.Each(len(due), check.DefaultConcurrency, func(i int) {
		findings[i] = r.preflightFindings(due[i], runner.RunCommands(ctx, due[i].Spec))
	})
	r.preflights = slices.DeleteFunc(r.preflights, func(earlier result.Finding) bool {
		return slices.ContainsFunc(due, func(p project.Preflight) bool { return p.Name == earlier.Rule })
	})
	found := slices.Concat(findings...)
	if found != nil {
		r.givenSecrets().Publish(&found)
	}
	r.preflights = append(r.preflights, found...)
}

// givenSecrets returns those that are known before any plan.
func (r *run) givenSecrets() *plan.Secrets {
	var given []*plan.Secrets
	for _, j := range r.jobs {
		given = append(given, j.givenSecrets())
	}
	return plan.JoinSecrets(given...)
}

func (r *run) preflightFindings(p project.Preflight, outcomes map[string]check.Outcome) []result.Finding {
	var findings []result.Finding
	for _, key := range slices.Sorted(maps.Keys(outcomes)) {
		outcome := outcomes[key]
		if outcome.Status == check.Passed {
			continue
		}
		subject := fmt.Sprintf("The preflight %s (%s)", strings.TrimSuffix(p.Name+"/"+key, "/"), outcome.Subject)
		r.progress.Notice(subject + " did not pass.\n\n" + outcome.Detail + "\n ")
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
