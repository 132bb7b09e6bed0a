package pipeline_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

func TestAccBlockedPlanIsNeverApplied(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"a/main.tf": data("x", "1"), "b/main.tf": data("x", "1"), "tfassert.hcl": forbidDeletes})
	p.run(0, "deploy", "a")
	p.Write("a/main.tf", data("y", "1"))
	p.run(1, "deploy", "a").roots("a=blocked")
	p.run(1, "plan", "a", "b").roots("a=blocked", "b=changed")
	if plans := p.glob("tfassert-out/plans/a-*/tfplan"); plans != nil {
		t.Errorf("the blocked plan can be applied by hand: %v", plans)
	}
	p.Write("tfassert.hcl", "")
	p.run(1, "apply").roots("a=blocked", "b=applied").has(`"rule": "keep"`)
	p.wantState("a/terraform.tfstate", "x")
}

func TestAccOnlyTheReviewedFileIsApplied(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"a/main.tf": data("a", "1"), "b/main.tf": data("b", "1"), "c/main.tf": data("c", "1"), "d/main.tf": data("d", "1")})
	p.run(0, "plan", "?")
	plans := p.glob("tfassert-out/plans/*/tfplan")
	must(t, os.Rename(plans[0], plans[1]))
	must(t, os.Truncate(plans[2], 100))
	p.Want(0, "-chdir=d", "apply", "-auto-approve")

	p.run(1, "apply").roots("a=outdated", "b=outdated", "c=outdated", "d=outdated").started("apply=1").
		has("is missing", "is not the file that was reviewed", "is stale")
	p.wantState("b/terraform.tfstate")
}

func TestAccPlanVoidsEarlierVerdicts(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"main.tf": data("x", "1")})
	for _, refused := range [][]string{{"plan", "--rules=missing.hcl"}, {"plan", "--", "-json"}, {"plan", "nowhere"}, {"plan", "--shard=3/2"}} {
		p.run(0, "plan")
		p.run(3, refused...)
		p.run(3, "apply").has("holds no finished plan").started("")
		p.run(3, "report", "tfassert-out")
	}
}

func TestAccMarkerOfAnEarlierRunIsIgnored(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"main.tf": data("x", "1")})
	p.run(0, "plan")
	p.run(0, "apply")
	marker := p.glob("tfassert-out/plans/*/finished")[0]
	content, err := os.ReadFile(marker)
	must(t, err)

	p.Write("main.tf", data("y", "1"))
	p.run(0, "plan")
	must(t, os.WriteFile(marker, content, 0o600))
	p.run(0, "apply")
	p.wantState("terraform.tfstate", "y")
}

func TestAccManifestIsChecked(t *testing.T) {
	t.Parallel()
	const name = "tfassert-out/plans/manifest.json"
	p := newProject(t, files{"main.tf": data("x", "1")})
	p.run(0, "plan")
	manifest := p.Read(name)
	for _, test := range []struct {
		old, changed, message string
		exitCode              int
	}{
		{`"format_version":"3"`, `"format_version":"4"`, "a newer tfassert", 3},
		{`"roots":[`, `"roots":`, "is damaged", 3},
		{`"after":[]`, `"after":["."]`, "is damaged", 3},
		{`"after":[]`, `"after":["other"]`, "is damaged", 3},
		{`"status":"changed"`, `"status":"novel"`, `"passed": false`, 1},
		{tftest.Terraform(t).Version.String(), "0.1.0", "Both steps need the same one", 1},
	} {
		p.Write(name, strings.ReplaceAll(manifest, test.old, test.changed))
		p.run(test.exitCode, "apply").has(test.message)
	}
	p.Write(name, manifest)
	p.run(3, "apply", "--", "-target=terraform_data.other").has("-target cannot change a saved plan")
	for _, command := range []string{"apply", "deploy"} {
		p.with("TF_CLI_ARGS_apply=-target=terraform_data.other").run(3, command).has("-target cannot change a saved plan")
	}
	p.wantState("terraform.tfstate")
}

