package provider_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

// permitModule has a gate of the given mode that passes while the file "permit" exists.
func permitModule(t *testing.T, mode, arguments string) *tftest.Module {
	t.Helper()
	m := tftest.InitModule(t, `
		variable "generation" { default = 1 }
		resource "terraform_data" "pending" {}
		`+mode+` "check_command" "gate" {
			provider      = assert
			command       = `+tftest.ChildHCL("need=1:permit")+`
			error_message = "Not today."
			`+arguments+`
		}
		resource "terraform_data" "guarded" {
			triggers_replace = var.generation
			depends_on       = [`+mode+`.check_command.gate]
		}`)
	m.Write("permit", "x")
	return m
}

func revokePermit(t *testing.T, m *tftest.Module) {
	t.Helper()
	if err := os.Remove(filepath.Join(m.Dir, "permit")); err != nil {
		t.Fatal(err)
	}
}

func TestAccSavedPlanDoesNotReadAGateAgain(t *testing.T) {
	t.Parallel()
	m := permitModule(t, "data", "")
	m.Want(0, "plan", "-out=saved")
	revokePermit(t, m)
	m.Want(0, "apply", "saved").Has("guarded: Creation complete")
	m.Want(1, "plan").Has("Not today.")
}

func TestAccSavedPlanOpensAnEphemeralGateAfterDeletions(t *testing.T) {
	t.Parallel()
	tftest.Need(t, tftest.Ephemeral)
	m := permitModule(t, "ephemeral", "")
	m.Want(0, "apply", "-auto-approve")
	m.Want(0, "plan", "-out=saved", "-var=generation=2").Has("must be replaced")
	revokePermit(t, m)
	m.Want(1, "apply", "saved").Has("Not today.", "guarded: Destruction complete").Lacks("guarded: Creating")
	m.Want(0, "state", "list").Lacks("guarded")
}

func TestAccEphemeralGateWithAPendingDependency(t *testing.T) {
	t.Parallel()
	tftest.Need(t, tftest.Ephemeral)
	m := permitModule(t, "ephemeral", "depends_on = [terraform_data.pending]")
	revokePermit(t, m)
	if tftest.Terraform(t).OpenTofu {
		m.Want(0, "plan")
	} else {
		m.Want(1, "plan").Has("Not today.")
	}
	m.Want(1, "apply", "-auto-approve").Has("Not today.").Lacks("guarded: Creating")
}

func TestAccEphemeralGateWithAnUnknownArgumentWaits(t *testing.T) {
	t.Parallel()
	tftest.Need(t, tftest.Ephemeral)
	m := permitModule(t, "ephemeral", "stdin = terraform_data.pending.id")
	revokePermit(t, m)
	m.Want(0, "plan", "-out=saved")
	m.Want(1, "apply", "saved").Has("Not today.").Lacks("guarded: Creating")
}

func TestAccEphemeralGateUnderRefreshOnly(t *testing.T) {
	t.Parallel()
	tftest.Need(t, tftest.Ephemeral)
	m := permitModule(t, "ephemeral", "")
	m.Want(0, "apply", "-auto-approve")
	exitCode := 0
	if cli := tftest.Terraform(t); cli.OpenTofu {
		if cli.Version.String() != "1.11.5" {
			t.Skip("the guide speaks only of OpenTofu 1.11.5 here")
		}
		exitCode = 1
	}
	m.Want(exitCode, "plan", "-refresh-only").Lacks("Not today.")
}

func TestAccCommandIsDeferredLikeACondition(t *testing.T) {
	t.Parallel()
	m := permitModule(t, "data", "depends_on = [terraform_data.pending]")
	revokePermit(t, m)
	m.Want(0, "plan").Has(readDeferred)
	m.Write("insist.tf", `data "assert" "insist" {
		count     = data.check_command.gate.passed ? 0 : 1
		condition = true
	}`)
	m.Want(1, "plan").Has("Invalid count argument")
}
