package review_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/review"
)

func TestCredentialsInAModuleSourceAreNotShown(t *testing.T) {
	t.Parallel()
	governing := load(t, `assert "a" {;mode = "module";condition = self.source == "./m";error_message = "From ${self.source}";}`)
	for source, isShown := range map[string]bool{
		"git::https://hunter2@example.com/m.git":             false,
		"git::ssh://git:hunter2@example.com/m.git":           false,
		"git::ssh://example.com/m.git?ref=1&sshkey=hunter2":  false,
		"s3::https://example.com/m?aws_access_token=hunter2": false,
		"git::ssh://git@example.com/hunter2.git?ref=1":       true,
	} {
		p := planWith(t, fmt.Sprintf(`"configuration": {"root_module": {"module_calls": {"m": {"source": %q, "module": {}}}}}`, source))
		got := reviewWith(t, governing, p, review.Facts{}).Findings
		if len(got) != 1 || strings.Contains(fmt.Sprint(got), "hunter2") != isShown {
			t.Errorf("%s: got %+v", source, got)
		}
	}
}

// The JSON leaves out a dynamic block, which a rule must not take for one that is not there.
func TestAProviderArgumentThatTheJSONLacksIsUnknown(t *testing.T) {
	t.Parallel()
	p := planWith(t, `"configuration": {"root_module": {}, "provider_config": {"aws": {"name": "aws", "expressions": {"region": {"constant_value": "hunter2"}}}}}`)
	got := reviewWith(t, load(t, `
forbid "listed" {;mode = "provider";where = self.arguments.region == "hunter2";}
forbid "missing" {;mode = "provider";where = can(self.arguments.assume_role);}
forbid "whole" {;mode = "provider";where = contains(keys(self.arguments), "assume_role");}`), p, review.Facts{})
	wantFindings(t, got, outcome, "listed fail error provider.aws", "missing unknown error provider.aws", "whole unknown error provider.aws")
	if strings.Contains(fmt.Sprint(got), "hunter2") {
		t.Errorf("got %+v", got)
	}
}

func TestResourcesIsUnknownIfOneMayOrMayNotExist(t *testing.T) {
	t.Parallel()
	wantFindings(t, judge(t, `assert "a" {;mode = "plan";condition = length(resources("t")) < 9;}`, resource{address: "t.a", actions: "teleport"}),
		outcome, "a unknown error ")
}
