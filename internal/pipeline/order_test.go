package pipeline_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

func exports(value string) string {
	return data("x", value) + `output "value" { value = ` + value + " }\n"
}

const upstreamValue = "data.terraform_remote_state.up.outputs.value"

// deployedPair has the root down, which may read the output of the root up. The next plan changes that output.
func deployedPair(t *testing.T, down string) *project {
	t.Helper()
	p := newProject(t, files{"up/main.tf": exports("1"), "down/main.tf": reads("up") + down, "tfassert.hcl": chain("up", "down")})
	p.run(0, "deploy").roots("up=applied", "down=applied")
	p.Write("up/main.tf", exports("2"))
	return p
}

func TestAccUnreviewedChangeInDependent(t *testing.T) {
	t.Parallel()
	p := deployedPair(t, data("x", upstreamValue))
	p.run(0, "plan").roots("up=changed", "down=unchanged")
	p.run(1, "apply").roots("up=applied", "down=outdated").started("apply=1 plan=1 show=2")
	p.run(1, "apply").roots("up=applied", "down=outdated").started("plan=1 show=2").has("1 -> 2")

	p.Write("up/main.tf", exports("3"))
	p.run(0, "plan").roots("up=changed", "down=changed")
	p.run(1, "apply").roots("up=applied", "down=outdated").has("differs from the reviewed plan in the change to terraform_data.x")
	p.run(0, "plan").roots("up=unchanged", "down=changed")
	p.run(0, "apply").roots("up=unchanged", "down=applied").started("apply=1")
}

func TestAccDependentIsAppliedFromItsNewPlan(t *testing.T) {
	t.Parallel()
	p := deployedPair(t, data("x", "0"))
	p.Write("down/main.tf", reads("up")+`variable "name" {}`+"\n"+data("x", "var.name"))
	p.Write("up/main.tf", `variable "name" {}`+"\n"+exports(`"upstream-2"`))
	p.run(0, "plan", "--", "-var", "name=given-to-plan")
	p.run(0, "apply").roots("up=applied", "down=applied")
	// The changes are the same in both plans, so only what the state has read can tell which one was applied.
	if !strings.Contains(p.Read("down/terraform.tfstate"), "upstream-2") {
		t.Error("down was applied with the old output")
	}
}

func TestAccNewOutputInAnUnknownValueIsUnreviewed(t *testing.T) {
	t.Parallel()
	p := deployedPair(t, data("x", "0"))
	p.Write("down/main.tf", reads("up")+data("id", "1")+data("x", `"${terraform_data.id.id}/${`+upstreamValue+`}"`))
	if down := p.run(0, "plan").result().Roots[1]; !slices.Equal(down.MayChangeAfter, []string{"up"}) {
		t.Errorf("down may change after %v", down.MayChangeAfter)
	}
	p.run(1, "apply").roots("up=applied", "down=outdated").has("data.terraform_remote_state.up")
}

func TestAccActionWithANewArgumentIsUnreviewed(t *testing.T) {
	t.Parallel()
	tftest.Need(t, tftest.Actions)
	p := newProject(t, files{"up/main.tf": exports(`"one"`), "tfassert.hcl": chain("up", "down"), "down/main.tf": reads("up")})
	p.UseProviders(tftest.Local)
	p.run(0, "deploy")
	p.Write("up/main.tf", exports(`"two"`))
	p.Write("down/main.tf", reads("up")+`
action "local_command" "touch" {
  config {
    command   = "touch"
    arguments = [`+upstreamValue+`]
  }
}
resource "terraform_data" "x" {
  lifecycle {
    action_trigger {
      events  = [after_create]
      actions = [action.local_command.touch]
    }
  }
}`)
	p.run(0, "plan").has("invoked_action")
	p.run(1, "apply").roots("up=applied", "down=outdated").has("the invocation of")
	if ran := append(p.glob("down/one"), p.glob("down/two")...); ran != nil {
		t.Errorf("the action has run: %v", ran)
	}

	p.run(0, "deploy", "down", "--", "-invoke=action.local_command.touch").roots("down=applied").has(`"invoke": 1`)
	if p.glob("down/two") == nil {
		t.Error("the reviewed action has not run")
	}
}

