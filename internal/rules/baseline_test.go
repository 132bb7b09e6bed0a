package rules_test

import (
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/rules"
)

// Shards write one file at the same time, and some roots are in none of them.
func TestABaselineKnowsJustWhatWasLastRecordedForEachRoot(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "new", "baseline")
	open := func() *rules.Baseline {
		baseline, err := rules.ReadBaseline(path, "baseline")
		if err != nil {
			t.Fatal(err)
		}
		return baseline
	}
	apply := func(baseline *rules.Baseline, root string, findings []result.Finding) result.Review {
		review := result.Review{Findings: slices.Clone(findings)}
		rules.Baselines{{Baseline: baseline, Root: root, Excuses: func(string) bool { return true }}}.Apply(rules.Facts{Root: root}, &review, func(*result.Finding) string { return "" })
		return review
	}
	var possible []result.Finding
	for _, rule := range []string{"a", "b", rules.FailedGate} {
		for _, address := range []string{"", "t.a", "t.a[\"<é>\\n\"]"} {
			for _, status := range []result.FindingStatus{result.Fail, result.Unknown, result.Waived} {
				possible = append(possible, result.Finding{Rule: rule, Address: address, Status: status})
			}
		}
	}

	random := rand.New(rand.NewPCG(3, 3))
	roots := []string{".", "app", "app/eu", "net"}
	recorded := map[string][]int{}
	for range 30 {
		var shards sync.WaitGroup
		for _, i := range random.Perm(len(roots))[:random.IntN(len(roots))] {
			root, baseline := roots[i], open()
			recorded[root] = random.Perm(len(possible))[:random.IntN(10)]
			var findings []result.Finding
			for _, n := range recorded[root] {
				findings = append(findings, possible[n])
			}
			baseline.StartRecording()
			apply(baseline, root, findings)
			shards.Go(func() {
				if _, err := baseline.Save(); err != nil {
					t.Error(err)
				}
			})
		}
		shards.Wait()

		for _, root := range roots {
			known := 0
			for n, finding := range apply(open(), root, possible).Findings {
				want := slices.Contains(recorded[root], n) && finding.Status != result.Waived && finding.Rule != rules.FailedGate
				if finding.Known != want {
					t.Fatalf("%s: %+v", root, finding)
				}
				if want {
					known++
				}
			}
			if fixed := apply(open(), root, nil).Fixed; len(fixed) != known {
				t.Fatalf("%s has %d entries, but without findings %d are fixed", root, known, len(fixed))
			}
		}
	}
}

func TestABaselineEntryHidesNothingElse(t *testing.T) {
	t.Parallel()
	path, policy := filepath.Join(t.TempDir(), "baseline"), load(t, `forbid "keep" { actions = "delete" }`)
	known := func(record bool, workspace string, resources ...resource) bool {
		baseline, err := rules.ReadBaseline(path, "baseline")
		if err != nil {
			t.Fatal(err)
		}
		if record {
			baseline.StartRecording()
		}
		policy.Baselines = rules.Baselines{{Baseline: baseline, Root: ".", Excuses: func(string) bool { return true }}}
		findings := reviewWith(t, policy, planOf(t, resources...), rules.Facts{Workspace: workspace}).Findings
		if _, err := baseline.Save(); err != nil {
			t.Fatal(err)
		}
		return slices.ContainsFunc(findings, func(finding result.Finding) bool { return finding.Known })
	}
	one := resource{address: "t.a", actions: "delete"}
	twin := resource{address: "t.a", actions: "delete", entry: `"deposed": "1"`}
	moved := resource{address: "t.a", actions: "delete", entry: `"previous_address": "t.db"`}
	known(true, "dev", one)
	known(true, "default", one, twin)
	for name, holds := range map[string]bool{
		"the same workspace":       known(false, "dev", one),
		"another workspace":        !known(false, "prod", one),
		"one more at the address":  !known(false, "dev", one, twin),
		"as many as were recorded": known(false, "", one, twin),
		"moved onto the address":   !known(false, "dev", moved),
	} {
		if !holds {
			t.Error(name)
		}
	}
}

func TestAWaiverOfADeletionMustCoverWhereItWasMovedFrom(t *testing.T) {
	t.Parallel()
	got := review(t, `forbid "keep" { actions = "delete" };waive "keep" {;address = "t.scratch*";reason = "Rebuilt.";}`,
		resource{address: "t.scratch1", actions: "delete", entry: `"previous_address": "t.db"`},
		resource{address: "t.scratch2", actions: "delete create", entry: `"previous_address": "t.scratch0"`})
	wantFindings(t, got, outcome, "keep fail error t.scratch1", "keep waived error t.scratch2")
	if !strings.Contains(got.Findings[0].Message, "does not cover t.db") {
		t.Error(got.Findings[0].Message)
	}
}
