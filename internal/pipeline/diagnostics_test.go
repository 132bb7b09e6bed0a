package pipeline

import (
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/workdir"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
)

func TestAHeadingIsPublishedOnlyIfTheProvidersSecretsAreKnown(t *testing.T) {
	t.Parallel()
	const blocks = `
variable "password" { sensitive = true }
variable "dotted" {
  sensitive = true
  default   = "hunter2."
}
locals { shouted = "--key ${upper(var.password)}" }
resource "random_password" "old" {}
resource "random_password" "new" {}
ephemeral "random_password" "e" {}
`
	password := func(name string, unknown bool) object {
		r := resourceChange("create", nil, object{})
		r["address"], r["type"], r["name"] = "random_password."+name, "random_password", name
		r["change"].(object)["after_unknown"] = object{"result": unknown, "id": true}
		r["change"].(object)["after_sensitive"] = object{"result": true}
		return r
	}
	place := &cli.Range{Filename: "main.tf", Start: cli.Position{Line: 1}}
	refused := cli.Diagnostic{Summary: "refused", Address: "db_user.a", Range: place}
	const ephemeral = "ephemeral.random_password.e.result"
	for _, test := range []struct {
		argument, token string
		failure         cli.Diagnostic
		want            string
	}{
		{"a = [var.password, random_password.old.result, random_password.new.id]", "var.password", refused, "refused"},
		{"a = random_password.new.result", "var.password", refused, headingInLog + " (db_user.a, main.tf line 1)"},
		{"a = " + ephemeral, "var.password", refused, headingInLog},
		{`password = "literal"`, "var.password", refused, headingInLog},
		{"a = var.password", "var.password", cli.Diagnostic{Summary: "Assertion failed: given-pa...", Address: "db_user.a"}, "Assertion failed (db"},
		{"a = var.dotted", "var.password", cli.Diagnostic{Summary: "Assertion failed: hunter2", Address: "db_user.a"}, "Assertion failed: (sens"},
		{"a = upper(var.password)", "var.password", refused, headingInLog},
		{"a = local.shouted", "var.password", refused, headingInLog},
		{"a = substr(random_password.old.result, 0, 9)", "var.password", refused, headingInLog},
		{"a = [upper(random_password.old.length), trimspace(var.password)]", "var.password", refused, "refused"},
		{"", "base64decode(var.password)", refused, headingInLog},
		{"", "base64decode(var.password)", cli.Diagnostic{Summary: "refused"}, headingInLog},
		{"", ephemeral, refused, headingInLog},
		{"", `"literal"`, refused, headingInLog},
		{"", ephemeral, cli.Diagnostic{Summary: "refused"}, headingInLog},
		{"", ephemeral, cli.Diagnostic{Summary: "refused", Address: "db_user.gone"}, headingInLog},
		{"", ephemeral, cli.Diagnostic{Summary: "Invalid index", Range: place}, "Invalid index"},
		{"", ephemeral, cli.Diagnostic{Summary: "Saved plan is stale"}, "Saved plan is stale"},
		{"", ephemeral, cli.Diagnostic{Summary: "Assertion failed: refused", Address: "db_user.a"}, "Assertion failed (db"},
	} {
		p := newFakeProject(t)
		root := p.add(plans(object{"resource_changes": []any{password("old", false), password("new", true)}}))
		root.Tree = p.read(blocks + `provider "db" { token = ` + test.token + " }\n" + `resource "db_user" "a" { ` + test.argument + ` }`)
		root.apply = func(object) error { return &workdir.Failure{Errors: cli.Diagnostics{test.failure}} }
		if got := p.want("deploy", result.Failed).Roots[0].Message; !strings.Contains(got, "\nError: "+test.want) {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}

func TestAGatesHeadingKeepsItsMessageButNoPartOfASecret(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ block, argument, summary, want string }{
		{"check_command", `command = ["login ${var.password}"]`, "Command check failed: tail", "Command check failed: Log in ("},
		{"check_command", `command = ["login"]`, "Command check failed: login", "Command check failed: login: Log in ("},
		{"assert_http", `url = "https://${var.password}@a"`, "HTTP check failed: head", "HTTP check failed: Log in ("},
		{"assert", `condition = can(regex("^a", var.password))`, "Assertion failed", "Assertion failed: Log in ("},
		{"assert_http", `url = "https://a"`, "HTTP check failed: a", "HTTP check failed: a: Log in ("},
	} {
		p := newFakeProject(t)
		root := p.add(plans(object{"resource_changes": []any{resourceChange("create", nil, object{})}}))
		root.Tree = p.read(`variable "password" { sensitive = true }
resource "` + test.block + `" "a" {
  error_message = "Log in."
  stdin         = var.password
  ` + test.argument + "\n}")
		failure := cli.Diagnostic{Summary: test.summary, Detail: "Log in.", Address: test.block + ".a"}
		root.apply = func(object) error { return &workdir.Failure{Errors: cli.Diagnostics{failure}} }
		if got := p.want("deploy", result.Failed).Roots[0].Message; !strings.Contains(got, "\nError: "+test.want) {
			t.Errorf("%s: got %q", test.argument, got)
		}
	}
}
