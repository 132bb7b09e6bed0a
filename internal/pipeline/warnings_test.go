package pipeline

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/workdir"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
)

func TestAWarningIsOneFindingForItsBlockAndQuotesNoUnknownSecret(t *testing.T) {
	t.Parallel()
	warning := func(summary, address string) cli.Diagnostic {
		return cli.Diagnostic{Severity: "warning", Summary: summary, Address: address}
	}
	p := newFakeProject(t)
	root := p.add(plansWith(object{"resource_changes": []any{}}, workdir.Planned{Warns: true, Warnings: cli.Diagnostics{
		warning("Old engine", "db_server.a[1]"), warning("Old engine", "db_server.a[0]"),
		warning("hunter2 is weak", "db_user.a"), warning("Assertion failed: hunter2", "ephemeral.assert.a"),
		warning("Resource targeting is in effect", ""),
	}}, nil))
	root.Tree = p.read(`
ephemeral "random_password" "e" {}
resource "db_server" "a" { count = 2 }
resource "db_user" "a" { password_wo = ephemeral.random_password.e.result }
`)
	var got []string
	for _, finding := range p.want("plan", result.Unchanged).Findings {
		got = append(got, finding.Rule+": "+finding.Message)
	}
	const rest = " The rest is in Terraform's output."
	want := []string{
		"gate_warning: ephemeral.assert.a failed." + rest,
		"terraform_warning: Old engine (db_server.a)." + rest,
		"terraform_warning: " + headingInLog + " (db_user.a)." + rest,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
