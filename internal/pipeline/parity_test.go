package pipeline_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

// Each set of rules needs another part of a plan, so that every short cut for an unchanged root is taken.
func TestAccPlanAndReviewFindTheSame(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"main.tf": data("x", "1") + "module \"m\" { source = \"./m\" }\noutput \"o\" { value = 1 }", "m/main.tf": data("y", "2")})
	policies := map[string]string{
		"changes":       "forbid \"new\" {\n actions = [\"create\"]\n}",
		"mistyped type": "forbid \"keep\" {\n type = \"terraform_dta\"\n actions = [\"delete\"]\n}",
		"addresses":     "require \"trail\" {\n type = \"aws_cloudtrail\"\n}\nforbid \"nested\" {\n address = \"module.m.*\"\n}",
		"values":        "forbid \"ones\" {\n where = self.input == 1\n}",
		"configuration": "assert \"described\" {\n mode = \"output\"\n condition = self.description != \"\"\n}",
		"the run":       "assert \"staging\" {\n mode = \"plan\"\n condition = plan.workspace == \"staging\" && !plan.destroy\n}",
	}
	p.Want(0, "init")
	for _, state := range []string{"changed", "unchanged"} {
		p.Want(0, "plan", "-out=tfplan")
		for name, policy := range policies {
			p.Write("tfassert.hcl", policy)
			exitCode := map[bool]int{true: 0, false: 1}[state == "unchanged" && name == "changes"]
			planned := p.run(exitCode, "plan", "--fail-on=warning").result()
			reviewed := p.run(exitCode, "review", "tfplan", "--fail-on=warning").result()
			if diff := cmp.Diff(reviewed.Findings, planned.Findings, cmpopts.IgnoreFields(result.Finding{}, "Root", "Plan")); diff != "" {
				t.Errorf("%s root, rules on %s (-review +plan):\n%s", state, name, diff)
			}
		}
		p.Want(0, "apply", "tfplan")
	}
}
