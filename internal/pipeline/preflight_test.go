package pipeline_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

func preflight(name, arguments string, steps ...string) string {
	return fmt.Sprintf("preflight %q {\n  command = %s\n  %s\n}\n", name, tftest.ChildHCL(steps...), arguments)
}

func TestAccFailedPreflightStopsPlanAndApply(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"main.tf": data("x", "1")})
	p.Write("tfassert.hcl", preflight("account", "when = [\"plan\"]\nerror_message = \"Wrong account.\"", "out=printed-token", "exit=4"))
	p.run(1, "plan").roots(".=skipped").started("").has("Wrong account.", "printed-token")
	if results := p.Read("tfassert-out/results/result.json"); strings.Contains(results, "printed-token") || !strings.Contains(results, "Wrong account.") {
		t.Errorf("the results hold the command's output, or lack the message:\n%s", results)
	}
	p.Write("tfassert.hcl", "")
	p.run(1, "apply").roots(".=skipped").started("").has("Wrong account.")
}

func TestAccPreflightOfApply(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"a/main.tf": data("x", "1"), "b/main.tf": data("x", "1")})
	p.Write("policy/rules.hcl", preflight("thawed", `when = ["apply"]`, "need=1:thawed")+preflight("counted", "", "mark=runs"))
	p.run(0, "plan", "a", "b", "--rules=policy/rules.hcl")
	p.run(1, "apply").roots("a=skipped", "b=skipped").started("")
	p.run(1, "deploy", "a", "--rules=policy", "--out=other").roots("a=skipped").started("")

	must(t, os.Rename(p.path("policy"), p.path("moved")))
	p.Write("moved/thawed", "x")
	p.run(3, "apply").started("")
	p.Write("older/rules.hcl", "")
	p.run(3, "apply", "--rules=older").started("")
	p.run(0, "apply", "--rules=moved").roots("a=applied", "b=applied")
	if runs := p.Read("moved/runs"); len(runs) != 4 {
		t.Errorf("the preflight ran %d times in 4 runs", len(runs))
	}
}

func TestAccPreflightThatWarns(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"main.tf": "locals {}", "tfassert.hcl": preflight("soft", `severity = "warning"`, "exit=1")})
	p.run(0, "plan").roots(".=unchanged").has(`"rule": "soft"`)
	if findings := p.run(0, "apply").result().Findings; len(findings) != 1 {
		t.Errorf("apply reports %+v", findings)
	}
	p.run(1, "plan", "--fail-on=warning").roots(".=skipped")
	p.with("TF_ASSERT_ALLOW_COMMANDS=false").run(1, "plan").roots(".=skipped")
	p.Write("tfassert.hcl", "preflight \"soft\" {\n severity = \"warning\"\n commands = { one = [\"./missing\"] }\n}")
	p.run(1, "plan").roots(".=skipped").has("soft/one")
}
