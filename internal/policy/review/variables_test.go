package review_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/review"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/eval"
)

func TestAnEphemeralVariableIsNotItsDefault(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "main.tf"), []byte("variable \"skip\" {\nephemeral = true\ndefault = false\n}"), 0o600); err != nil {
		t.Fatal(err)
	}
	p := planWith(t, `"variables": {"skip": {"value": false}}, "configuration": {"root_module": {"variables": {"skip": {"default": false}}}}`)
	read := func() (*config.Tree, error) { return eval.Load(new(config.Loader), config.Root{Dir: dir}) }
	governing := load(t, `forbid "a" {;mode = "plan";where = plan.variables.skip;}`)
	wantFindings(t, reviewWith(t, governing, p, review.Facts{Source: read}), message,
		"The plan: plan.variables.skip is not known. A plan does not hold the value of an ephemeral variable.")
	wantFindings(t, reviewWith(t, governing, p, review.Facts{}), outcome, "a unknown error ")
}

func TestAMisspeltVariableIsANearMiss(t *testing.T) {
	t.Parallel()
	p := planWith(t, `"variables": {"stage": {"value": "dev"}}, "configuration": {"root_module": {"variables": {"stage": {}}}}`)
	for value, want := range map[string][]string{
		`try(plan.variables.stagee, "")`:                   {"stagee"},
		`lookup(plan.variables, "stagee", "")`:             {"stagee"},
		`try(self.variables.stagee, self.variables.stage)`: nil,
		`try(plan.variables.other, "")`:                    nil,
	} {
		wantFindings(t, reviewWith(t, load(t, `forbid "a" {;mode = "plan";where = `+value+` == "prod";}`), p, review.Facts{}), address, want...)
	}
}
