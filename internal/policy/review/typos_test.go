package review_test

import (
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/review"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

func created(addresses ...string) (resources []resource) {
	for _, address := range addresses {
		resources = append(resources, resource{address: address, actions: "create", change: `"after": {}`})
	}
	return resources
}

func TestSelectorsThatLookLikeTyposWarn(t *testing.T) {
	t.Parallel()
	const cluster = "module.db.aws_rds_cluster.main[0]"
	resources := created(cluster, `t.database["first"]`, `t.database["main"]`, "data.external.e", "aws_lb_listener.a")
	for selector, near := range map[string]string{
		`type = "aws_rds_clustr"`:                                       "aws_rds_cluster",
		`type = ["aws_vpc", "aws_rsd_*"]`:                               "aws_rds_cluster",
		`type = "*_clustr"`:                                             "aws_rds_cluster",
		`type = "external"`:                                             "the data source external",
		`provider = "hashicrop/aws"`:                                    "hashicorp/aws",
		`address = "aws_rds_cluster.main"`:                              cluster,
		`address = "module.db.aws_rds_cluster.mian"`:                    cluster,
		`address = "module.db.aws_rds_cluster.main[1]"`:                 cluster,
		`address = "module.db[*]"`:                                      cluster,
		`address = "module.dbs"`:                                        cluster,
		`address = "module.dbs.*"`:                                      cluster,
		`address = "*t.databse"`:                                        `t.database["first"]`,
		`address = "t.database[\"Main\"]"`:                              `t.database["main"]`,
		`address = "*t.database[\"Main\"]"`:                             `t.database["main"]`,
		`address = "*external.e"`:                                       "the data source data.external.e",
		`type = "t";where = length(resources("aws_alb_listener")) == 1`: "aws_lb_listener",

		`type = ["aws_rds_cluster", "aws_rds_clusters"]`:   "",
		`type = ["aws_ecs_cluster", "aws_rds_*_instance"]`: "",
		`type = "external";mode = "managed"`:               "",
		`type = "external";actions = "delete"`:             "",
		`provider = "hashicorp/google"`:                    "",
		`address = ["module.db", "aws_rds_cluster.main"]`:  "",
		`address = "*aws_instance.web"`:                    "",
	} {
		var got []string
		for _, finding := range judge(t, `require "a" {;min = 0;max = 9;`+selector+`;}`, resources...).Findings {
			if finding.Rule != policy.NearMiss || finding.Stops(false) {
				t.Errorf("%s: got %+v", selector, finding)
			}
			got = append(got, finding.Message)
		}
		if near == "" && got != nil || near != "" && (len(got) != 1 || !strings.Contains(got[0], "but the plan has "+near)) {
			t.Errorf("%s: got %q", selector, got)
		}
	}
}

func TestWaivingANearMissLeavesTheRule(t *testing.T) {
	t.Parallel()
	const source = `forbid "f" { address = "t.database" };waive "near_miss" {;address = "t.database";reason = "It comes later.";}`
	wantFindings(t, judge(t, source, created("t.databases")...), outcome, "near_miss waived warning t.database")
	wantFindings(t, judge(t, source, created("t.database")...), outcome, "f fail error t.database")
}

func TestAWaiverCanBeLimitedToUnknowns(t *testing.T) {
	t.Parallel()
	got := judge(t, `assert "a" { condition = self.ok };waive "a" {;status = "unknown";reason = "A first deploy.";}`,
		resource{address: "t.later", actions: "create", change: `"after": {}, "after_unknown": {"ok": true}`},
		resource{address: "t.no", actions: "create", change: `"after": {"ok": false}`})
	wantFindings(t, got, outcome, "a waived error t.later", "a fail error t.no")
}

func TestWaiversThatMatchNothingAreReported(t *testing.T) {
	t.Parallel()
	const declared = `forbid "state" { address = "t.bad" };forbid "change" { actions = "delete" };forbid "run" { where = plan.destroy };`
	for waiver, isUnused := range map[string]bool{
		`"state" {;address = "t.bad"`:                         false,
		`"state" {;address = "t.bad";expires = "2001-01-01"`:  false,
		`"state" {;address = "t.good"`:                        true,
		`"state" {;address = "t.good";status = "unknown"`:     false,
		`"change" {;address = "t.good"`:                       false,
		`"change" {;address = "t.gone"`:                       true,
		`"change" {`:                                          false,
		`"run" {;address = "t.good"`:                          false,
		`"deferred_gate" {;address = "ephemeral.assert.late"`: false,
		`"deferred_gate" {;address = "data.assert.gone"`:      true,
		`"removed_root" {;address = "legacy/*"`:               false,
	} {
		governing := load(t, declared+`waive `+waiver+`;reason = "Why.";}`)
		findings := reviewWith(t, governing, planOf(t, created("t.bad", "t.good")...), review.Facts{Destroy: review.FactOf(false)}).Findings
		if last := findings[len(findings)-1]; (last.Rule == policy.UnusedWaiver && last.Line == 4 && !last.Stops(false)) != isUnused {
			t.Errorf("%s: got %+v", waiver, findings)
		}
	}
}

func TestSelectorsAndWaiversAreJudgedOverTheWholeRun(t *testing.T) {
	t.Parallel()
	governing := load(t, `forbid "f" {;address = "t.database";actions = "delete";};waive "f" {;address = "t.database";reason = "Why.";}`)
	reviewOf := func(address string) result.Review {
		got, err := review.Review(governing, planOf(t, created(address)...), review.Facts{})
		if err != nil {
			t.Fatal(err)
		}
		return got
	}
	rule := func(f result.Finding) string { return f.Rule }
	for _, c := range []struct {
		other result.Review
		want  []string
	}{
		{reviewOf("t.database"), nil},
		{reviewOf("t.other"), []string{policy.NearMiss, policy.UnusedWaiver}},
		{review.NotReviewed(governing), nil},
		{review.NotSelected(governing), []string{policy.NearMiss}},
	} {
		run := reviewOf("t.databases")
		run.Add(c.other)
		run.Settle()
		wantFindings(t, run, rule, c.want...)
	}
}