func TestAccDependentMustBeTheReviewedCode(t *testing.T) {
	t.Parallel()
	p := deployedPair(t, data("x", "0"))
	p.Write("down/main.tf", "variable \"suffix\" {}\nmodule \"m\" { source = \"../m\" }\n"+data("id", "1")+data("x", `"${terraform_data.id.id}${var.suffix}"`))
	const module = `resource "terraform_data" "y" {}`
	p.Write("m/main.tf", module)
	p = p.with("TF_VAR_suffix=a")
	p.run(0, "plan")

	p.with("TF_VAR_suffix=b").run(1, "apply").roots("up=applied", "down=outdated").has("the variable suffix")
	p.Write("m/main.tf", provisioned("y", "mark="+p.path("ran")))
	p.run(1, "apply").roots("up=applied", "down=outdated").has("or those of a module")
	if p.glob("ran") != nil {
		t.Error("a provisioner that nobody reviewed has run")
	}
	p.Write("m/main.tf", module)
	p.run(0, "apply").roots("up=applied", "down=applied")
}

func TestAccDependentMustHaveTheReviewedState(t *testing.T) {
	t.Parallel()
	source := files{"up/main.tf": exports("1"), "down/main.tf": "terraform {\n  backend \"local\" {}\n}\n" + data("x", "1"), "tfassert.hcl": chain("up", "down")}
	p := newProject(t, source)
	p.with("TF_CLI_ARGS_init=-backend-config=path=staging.tfstate").run(0, "plan")

	next := p.nextJob(source)
	next.with("TF_CLI_ARGS_init=-backend-config=path=production.tfstate").run(1, "apply").roots("up=applied", "down=outdated")
	next.wantState("down/production.tfstate")
	next.with("TF_CLI_ARGS_init=-backend-config=path=staging.tfstate").run(0, "apply").roots("up=applied", "down=applied")
}

func TestAccDependentIsReviewedAgainByThePlansRules(t *testing.T) {
	t.Parallel()
	p := deployedPair(t, "resource \"terraform_data\" \"x\" {\n  triggers_replace = "+upstreamValue+"\n}")
	p.run(0, "plan", "--forbid-destroy=terraform_data").roots("up=changed", "down=unchanged")
	p.run(1, "apply").roots("up=applied", "down=blocked")

	must(t, os.Remove(p.path("tfassert.hcl")))
	p.run(3, "apply").started("")
}

func TestAccIndirectDependentIsPlannedAgain(t *testing.T) {
	t.Parallel()
	p := deployedPair(t, data("x", upstreamValue))
	p.Write("middle/main.tf", "locals {}")
	p.Write("tfassert.hcl", chain("up", "middle", "down"))
	p.run(0, "plan")
	p.run(1, "apply").roots("up=applied", "middle=unchanged", "down=outdated")

	p.Write("up/main.tf", exports("3"))
	p.run(0, "plan", "--only=up", "--only=down")
	p.run(1, "apply").roots("up=applied", "down=outdated")
}

func TestAccWaiting(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"up/main.tf": exports("1"), "down/main.tf": reads("up") + data("x", upstreamValue), "tfassert.hcl": chain("up", "down")})
	p.run(0, "plan").roots("up=changed", "down=waiting").has("until up is applied")
	p.run(1, "apply").roots("up=applied", "down=outdated")
	p.wantState("down/terraform.tfstate")

	p.Write("up/main.tf", exports("1")+`output "added" { value = 1 }`)
	p.Write("down/main.tf", reads("up")+data("x", "data.terraform_remote_state.up.outputs.added"))
	p.run(0, "plan").roots("up=changed", "down=waiting")
	p.Write("down/main.tf", reads("up")+data("x", "data.terraform_remote_state.up.outputs.misspelt"))
	p.run(1, "plan").roots("up=changed", "down=failed")
	p.Write("down/main.tf", reads("up")+"locals { up = data.terraform_remote_state.up.outputs }\n"+data("x", `local.up["added"]`))
	p.run(0, "plan").roots("up=changed", "down=waiting").has("the new output added")
	p.Write("down/main.tf", reads("elsewhere"))
	p.run(1, "plan").roots("up=changed", "down=failed")
}

