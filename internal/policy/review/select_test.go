package review_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

func everyAction() []resource {
	const both = `"before": {"v": "old"}, "after": {"v": "new"}`
	const gone = `"before": {"v": "old"}, "after": null`
	return []resource{
		{address: "t.same", actions: "no-op", change: both},
		{address: "t.create", actions: "create", change: `"before": null, "after": {"v": "new"}`},
		{address: "t.update", actions: "update", change: both},
		{address: "t.delete", actions: "delete", change: gone},
		{address: "t.replace", actions: "delete create", change: both},
		{address: "t.cbd", actions: "create delete", change: both},
		{address: "t.deposed", actions: "delete", change: gone, entry: `"deposed": "00aa"`},
		{address: "t.forget", actions: "forget", change: gone},
		{address: "t.abandon", actions: "create forget", change: both},
		{address: "t.import", actions: "update", change: both + `, "importing": {"id": "x"}`},
		{address: "t.move", actions: "no-op", change: both, entry: `"previous_address": "t.was"`},
		{address: "data.t.read", actions: "read", change: both},
	}
}

func TestActions(t *testing.T) {
	t.Parallel()
	name := func(f result.Finding) string { return strings.TrimPrefix(f.Address, "t.") }
	for selector, want := range map[string]string{
		``:                    "same create update replace cbd abandon import move",
		`actions = "create"`:  "create replace cbd abandon",
		`actions = "update"`:  "update import",
		`actions = "delete"`:  "delete replace cbd deposed",
		`actions = "replace"`: "replace cbd abandon",
		`actions = "forget"`:  "forget abandon",
		`actions = "import"`:  "import",
		`actions = "move"`:    "move",

		`where = self.v == "old"`:                                     "",
		`actions = ["replace", "forget"];where = self.v == "old"`:     "replace cbd forget abandon",
		`actions = ["create", "import"];where = self.v == "old"`:      "",
		`actions = ["create", "delete"];where = self.v == "old"`:      "delete replace cbd deposed",
		`actions = ["create", "delete"];where = self.v == "new"`:      "create replace cbd abandon",
		`actions = "delete";where = after == null`:                    "delete deposed",
		`actions = "create";where = before == null`:                   "create",
		`where = resource.actions == ["create", "delete", "replace"]`: "cbd",
		`where = contains(resource.actions, "move")`:                  "move",
		`address = "t.was";actions = "move"`:                          "move",
		`address = "t.was"`:                                           "",
	} {
		t.Run(selector, func(t *testing.T) {
			t.Parallel()
			reviewed := judge(t, `forbid "a" {;`+selector+`;}`, everyAction()...)
			reviewed.Findings = slices.DeleteFunc(reviewed.Findings, func(f result.Finding) bool { return f.Rule != "a" })
			wantFindings(t, reviewed, name, strings.Fields(want)...)
		})
	}
}

func TestFatesAreSpeltOut(t *testing.T) {
	t.Parallel()
	wantFindings(t, judge(t, `forbid "a" { actions = ["create", "update", "delete", "forget", "move"] };forbid "b" { mode = "data" }`, everyAction()...), message,
		"t.create would be created.",
		"t.update would be updated.",
		"t.delete would be deleted.",
		"t.replace would be replaced, which deletes it.",
		"t.cbd would be replaced, which deletes it.",
		"t.deposed (deposed object 00aa) would be deleted.",
		"t.forget would be forgotten: removed from state, but not deleted.",
		"t.abandon would be replaced, and its old object forgotten.",
		"t.import would be updated.",
		"t.move would be moved from t.was.",
		"data.t.read would be read.")
}

func TestAnActionThatWeDoNotKnowIsUnknown(t *testing.T) {
	t.Parallel()
	wantFindings(t, judge(t, `forbid "f" { actions = "delete" };assert "a" { condition = true };require "r" {};forbid "other" { type = "aws_vpc" }`,
		resource{address: "t.a", actions: "update teleport"}), outcome,
		"f unknown error t.a", "a unknown error t.a", "r unknown error ")
}

func TestAddresses(t *testing.T) {
	t.Parallel()
	addresses := []string{`t.db`, `t.db[0]`, `t.db_old`, `module.db.t.a`, `module.m["a.b"].t.db["]."]`, `module.m["c"].module.n[1].t.a`}
	var resources []resource
	for _, name := range addresses {
		resources = append(resources, resource{address: name, actions: "create"})
	}
	for pattern, indexes := range map[string][]int{
		`t.db`:                     {0, 1},
		`t.db[0]`:                  {1},
		`t.db[*]`:                  {1},
		`t.db*`:                    {0, 1, 2},
		`*.db`:                     {0, 1, 4},
		`module.db`:                {3},
		`module.m`:                 {4, 5},
		`module.m["a.b"]`:          {4},
		`module.m["a.b"].t.db`:     {4},
		`module.m.t.db`:            {4},
		`module.m[*].t.db["]."]`:   {4},
		`module.m["c"].module.n`:   {5},
		`module.m.module.n`:        {5},
		`module.m[*]`:              {4, 5},
		`module.m[*].module.n[*]`:  {5},
		`module.m.module.n[1].t.a`: {5},
		`module.db.t.b`:            {},
	} {
		var want []string
		for _, i := range indexes {
			want = append(want, addresses[i])
		}
		t.Run(pattern, func(t *testing.T) {
			t.Parallel()
			got := judge(t, fmt.Sprintf(`forbid "a" { address = %q }`, pattern), resources...)
			got.Findings = slices.DeleteFunc(got.Findings, func(f result.Finding) bool { return f.Rule == policy.NearMiss })
			wantFindings(t, got, address, want...)

			got = judge(t, fmt.Sprintf(`forbid "a" {};waive "a" {;address = %q;reason = "Why.";}`, pattern), resources...)
			got.Findings = slices.DeleteFunc(got.Findings, func(f result.Finding) bool { return f.Status != result.Waived })
			wantFindings(t, got, address, want...)
		})
	}
}
