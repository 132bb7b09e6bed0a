package review_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/review"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/review/baseline"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

func TestABaselineEntryHidesNothingElse(t *testing.T) {
	t.Parallel()
	path, governing := filepath.Join(t.TempDir(), "baseline"), load(t, `forbid "none" {}`)
	known := func(record bool, workspace string, resources ...resource) bool {
		file, err := baseline.Read(path, "baseline")
		if err != nil {
			t.Fatal(err)
		}
		if record {
			file.StartRecording()
		}
		governing.Baselines = baseline.Uses{{Baseline: file, Root: ".", Excuses: func(string) bool { return true }}}
		findings := reviewWith(t, governing, planOf(t, resources...), review.Facts{Workspace: workspace}).Findings
		if _, err := file.Save(); err != nil {
			t.Fatal(err)
		}
		return slices.ContainsFunc(findings, func(finding result.Finding) bool { return finding.Known })
	}
	one := resource{address: "t.a", actions: "create"}
	twin := one
	known(true, "dev", one)
	known(true, "default", one, twin)
	for name, holds := range map[string]bool{
		"the same workspace":       known(false, "dev", one),
		"another workspace":        !known(false, "prod", one),
		"one more at the address":  !known(false, "dev", one, twin),
		"as many as were recorded": known(false, "", one, twin),
	} {
		if !holds {
			t.Error(name)
		}
	}
}

func TestAWaiverOfADeletionMustCoverWhereItWasMovedFrom(t *testing.T) {
	t.Parallel()
	got := judge(t, `forbid "keep" { actions = "delete" };waive "keep" {;address = "t.scratch*";reason = "Rebuilt.";}`,
		resource{address: "t.scratch1", actions: "delete", entry: `"previous_address": "t.db"`},
		resource{address: "t.scratch2", actions: "delete create", entry: `"previous_address": "t.scratch0"`})
	wantFindings(t, got, outcome, "keep fail error t.scratch1", "keep waived error t.scratch2")
	if !strings.Contains(got.Findings[0].Message, "does not cover t.db") {
		t.Error(got.Findings[0].Message)
	}
}

func TestABaselineNeverKnowsHowARunWasMade(t *testing.T) {
	t.Parallel()
	file, err := baseline.Read(filepath.Join(t.TempDir(), "baseline"), "baseline")
	if err != nil {
		t.Fatal(err)
	}
	file.StartRecording()
	governing := load(t, `forbid "f" {}`)
	governing.Baselines = baseline.Uses{{Baseline: file, Root: ".", Excuses: func(string) bool { return true }}}
	facts := review.Facts{Observed: true, LoweredGates: []string{"ephemeral.assert.e"}, Targeted: review.FactOf(true)}
	known := func(f result.Finding) string { return fmt.Sprint(f.Rule, " ", f.Known) }
	wantFindings(t, reviewWith(t, governing, planOf(t, created("t.a")...), facts), known,
		"f true", "failed_gate false", "partial_plan false")
}

func TestABaselineNeverKnowsWhatAPlanDoes(t *testing.T) {
	t.Parallel()
	for rule, want := range map[string]bool{
		`forbid "r" {}`: true,
		`forbid "r" { where = plan.workspace != "x" }`:                                               true,
		`forbid "r" { where = length(resources("t")) > 0 }`:                                          true,
		`forbid "r" { actions = "delete" }`:                                                          false,
		`forbid "r" { actions = "create" }`:                                                          false,
		`forbid "r" { where = contains(resource.actions, "replace") }`:                               false,
		`forbid "r" { where = before != null }`:                                                      false,
		`forbid "r" { where = anytrue([for r in resources("t") : contains(r.actions, "replace")]) }`: false,
		`forbid "r" { where = !plan.destroy }`:                                                       false,
		`forbid "r" {;mode = "plan";where = length(resources("t")) < 3;}`:                            false,
		`forbid "r" {;mode = "plan";where = !self.destroy;}`:                                         false,
	} {
		file, err := baseline.Read(filepath.Join(t.TempDir(), "baseline"), "baseline")
		if err != nil {
			t.Fatal(err)
		}
		file.StartRecording()
		governing := load(t, rule)
		governing.Baselines = baseline.Uses{{Baseline: file, Root: ".", Excuses: func(string) bool { return true }}}
		replaced := planOf(t, resource{address: "t.a", actions: "delete create", change: `"before": {}, "after": {}`})
		findings := reviewWith(t, governing, replaced, review.Facts{}).Findings
		update, err := file.Save()
		if err != nil || len(findings) != 1 || findings[0].Known != want || (update.Added > 0) != want {
			t.Errorf("%s: got %+v, %+v and %v", rule, findings, update, err)
		}
	}
}
