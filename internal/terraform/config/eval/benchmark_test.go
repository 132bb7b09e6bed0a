package eval_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/eval"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/configtest"
)

// BenchmarkThousandRoots does for each root what a selection by changes does, on one core.
func BenchmarkThousandRoots(b *testing.B) {
	const roots = 1000
	contents := configtest.Files{"shared/main.tf": `variable "name" { type = string };variable "upstream" {}
resource "terraform_data" "this" { input = { name = var.name, upstream = var.upstream, tags = merge({ a = "b" }, { name = lower(var.name) }) } }
output "id" { value = terraform_data.this.id }`}
	for i := range roots {
		contents[fmt.Sprint(i, "/main.tf")] = fmt.Sprintf(`terraform {;backend "local" { path = "state" };}
data "terraform_remote_state" "upstream" {;backend = "local";config = { path = "../%d/state" };}
module "app" {;source = "../shared";name = "app-%d";upstream = data.terraform_remote_state.upstream.outputs.id;}
output "id" { value = module.app.id }`, i-1, i)
	}
	top := configtest.Write(b, contents)
	b.ReportAllocs()
	for b.Loop() {
		var loader config.Loader
		for i := range roots {
			dir := filepath.Join(top, fmt.Sprint(i))
			tree, err := eval.Load(&loader, config.Root{Dir: dir, Workspace: "default"})
			if err != nil {
				b.Fatal(err)
			}
			if e := eval.New(tree); len(e.Backend()) != 1 || len(e.RemoteStates()) != 1 || len(e.Paths()) != 1 {
				b.Fatal(dir)
			}
		}
	}
}
