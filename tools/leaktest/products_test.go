package leaktest_test

import (
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

const rulesThatPrint = `
assert "values" {
  severity      = "warning"
  mode          = ["managed", "provider", "plan"]
  condition     = self == null
  error_message = jsonencode(self)
}`

// Only the provider's schema calls these attributes sensitive, and this provider quotes a path in an error.
func TestAccNoSecretOfAProviderIsPublished(t *testing.T) {
	t.Parallel()
	s := newSearch(t)
	s.UseProviders(tftest.Local, tftest.TLS)
	for s.round = 1; s.round <= 2; s.round++ {
		s.plantFile("tfassert.hcl", rulesThatPrint+`
assert "its_provider" {
  severity      = "warning"
  type          = "tls_private_key"
  condition     = resource.provider_arguments.proxy[0].username == ""
  error_message = upper(jsonencode(resource.provider_arguments))
}`)
		s.plantFile("main.tf", `
variable "from_flag" { sensitive = true }
resource "tls_private_key" "key" { algorithm = "ED25519" }
provider "tls" {
  proxy {
    url      = "http://127.0.0.1:1"
    username = "@provider_argument@"
    password = "@provider_password@"
  }
}
resource "local_sensitive_file" "key" {
  filename = "key"
  content  = "@declared_by_the_provider:round@"
}
resource "local_file" "copy" {
  filename = "copy"
  content  = "@declared_by_the_provider:round@"
}`)
		s.plan("a provider's secrets", 0, "deploy")
	}
	s.plantFile("missing.tf", `data "local_file" "missing" { filename = nonsensitive(var.from_flag) }`)
	s.plan("a provider's error", 1, "plan")
	if strings.Contains(s.published.String(), "PRIVATE KEY") {
		t.Error("the key that the provider made was published")
	}
	s.wantPublished("must be replaced", "provider.tls", "its_provider", "data.local_file.missing")
}

func TestAccNoEphemeralValueIsPublished(t *testing.T) {
	t.Parallel()
	tftest.Need(t, tftest.Ephemeral)
	s := newSearch(t)
	s.plantFile("tfassert.hcl", rulesThatPrint)
	s.plantFile("main.tf", tftest.RequiredProviders+`
variable "from_flag" { ephemeral = true }
resource "terraform_data" "a" {}
ephemeral "check_command" "login" {
  provider      = assert
  command       = @child cat exit=1@
  stdin         = var.from_flag
  error_message = "Wrong password: ${var.from_flag}"
  severity      = fileexists("FAIL") ? "error" : "warning"
}`)
	s.plan("an ephemeral value", 0, "plan")
	s.checkFolder("beside the plan", "out")
	s.Write("FAIL", "")
	s.plan("its gate fails", 1, "plan")
	s.wantPublished("ephemeral.check_command.login", "terraform_data.a")
}

// With an encrypted plan, no file under --out may hold a secret.
func TestAccOpenTofuPublishesNoSecret(t *testing.T) {
	t.Parallel()
	if !tftest.Terraform(t).OpenTofu {
		t.Skip("only OpenTofu encrypts plans, and has -show-sensitive")
	}
	s := newSearch(t)
	s.plantFile("tfassert.hcl", rulesThatPrint)
	s.plantFile("main.tf", `
variable "from_flag" { sensitive = true }
resource "terraform_data" "a" { input = [sensitive("@value@"), var.from_flag] }`)
	s.tfassert("-show-sensitive", 3, "plan", "--", "-show-sensitive")
	for variable, exitCode := range map[string]int{"TF_CLI_ARGS_plan": 3, "TF_CLI_ARGS_show": 1} {
		s.Env = append(s.Env, variable+"=-show-sensitive")
		s.tfassert(variable, exitCode, "plan", "--format=json", "--", "-var=from_flag="+s.secretOfRound("flag"))
		s.Env = s.Env[:len(s.Env)-1]
	}

	s.Write("encryption.tf", `
terraform {
  encryption {
    key_provider "pbkdf2" "key" {
      passphrase = var.from_flag
      iterations = 200000
    }
    method "aes_gcm" "method" { keys = key_provider.pbkdf2.key }
    plan { method = method.aes_gcm.method }
  }
}`)
	s.plan("an encrypted plan", 0, "plan")
	s.checkFolder("beside an encrypted plan", "out")
	s.wantPublished("terraform_data.a")
}

func TestAccAHeadingStaysInTheLogIfASecretWasMadeInTheSameApply(t *testing.T) {
	t.Parallel()
	s := newSearch(t)
	s.UseProviders(tftest.Local, tftest.Random)
	s.Write("main.tf", `
variable "from_flag" { sensitive = true }
resource "random_password" "p" { length = 20 }
resource "local_file" "a" {
  filename = "main.tf/below-a-file"
  content  = random_password.p.result
}`)
	s.plan("a new password", 1, "deploy")
	s.wantPublished("so it is only in the log (local_file.a, main.tf line 4)")
	s.plan("a password that the plan has", 1, "deploy")
	s.wantPublished("Error: Create local file error (local_file.a")
}
