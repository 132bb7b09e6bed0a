package provider_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

// gatedBy returns a module with one resource behind a gate and one beside it. The gate's arguments may use var.ok.
func gatedBy(t *testing.T, arguments string) *tftest.Module {
	t.Helper()
	return tftest.InitModule(t, `
		variable "ok" {
			type    = bool
			default = false
		}
		data "assert" "gate" {
			`+arguments+`
		}
		resource "terraform_data" "guarded" { depends_on = [data.assert.gate] }
		resource "terraform_data" "unrelated" {}`)
}

func TestAccFailedReadFailsTheWholePlan(t *testing.T) {
	t.Parallel()
	m := gatedBy(t, "condition = var.ok")
	m.Want(1, "apply", "-auto-approve").Has(gateFailed).Lacks("Creating...")
	m.Want(1, "plan", "-out=saved").Has(gateFailed)
	if _, err := os.Stat(filepath.Join(m.Dir, "saved")); err != nil {
		t.Fatal("no plan file was written:", err)
	}
	m.Want(1, "apply", "saved").Has("Cannot apply incomplete plan").Lacks("Creating...")
}

func TestAccValidateReadsNoGate(t *testing.T) {
	t.Parallel()
	m := gatedBy(t, "count = var.ok ? 0 : 1\ncondition = false")
	m.Want(0, "validate")
	m.Want(0, "plan", "-var=ok=true")
	m.Want(1, "plan").Has(gateFailed)

	// The arguments of a block are validated even if it has no instance.
	m.Write("other.tf", `data "assert" "empty" { count = 0 }`)
	m.Want(1, "validate").Has("condition is null or missing.")
}

func TestAccThatRunsDuringValidate(t *testing.T) {
	t.Parallel()
	tftest.Need(t, tftest.Functions)
	gatedBy(t, `condition = provider::assert::that(var.ok, "Not today.")`).Want(0, "validate")
	gatedBy(t, "count = 0\n"+`condition = provider::assert::that(false, "Not today.")`).Want(1, "validate").Has("Not today.")
}

func TestAccTargetRunsOnlyTheGatesItDependsOn(t *testing.T) {
	t.Parallel()
	m := gatedBy(t, "condition = var.ok")
	m.Want(1, "plan", "-target=terraform_data.guarded").Has(gateFailed)
	m.Want(0, "apply", "-auto-approve", "-target=terraform_data.unrelated").Has("unrelated: Creation complete")
}

func TestAccRefreshOptionsStillRunTheGate(t *testing.T) {
	t.Parallel()
	m := gatedBy(t, "condition = var.ok")
	m.Want(0, "apply", "-auto-approve", "-var=ok=true")
	m.Want(1, "plan", "-refresh=false").Has(gateFailed)
	m.Want(1, "plan", "-refresh-only").Has(gateFailed)
}

func TestAccDestroyPastAFailingGate(t *testing.T) {
	t.Parallel()
	for name, condition := range map[string]string{"gate": "var.ok", "that": `provider::assert::that(var.ok, "Not today.")`} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if name == "that" {
				tftest.Need(t, tftest.Functions)
			}
			m := gatedBy(t, "condition = "+condition+"\nerror_message = \"Not today.\"")
			m.Want(0, "apply", "-auto-approve", "-var=ok=true")
			m.Want(1, "destroy", "-auto-approve").Has("Not today.").Lacks("Destroying...")
			m.Want(0, "plan", "-destroy", "-refresh=false").Has("2 to destroy")
			m.Env = append(m.Env, "TF_ASSERT_MAX_SEVERITY=warning")
			m.Want(0, "destroy", "-auto-approve").Has("Resources: 2 destroyed")
		})
	}
}

func TestAccGateInACheckBlockOnlyWarns(t *testing.T) {
	t.Parallel()
	m := tftest.InitModule(t, `
		variable "ok" { default = false }
		check "soft" {
			data "assert" "gate" { condition = var.ok }
			assert {
				condition     = data.assert.gate.passed
				error_message = "Unused."
			}
		}`)
	m.Want(0, "apply", "-auto-approve").Has("Warning: " + gateFailed)
	m.Want(0, "apply", "-auto-approve", "-var=ok=true")
	m.Want(2, "plan", "-detailed-exitcode", "-var=ok=true")
}

func TestAccTerraformsOwnConditionsAreNotDeferred(t *testing.T) {
	t.Parallel()
	m := tftest.NewModule(t, map[string]string{"main.tf": pendingChange + `
		variable "size" {
			default = 1
			validation {
				condition     = var.size > 0
				error_message = "Too small."
			}
		}
		resource "terraform_data" "guarded" {
			input = terraform_data.pending.id
			lifecycle {
				precondition {
					condition     = terraform_data.pending.input
					error_message = "Not today."
				}
			}
		}`})
	m.Want(1, "plan").Has("Not today.")
	m.Want(1, "plan", "-var=ok=true", "-var=size=0").Has("Too small.")
}
