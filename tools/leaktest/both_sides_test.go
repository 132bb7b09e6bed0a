package leaktest_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

// Each round folds a passphrase at other spaces, and makes other words of Terraform's a secret.
func TestAccASecretHidesItsCopiesAndNothingElse(t *testing.T) {
	t.Parallel()
	s := newSearch(t)
	s.UseProviders(tftest.Random)
	s.Write("tfassert.hcl", `
assert "own_text" {
  severity      = "warning"
  address       = "terraform_data.unrelated"
  condition     = self.input.stage == "none"
  error_message = "In prod or production, create no input like ${self.input.stage}: ${self.input.protected}."
}
assert "copies" {
  severity      = "warning"
  address       = "terraform_data.copies"
  condition     = self.input == null
  error_message = jsonencode(self.input)
}`)
	random, start := s.markers.random, s.markers.word("a passphrase")
	for s.round = 1; s.round <= 2; s.round++ {
		phrase := []string{start}
		for range 12 {
			phrase = append(phrase, strings.Repeat(" ", random.IntN(2))+s.markers.word("a passphrase"))
		}
		words := []string{"create", "input", "resource", "after", "apply", "change", "update", "actions", "Terraform", "known"}
		random.Shuffle(len(words), func(i, j int) { words[i], words[j] = words[j], words[i] })
		short := fmt.Sprintf("q%05d", random.IntN(1e5))
		s.markers.exact[short] = "a short secret"

		s.Write("up/main.tf", flag+fmt.Sprintf(`
resource "random_password" "p" {
  length  = 20
  special = false
}
resource "random_pet" "name" { prefix = "PUBLICNAME" }
resource "terraform_data" "keep" { input = random_password.p.result }
resource "terraform_data" "open" { input = "${random_pet.name.id}-copy" }
output "kept" { value = "pg://u:${terraform_data.keep.output}@host" }
output "name" { value = terraform_data.open.output }
output "secrets" {
  value     = { phrase = %q, short = %q }
  sensitive = true
}`, strings.Join(phrase, " "), short))
		s.Write("down/main.tf", reading("up")+fmt.Sprintf(`
variable "settings" { sensitive = true }
resource "terraform_data" "unrelated" { input = { stage = "prod", protected = true, text = "false", round = "r%d" } }
resource "terraform_data" "copies" {
  input = {
    yaml  = yamlencode({ a = "%s ${local.up.secrets.phrase} end" })
    short = "a-${local.up.secrets.short}"
    kept  = local.up.kept
    name  = local.up.name
  }
}`, s.round, strings.Repeat("x", random.IntN(60))))
		s.Write("down/terraform.tfvars", fmt.Sprintf(`settings = ["true", "false", "prod", "production", "%s"]`, strings.Join(words[:6], `", "`)))

		s.plan("the owner", 0, "deploy up")
		_, rest, _ := strings.Cut(s.Read("up/terraform.tfstate"), "pg://u:")
		s.markers.exact[rest[:20]] = "a password that a resource has copied"
		s.published.Reset()
		s.plan("the reader", 0, "deploy down")
		s.wantPublished("In prod or production, create no input like prod: true.", "PUBLICNAME",
			" will perform the following actions", `resource "terraform_data" "unrelated"`, "(known after apply)", " to change, ")
		if s.round == 1 {
			s.wantPublished("+   create\n", "+ input  = {", `stage     = "prod"`, "protected = true", `text      = "false"`)
		}
	}
}
