package review_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/review"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// sketch leaves out the attributes that are null, as the plan of a test does.
const sketch = `{"format_version": "1.2", "planned_values": {}, "configuration": {"root_module": {}}, "resource_changes": [
	{"address": "t.a", "mode": "managed", "type": "t", "name": "a", "change": {"actions": ["create"], "after": {"size": 1}}},
	{"address": "t.b", "mode": "managed", "type": "t", "name": "b", "change": {"actions": ["update"],
		"before": {"size": 2}, "after": {"key_name": "k", "tags": {"a": "b"}}, "after_unknown": {"id": true}}}]}`

func parseSketch(t *testing.T) *plan.Plan {
	t.Helper()
	p, err := plan.ParseSketch([]byte(sketch))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestWhatASketchLeavesOutIsNullWhateverElseIsRead(t *testing.T) {
	t.Parallel()
	governing := load(t, `
assert "plain" { condition = self.key_name == null }
assert "whole" { condition = lookup(self, "size", 1) == 1 }
assert "both" { condition = lookup(self, "size", 1) == 1 && self.key_name == null }
assert "related" {;address = "t.a";condition = [for r in resources("t") : length(r) > 0 && r.after.key_name == null][0];}`)
	wantFindings(t, reviewWith(t, governing, parseSketch(t), review.Facts{}), outcome, "plain fail error t.b", "both fail error t.b")
}

func TestARuleFindsTheSameAloneAndWithOthers(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(5, 6))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	condition := func() string {
		return strings.ReplaceAll(pick(
			`X.key_name == null`, `X.size == 1`, `X.id == ""`, `lookup(X, "size", 0) == 1`, `length(X) > 2`, `can(X.tags.a)`,
			`try(X.sise, 0) == 1`, `X.secret == ""`, `contains(keys(X), "key_name")`, `isknown(X)`, `resource.name == "a"`,
			`alltrue([for key in ["env", "a"] : can(X.tags[key])])`, `length(resources("*")) < length(X)`,
			`file("tfassert.hcl") == ""`, `length(resource) == 0`,
		), "X", pick("self", "self", "before", "after"))
	}
	newRule := func(name string) string {
		if random.IntN(8) == 0 {
			return fmt.Sprintf(`forbid %q { mode = %q };`, name, pick("plan", "module", "provider"))
		}
		return fmt.Sprintf(`assert %q {;%s;condition = %s %s %s;error_message = "${%s}";};`, name,
			pick("", `type = "vpc"`, `address = "*.a"`, `actions = "update"`, "where = "+condition()),
			condition(), pick("&&", "||"), condition(), condition())
	}
	ofRule := func(got result.Review, name string) (findings []string) {
		for _, f := range got.Findings {
			if f.Rule == name {
				findings = append(findings, outcome(f)+" "+f.Message+" "+values(f))
			}
		}
		return findings
	}
	compared := 0
	for range 60 {
		p := []*plan.Plan{parseSketch(t), related(t, "hunter2")}[random.IntN(2)]
		sources := make([]string, 5)
		for i := range sources {
			sources[i] = newRule(fmt.Sprint(i))
		}
		together := reviewWith(t, load(t, strings.Join(sources, "")), p, review.Facts{})
		for i, source := range sources {
			alone := ofRule(reviewWith(t, load(t, source), p, review.Facts{}), fmt.Sprint(i))
			if diff := cmp.Diff(alone, ofRule(together, fmt.Sprint(i))); diff != "" {
				t.Errorf("rule %d of %s\n%s", i, sources, diff)
			}
			compared += len(alone)
		}
	}
	if compared < 200 {
		t.Errorf("only %d findings were compared", compared)
	}
}
