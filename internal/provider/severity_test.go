package provider_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

const maxSeverityFromVariable = `
variable "max" { default = null }
provider "assert" { max_severity = var.max }
`

func TestAccMaxSeverity(t *testing.T) {
	t.Parallel()
	m := tftest.InitModule(t, maxSeverityFromVariable+`
data "assert" "gate" { condition = false }
output "passed" { value = data.assert.gate.passed }`)
	m.Want(1, "plan").Has("Error: Assertion failed", "The condition is false.")
	m.Want(0, "plan", "-var=max=warning").Has("Warning: Assertion failed", `because max_severity is "warning"`, "passed = false").Lacks("for its apply")
	m.Want(1, "plan", "-var=max=none").Has("max_severity value must be one of")

	m.Env = append(m.Env, "TF_ASSERT_MAX_SEVERITY=warning")
	m.Want(0, "plan").Has("because TF_ASSERT_MAX_SEVERITY sets", "set the variable for its apply too")
	m.Want(1, "plan", "-var=max=error").Has("Error: Assertion failed")

	m.Env = append(m.Env, "TF_ASSERT_MAX_SEVERITY=none")
	m.Want(1, "plan").Has(`TF_ASSERT_MAX_SEVERITY is "none", but must be "error" or "warning".`).Lacks("line 0")
}

func TestAccProgramThatCannotStartIsAnErrorAtEverySeverity(t *testing.T) {
	t.Parallel()
	m := tftest.InitModule(t, maxSeverityFromVariable+`
data "check_command" "gate" {
  provider = assert
  command  = ["no-such-program"]
  severity = "none"
}`)
	m.Want(1, "plan").Has("Error: Command check failed: no-such-program", "was not found on PATH")
	m.Want(0, "plan", "-var=max=warning").Has("Warning: Command check failed: no-such-program")
}

func TestAccNoConfigurationOverridesForbiddenCommands(t *testing.T) {
	t.Parallel()
	m := tftest.InitModule(t, maxSeverityFromVariable+
		commandCheck("gate", "severity = \"none\"\nenvironment = { TF_ASSERT_ALLOW_COMMANDS = true }", "mark=ran"))
	m.Env = append(m.Env, "TF_ASSERT_ALLOW_COMMANDS=false")
	m.Want(1, "plan", "-var=max=warning").Has("Error: Command check failed", "TF_ASSERT_ALLOW_COMMANDS is false")
	if _, err := os.Stat(filepath.Join(m.Dir, "ran")); err == nil {
		t.Error("the command ran")
	}
}

func TestAccMaxConcurrency(t *testing.T) {
	t.Parallel()
	// Each command passes only while the other runs too.
	meet := tftest.ChildHCL("mark=count", "await=2:count")
	m := tftest.InitModule(t, `
variable "concurrency" { default = null }
provider "assert" { max_concurrency = var.concurrency }
data "check_command" "pair" {
  provider = assert
  commands = { a = `+meet+`, b = `+meet+` }
  timeout  = var.concurrency == null ? null : "2s"
}`)
	m.Want(0, "plan")
	m.Write("count", "")
	m.Want(1, "plan", "-var=concurrency=1").Has("timed out")
}

func TestAccEveryLoweredFailureSaysSo(t *testing.T) {
	t.Parallel()
	bodies := map[string]string{
		"assert lone":           "condition = false",
		"assert many":           "checks = { for i in range(30) : i => { condition = false } }",
		"check_command missing": "provider = assert\ncommand = [\"no-such-program\"]\nseverity = \"warning\"",
		"assert_http status":    fmt.Sprintf("url = %q\nstatus_codes = [404]", echoServer(t).URL),
		"assert_tcp closed":     fmt.Sprintf("address = %q", closedAddress(t)),
	}
	prefixes := map[string]string{"data": "data.", "resource": ""}
	if tftest.Terraform(t).Has(tftest.Ephemeral) {
		prefixes["ephemeral"] = "ephemeral."
	}
	var config strings.Builder
	config.WriteString(`resource "assert" "unknown" { condition = timestamp() != "" }`)
	config.WriteString(commandCheck("warns", `severity = "warning"`, "out="+gate.MarkLowered("", "it says so"), "exit=1"))
	want := map[string]bool{"assert.unknown": true, "data.check_command.warns": false}
	for keyword, prefix := range prefixes {
		for labels, body := range bodies {
			fmt.Fprintf(&config, "%s %s {\n%s\n}\n", keyword, labels, body)
			want[prefix+strings.ReplaceAll(labels, " ", ".")] = true
		}
	}
	m := tftest.InitModule(t, config.String())
	m.Env = append(m.Env, "TF_ASSERT_MAX_SEVERITY=warning")
	got := map[string]bool{}
	for _, d := range diagnosticsOf(t, m.Want(0, "plan", "-json")) {
		got[d.Address] = gate.IsLowered(d.Detail)
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAccSavedPlanKeepsMaxSeverityButNotItsVariable(t *testing.T) {
	t.Parallel()
	m := tftest.InitModule(t, maxSeverityFromVariable+`resource "assert" "gate" { condition = false }`)
	m.Want(0, "plan", "-out=saved", "-var=max=warning")
	m.Want(0, "apply", "saved").Has("1 added")

	m.Write("main.tf", `resource "assert" "other" { condition = false }`)
	env := m.Env
	m.Env = append(m.Env, "TF_ASSERT_MAX_SEVERITY=warning")
	m.Want(0, "plan", "-out=saved").Has("set the variable for its apply too")
	m.Env = env
	m.Want(1, "apply", "saved").Has("Error: Assertion failed")
}
