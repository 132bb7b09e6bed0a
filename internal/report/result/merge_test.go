package result

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
)

func shardOf(index, count int, root string) *Result {
	r := &Result{Command: "plan", Roots: []Root{{Name: root, Status: Unchanged}}}
	r.Rules = []RuleMatches{{Rule: "keep", Matches: 2}}
	r.Findings = []Finding{{Rule: "preflight", Severity: gate.Warning}, {Rule: "keep", Root: root, Severity: gate.Warning}}
	if count > 0 {
		r.Shard = &Shard{Index: index, Count: count}
	}
	return r
}

func TestMergeIsTheSameInAnyOrder(t *testing.T) {
	t.Parallel()
	first, second := shardOf(1, 2, "a"), shardOf(2, 2, "b")
	second.FailOn.Warning = true
	merged, err := Merge([]*Result{second, first})
	if err != nil {
		t.Fatal(err)
	}
	again, _ := Merge([]*Result{first, second})
	if diff := cmp.Diff(merged, again); diff != "" {
		t.Error(diff)
	}
	if merged.Passed() || merged.Shard != nil || len(merged.Roots) != 2 || len(merged.Findings) != 3 || merged.Rules[0].Matches != 4 {
		t.Errorf("got %+v", merged)
	}
}

func TestMergeRefuses(t *testing.T) {
	t.Parallel()
	for want, parts := range map[string][]*Result{
		"shard 1/3, 3/3":            {shardOf(2, 3, "a")},
		"1/2 is given twice":        {shardOf(1, 2, "a"), shardOf(1, 2, "b")},
		"the same number of shards": {shardOf(0, 0, "a"), shardOf(1, 1, "b")},
		"root a is in more":         {shardOf(0, 0, "a"), shardOf(0, 0, "a")},
		"of plan and of apply":      {shardOf(0, 0, "a"), {Command: "apply"}},
		"tfassert review":           {{Command: "review"}},
	} {
		if _, err := Merge(parts); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestEmptyShardsMergeAndPass(t *testing.T) {
	t.Parallel()
	scope := Scope{RulesFiles: []string{"tfassert.hcl"}, Notes: []string{"A note."}, ChangedSince: "origin/main", Untouched: 40}
	merged, err := Merge([]*Result{
		{Command: "plan", Shard: &Shard{Index: 1, Count: 2}, Scope: scope},
		{Command: "plan", Shard: &Shard{Index: 2, Count: 2}, Scope: scope},
	})
	if err != nil || !merged.Passed() || merged.HasChanges() || !cmp.Equal(merged.Scope, scope) {
		t.Errorf("got %+v, %v", merged, err)
	}
}

func TestMergedPathsStartInOneDirectory(t *testing.T) {
	t.Parallel()
	first := &Result{Command: "plan", Scope: Scope{WorkingDir: "envs/dev", RulesFiles: []string{"../../tfassert.hcl"}}}
	second := &Result{Command: "plan", Scope: Scope{WorkingDir: ".", RulesFiles: []string{"tfassert.hcl"}}}
	second.Findings = []Finding{{Root: "prod", File: "tfassert.hcl", ResourceFile: "envs/prod/main.tf"}}
	merged, err := Merge([]*Result{first, second})
	if err != nil {
		t.Fatal(err)
	}
	if f := merged.Findings[0]; f.File != "../../tfassert.hcl" || f.ResourceFile != "../prod/main.tf" || len(merged.RulesFiles) != 1 {
		t.Errorf("got %+v", merged)
	}
}

func TestAKnownFindingStopsNothing(t *testing.T) {
	t.Parallel()
	r := &Result{FailOn: FailOn{Warning: true}}
	r.Findings = []Finding{{Status: Fail, Severity: gate.Error, Known: true}}
	if !r.Passed() {
		t.Error("a known finding failed the run")
	}
}

func TestASelectorIsReportedOnlyIfNoShardMatchesIt(t *testing.T) {
	t.Parallel()
	first, second := shardOf(1, 2, "a"), shardOf(2, 2, "b")
	first.Findings, second.Findings = nil, nil
	first.Selectors = []Selector{{Key: "elsewhere", Finding: &Finding{Rule: "elsewhere"}}, {Key: "nowhere"}, {Key: "silent"}}
	second.Selectors = []Selector{{Key: "elsewhere", Matched: true}, {Key: "nowhere", Finding: &Finding{Rule: "nowhere"}}}
	merged, err := Merge([]*Result{first, second})
	if err != nil || !cmp.Equal(merged.Findings, []Finding{{Rule: "nowhere"}}) || merged.Selectors != nil {
		t.Errorf("got %+v, %v", merged, err)
	}
}
