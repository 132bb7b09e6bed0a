package provider_test

import (
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

func TestAccEphemeralGatesStoreNothingAndRunAgain(t *testing.T) {
	t.Parallel()
	tftest.Need(t, tftest.Ephemeral)
	m := tftest.InitModule(t, `
variable "token" {
  type      = string
  ephemeral = true
}
ephemeral "assert" "long" {
  checks = { long = { condition = length(var.token) > 6, error_message = "The token is short." } }
}
ephemeral "check_command" "valid" {
  provider              = assert
  command               = `+tftest.ChildHCL("cat", "env=S", "mark=runs")+`
  stdin                 = var.token
  sensitive_environment = { S = var.token }
  expect_stdout         = "[0-9]$"
  error_message         = "The token has expired."
}
resource "terraform_data" "guarded" {
  depends_on = [ephemeral.assert.long, ephemeral.check_command.valid]
}`)
	withToken := func(token string) { m.Env = append(m.Env, "TF_VAR_token="+token) }

	withToken("short")
	m.Want(1, "plan").Has("The token is short.", "The token has expired.", "stdout: ***")

	withToken("hunter2")
	m.Want(0, "plan", "-out=plan")

	withToken("hunter-expired")
	m.Want(1, "apply", "plan").Has("The token has expired.").Lacks("Creating", "hunter-expired")

	withToken("hunter2")
	m.Want(0, "plan", "-out=plan")
	wantNoSecretInPlan(t, m)
	runs := m.Read("runs")
	m.Want(0, "apply", "plan").Has("terraform_data.guarded: Creation complete")
	if m.Read("runs") == runs {
		t.Error("the command did not run again")
	}
	wantNoSecret(t, "the state", m.Read("terraform.tfstate"))
}
