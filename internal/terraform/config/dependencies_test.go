package config_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/eval"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/configtest"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

// A state lists all that each resource waits for, however indirectly.
func TestAccDependenciesAgreeWithTheState(t *testing.T) {
	t.Parallel()
	actual := tftest.NewModule(t, nil)
	actual.UseProviders(tftest.TLS)
	actual.Dir = configtest.Write(t, configtest.Files{
		"main.tf": `
resource "terraform_data" "gate" {}
resource "terraform_data" "other" {}
locals {;a = terraform_data.gate.id;b = [local.a];}
resource "terraform_data" "by_local" { input = local.b }
resource "terraform_data" "by_depends_on" { depends_on = [terraform_data.by_local] }
resource "terraform_data" "by_count" { count = length(local.b) }
resource "terraform_data" "by_provisioner" {;provisioner "local-exec" { command = "echo ${local.a}" };}
resource "terraform_data" "by_trigger" {;lifecycle { replace_triggered_by = [terraform_data.gate] };}
resource "terraform_data" "by_condition" {;lifecycle {;precondition {;condition = local.a != "";error_message = "Empty.";};};}
resource "terraform_data" "shadowed" { input = [for local in [{ a = 1 }] : local.a] }
resource "tls_private_key" "key" { algorithm = "ED25519" }
resource "tls_cert_request" "by_dynamic" {
  private_key_pem = tls_private_key.key.private_key_pem
  dynamic "subject" {;for_each = [1];content { common_name = local.a };}
}
module "given" {;source = "./m";a = local.a;}
module "after" {;source = "./m";depends_on = [terraform_data.other];}
module "many" {;source = "./m";count = length(local.b);}
resource "terraform_data" "by_output" { input = module.given.from_a }
resource "terraform_data" "by_other_output" { input = module.given.constant }
resource "terraform_data" "by_indexed_output" { input = module.many[0].constant }
resource "terraform_data" "by_splat" { input = module.many[*].constant }
resource "terraform_data" "by_whole_value" { input = module.given }
resource "terraform_data" "by_whole_module" { depends_on = [module.given] }`,
		"m/main.tf": `variable "a" { default = 1 }
resource "terraform_data" "uses_a" { input = var.a }
resource "terraform_data" "alone" {}
output "from_a" { value = terraform_data.uses_a.id }
output "constant" { value = 1 }`,
	})
	actual.Want(0, "init")
	actual.Want(0, "apply", "-auto-approve")
	var state struct {
		Resources []struct {
			Module, Type, Name string
			Instances          []struct{ Dependencies []string }
		}
	}
	if err := json.Unmarshal([]byte(actual.Read("terraform.tfstate")), &state); err != nil {
		t.Fatal(err)
	}
	tree, err := eval.Load(new(config.Loader), config.Root{Dir: actual.Dir})
	if err != nil {
		t.Fatal(err)
	}
	dependencies := tree.Dependencies()
	for _, block := range []string{"terraform_data.gate", "terraform_data.other", "module.given.terraform_data.alone", "module.many.terraform_data.alone"} {
		dependents := dependencies.Dependents(block)
		for _, resource := range state.Resources {
			node, _ := tree.Find(resource.Module)
			address := strings.TrimPrefix(node.Address+"."+resource.Type+"."+resource.Name, ".")
			configtest.Expect(t, fmt.Sprint(address, " waits for ", block), dependents[address], slices.Contains(resource.Instances[0].Dependencies, block))
		}
	}
}

func TestFunctionCalls(t *testing.T) {
	t.Parallel()
	tree, top := configtest.ReadTree(t, config.Root{}, configtest.Files{
		"main.tf":   `module "a" { source = "./m" };module "b" { source = "./m" };locals { a = "provider::x::f()" };output "o" { value = [provider::x::f(1)] }`,
		"m/main.tf": `resource "x_y" "r" {;block { a = provider::x::f(1) };}`,
	})
	configtest.Expect(t, "calls", configtest.Relative(fmt.Sprint(tree.FunctionCalls("provider::x::f")), top), "[m/main.tf:2 main.tf:4]")
}
