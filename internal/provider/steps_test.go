package provider_test

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/knownvalue"
	"github.com/hashicorp/terraform-plugin-testing/statecheck"
	"github.com/hashicorp/terraform-plugin-testing/tfjsonpath"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/provider"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

// runSteps serves the provider from the test's own process, where the race detector sees it.
// After each step that applies, the next plan must be empty.
func runSteps(t *testing.T, steps ...resource.TestStep) {
	t.Helper()
	tftest.PreparePluginTesting(t)
	for i := range steps {
		steps[i].Config = tftest.RequiredProviders + steps[i].Config
	}
	resource.UnitTest(t, resource.TestCase{
		ProtoV6ProviderFactories: map[string]func() (tfprotov6.ProviderServer, error){
			"assert": func() (tfprotov6.ProviderServer, error) { //nolint:unparam // The library sets the signature.
				return provider.NewServer(t.Context(), "test", os.Environ()), nil
			},
		},
		Steps: steps,
	})
}

// inOrder matches the texts one after another, wherever Terraform wrapped the lines.
func inOrder(texts ...string) *regexp.Regexp {
	patterns := make([]string, len(texts))
	for i, text := range texts {
		patterns[i] = strings.ReplaceAll(regexp.QuoteMeta(text), " ", `\s+`)
	}
	return regexp.MustCompile("(?s)" + strings.Join(patterns, ".*"))
}

func attributes(address string, values map[string]knownvalue.Check) []statecheck.StateCheck {
	var checks []statecheck.StateCheck
	for name, value := range values {
		checks = append(checks, statecheck.ExpectKnownValue(address, tfjsonpath.New(name), value))
	}
	return checks
}

func stringList(texts ...string) knownvalue.Check {
	elements := make([]knownvalue.Check, len(texts))
	for i, text := range texts {
		elements[i] = knownvalue.StringExact(text)
	}
	return knownvalue.ListExact(elements)
}

// commandCheck is a check_command that runs the test's child program.
func commandCheck(name, arguments string, steps ...string) string {
	return "\ndata \"check_command\" \"" + name + "\" {\n provider = assert\n command = " + tftest.ChildHCL(steps...) + "\n" + arguments + "\n}\n"
}

// diagnostic is one that Terraform gives under -json.
type diagnostic struct{ Severity, Summary, Detail, Address string }

func diagnosticsOf(t *testing.T, out tftest.Output) (diags []diagnostic) {
	t.Helper()
	for line := range strings.Lines(out.Stdout) {
		var event struct{ Diagnostic *diagnostic }
		if err := json.Unmarshal([]byte(line), &event); err != nil {
			t.Fatal(err, line)
		}
		if event.Diagnostic != nil {
			diags = append(diags, *event.Diagnostic)
		}
	}
	return diags
}
