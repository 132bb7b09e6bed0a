package plan_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

func planOf(t *testing.T, m *tftest.Module, config string) *plan.Plan {
	t.Helper()
	m.Write("main.tf", config)
	m.Want(0, "plan", "-out=tfplan")
	return parse(t, m.Want(0, "show", "-json", "tfplan").Stdout)
}

func TestAccChanges(t *testing.T) {
	t.Parallel()
	const kept = `resource "terraform_data" "a" {}` + "\n"
	forgetting := tftest.Feature{Name: "destroy = false in a removed block", Terraform: "1.7", OpenTofu: "1.10"}
	m := tftest.InitModule(t, kept)
	m.Want(0, "apply", "-auto-approve")
	for _, test := range []struct {
		config string
		need   *tftest.Feature
		want   result.Changes
	}{
		{config: kept + `output "o" { value = 1 }`, want: result.Changes{Outputs: 1}},
		{config: "resource \"terraform_data\" \"b\" {}\nmoved {\nfrom = terraform_data.a\nto = terraform_data.b\n}", want: result.Changes{Move: 1}},
		{config: kept + "resource \"terraform_data\" \"b\" {}\nimport {\nid = \"x\"\nto = terraform_data.b\n}", want: result.Changes{Import: 1}},
		{config: "removed {\nfrom = terraform_data.a\nlifecycle { destroy = false }\n}", need: &forgetting, want: result.Changes{Forget: 1}},
		{config: kept + `check "c" {
  data "assert" "scoped" { condition = true }
  assert {
    condition     = data.assert.scoped.passed
    error_message = "No."
  }
}`},
		{config: "ephemeral \"assert\" \"e\" { condition = true }\nresource \"terraform_data\" \"a\" { depends_on = [ephemeral.assert.e] }", need: &tftest.Ephemeral},
		{
			config: "resource \"terraform_data\" \"a\" { triggers_replace = 1 }\ndata \"assert\" \"late\" { condition = terraform_data.a.id != \"\" }",
			want:   result.Changes{Create: 1, Delete: 1, Read: 1},
		},
	} {
		if test.need != nil && !tftest.Terraform(t).Has(*test.need) {
			continue
		}
		if got := planOf(t, m, test.config).Changes(); got != test.want {
			t.Errorf("%s\n got %+v\nwant %+v", test.config, got, test.want)
		}
	}
}

func TestAccADeposedObjectIsDeletedWhileItsResourceStays(t *testing.T) {
	t.Parallel()
	const config = `
resource "terraform_data" "a" {
  triggers_replace = %d
  lifecycle {
    create_before_destroy = true
    postcondition {
      condition     = self.id == "" || %t
      error_message = "Stopped between the creation and the deletion."
    }
  }
}`
	m := tftest.NewModule(t, map[string]string{"main.tf": fmt.Sprintf(config, 1, true)})
	m.Want(0, "apply", "-auto-approve")
	m.Write("main.tf", fmt.Sprintf(config, 2, false))
	m.Want(1, "apply", "-auto-approve")

	p := planOf(t, m, fmt.Sprintf(config, 2, true))
	want := outcome{Exist: map[string]int{"terraform_data": 1}, Deleted: []string{"terraform_data.a"}}
	if diff := cmp.Diff(want, outcomeOf(p)); diff != "" || len(p.Resources) != 2 || p.Resources[1].Deposed == "" {
		t.Errorf("%d objects\n%s", len(p.Resources), diff)
	}
}
