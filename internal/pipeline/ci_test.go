package pipeline_test

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

func TestAccShards(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"up/main.tf": exports("1"), "down/main.tf": "locals {}", "other/main.tf": "locals {}", "tfassert.hcl": chain("up", "down") + chain("other")})
	p.run(0, "plan", "--shard=1/3", "--out=1").roots("up=changed", "down=unchanged")
	p.run(0, "plan", "--shard=2/3", "--out=2").roots("other=unchanged")
	p.run(0, "plan", "--shard=3/3", "--out=3").roots()
	must(t, os.CopyFS(p.path("copy"), os.DirFS(p.path("1/results"))))

	p.with("GITHUB_ACTIONS=true", "GITHUB_OUTPUT="+p.path("outputs")).run(0, "report", "3", "copy", "2").roots("up=changed", "down=unchanged", "other=unchanged")
	if outputs := p.Read("outputs"); outputs != "changes=true\nchanged_count=1\nfailed_count=0\nready_count=1\nwaiting_count=0\n" {
		t.Errorf("the outputs are %q", outputs)
	}
	p.run(0, "report", "[123]", "--format=markdown").has(`resource "terraform_data" "x"`)
	p.run(1, "report", "1", "2", "3", "--fail-on=changes")
	p.run(3, "report", "2", "3").has("no result for shard 1/3")
	p.run(3, "report", "1", "copy", "2", "3").has("shard 1/3 is given twice")

	p.run(0, "apply", "--out=1").roots("up=applied", "down=unchanged")
	p.run(0, "apply", "--out=3").roots()
	p.run(3, "report", "1", "2", "3").has("cannot be merged")
	p.run(0, "plan", "--shard=1/3", "--out=1", "--only=up")
	p.run(0, "plan", "--shard=3/3", "--out=3")
	p.run(3, "report", "1", "2", "3").has("different sets of roots")
}

func TestAccTerraformsTextIsNoCICommand(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"main.tf": data("x", `"one\n::error::injected\n##vso[task.complete]injected\n##[error]injected\n"`)})
	command := regexp.MustCompile(`(?m)^\s*::error::injected|##vso\[task.complete|##\[error\]injected`)
	for system, format := range map[string]string{"GITHUB_ACTIONS=true": "text", "TF_BUILD=True": "markdown", "GITLAB_CI=true": "json"} {
		if log := p.with(system).run(0, "plan", "--format="+format).has("injected").output(); command.MatchString(log) {
			t.Errorf("with %s, the log holds a command:\n%s", system, log)
		}
	}
	p.with("GITLAB_CI=true").run(0, "plan")
	if env := p.Read("tfassert-out/results/gitlab.env"); !strings.Contains(env, "changes=true\n") {
		t.Errorf("the dotenv file is %q", env)
	}
}

func TestAccResultsHoldNoSecret(t *testing.T) {
	t.Parallel()
	const variable = "variable \"secret\" { sensitive = true }\n"
	p := newProject(t, files{
		"changed/main.tf": variable + data("x", "var.secret") + "output \"o\" {\n value = var.secret\n sensitive = true\n}\n" + `
check "c" {
  assert {
    condition     = var.secret == ""
    error_message = "Not empty."
  }
}`,
		"failed/main.tf": tftest.RequiredProviders + variable + "data \"assert\" \"gate\" {\n condition = false\n error_message = var.secret\n}",
	}).with("GITLAB_CI=true")
	for _, command := range []string{"plan", "apply"} {
		args := map[string][]string{"plan": {"*ed", "--", "-var=secret=hunter2"}}[command]
		if run := p.run(1, append([]string{command}, args...)...); strings.Contains(run.stdout.String(), "hunter2") {
			t.Errorf("the report of %s holds the secret:\n%s", command, &run.stdout)
		}
		for _, name := range p.glob("tfassert-out/results/*") {
			if content, err := os.ReadFile(name); err != nil || strings.Contains(string(content), "hunter2") {
				t.Errorf("after %s, %s holds the secret (%v)", command, name, err)
			}
		}
	}
}

// Azure Pipelines ends a PowerShell step with the last program's exit code.
func TestAccPowerShellStep(t *testing.T) {
	t.Parallel()
	pwsh := tftest.Tool(t, "pwsh")
	p := newProject(t, files{"main.tf": "variable \"size\" {}\n" + data("x", "var.size"), "prod.tfvars": "size = 1"}).with("TF_BUILD=True")
	step := func(flag string) *execution {
		e := p.prepare("plan")
		p.Write("step.ps1", "$ErrorActionPreference = 'Stop'\n& '"+strings.Join(e.cmd.Args, "' '")+"' -- "+flag+"\nexit $LASTEXITCODE\n")
		cmd := exec.Command(pwsh, "-NoProfile", "-NonInteractive", "-File", "step.ps1")
		cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = e.cmd.Dir, e.cmd.Env, e.cmd.Stdout, e.cmd.Stderr
		e.cmd = cmd
		return e.start()
	}
	step("--var-file=prod.tfvars").wait(0).roots(".=changed").has("##vso[task.setvariable variable=changes;isOutput=true]true")
	step("-var-file=prod.tfvars").wait(3).has("two dashes: --var-file=VALUE")
}