func TestAccPlanIsBoundToItsCommit(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"main.tf": data("x", "1"), "function.zip": "reviewed"})
	git := func(args ...string) {
		t.Helper()
		cmd := exec.Command(tftest.Tool(t, "git"), append([]string{"-C", p.Dir, "-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("git %v: %v\n%s", args, err, out)
		}
	}
	git("init")
	git("add", ".")
	git("commit", "-m", "reviewed")
	p.run(0, "plan")

	p.Write("function.zip", "other")
	git("commit", "-am", "other")
	p.run(1, "apply").roots(".=outdated").has("Both steps need the same commit").started("")
	p.with("PATH=").run(1, "apply").roots(".=failed").has("git cannot tell").started("")
	// A merge makes another commit of the same files.
	git("revert", "--no-edit", "HEAD")
	p.run(0, "apply").roots(".=applied")
}

func TestAccPlanIsBoundToItsWorkspace(t *testing.T) {
	t.Parallel()
	source := files{"main.tf": data("x", "1")}
	p := newProject(t, source)
	p.Want(0, "workspace", "new", "blue")
	p.run(0, "plan")
	p.with("TF_WORKSPACE=green").run(1, "apply").roots(".=outdated").has("workspace blue, but green")

	next := p.nextJob(source)
	next.run(0, "apply")
	next.wantState("terraform.tfstate.d/blue/terraform.tfstate", "x")
	next.wantState("terraform.tfstate")
}

func TestAccPlanIsBoundToItsRoot(t *testing.T) {
	t.Parallel()
	b := newBackend(t)
	p := newProject(t, files{"app/main.tf": httpBackend + data("x", "1"), "tfassert.hcl": b.products(`{ a = "a", b = "b" }`)})
	p.run(0, "plan")
	p.nextJob(files{"app/main.tf": httpBackend + data("other", "1"), "tfassert.hcl": p.Read("tfassert.hcl")}).
		run(1, "apply").roots("app/a=outdated", "app/b=outdated").has("with other .tf files").started("")

	p.Write("tfassert.hcl", b.products(`{ a = "b" }`))
	p.run(1, "apply").roots("app/a=outdated", "app/b=outdated").has("backend_files changed", "no longer declare").started("")
}

func TestAccApplyInAFreshCheckout(t *testing.T) {
	t.Parallel()
	b := newBackend(t)
	source := files{
		"app/main.tf":  tftest.RequiredProviders + httpBackend + "data \"assert\" \"gate\" { condition = true }\nmodule \"m\" { source = \"../m\" }\n" + data("x", "var.product"),
		"m/main.tf":    data("inner", "path.module"),
		"tfassert.hcl": b.products(`["a", "b"]`),
	}
	p := newProject(t, source)
	p.run(0, "plan")

	source["app/main.tf"] = strings.ReplaceAll(source["app/main.tf"], "\n", "\r\n")
	next := p.nextJob(source)
	next.run(0, "apply").roots("app/a=applied", "app/b=applied").started("apply=2 init=2")
	if next.Read("app/.terraform.lock.hcl") != p.Read("app/.terraform.lock.hcl") || next.Read("tfassert-out/.gitignore") != "*\n" {
		t.Error("the lock file or .gitignore was not restored")
	}
	next.run(0, "plan").roots("app/a=unchanged", "app/b=unchanged").started("plan=2 show=2")
}

func TestAccEphemeralVariable(t *testing.T) {
	t.Parallel()
	tftest.Need(t, tftest.Ephemeral)
	p := newProject(t, files{"main.tf": "variable \"token\" {\n  type = string\n  ephemeral = true\n}\nvariable \"size\" {}\n" + data("x", "var.size")})
	p.run(0, "deploy", "--", "-var", "token=hunter2", "-var", "size=1").roots(".=applied")

	p.run(0, "plan", "--", "-var", "token=hunter2", "-var", "size=2")
	if strings.Contains(p.Read("tfassert-out/plans/manifest.json"), "hunter2") {
		t.Error("the ephemeral value is stored")
	}
	p.run(1, "apply").roots(".=failed")
	p.run(0, "apply", "--", "-var", "token=other").roots(".=applied")
}

func TestAccEncryptedPlan(t *testing.T) {
	t.Parallel()
	if !tftest.Terraform(t).OpenTofu {
		t.Skip("only OpenTofu encrypts plans")
	}
	p := newProject(t, files{"main.tf": data("x", `"only-in-the-plan"`) + `
variable "passphrase" { sensitive = true }
terraform {
  encryption {
    key_provider "pbkdf2" "k" {
      passphrase = var.passphrase
      iterations = 200000
    }
    method "aes_gcm" "m" { keys = key_provider.pbkdf2.k }
    plan { method = method.aes_gcm.m }
  }
}`})
	const passphrase = "-var=passphrase=correct-horse-battery-staple"
	p.run(0, "plan", "--", passphrase).roots(".=changed").has("only-in-the-plan")
	for _, name := range append(p.glob("tfassert-out/*/*.json"), p.glob("tfassert-out/plans/*/*")...) {
		if content, err := os.ReadFile(name); err != nil || strings.Contains(string(content), "correct-horse") || strings.Contains(string(content), "only-in-the-plan") {
			t.Errorf("%s holds the passphrase, or the plan in clear (%v)", name, err)
		}
	}
	p.run(1, "apply").roots(".=failed")
	p.run(0, "apply", "--", passphrase).roots(".=applied")
}
