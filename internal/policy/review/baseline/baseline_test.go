package baseline_test

import (
	"math/rand/v2"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/review/baseline"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

// Shards write one file at the same time, and some roots are in none of them.
func TestABaselineKnowsJustWhatWasLastRecordedForEachRoot(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "new", "baseline")
	open := func() *baseline.Baseline {
		file, err := baseline.Read(path, "baseline")
		if err != nil {
			t.Fatal(err)
		}
		return file
	}
	apply := func(file *baseline.Baseline, root string, findings []result.Finding) result.Review {
		got := result.Review{Findings: slices.Clone(findings)}
		got.Fixed = baseline.Uses{{Baseline: file, Root: root, Excuses: func(string) bool { return true }}}.Apply(root, "", got.Findings)
		return got
	}
	var possible []result.Finding
	for _, rule := range []string{"a", "b", "c"} {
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
			root, file := roots[i], open()
			recorded[root] = random.Perm(len(possible))[:random.IntN(10)]
			var findings []result.Finding
			for _, n := range recorded[root] {
				findings = append(findings, possible[n])
			}
			file.StartRecording()
			apply(file, root, findings)
			shards.Go(func() {
				if _, err := file.Save(); err != nil {
					t.Error(err)
				}
			})
		}
		shards.Wait()

		for _, root := range roots {
			known := 0
			for n, finding := range apply(open(), root, possible).Findings {
				want := slices.Contains(recorded[root], n) && finding.Status != result.Waived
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
