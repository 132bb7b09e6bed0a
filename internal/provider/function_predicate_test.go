package provider_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/provider/predicate"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

const valuesForCalls = `
	variable "secret" { sensitive = true }
	resource "terraform_data" "pending" { input = "x" }
	locals { later = terraform_data.pending.output }
`

func TestAccPredicates(t *testing.T) {
	t.Parallel()
	tftest.Need(t, tftest.Functions)
	const afterApply = "(known after apply)"
	calls := [][2]string{
		{`at_least_one_of({ a = "", b = local.later })`, "true"},
		{`at_least_one_of({ a = null, b = local.later })`, afterApply},
		{`at_least_one_of({})`, "false"},
		{`at_most_one_of({ a = null, b = local.later })`, "true"},
		{`at_most_one_of(tomap({ a = null, b = null }))`, "true"},
		{`exactly_one_of({ a = 0, b = [], c = local.later })`, "false"},
		{`exactly_one_of({ a = { x = local.later, y = tolist([null]) }, b = tostring(null) })`, "true"},
		{`exactly_one_of({ a = toset([local.later, "x"]), b = null })`, "true"},
		{`exactly_one_of(jsondecode(local.later == "" ? "{}" : "{\"a\":1}"))`, afterApply},
		{`all_or_none_of(tomap({ a = "x", b = null, c = local.later }))`, "false"},
		{`all_or_none_of({ a = local.later })`, "true"},

		// Terraform knows that a template is not null, and how it starts.
		{`exactly_one_of({ a = "x-${local.later}", b = "set" })`, "false"},
		{`not_null("x-${local.later}")`, "true"},
		{`starts_with("https://", "http://${local.later}")`, "false"},
		{`starts_with("https://", "https://www.${local.later}")`, "true"},
		{`starts_with("https://", local.later)`, afterApply},

		{`null(local.later)`, afterApply},
		{`not_null(local.later == "" ? "x" : null)`, afterApply},
		{`null([local.later])`, "false"},
		{`null(tostring(null))`, "true"},
		{`contains(["a", null, local.later], "a")`, "true"},
		{`contains(["a", null, local.later], "b")`, afterApply},
		{`contains(toset([1, 2]), 2)`, "true"},
		{`contains([], "a")`, "false"},
		{`key("id", { id = local.later })`, "true"},
		{`key("owner", { id = local.later })`, "false"},
		{`key("owner", null)`, "false"},
		{`value("1", { a = 1, b = true, c = local.later })`, "true"},
		{`cidrs_overlap(["10.0.0.0/8", "10.${length(local.later)}.0.0/16", "10.1.0.0/16"])`, "true"},
		{`between(1, length(local.later), 0)`, "false"},
		{`between(1, 10, null)`, "false"},
		{`between(0.1, 0.3, "0.3")`, "true"},
		{`greater(9007199254740992, 9007199254740993)`, "true"},
		{`ipv4(null)`, "false"},
	}
	untypedNull := "false"
	if tftest.Terraform(t).OpenTofu {
		untypedNull = afterApply // The reference page warns of this.
	}
	calls = append(calls, [2]string{`not_null(null)`, untypedNull})
	for _, row := range predicate.All() {
		calls = append(calls, [2]string{row.Name + "(" + row.True + ")", "true"}, [2]string{row.Name + "(" + row.False + ")", "false"})
	}
	var outputs strings.Builder
	var want []string
	for i, call := range calls {
		fmt.Fprintf(&outputs, "output \"o%03d\" { value = provider::assert::%s }\n", i, call[0])
		want = append(want, fmt.Sprintf("o%03d = %s", i, call[1]))
	}
	m := tftest.InitModule(t, valuesForCalls+outputs.String())
	plan := m.Want(0, "plan", "-out=tfplan", "-var=secret=hunter2")
	for i, line := range want {
		if plan.Count(line) != 1 {
			t.Errorf("%s: the plan lacks %s", calls[i][0], line)
		}
	}
	// Terraform checks that no result known in the plan has changed.
	m.Want(0, "apply", "tfplan")
}

func TestAccPredicateErrorsNameTheArgumentAndQuoteNoSecret(t *testing.T) {
	t.Parallel()
	tftest.Need(t, tftest.Functions)
	const notAnObject = `"object" parameter: must be an object or a map, such as { a = var.a, b = var.b }, but is `
	var outputs strings.Builder
	var want []string
	for call, message := range map[string]string{
		`exactly_one_of([var.secret])`:         notAnObject + "a list.",
		`exactly_one_of(toset([var.secret]))`:  notAnObject + "a set.",
		`exactly_one_of(var.secret)`:           notAnObject + "a string.",
		`exactly_one_of(length(local.later))`:  notAnObject + "a number.",
		`exactly_one_of(null)`:                 `"object" parameter: argument must not be null`,
		`expired(var.secret)`:                  `"timestamp" parameter: must be a time in RFC 3339 format`,
		`expired(null)`:                        `"timestamp" parameter: argument must not be null`,
		`regex("(${var.secret}", local.later)`: `"pattern" parameter: must be a regular expression: missing closing )`,
		`version_matches(var.secret, ">= 1")`:  `"version" parameter: must be one version`,
		`version_matches("1.0.0", var.secret)`: `"constraint" parameter: must be a version constraint`,
		`cidrs_overlap([var.secret])`:          `"prefixes" parameter: must hold only CIDR prefixes`,
		`cidrs_overlap(["10.0.0.0/8", null])`:  `"prefixes" parameter: must not hold a null`,
		`that(null, "Set the flag.")`:          "The condition is null, and must be true or false. Set the flag.",
		`http_success(200.5)`:                  `"status_code" parameter: must be a whole number`,
	} {
		// The loop keeps each call out of validation, where one error would hide those that need the secret.
		fmt.Fprintf(&outputs, "output \"o%d\" { value = [for _ in range(var.calls) : provider::assert::%s] }\n", len(want), call)
		want = append(want, message)
	}
	m := tftest.InitModule(t, valuesForCalls+`variable "calls" { default = 1 }`+"\n"+outputs.String())
	m.Want(1, "plan", "-var=secret=hunter2").Has(want...).Lacks("hunter2")
}
