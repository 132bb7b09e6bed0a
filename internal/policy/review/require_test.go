package review_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

// trails returns resources of which some are certain to match, some may, and one does not.
func trails(certain, doubtful int) []resource {
	resources := []resource{{address: "t.no", actions: "create", change: `"after": {"on": false}`}}
	for i := range certain + doubtful {
		change := `"after": {"on": true}`
		if i >= certain {
			change = `"after": {}, "after_unknown": {"on": true}`
		}
		resources = append(resources, resource{address: fmt.Sprintf("t.a[%d]", i), actions: "create", change: change})
	}
	return resources
}

func TestRequireIsDecidedOnlyIfEveryOutcomeAgrees(t *testing.T) {
	t.Parallel()
	status := func(f result.Finding) string { return string(f.Status) }
	for i := range 3 * 3 * 4 * 4 {
		least, spread, certain, doubtful := i%3, i/3%3, i/9%4, i/36
		var passes []bool
		for count := certain; count <= certain+doubtful; count++ {
			passes = append(passes, least <= count && count <= least+spread)
		}
		var want []string
		if !slices.Contains(passes, true) {
			want = []string{"fail"}
		} else if slices.Contains(passes, false) {
			want = []string{"unknown"}
		}
		source := fmt.Sprintf(`require "a" {;where = self.on;min = %d;max = %d;}`, least, least+spread)
		wantFindings(t, judge(t, source, trails(certain, doubtful)...), status, want...)
	}
}

func TestRequireSaysWhatItFound(t *testing.T) {
	t.Parallel()
	wantFindings(t, judge(t, `
require "none" {;type = ["aws_vpc", "aws_eip"];provider = "hashicorp/aws";error_message = "Add one";}
require "few" {;address = "t.no";min = 2;}
require "many" {;actions = ["create", "move"];max = 2;}
require "maybe" {;where = self.on;min = 2;}
require "data" { mode = "data" }`, trails(1, 1)...), message,
		"Add one. No resource of type aws_vpc or aws_eip from hashicorp/aws would exist after apply.",
		"1 resource at t.no would exist after apply, but at least 2 must.",
		"3 resources would have the action create or move, but at most 2 may.",
		"From 1 to 2 resources satisfying the rule's where would exist after apply, and at least 2 must. t.a[1]: on is known only after apply.",
		"No data source would exist after apply.")
}
