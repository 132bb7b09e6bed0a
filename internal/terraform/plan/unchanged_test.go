package plan_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

func identities(p *plan.Plan) (lines []string) {
	for _, r := range p.Resources {
		lines = append(lines, fmt.Sprintln(r.Address, r.Deposed, r.Module, r.Mode, r.Type, r.Name, r.Provider, r.Does, r.Exists()))
	}
	slices.Sort(lines)
	return lines
}

func TestAccUnchangedPlanHasTheResourcesOfItsJSON(t *testing.T) {
	t.Parallel()
	m := tftest.NewModule(t, map[string]string{
		"main.tf": tftest.RequiredProviders + `
variable "key" { default = "a.b [c] 'd'" }
provider "assert" { alias = "other" }
data "assert" "gate" {
  provider  = assert.other
  condition = true
}
resource "terraform_data" "counted" { count = 2 }
resource "terraform_data" "none" { count = 0 }
resource "terraform_data" "keyed" { for_each = toset([var.key, "0", ""]) }
module "m" {
  source   = "./m"
  for_each = toset(["x.y", "é\"$"])
}`,
		"m/main.tf":   "module \"n\" { source = \"./n\" }\nresource \"terraform_data\" \"module\" { count = 1 }",
		"m/n/main.tf": tftest.RequiredProviders + `data "assert" "inner" { condition = true }`,
	})
	m.Want(0, "init")
	m.Want(0, "apply", "-auto-approve")
	file := filepath.Join(m.Dir, "plan")

	for _, flag := range []string{"-refresh=true", "-refresh=false", "-refresh-only", "-target=terraform_data.counted"} {
		m.Want(0, "plan", "-out=plan", flag).Has("No changes.")
		want := identities(parse(t, m.Want(0, "show", "-json", "plan").Stdout))
		got, ok := plan.ReadUnchanged(file)
		if !ok || len(want) != 10 {
			t.Fatalf("%s: got %t for %q", flag, ok, want)
		}
		if diff := cmp.Diff(want, identities(got)); diff != "" {
			t.Errorf("%s:\n%s", flag, diff)
		}
	}

	for _, key := range []string{"${a} %{b} $${c} $", "a\"b\\\n\t\x01é<\u2028😀\U000e0001"} {
		m.Want(0, "apply", "-auto-approve", "-var=key="+key)
		m.Want(0, "plan", "-out=plan", "-var=key="+key)
		want := identities(parse(t, m.Want(0, "show", "-json", "plan").Stdout))
		if got, ok := plan.ReadUnchanged(file); !ok || !slices.Equal(identities(got), want) {
			t.Errorf("the key %q is not spelt as in %q", key, want)
		}
	}
	if _, ok := plan.ReadUnchanged(filepath.Join(m.Dir, "terraform.tfstate")); ok {
		t.Error("a file that is no archive was accepted")
	}
}
