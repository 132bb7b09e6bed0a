package links_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/review/links"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

func TestAccSourceThatThePlanDoesNotApplyDecidesNothing(t *testing.T) {
	t.Parallel()
	const ignoring = "\nlifecycle { ignore_changes = [input] }\n"
	// Each result is that of Configured and then of Argument. Those of -refresh-only are the same without the source.
	cases := []struct{ before, after, saved, json, refreshed string }{
		{``, `input = "1"`, "true 1", "true 1", "? null"},
		{`input = "1"`, ``, "false null", "false null", "? 1"},
		{`input = "1"`, `input = "2"`, "true 2", "true 2", "? 1"},
		{``, `input = "1"` + ignoring, "? null", "? null", "? null"},
		{`input = "1"`, ignoring, "? 1", "false 1", "? 1"},
		{`input = "1"`, `input = "1"` + ignoring, "true 1", "true 1", "true 1"},
		{``, ignoring, "false null", "false null", "false null"},
		{``, "triggers_replace = 1\ninput = 2" + ignoring, "true 2", "true 2", "? null"},
		{`input = "1"`, `count = 0`, "? 1", "? 1", ""},
		{``, `count = 0`, "false null", "false null", ""},
	}
	var before, after string
	for i, test := range cases {
		before += fmt.Sprintf("resource \"terraform_data\" \"case%d\" {\n%s\n}\n", i, test.before)
		if test.after != "count = 0" {
			after += fmt.Sprintf("resource \"terraform_data\" \"case%d\" {\n%s\n}\n", i, test.after)
		}
	}
	module := tftest.NewModule(t, map[string]string{"main.tf": before})
	module.Want(0, "apply", "-auto-approve")
	if err := os.WriteFile(filepath.Join(module.Dir, "main.tf"), []byte(after), 0o600); err != nil {
		t.Fatal(err)
	}
	whole, refreshed := makePlan(t, module), makePlan(t, module, "-refresh-only")
	for i, test := range cases {
		check := func(name string, p planned, finder *links.Finder, want string) {
			r := p.byAddress[fmt.Sprint("terraform_data.case", i)]
			if got := describeConfigured(finder.Configured(r, "input")) + " " + describeDocument(finder.Argument(r, "input"), nil); got != want {
				t.Errorf("%q to %q, %s: got %s, want %s", test.before, test.after, name, got, want)
			}
		}
		check("saved", whole, whole.saved, test.saved)
		check("JSON", whole, whole.json, test.json)
		if test.refreshed != "" {
			check("refreshed", refreshed, refreshed.saved, test.refreshed)
			check("refreshed JSON", refreshed, refreshed.json, test.refreshed)
		}
	}
}
