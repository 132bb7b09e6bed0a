package config_test

import (
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/eval"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/configtest"
)

func TestOnlyWhatNoSecretCanReachIsPublic(t *testing.T) {
	t.Parallel()
	const blocks = `
variable "secret" { sensitive = true }
variable "open" {}
locals { settings = { name = var.open, password = var.secret } }
locals { both = { open = var.open, hidden = terraform_data.keep.output } }
locals { circle = local.circle.a }
resource "random_password" "p" { length = 20 }
resource "random_id" "suffix" { byte_length = 4 }
resource "terraform_data" "keep" { input = random_password.p.result }
resource "terraform_data" "stored" {;store { input = random_password.p.result };}
resource "terraform_data" "marked" { input = sensitive("a") }
resource "terraform_data" "each" {;for_each = { a = random_password.p };input = each.value.result;}
resource "terraform_data" "open" { input = [var.open, aws_db_instance.db.id] }
resource "terraform_data" "login" { input = vault_role.r.secret_id }
resource "vault_role" "r" {}
resource "aws_db_instance" "db" {;identifier = "db-${random_id.suffix.hex}";engine = "pg";password = random_password.p.result;}
resource "aws_s3_bucket" "named" { bucket = var.secret }
data "http" "h" { url = "https://x.test/${var.secret}" }
data "cloudinit_config" "c" {;dynamic "part" {;for_each = [var.secret];content { content = part.value };};}
data "terraform_remote_state" "up" { backend = "local" }
module "copy" {;source = "./m";a = random_password.p.result;}
module "open" {;source = "./m";a = var.open;}
module "absent" {;source = "a/b/c";name = var.open;password = var.secret;}
`
	for value, isPublic := range map[string]bool{
		`"a-${var.open}"`:                          true,
		`local.settings.name`:                      true,
		`aws_db_instance.db.endpoint`:              true,
		`aws_db_instance.db.engine`:                true,
		`terraform_data.keep.id`:                   true,
		`[for v in terraform_data.open.output: v]`: true,
		`module.open.copy`:                         true,
		`module.absent.vpc_id`:                     true,
		`upper(local.both.open)`:                   true,
		`local.both.hidden`:                        false,
		`local.both`:                               false,
		`local.circle.a`:                           true,
		`terraform_data.keep.output`:               false,
		`terraform_data.keep`:                      false,
		`terraform_data.stored.store.output`:       false,
		`terraform_data.marked.output`:             false,
		`terraform_data.each["a"].output`:          false,
		`terraform_data.login.output`:              false,
		`aws_s3_bucket.named.id`:                   false,
		`data.http.h.id`:                           false,
		`data.cloudinit_config.c.rendered`:         false,
		`data.terraform_remote_state.up.outputs.a`: false,
		`nonsensitive(local.settings.password)`:    false,
		`nonsensitive(random_password.p.result)`:   false,
		`module.copy.copy`:                         false,
		`module.copy`:                              false,
		`module.absent.anything`:                   false,
	} {
		dir := configtest.Write(t, configtest.Files{
			"main.tf":   blocks + `output "o" { value = ` + value + ` }`,
			"m/main.tf": `variable "a" {};resource "terraform_data" "a" { input = var.a };output "copy" { value = terraform_data.a.output }`,
		})
		tree, err := eval.Load(new(config.Loader), config.Root{Dir: dir})
		if err != nil || tree.Problems() != nil {
			t.Fatal(err, tree.Problems())
		}
		if got := tree.SecretsInOutput("o"); got.IsEmpty() != isPublic {
			t.Errorf("%s: got %+v", value, got)
		}
	}
}
