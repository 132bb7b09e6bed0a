package review_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/review"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

func server(secret string) resource {
	value := fmt.Sprintf(`{"name": "web", "none": null, "tags": {"Owner": "me"}, "disks": [{"key": null}],
		"secret": %[1]q, "copy": %[1]q, "map": {%[1]q: %[1]q}, "pin": %d}`, secret, len(secret))
	return resource{address: "module.m.t.a", actions: "update", change: `"before": ` + value + `, "after": ` + value +
		`, "after_unknown": {"id": true, "tags": {"Id": true}}, "after_sensitive": {"secret": true, "map": true, "pin": true}`}
}

func TestConditions(t *testing.T) {
	t.Parallel()
	const broken = "fail module.m.t.a: The rule's condition "
	for condition, want := range map[string]string{
		`self["name"] == "web" && self.secret == "hunter2"`:            "",
		`before.disks == after.disks && self.none == null`:             "",
		`length(keys(self)) == 9 && self[lower("NAME")] == "web"`:      "",
		`self.id == "" || self.name == "web"`:                          "",
		`lookup(self.tags, "Owner", "") == "me"`:                       "",
		`[for self in ["x"] : self] == ["x"]`:                          "",
		`resource.provider == "hashicorp/aws" && resource.name == "a"`: "",
		`resource.module == "module.m" && resource.mode == "managed"`:  "",

		`self.secret == ""`:                  "fail module.m.t.a does not meet the condition.",
		`contains(["a"], self.none)`:         "fail module.m.t.a does not meet the condition.",
		`self.id == "" && self.name == "db"`: "fail module.m.t.a does not meet the condition.",
		`self.none`:                          broken + "is null, not true or false.",
		`"true"`:                             broken + "is of type string, not true or false.",
		`"a${self.id}"`:                      broken + "is of type string, not true or false.",
		`self.tgas.a`:                        broken + `cannot be evaluated: self has no attribute "tgas". Did you mean "tags"?`,
		`self.tags.owner`:                    broken + `cannot be evaluated: self.tags has no attribute "owner". Did you mean "Owner"?`,
		`self.disks[0].key.id`:               broken + "cannot be evaluated: self.disks[0].key is null.",
		`self.name > 1`:                      broken + "cannot be evaluated: Invalid operand. Unsuitable value for left operand: a number is required.",
		`self.secret > 1`:                    broken + "cannot be evaluated: Invalid operand. The details would show a sensitive value.",

		`self.id != null`:                        "unknown module.m.t.a: id is known only after apply.",
		`can(self.id.a) && self.tags.Id > 1`:     "unknown module.m.t.a: id and tags.Id are known only after apply.",
		`jsonencode(after.tags) != "{\"Id\":1}"`: "unknown module.m.t.a: part of after.tags is known only after apply.",
	} {
		var got strings.Builder
		for _, finding := range judge(t, `assert "a" { condition = `+condition+` }`, server("hunter2")).Findings {
			fmt.Fprint(&got, finding.Status, " ", finding.Message)
		}
		if got.String() != want {
			t.Errorf("%s\n got %s\nwant %s", condition, &got, want)
		}
	}
}

func TestAnUnknownWhereMattersOnlyIfTheConditionMayFail(t *testing.T) {
	t.Parallel()
	wantFindings(t, judge(t, `
assert "holds" {;where = self.id == "";condition = true;}
assert "fails" {;where = self.id == "";condition = false;}
assert "unselected" {;where = false;condition = self.missing;}
forbid "maybe" { where = self.id == "" }
require "broken" { where = self.missing }`, server("")), outcome,
		"fails unknown error module.m.t.a", "maybe unknown error module.m.t.a", "broken fail error module.m.t.a", "broken fail error ")
}