func TestAccWaitingForAFile(t *testing.T) {
	t.Parallel()
	down := map[string]string{
		"function": data("x", `file("${path.module}/../up/made.txt")`), "data": `data "local_file" "f" { filename = "../up/made.txt" }`,
		"misspelt": data("x", `file("../up/mde.txt")`), "own": `data "local_file" "f" { filename = "made.txt" }`,
	}
	p := newProject(t, files{"up/main.tf": "resource \"local_file\" \"f\" {\n filename = \"made.txt\"\n content = 1\n}"})
	p.UseProviders(tftest.Local)
	config := []string{chain("up")}
	for name, content := range down {
		p.Write(name+"/main.tf", content)
		config = append(config, fmt.Sprintf("root %q {\n dir = %[1]q\n depends_on = [\"up\"]\n}\n", name))
	}
	p.Write("tfassert.hcl", strings.Join(config, ""))
	p.run(1, "plan").roots("up=changed", "function=waiting", "data=waiting", "misspelt=failed", "own=failed").has("the new local_file.f")
}

func TestAccOwnMistakeIsNotWaiting(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"up/main.tf": exports("1"), "last/main.tf": data("x", "1"), "tfassert.hcl": chain("up", "down", "last")})
	p.Write("down/main.tf", reads("up")+`
variable "size" { default = 0 }
resource "terraform_data" "x" {
  lifecycle {
    precondition {
      condition     = var.size > 0
      error_message = "Not found."
    }
  }
}`)
	if last := p.run(1, "plan").roots("up=changed", "down=failed", "last=skipped").result().Roots[2]; last.SkippedBecause != "down" {
		t.Errorf("last is skipped because of %q", last.SkippedBecause)
	}
	for _, mistake := range []string{
		data("x", `file("polcy.json")`),
		reads("elsewhere"),
		tftest.RequiredProviders + reads("up") + "data \"assert\" \"gate\" {\n condition = false\n error_message = \"Unable to find remote state\"\n}",
	} {
		p.Write("down/main.tf", mistake)
		p.run(1, "plan").roots("up=changed", "down=failed", "last=skipped")
	}
}

func TestAccDestroyGoesBackwards(t *testing.T) {
	t.Parallel()
	p := deployedPair(t, data("x", upstreamValue))
	p.Write("tfassert.hcl", chain("up", "down")+strings.Replace(forbidDeletes, "{", "{\n  roots = [\"down\"]", 1))
	p.with("TF_CLI_ARGS_plan=-destroy").run(1, "deploy").roots("down=blocked", "up=skipped")
	p.wantState("up/terraform.tfstate", "x")

	p.Write("tfassert.hcl", chain("up", "down"))
	p.run(0, "plan", "--", "-destroy").roots("up=changed", "down=changed")
	p.run(0, "apply").roots("up=applied", "down=applied").has("[1/2] down: applied")
	p.wantState("up/terraform.tfstate")
}

func TestAccFailedApplyHoldsBackOnlyItsDependents(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{
		"up/main.tf": provisioned("x", "exit=1"), "down/main.tf": data("x", "1"), "other/main.tf": data("x", "1"),
		"tfassert.hcl": chain("up", "down") + chain("other"),
	})
	p.run(0, "plan")
	p.run(1, "apply", "--jobs=1").roots("up=failed", "down=skipped", "other=applied")
	p.run(1, "apply").roots("up=outdated", "down=skipped", "other=applied")
	p.wantState("down/terraform.tfstate")
}
