package policy_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy"
)

// decode takes source in which ";" stands for a line break.
func decode(source string) error {
	file, diags := hclfile.Parse([]byte(strings.ReplaceAll(source, ";", "\n")), "tfassert.hcl")
	if !diags.HasErrors() {
		content, _ := file.Body.Content(&hcl.BodySchema{Blocks: policy.BlockTypes()})
		_, diags = policy.Decode(content.Blocks, nil, nil, ".")
	}
	return hclfile.Render(diags, nil)
}

func TestRulesThatCanNeverWorkAreRejected(t *testing.T) {
	t.Parallel()
	for body, want := range map[string]string{
		`address = "data.external.e"`:                  `can match only with mode = "data"`,
		`address = "module.m.data.*"`:                  `can match only with mode = "data"`,
		`address = "output.*"`:                         `can match only with mode = "output"`,
		`address = "database"`:                         "is not a whole address",
		`address = "aws_instance.web.id"`:              "is not a whole address",
		`address = "module"`:                           "is not a whole address",
		`address = "ephemeral.assert.a"`:               "is not a whole address",
		`mode = "data";address = "aws_ami.base"`:       `can match only with mode = "managed"`,
		`mode = "plan";address = "*"`:                  `can match only with mode = "managed"`,
		`mode = "module";type = "a"`:                   "a module call has no type",
		`mode = ["managed", "output"];provider = "a"`:  "output has no provider",
		`mode = "provider";actions = "create"`:         "only a managed resource",
		`mode = "modules"`:                             `did you mean "module"`,
		`mode = "module";where = can(self.sorce)`:      `Did you mean "source"`,
		`mode = "module";where = can(after.source)`:    "Unknown variable",
		`mode = "plan";where = resource.address == ""`: "Unknown variable",
		`where = can(plan.workspce)`:                   `Did you mean "workspace"`,

		`where = contains(resource.actions, "destroy")`:                                                                       `resource.actions is never "destroy"`,
		`where = resource.actions == ["delete", "recreate"]`:                                                                  `never "recreate"`,
		`where = resource.actions == "create"`:                                                                                "is a list",
		`where = resource.provider == "registry.terraform.io/hashicorp/local"`:                                                `the form "hashicorp/local"`,
		`where = contains(["local"], resource.provider)`:                                                                      `the form "hashicorp/local"`,
		`where = resource.module != "app"`:                                                                                    `the form "module.app"`,
		`where = resource.actions[0] == "create" && contains(["aws", "hashicorp/aws", "example.com/a/b"], resource.provider)`: "",
		`mode = "provisioner";where = self.when != "delete"`:                                                                  `never "delete"`,
		`mode = "variable";where = self.description == null`:                                                                  "is never null",
		`mode = "module";where = self.version == ""`:                                                                          `is never ""`,
		`actions = "delete";where = try(after.size > 1, false)`:                                                               "A deleted resource has no after",
		`actions = "create";where = can(before.size)`:                                                                         "A new resource has no before",
		`where = try(version_matches(plan.terraform_version, "x"), true)`:                                                     "Invalid version constraint",

		`where = can(uses(resource))`:                                               "called as uses(resource, argument)",
		`mode = "provisioner";where = configured(resource, "a")`:                    "is a block of the configuration",
		`where = can(uses(self, "a"))`:                                              "is resource, not self",
		`where = can(uses(resource, self.name))`:                                    "must be a constant string",
		`where = can(used_by(resource, "aws_flow_log"))`:                            "aws_flow_log.vpc_id",
		`where = can(resources("aws_vpc.main"))`:                                    "must be a constant string",
		`where = can([for v in resources("t") : v.tags])`:                           "Its own attributes are in after",
		`where = can([for v in flatten([concat(resources("t"), [])]) : v][*].tags)`: "Its own attributes are in after",
		`where = can(local.nothing)`:                                                "Unknown local value",
		`where = can(one(uses(resource, "a")).afer.id)`:                             `Did you mean "after"`,
		`where = can(usedby(resource, "aws_flow_log.vpc_id"))`:                      `Did you mean "used_by"`,

		`where = can([for s in statements(resource, "p") : contains(s.principals, "*")])`:                                "an object with identifiers, type",
		`where = can([for s in statements(resource, "p") : s.resources == "*"])`:                                         "is a list of string",
		`where = can([for s in statements(resource, "p") : s if s.effect == "allow"])`:                                   `"Allow" or "Deny"`,
		`where = contains(statements(resource, "p")[*].effect, "allow")`:                                                 `"Allow" or "Deny"`,
		`where = contains(["allow"], statements(resource, "p")[0].effect)`:                                               `"Allow" or "Deny"`,
		`where = statements(resource, "p")[0].principals == ["*"]`:                                                       "an object with identifiers, type",
		`where = lookup(statements(resource, "p")[0], "action", []) == []`:                                               `Did you mean "actions"`,
		`where = can([for s in statements(resource, "p") : contains(concat(s.principals, s["not_principals"]), "*")])`:   "an object with",
		`where = can(statements(resource, "p")[*].action)`:                                                               `Did you mean "actions"`,
		`where = can([for c in flatten(statements(resource, "p")[*].conditions) : contains(c.values, true)])`:            "never equals this bool",
		`where = can([for s in statements(resource, "p") : [for s in self.list : s.action == 1] if s.actions == ["*"]])`: "",

		`address = ["module.m", "module.m[*]", "module.*", "*.a", "t.a[*]", "module.m[*].t.a", "module.m[\"a.b\"].t.*", "t*", "d*"]`: "",
		`mode = ["managed", "data"];address = ["data.t.a", "t.a"]`:                                                                   "",
		`mode = "provider";address = ["provider.aws", "module.m.provider.aws.east"]`:                                                 "",
		`mode = "variable";where = self.description == null || self.description == ""`:                                               "",
		`actions = "delete";where = after == null || try(after.size < before.size, true)`:                                            "",
		`where = anytrue([for resource in self.rules : resource.actions == "s3:*"])`:                                                 "",
	} {
		err := decode(`forbid "a" {;` + body + `;}`)
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: want %q, got %v", body, want, err)
		}
	}
}

func TestLocalsHaveLimitsAndCannotReadThePlan(t *testing.T) {
	t.Parallel()
	doubling := []string{"l0 = 1"}
	for i := 1; i < 60; i++ {
		doubling = append(doubling, fmt.Sprintf("l%d = [local.l%d, local.l%[2]d]", i, i-1))
	}
	for body, want := range map[string]string{
		strings.Join(doubling, ";"):      "A value may have",
		`a = resources("t")`:             "cannot read the plan",
		`a = plan.root`:                  "Unknown variable",
		`a = try(indent(1e12, "a"), "")`: "A string may have",
	} {
		if err := decode(`locals {;` + body + `;}`); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v", body, err)
		}
	}
}
