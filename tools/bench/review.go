//go:build unix

package main

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const threeRules = `
require "audit_trail" {
  type  = "aws_cloudtrail"
  where = self.is_multi_region_trail
}
forbid "keep_databases" {
  type    = "aws_db_instance"
  actions = ["delete"]
}
assert "owned" {
  type          = "aws_instance"
  condition     = length(self.tags.owner) > 0
  error_message = "${resource.address} needs an owner."
}
`

const threeRulesInRego = `package main

has_audit_trail if {
	some r in input.resource_changes
	r.type == "aws_cloudtrail"
	r.change.after.is_multi_region_trail
}

deny contains "There is no audit trail." if not has_audit_trail

deny contains sprintf("%s would be deleted.", [r.address]) if {
	some r in input.resource_changes
	r.type == "aws_db_instance"
	"delete" in r.change.actions
}

deny contains sprintf("%s needs an owner.", [r.address]) if {
	some r in input.resource_changes
	r.type == "aws_instance"
	count(r.change.after.tags.owner) == 0
}
`

func reviewWorkloads() []workload {
	return []workload{
		{"review, 100 resources", 31, reviewSides(100, 5)},
		{"review, 20,000 resources (80 MB)", 5, reviewSides(20_000, 20)},
	}
}

func reviewSides(resources int, goal float64) func(*lab) []side {
	return func(l *lab) []side {
		p := syntheticPlan{resources: l.size(resources, 100), faultEvery: 100, padding: 50}
		return besideConftest(reviewSide(l, p, threeRules, "text"), threeRulesInRego, goal)
	}
}

func besideConftest(ours side, rego string, goal float64) []side {
	write(filepath.Join(ours.dir, "policy", "rules.rego"), rego)
	conftest := ours
	conftest.name, conftest.script, conftest.goal = "conftest", "conftest test --no-color plan.json", goal
	return []side{ours, conftest}
}

var syntheticAddress = regexp.MustCompile(`aws\\?_[a-z_\\]+\\?\.r\d+`)

// reviewSide must name every faulty resource and no other.
func reviewSide(l *lab, p syntheticPlan, rules, format string) side {
	dir := l.folder(map[string]string{"tfassert.hcl": rules})
	p.save(filepath.Join(dir, "plan.json"))
	named := func(text string) string {
		addresses := syntheticAddress.FindAllString(text, -1)
		slices.Sort(addresses)
		return strings.ReplaceAll(strings.Join(slices.Compact(addresses), " "), `\`, "")
	}
	want := named(strings.Join(p.faults(), " "))
	return side{
		dir: dir, script: "tfassert review plan.json --format " + format, exitCode: 1,
		verify: func(output string) {
			if format == "json" {
				// The lists of changed resources come first.
				_, output, _ = strings.Cut(output, `"findings": [`)
			}
			confirm("resources with findings", named(output), want)
		},
	}
}
