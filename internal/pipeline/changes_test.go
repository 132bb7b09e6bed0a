package pipeline_test

import (
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

func TestAccOnlyNeededProcessesStart(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"a/main.tf": data("x", "1"), "b/main.tf": data("x", "1"), "tfassert.hcl": forbidDeletes})
	p.run(0, "deploy", "*").roots("a=applied", "b=applied").started("apply=2 plan=2 show=4")
	p.run(0, "plan", "a", "b").roots("a=unchanged", "b=unchanged").started("plan=2").has(`"changes": false`)
	p.run(0, "apply").roots("a=unchanged", "b=unchanged").started("")

	p.Write("b/main.tf", data("x", "2"))
	p.run(0, "plan", "a", "b").roots("a=unchanged", "b=changed").started("plan=2 show=2").has(`"changes": true`)
	p.run(0, "apply").roots("a=unchanged", "b=applied").started("apply=1")
	p.run(0, "apply").roots("a=unchanged", "b=applied").started("")
	if left := p.glob("tfassert-out/plans/*/tfplan"); left != nil {
		t.Errorf("plans with secrets are left behind: %v", left)
	}
}

func TestAccEveryKindOfChangeCounts(t *testing.T) {
	t.Parallel()
	base := data("x", "1")
	for name, test := range map[string]struct {
		config string
		want   result.Changes
		needs  *tftest.Feature
	}{
		"output": {config: base + `output "o" { value = 1 }`, want: result.Changes{Outputs: 1}},
		"move":   {config: data("y", "1") + "moved {\n from = terraform_data.x\n to = terraform_data.y\n}", want: result.Changes{Move: 1}},
		"import": {
			config: base + "resource \"terraform_data\" \"y\" {}\nimport {\n to = terraform_data.y\n id = \"i\"\n}", want: result.Changes{Import: 1},
		},
		"forget": {
			config: "removed {\n from = terraform_data.x\n" + map[bool]string{false: "lifecycle { destroy = false }\n"}[tftest.Terraform(t).OpenTofu] + "}",
			want:   result.Changes{Forget: 1}, needs: &tftest.Removed,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if test.needs != nil {
				tftest.Need(t, *test.needs)
			}
			p := newProject(t, files{"main.tf": base})
			p.run(0, "deploy")
			p.Write("main.tf", test.config)
			root := p.run(0, "plan").roots(".=changed").result().Roots[0]
			if root.Changes != test.want || root.PlanText == "" {
				t.Errorf("got %+v, want %+v and a plan to read", root, test.want)
			}
			p.run(0, "apply").roots(".=applied")
			p.run(0, "plan", "--fail-on=changes").roots(".=unchanged")
		})
	}
}

func TestAccReadInCheckBlockIsNoChange(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"a/main.tf": data("x", "1"), "b/main.tf": "check \"c\" {\n" + reads("a") + `
  assert {
    condition     = data.terraform_remote_state.a.backend == "local"
    error_message = "No."
  }
}`})
	p.run(0, "deploy", "a")
	p.run(0, "plan", "b", "--fail-on=changes").roots("b=unchanged")
}

func TestAccDriftAlarm(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"main.tf": data("x", "1")})
	p.run(1, "plan", "--fail-on=changes").roots(".=changed")
	p.run(3, "deploy", "--fail-on=changes").started("")
	p.wantState("terraform.tfstate")
}

func TestAccAnyFailureWins(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"bad/main.tf": data("x", "var.nothing"), "good/main.tf": data("x", "1")})
	p.run(1, "plan", "--jobs=1", "good", "bad").roots("bad=failed", "good=changed")
	p.run(1, "plan", "--jobs=1", "bad", "good").roots("bad=failed", "good=changed").has("Reference to undeclared input variable (main.tf line 2)")
	p.run(1, "apply").roots("bad=failed", "good=applied")
}

func TestAccUnchangedRootIsStillReviewed(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"main.tf": data("x", "1") + `
variable "healthy" { default = true }
check "health" {
  assert {
    condition     = var.healthy
    error_message = "It is down."
  }
}`})
	p.run(0, "deploy")
	p.run(1, "plan", "--require=aws_cloudtrail").roots(".=blocked").started("plan=1")
	p.run(0, "plan", "--require=terraform_data").roots(".=unchanged").started("plan=1")
	p.Write("values.hcl", `forbid "ones" { where = self.input == 1 }`)
	p.run(1, "plan", "--rules=values.hcl").roots(".=blocked").started("plan=1 show=1")
	p.run(1, "plan", "--fail-on=warning", "--", "-var", "healthy=false", "-compact-warnings").roots(".=blocked").has("check_block")
	p.run(0, "plan", "--", "-var", "healthy=false").roots(".=unchanged").has("check_block")
	p.run(1, "apply", "--fail-on=warning").roots(".=blocked")
}

func TestAccNearMissIsJudgedOverTheWholeRun(t *testing.T) {
	t.Parallel()
	near := func(name string) string {
		return "forbid \"keep\" {\n address = \"terraform_data." + name + "\"\n actions = [\"delete\"]\n}"
	}
	p := newProject(t, files{"a/main.tf": data("database", "1"), "b/main.tf": data("databases", "1"), "tfassert.hcl": near("databases")})
	p.run(0, "plan", "a", "b", "--fail-on=warning").lacks("near_miss")
	// A root without a plan may have the address.
	p.Write("c/main.tf", data("databases", "var.nothing"))
	p.run(1, "plan", "a", "c").lacks("near_miss")

	p.Write("tfassert.hcl", near("databse"))
	p.run(1, "deploy", "a", "--fail-on=warning").roots("a=blocked").has("near_miss")
	p.run(1, "plan", "a", "b", "--fail-on=warning").roots("a=changed", "b=changed").has("near_miss")
	p.run(1, "apply").roots("a=skipped", "b=skipped").has("near_miss")
}

func TestAccDataSourceIsNoDrift(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"main.tf": tftest.RequiredProviders + data("x", "1") + `data "assert" "gate" { condition = true }`})
	p.run(0, "deploy")
	p.run(0, "plan", "--fail-on=changes", "--", "-refresh-only").roots(".=unchanged")
}

func TestAccRefreshOnlyRecordsDrift(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"main.tf": "resource \"local_file\" \"f\" {\n filename = \"made.txt\"\n content = 1\n}"})
	p.UseProviders(tftest.Local)
	p.run(0, "deploy")
	p.Write("made.txt", "edited")
	if root := p.run(0, "plan", "--", "-refresh-only").roots(".=changed").result().Roots[0]; len(root.DriftedResources) != 1 {
		t.Errorf("the drift is %v", root.DriftedResources)
	}
	p.run(0, "apply").roots(".=applied")
	p.wantState("terraform.tfstate")
}

func TestAccLoweredGateBlocks(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"main.tf": tftest.RequiredProviders + data("x", "var.size") + `
variable "open" { default = true }
variable "size" { default = 1 }
data "assert" "gate" { condition = var.open }`})
	p.run(0, "deploy")
	p.run(1, "plan", "--", "-var=open=false").roots(".=failed")

	p = p.with("TF_ASSERT_MAX_SEVERITY=warning")
	p.run(1, "plan", "--", "-var=open=false").roots(".=blocked").has("failed_gate")
	p.run(1, "deploy", "--", "-var=open=false", "-var=size=2").roots(".=blocked").started("plan=1 show=2")
	p.run(0, "deploy", "--", "-var=open=false", "-destroy").roots(".=applied")
}
