package pipeline_test

import (
	"fmt"
	"testing"
)

func TestAccFilesOfADeletionAndOfAFilesetAreBound(t *testing.T) {
	t.Parallel()
	const cleanup = `resource "terraform_data" "old" {
  count = %d
  provisioner "local-exec" {
    when    = destroy
    command = file("cleanup.sh")
  }
}
`
	p := newProject(t, files{"main.tf": fmt.Sprintf(cleanup, 1), "cleanup.sh": "echo reviewed", "pages/a": ""})
	p.run(0, "deploy")
	p.Write("main.tf", fmt.Sprintf(cleanup, 0)+data("first", "1")+
		data("list", `"${terraform_data.first.id}${join(",", fileset("pages", "*"))}"`))
	p.run(0, "plan")
	p.Write("cleanup.sh", "echo edited")
	p.run(1, "apply").roots(".=outdated").has("the file cleanup.sh")
	p.run(0, "plan")
	p.Write("pages/b", "")
	p.run(1, "apply").roots(".=outdated").has("the files pages/*")
	p.wantState("terraform.tfstate", "old")
	p.run(0, "plan")
	p.run(0, "apply").roots(".=applied")
}

func TestAccDependentIsComparedByTheOutputsThatItReads(t *testing.T) {
	t.Parallel()
	outputs := func(changed string) (config string) {
		for _, name := range []string{"a", "b", "c", "d", "e", "unread"} {
			config += fmt.Sprintf("output %q { value = \"%t\" }\n", name, name == changed)
		}
		return config
	}
	down := reads("up") + `
locals {
  one    = data.terraform_remote_state.up.outputs.a
  all    = data.terraform_remote_state.up.outputs
  nested = { up = try(local.all, {}), other = local.all.unread }
}
module "m" {
  source = "./m"
  up     = local.all
}
resource "terraform_data" "first" {}
resource "terraform_data" "x" {
  input = join("", [
    terraform_data.first.id, local.one, local.nested.up.b, lookup(local.all, "c", ""), try(local.all.absent, ""), module.m.up.d,
  ])
  provisioner "local-exec" { command = "echo ${local.all["e"]}" }
}`
	for _, changed := range []string{"a", "b", "c", "d", "e", "unread"} {
		t.Run(changed, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, files{
				"tfassert.hcl": chain("up", "down"), "up/main.tf": outputs(""), "down/main.tf": down,
				"down/m/main.tf": "variable \"up\" {}\noutput \"up\" { value = var.up }",
			})
			p.Want(0, "-chdir=up", "apply", "-auto-approve")
			p.Write("up/main.tf", outputs(changed))
			p.run(0, "plan")
			if changed == "unread" {
				p.run(0, "apply").roots("up=applied", "down=applied")
			} else {
				p.run(1, "apply").roots("up=applied", "down=outdated").has("data.terraform_remote_state.up has read")
			}
		})
	}
}

func TestAccDependentIsComparedByWhereItConnects(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"tfassert.hcl": chain("up", "down"), "up/main.tf": `output "host" { value = "a" }`})
	p.Write("down/main.tf", reads("up")+`resource "terraform_data" "x" {
  connection { host = data.terraform_remote_state.up.outputs.host }
  provisioner "local-exec" { command = "echo" }
}`)
	p.Want(0, "-chdir=up", "apply", "-auto-approve")
	p.Write("up/main.tf", `output "host" { value = "b" }`)
	p.run(0, "plan")
	p.run(1, "apply").roots("up=applied", "down=outdated")
}
