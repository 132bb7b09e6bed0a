package review_test

import (
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/review"
)

func TestMistakesThatOnlyAPlanShowsGiveNoVerdict(t *testing.T) {
	t.Parallel()
	p := planWith(t, emptyConfiguration, resource{address: "aws_s3_bucket_versioning.a", actions: "create", change: `"after": {"bucket": "a", "rule": [{"status": "on"}]}`})
	for where, want := range map[string]string{
		`setproduct(range(1000), range(1000), range(1000))`:                            "combinations",
		`[for a in range(1000) : [for b in range(1000) : [for c in range(1000) : c]]]`: "nested loops",
		`uses(resource, "buckt")`:                          `has no argument "buckt". Did you mean "bucket"?`,
		`configured(resource, "rule.state")`:               `aws_s3_bucket_versioning.rule has no argument "state"`,
		`used_by(resource, "aws_s3_bucket_versioning.id")`: `has no argument "id"`,
		`uses({ address = "t.none" }, "a")`:                "must be a resource",
	} {
		_, err := review.Review(load(t, `forbid "a" {;where = !can(`+where+`);}`), p, review.Facts{})
		if err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), "tfassert.hcl:2: ") {
			t.Errorf("%s: got %v", where, err)
		}
	}
	_, err := review.Review(load(t, `forbid "a" {;type = "aws_s3_bucket";where = used_by(resource, "aws_s3_bucket_versionning.bucket") == [];}`), p, review.Facts{})
	if err == nil || !strings.Contains(err.Error(), `Did you mean "aws_s3_bucket_versioning"?`) {
		t.Errorf("got %v", err)
	}
}

func TestAMisspeltAttributeIsNotHiddenByTry(t *testing.T) {
	t.Parallel()
	resources := []resource{
		{address: "db.a", actions: "create", change: `"after": {"publicly_accessible": true, "backup": [{"enabled": true}], "tags": {"owners": ""}}, "after_unknown": {"endpoint": true}`},
		{address: "group.a", actions: "create", change: `"after": {"tag": []}`},
	}
	for body, want := range map[string]string{
		`type = "db";where = try(self.publically_accessible, false)`:                                         "a fail error ",
		`type = "db";where = lookup(self, "publicly_accesible", false)`:                                      "a fail error ",
		`type = "db";where = try(self.after.endpoint, "") == "a"`:                                            "a fail error ",
		`type = "db";where = can(after.endpont)`:                                                             "a fail error ",
		`type = ["db", "cluster"];where = can(self.publically_accessible)`:                                   "near_miss fail warning publically_accessible",
		`where = can(self.publically_accessible)`:                                                            "near_miss fail warning publically_accessible",
		`type = "db";where = can(self.added_in_a_later_version)`:                                             "",
		`type = "db";where = can(self.backup[0].enabeld)`:                                                    "near_miss fail warning enabeld",
		`type = "group";where = can(resources("db")[0].after.endpont)`:                                       "near_miss fail warning endpont",
		`type = "db";where = !can(self.backup[0].enabled) || can(self.tags.owner)`:                           "",
		`type = "db";where = try(resources("group")[0].after.tags, resources("group")[0].after.tag) == null`: "",
		`type = "group";where = try(self.tags, self.tag) == null`:                                            "",
		`type = ["db", "group"];where = try(!self.publicly_accessible, false)`:                               "",
	} {
		var got []string
		for _, finding := range judge(t, `forbid "a" {;`+body+`;}`, resources...).Findings {
			got = append(got, outcome(finding))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%s: got %q", body, got)
		}
	}
}

func TestATestThatMissesAValueByItsTypeGivesNoVerdict(t *testing.T) {
	t.Parallel()
	p := planOf(t, resource{address: "t.a", actions: "create", change: `"after": {"on": false, "port": 22, "text": "false", "mode": "0777", "list": [{"n": 1}]}`})
	for where, want := range map[string]string{
		`self.on == "false"`:                                                    "is a bool",
		`try("22" != self.port, true)`:                                          "is a number",
		`self.text == false`:                                                    "is a string",
		`anytrue([for e in self.list : e.n == "1"])`:                            "is a number",
		`try(contains(self.mode, "777"), false)`:                                "Use strcontains",
		`self.on == "false" || self.on == false`:                                "",
		`tostring(self.port) == "22" && self.port != "all" && self.mode != 777`: "",
		`try(contains(self.mode, "0777"), self.mode == "0777")`:                 "",
	} {
		_, err := review.Review(load(t, `forbid "a" {;where = `+where+`;}`), p, review.Facts{})
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", where, err)
		}
	}
}

func TestTryDoesNotHideWhetherABlockIsAnObjectOrAList(t *testing.T) {
	t.Parallel()
	p := planWith(t, emptyConfiguration, resource{address: "t.a", actions: "create", change: `"after": {
		"timeouts": {"delete": "5m"}, "versioning": [{"enabled": true, "retry": {"max": 1}}], "none": [], "unset": null,
		"secret": {"key": "hunter2"}}, "after_sensitive": {"secret": true}, "after_unknown": {"versioning": [{"id": true}]}`})
	const isObject, isList = "is an object, not a list. Leave out the [0].", "versioning is a list of blocks"
	for where, want := range map[string]string{
		`try(self.timeouts[0].delete, "") == "1m"`:                       "timeouts " + isObject,
		`can(after.timeouts[0])`:                                         isObject,
		`can(self.secret[0].key)`:                                        isObject,
		`can(self.versioning[0].retry[0].max)`:                           "retry " + isObject,
		`anytrue([for v in self.versioning : can(v.retry[0].max)])`:      isObject,
		`can(self.versioning[*].retry[0].max)`:                           isObject,
		`can(resources("t")[0].after.timeouts[0].delete)`:                isObject,
		`self.timeouts != null && can(self.timeouts[0].delete)`:          isObject,
		`can(argument(resource, "timeouts")[0].delete)`:                  isObject,
		`try(self.versioning.enabled, false)`:                            isList,
		`length(self.versioning) > 0 && can(self.versioning["enabled"])`: isList,

		`try(self.timeouts[0].delete, self.timeouts.delete) != "5m"`:                                      "",
		`!try(self.versioning.enabled, self.versioning[0].enabled)`:                                       "",
		`try(argument(resource, "timeouts")[0], argument(resource, "timeouts")).delete != "5m"`:           "",
		`length(can(self.timeouts[0]) ? self.timeouts : {}) > 0`:                                          "",
		`can(self.none.enabled) || can(self.unset[0].delete) || can(self.versioning[1].enabled)`:          "",
		`!try(self.versioning[0], {}).enabled || !try(resources("t")[0].after.versioning, [])[0].enabled`: "",
	} {
		got, err := review.Review(load(t, `forbid "a" {;where = `+where+`;}`), p, review.Facts{})
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) || got.Findings != nil {
			t.Errorf("%s: got %v and %v", where, got.Findings, err)
		}
	}
	got := reviewWith(t, load(t, `forbid "a" { where = self.timeouts[0].delete == "" }`), p, review.Facts{})
	wantFindings(t, got, message, "t.a: The rule's where cannot be evaluated: timeouts "+isObject)
}
