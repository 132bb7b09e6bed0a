package provider_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

// The timing tests, with those of the function that and of the examples, prove the claims of docs/guides/when-does-a-gate-run.md.

const (
	readDeferred = "will be read during apply"
	gateFailed   = "Assertion failed"
	thatFailed   = "while calling provider::assert::that("
)

// pendingChange is what the gates below depend on. Its input is known at plan time, and its id is not.
const pendingChange = `
variable "ok" {
  type    = bool
  default = false
}
resource "terraform_data" "pending" { input = var.ok }
locals { through = terraform_data.pending.input }
`

// deferrals are gates whose condition is known to be false, yet whose read Terraform puts off.
// CHECK(...) marks that condition.
var deferrals = map[string]string{
	"unknown message": `data "assert" "gate" {
		condition     = CHECK(var.ok)
		error_message = timestamp()
	}`,
	"unknown neighbour in checks": `data "assert" "gate" {
		checks = {
			known   = { condition = CHECK(var.ok) }
			unknown = { condition = timestamp() != "" }
		}
	}`,
	"depends_on": `data "assert" "gate" {
		condition  = CHECK(var.ok)
		depends_on = [terraform_data.pending]
	}`,
	"depends_on of the module": `module "gate" {
		source     = "./gate"
		ok         = var.ok
		depends_on = [terraform_data.pending]
	}`,
	"direct reference": `data "assert" "gate" {
		condition = CHECK(terraform_data.pending.input)
	}`,
	"local with a precondition": `data "assert" "gate" {
		condition = CHECK(local.through)
		lifecycle {
			precondition {
				condition     = local.through != null
				error_message = "Unused."
			}
		}
	}`,
	"local with a postcondition": `data "assert" "gate" {
		condition = CHECK(local.through)
		lifecycle {
			postcondition {
				condition     = self.passed
				error_message = "Unused."
			}
		}
	}`,
}

func deferredModule(t *testing.T, gate, check string) *tftest.Module {
	t.Helper()
	address := "data.assert.gate"
	if strings.HasPrefix(gate, "module") {
		address = "module.gate"
	}
	wrap := func(config string) string { return checkMarker.ReplaceAllString(config, check) }
	m := tftest.NewModule(t, map[string]string{
		"main.tf": tftest.RequiredProviders + pendingChange + wrap(gate) + `
			resource "terraform_data" "guarded" { depends_on = [` + address + `] }`,
		"gate/main.tf": tftest.RequiredProviders + wrap(`
			variable "ok" {}
			data "assert" "gate" { condition = CHECK(var.ok) }`),
	})
	m.Want(0, "init")
	return m
}

var checkMarker = regexp.MustCompile(`CHECK\((.*?)\)`)

func TestAccDeferredGateLetsThePlanPass(t *testing.T) {
	t.Parallel()
	for name, gate := range deferrals {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := deferredModule(t, gate, "$1")
			m.Want(0, "plan", "-out=saved").Has(readDeferred).Lacks(gateFailed)
			m.Want(1, "apply", "saved").Has(gateFailed)
			m.Want(0, "state", "list").Has("terraform_data.pending").Lacks("guarded")
		})
	}
}

func TestAccThatStopsThePlanOfADeferredGate(t *testing.T) {
	t.Parallel()
	tftest.Need(t, tftest.Functions)
	for name, gate := range deferrals {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := deferredModule(t, gate, `provider::assert::that($1, "Not today.")`)
			m.Want(1, "apply", "-auto-approve").Has(thatFailed, "Not today.").Lacks("Creating...")
			m.Want(0, "apply", "-auto-approve", "-var=ok=true").Has(readDeferred, "guarded: Creation complete")
		})
	}
}

func TestAccGatesThatAreNotDeferred(t *testing.T) {
	t.Parallel()
	for name, gate := range map[string]string{
		"known value through a local": `data "assert" "gate" { condition = local.through }`,
		"for_each beside an unknown": `data "assert" "gate" {
			for_each  = { known = var.ok, unknown = timestamp() != "" }
			condition = each.value
		}`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tftest.InitModule(t, pendingChange+gate).Want(1, "plan").Has(gateFailed)
		})
	}
}

func TestAccUnknownConditionWaitsEvenWithThat(t *testing.T) {
	t.Parallel()
	tftest.Need(t, tftest.Functions)
	m := deferredModule(t, `data "assert" "gate" { condition = CHECK(terraform_data.pending.id == "") }`, `provider::assert::that($1, "Not today.")`)
	m.Want(0, "plan", "-out=saved").Has(readDeferred)
	m.Want(1, "apply", "saved").Has("Not today.")
	m.Want(0, "state", "list").Lacks("guarded")
}

func TestAccDeferredFailureDuringAReplacement(t *testing.T) {
	t.Parallel()
	const condition = `terraform_data.pending.output`
	for name, test := range map[string]struct {
		gate, lifecycle string
		survives        bool
	}{
		"gate":                  {condition, "", false},
		"create_before_destroy": {condition, "create_before_destroy = true", true},
		"precondition":          {"true", "precondition {\ncondition = " + condition + "\nerror_message = \"Not today.\"\n}", false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := tftest.InitModule(t, pendingChange+`
				data "assert" "gate" {
					condition     = `+test.gate+`
					error_message = "Not today."
				}
				resource "terraform_data" "guarded" {
					triggers_replace = var.ok
					depends_on       = [data.assert.gate]
					lifecycle {
						`+test.lifecycle+`
					}
				}`)
			m.Want(0, "apply", "-auto-approve", "-var=ok=true")
			m.Want(1, "apply", "-auto-approve").Has("must be replaced", "Not today.")
			if survives := m.Want(0, "state", "list").Count("guarded") > 0; survives != test.survives {
				t.Errorf("the resource survives: %t", survives)
			}
		})
	}
}
