package review_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/review"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

const emptyConfiguration = `"configuration": {"root_module": {}}`

// withOnly returns an unchanged plan that really lacks what is not in parts.
func withOnly(t *testing.T, parts plan.Parts) *plan.Plan {
	t.Helper()
	if parts == 0 {
		return &plan.Plan{}
	}
	after, members := `{}`, []string{}
	if parts&plan.PartValues != 0 {
		after = `{"size": 1}`
	}
	if parts&plan.PartRun != 0 {
		members = append(members, `"terraform_version": "1.9.0"`)
	}
	if parts&plan.PartVariables != 0 {
		members = append(members, `"variables": {"a": {"value": 1}}`)
	}
	// The values of variables can be shown only with their declarations.
	if parts&(plan.PartConfiguration|plan.PartVariables) != 0 {
		members = append(members, `"configuration": {"root_module": {"variables": {"a": {}}, "module_calls": {"m": {"source": "./m", "module": {}}}}}`)
	}
	p := planWith(t, strings.Join(members, ", "), resource{address: "module.m.thing.a", actions: "no-op", change: `"after": ` + after})
	p.Parts = parts
	return p
}

func TestTheRequiredPartsGiveTheSameReviewAsTheWholePlan(t *testing.T) {
	t.Parallel()
	const addresses, values = plan.PartAddresses, plan.PartAddresses | plan.PartValues
	for source, want := range map[string]plan.Parts{
		`forbid "a" {;actions = "delete";where = self.size == 1;}`: 0,
		`require "a" { actions = "create" }`:                       0,
		`forbid "a" {;mode = "plan";where = plan.root == "app";}`:  0,
		`forbid "a" {;actions = "delete";type = "thng";}`:          addresses,
		`forbid "a" { where = resource.name == "a" }`:              addresses,
		`require "a" { min = 2 }`:                                  addresses,

		`forbid "a" { actions = "delete" };waive "a" {;address = "module.m";reason = "Why.";}`: addresses,

		`forbid "a" { where = self.size == 1 }`:                                      values,
		`forbid "a" { error_message = before.size }`:                                 values,
		`forbid "a" {;mode = "plan";where = resources("thing")[0].after.size == 1;}`: values,
		`forbid "a" { where = plan.terraform_version == "1.9.0" }`:                   addresses | plan.PartRun,
		`forbid "a" { where = plan.variables.a == 1 }`:                               addresses | plan.PartVariables,
		`forbid "a" { where = resource.module_source == "./m" }`:                     addresses | plan.PartConfiguration,
		`forbid "a" { mode = "module" }`:                                             addresses | plan.PartConfiguration,
		`require "a" {;actions = "create";error_message = plan.terraform_version;}`:  addresses | plan.PartRun,
		`assert "a" { condition = configured(resource, "size") }`:                    values | plan.PartConfiguration | plan.PartVariables,
	} {
		governing, facts := load(t, source), review.Facts{Root: "app"}
		if got := review.RequiredParts(governing, facts); got != want {
			t.Errorf("%s: needs %q, want %q", source, got, want)
			continue
		}
		whole, short := reviewWith(t, governing, withOnly(t, plan.Whole), facts), reviewWith(t, governing, withOnly(t, want), facts)
		if diff := cmp.Diff(whole.Findings, short.Findings); diff != "" {
			t.Errorf("%s: %s", source, diff)
		}
		for part := plan.PartAddresses; part < plan.Whole; part <<= 1 {
			if _, err := review.Review(governing, withOnly(t, plan.Whole&^part), facts); (err != nil) != (want&part != 0) {
				t.Errorf("%s, without the %s: got %v", source, part, err)
			}
		}
	}
}
