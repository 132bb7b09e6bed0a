package leaktest_test

import (
	"fmt"
	"strings"
	"testing"
)

const flag = `variable "from_flag" { sensitive = true }
terraform {
  backend "local" {}
}
`

func reading(name string) string {
	return flag + fmt.Sprintf(`data "terraform_remote_state" "up" {
  backend = "local"
  config  = { path = "../%s/terraform.tfstate" }
}
locals { up = data.terraform_remote_state.up.outputs }
`, name)
}

func TestAccNoSecretOfAnotherStateIsPublished(t *testing.T) {
	t.Parallel()
	s := newSearch(t)
	const public = `output "name" { value = "PUBLICVALUE" }` + "\n"
	s.plantFile("tfassert.hcl", rulesThatPrint)
	s.plantFile("a/main.tf", flag+public+`
resource "terraform_data" "copy" { input = var.from_flag }
output "copy" { value = terraform_data.copy.output }
output "password" {
  value     = "@password@"
  sensitive = true
}`)
	s.plantFile("b/main.tf", reading("a")+`
resource "terraform_data" "x" { input = [local.up.password, local.up.copy, local.up.name] }
output "url" { value = "pg://u:${data.terraform_remote_state.up.outputs.password}@host" }
output "name" { value = "FAR${data.terraform_remote_state.up.outputs.name}" }`)
	s.plantFile("c/main.tf", reading("b")+`resource "terraform_data" "x" { input = [local.up.url, local.up.name] }`)
	s.plantFile("d/main.tf", reading("elsewhere")+`resource "terraform_data" "x" { input = local.up }`)
	s.plantFile("elsewhere/terraform.tfstate", `{"version": 4, "terraform_version": "1.0.0", "serial": 1, "lineage": "x", "outputs": {
"token": {"type": "string", "sensitive": true, "value": "@unowned:word@"}, "vpc": {"type": "string", "value": "vpc-0123abcd"}}}`)

	s.plan("the owner", 0, "deploy a")
	s.published.Reset()
	s.plan("a reader alone", 0, "deploy b")
	s.wantPublished(`\"PUBLICVALUE\"`)
	s.published.Reset()
	s.plan("two roots downstream, and a state without an owner", 0, "deploy c d")
	s.wantPublished("FARPUBLICVALUE", "vpc-0123abcd")

	s.Write("a/main.tf", flag+public)
	s.Write("c/main.tf", flag)
	s.plantFile("b/main.tf", reading("a")+`resource "terraform_data" "x" { input = "literal" }`)
	s.plan("a removed output, and a removed reader", 0, "deploy a b c")
	s.wantPublished("will be destroyed", "will be updated in-place")
}

func TestAccNoOldSecretIsPublishedAfterHalfARotation(t *testing.T) {
	t.Parallel()
	s := newSearch(t)
	s.Write("main.tf", flag+`
resource "terraform_data" "x" { input = var.from_flag }
resource "terraform_data" "y" { input = { url = "pg://u:${terraform_data.x.output}@host" } }`)
	s.plan("the first secret", 0, "deploy")
	s.round++
	s.plan("half a rotation", 0, "deploy", "-target=terraform_data.x")
	s.published.Reset()
	s.plan("the other half", 0, "plan")
	s.plan("a destroy", 0, "plan", "-destroy")
	s.round++
	s.plan("another rotation", 0, "plan")
	s.Write("main.tf", flag+`resource "terraform_data" "x" { input = var.from_flag }`)
	s.plan("the copy is removed", 0, "plan")
	if !strings.Contains(s.published.String(), "terraform_data.y will be updated") {
		t.Error("no plan was published")
	}
}