func TestErrorMessages(t *testing.T) {
	t.Parallel()
	for expression, want := range map[string]string{
		`"${resource.address} is ${self.name}."`:             "module.m.t.a is web.",
		`"${self.id}, ${self.copy}, ${self.none}, ${1 > 0}"`: "module.m.t.a: (known after apply), (sensitive value), null, true",
		`format("%s", self.secret)`:                          "module.m.t.a: (sensitive value)",
		`""`:                                                 "module.m.t.a would exist after apply.",
		`"${self.nome}!"`:                                    `module.m.t.a would exist after apply. The rule's error_message cannot be evaluated: self has no attribute "nome". Did you mean "name"?`,
		`self.disks`:                                         "module.m.t.a would exist after apply. The rule's error_message needs a string in place of a value of type tuple. Use jsonencode or join.",
		`format("%-3000s.", "${resource.address} is too long:")`: fmt.Sprintf("%-2000s...", "module.m.t.a is too long:"),
	} {
		wantFindings(t, judge(t, `forbid "a" { error_message = `+expression+` }`, server("hunter2")), message, want)
	}
}

// Two plans that differ only in their secrets must read the same, whatever is done with those.
func TestFindingsDoNotDependOnSecrets(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(7, 7))
	sources := []string{"self.secret", "before.secret", "self.copy", "self.map", "self.pin", "self", "keys(self.map)[0]", `self[lower("SECRET")]`}
	steps := []string{
		`upper(X)`, `try(X, "")`, `jsonencode(X)`, `length(X)`, `[X]`, `{ (X) = 1 }`, `X[*]`, `one([X])`, `"a${X}"`, `tonumber(X)`, `file(X)`,
		`[for k, v in X : k]`, `{ for k in [X, X] : k => 1 }`, `(true ? X : null)`, `lookup({}, X)`, `self.tags[X]`, `base64decode(X)`,
		`cidrhost(X, 1)`, `regex(X, "")`, `yamldecode(X)`, `format("%d", X)`, `values(X)`, `toset([X])`, `"%{for v in [X]}${v}%{endfor}"`,
	}
	var source strings.Builder
	for i := range 300 {
		expression := sources[random.IntN(len(sources))]
		for range random.IntN(4) {
			expression = strings.ReplaceAll(steps[random.IntN(len(steps))], "X", expression)
		}
		fmt.Fprintf(&source, "assert \"a%d\" {\ncondition = [%s, false][1]\nerror_message = \"is ${%[2]s}\"\n}\n", i, expression)
	}
	cfg := load(t, source.String())
	message := func(f result.Finding) string { return f.Message + values(f) }
	var want []string
	for _, finding := range reviewWith(t, cfg, planOf(t, server("hunter2")), review.Facts{}).Findings {
		want = append(want, message(finding))
	}
	if len(want) != 300 {
		t.Fatalf("got %d findings", len(want))
	}
	wantFindings(t, reviewWith(t, cfg, planOf(t, server("swordfish42")), review.Facts{}), message, want...)
}

// A result is reused for resources whose values are the same, which values that only look alike are not.
func TestSimilarValuesAreJudgedApart(t *testing.T) {
	t.Parallel()
	values := []string{
		`null`, `"_"`, `true`, `"true"`, `false`, `1`, `"1"`, `1.0000000000000000000001`, `[]`, `{}`, `["a", "b"]`, `["ab"]`, `[["a"], "b"]`, `[["a", "b"]]`,
		`{"a": "b"}`, `{"b": "b"}`, `{"a": null}`, `"` + strings.Repeat("x", 300) + `"`, `"` + strings.Repeat("x", 301) + `"`,
	}
	resources := []resource{{address: "t.secret", actions: "create", change: `"after": {"v": 1}, "after_sensitive": {"v": true}`}}
	var source strings.Builder
	want := []string{"secret fail error t.secret"}
	source.WriteString(`forbid "secret" { where = issensitive(self.v) };`)
	for i, value := range values {
		resources = append(resources, resource{address: fmt.Sprintf("t.a[%d]", i), actions: "create", change: `"after": {"v": ` + value + `}`})
		fmt.Fprintf(&source, `forbid "a%d" {;address = "t.a";where = [self.v] == [%s];};`, i, value)
		want = append(want, fmt.Sprintf("a%d fail error t.a[%[1]d]", i))
	}
	wantFindings(t, judge(t, source.String(), resources...), outcome, want...)
}
