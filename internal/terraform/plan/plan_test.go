package plan_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

func TestMain(m *testing.M) { tftest.Main(m) }

// document returns a plan with further members.
func document(members string) string {
	return `{"format_version": "1.2", "planned_values": {}, ` + members + `}`
}

func parse(t *testing.T, text string) *plan.Plan {
	t.Helper()
	p, err := plan.ParseOne([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

type outcome struct {
	Exist   map[string]int `json:"exist_after_apply"`
	Deleted []string       `json:"deleted"`
	Refused string         `json:"refused"`
}

func outcomeOf(p *plan.Plan) outcome {
	got := outcome{Exist: map[string]int{}}
	for _, r := range p.Resources {
		if r.Mode == addrs.Managed && r.Exists() {
			got.Exist[r.Type]++
		}
		if r.Mode == addrs.Managed && r.Does.Any(plan.Delete) {
			got.Deleted = append(got.Deleted, r.Address)
		}
	}
	slices.Sort(got.Deleted)
	got.Deleted = slices.Compact(got.Deleted)
	return got
}

func TestSamplePlans(t *testing.T) {
	t.Parallel()
	dir := os.Getenv("TFASSERT_SAMPLE_PLANS")
	if dir == "" {
		tftest.Missing(t, "TFASSERT_SAMPLE_PLANS names no folder of sample plans")
	}
	read := func(name string) []byte {
		content, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		return content
	}
	var expected map[string]outcome
	if err := json.Unmarshal(read("expected.json"), &expected); err != nil || len(expected) == 0 {
		t.Fatalf("expected.json lists no plan: %v", err)
	}
	for name, want := range expected {
		var header struct {
			Format string `json:"format_version"`
		}
		if json.Unmarshal(read(name), &header) == nil && header.Format == "0.1" {
			want = outcome{Refused: "too old"}
		}
		var got outcome
		switch p, err := plan.ParseOne(read(name)); {
		case err == nil:
			got = outcomeOf(p)
			checkValues(t, p)
		case errors.Is(err, plan.ErrErrored):
			got.Refused = "errored"
		case strings.Contains(err.Error(), "not a plan"):
			got.Refused = "not a plan"
		case strings.Contains(err.Error(), "made before Terraform 1.0"):
			got.Refused = "too old"
		default:
			got.Refused = err.Error()
		}
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestInventoryOfOddPlans(t *testing.T) {
	t.Parallel()
	p := parse(t, `{"format_version": "0.2", "planned_values": {}, "later_field": [1],
"resource_drift": [{"address": "t.drifted", "mode": "managed", "type": "t", "change": {"actions": ["delete"]}}],
"resource_changes": [
  {"address": "module.m.t.a[\"<k>\"]", "mode": "managed", "type": "t", "change": {"actions": ["delete"]}},
  {"address": "t.gone", "mode": "managed", "type": "t", "change": {"actions": ["no-op"], "before": null, "after": null}},
  {"address": "t.kept", "mode": "managed", "type": "t", "deposed": "00aa", "change": {"actions": ["delete"]}},
  {"address": "t.anew", "mode": "managed", "type": "t", "change": {"actions": ["forget", "create"]}}
],
"prior_state": {"values": {"root_module": {
  "resources": [
    {"address": "t.kept", "mode": "managed", "type": "t", "provider_name": "registry.terraform.io/hashicorp/aws"},
    {"address": "t.kept", "mode": "managed", "type": "t", "deposed_key": "00aa"},
    {"address": "t.kept", "mode": "managed", "type": "t", "deposed_key": "00bb"}
  ],
  "child_modules": [{"address": "module.m", "resources": [
    {"address": "module.m.t.a[\"\u003ck\u003e\"]", "mode": "managed", "type": "t", "index": "\u003ck\u003e"},
    {"address": "module.m.t.b[0]", "mode": "managed", "type": "t", "index": 0}
  ]}]
}}}}`)
	var existing []string
	for _, r := range p.Resources {
		if r.Exists() {
			existing = append(existing, r.Address+" "+string(r.Provider))
		}
	}
	if diff := cmp.Diff([]string{"t.anew ", "t.kept hashicorp/aws", "module.m.t.b[0] "}, existing); diff != "" {
		t.Error(diff)
	}
	if got, want := p.Changes(), (result.Changes{Create: 1, Delete: 2, Forget: 1}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestWhatWeDoNotKnowNeedsAnApply(t *testing.T) {
	t.Parallel()
	for _, members := range []string{
		`"action_invocations": [{"address": "action.a.b"}]`,
		`"resource_changes": [{"address": "t.a", "mode": "managed", "type": "t", "change": {"actions": ["teleport"]}}]`,
		`"resource_changes": [{"address": "t.a", "mode": "managed", "type": "t", "change": {}}]`,
	} {
		if !parse(t, document(members)).Changes().Any() {
			t.Errorf("no changes in %s", members)
		}
	}
}
