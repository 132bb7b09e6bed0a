package provider_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/knownvalue"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

func TestAccAssertAttributes(t *testing.T) {
	t.Parallel()
	runSteps(t, resource.TestStep{
		Config: `
data "assert" "many" {
  error_message = "From the block."
  checks = {
    b = { condition = false }
    c = { condition = true, error_message = "Not this." }
    a = { condition = false, error_message = "First." }
  }
}`,
		ExpectError: inOrder("Assertion failed: a", "First.", "Assertion failed: b", "From the block."),
	}, resource.TestStep{
		Config: `
data "assert" "holds" { condition = true }
data "assert" "empty" { checks = {} }
data "assert" "absent" {
  count     = 0
  condition = false
}
data "assert" "quiet" {
  condition = false
  severity  = "none"
}
data "assert" "many" {
  severity = "none"
  checks = {
    b = { condition = false, severity = null }
    c = { condition = true }
    a = { condition = false, severity = "warning", error_message = 7 }
    d = tomap({ condition = false, error_message = "Both are strings here." })
    e = tomap({ condition = true, error_message = "Both are strings here." })
  }
}
variable "typed" {
  type    = map(object({ condition = bool, severity = optional(string) }))
  default = { x = { condition = true } }
}
data "assert" "typed" { checks = var.typed }`,
		ConfigStateChecks: slices.Concat(
			attributes("data.assert.holds", map[string]knownvalue.Check{"passed": knownvalue.Bool(true), "failed": stringList()}),
			attributes("data.assert.empty", map[string]knownvalue.Check{"passed": knownvalue.Bool(true), "failed": stringList()}),
			attributes("data.assert.typed", map[string]knownvalue.Check{"passed": knownvalue.Bool(true)}),
			attributes("data.assert.quiet", map[string]knownvalue.Check{"passed": knownvalue.Bool(false), "failed": stringList()}),
			attributes("data.assert.many", map[string]knownvalue.Check{"passed": knownvalue.Bool(false), "failed": stringList("a", "b", "d")}),
		),
	})
}

func TestAccAssertRefusesBadSettingsAtValidate(t *testing.T) {
	t.Parallel()
	var config strings.Builder
	var messages []string
	for arguments, message := range map[string]string{
		``:                                   `condition is null or missing`,
		"condition = true\nchecks = {}":      `condition cannot be set together with checks`,
		"condition = true\nseverity = \"x\"": `severity value must be one of`,
		`checks = [{ condition = true }]`:    `checks must be a map`,
		`checks = { a = true }`:              `checks["a"] must be { condition`,
		`checks = { b = null }`:              `checks["b"] must be { condition`,
		`checks = { c = {} }`:                `checks["c"].condition is null or missing`,
		`checks = { d = { condition = 1 } }`: `checks["d"].condition must be true or false`,

		`checks = { e = { condition = true, severty = "none" } }`:   `checks["e"] cannot have "severty". Did you mean "severity"?`,
		`checks = { f = { condition = true, severity = "" } }`:      `checks["f"].severity must be one of`,
		`checks = { g = { condition = true, error_message = [] } }`: `checks["g"].error_message must be a string`,
	} {
		fmt.Fprintf(&config, "data \"assert\" \"a%d\" {\n%s\n}\n", len(messages), arguments)
		messages = append(messages, message)
	}
	if out := tftest.InitModule(t, config.String()).Want(1, "validate").Has(messages...); out.Count("Error: ") != len(messages) {
		t.Errorf("want one error for each block:\n%s", out.Stderr)
	}
}

func TestAccNullConditionIsAnErrorAtEverySeverity(t *testing.T) {
	t.Parallel()
	m := tftest.InitModule(t, `
variable "typed" {
  type    = bool
  default = null
}
variable "untyped" { default = null }
data "assert" "lone" {
  condition     = var.typed
  severity      = "none"
  error_message = "Backups must be on."
}
data "assert" "named" {
  checks   = { a = { condition = var.typed }, b = { condition = var.untyped }, c = var.untyped }
  severity = "none"
}
data "assert" "neither" { checks = var.untyped }`)
	m.Env = append(m.Env, "TF_ASSERT_MAX_SEVERITY=warning")
	m.Want(0, "validate")
	m.Want(1, "plan").Has("data.assert.lone,", "condition is null or missing. It must be true or false, unless checks is set. Backups must be on.",
		`checks["a"].condition is null`, `checks["b"].condition is null`, `checks["c"] must be`, "data.assert.neither,")
}

func TestAccEveryFailureIsReportedInNameOrder(t *testing.T) {
	t.Parallel()
	out := tftest.InitModule(t, `
data "assert" "many" {
  checks = { for i in range(100, 400) : "c${i}" => { condition = false, error_message = "Bad ${i}." } }
}`).Want(1, "plan")
	var texts []string
	for i := 100; i < 400; i++ {
		texts = append(texts, fmt.Sprint("c", i), fmt.Sprintf("Bad %d.", i))
	}
	if !inOrder(texts...).MatchString(out.Stderr) {
		t.Error(out.Stderr)
	}
}

func TestAccWarningsAreNotFolded(t *testing.T) {
	t.Parallel()
	tftest.InitModule(t, `
data "assert" "each" {
  for_each      = toset(["a", "b", "c"])
  condition     = false
  severity      = "warning"
  error_message = "Mind ${each.key}."
}`+commandCheck("one", `severity = "warning"`+"\n"+`error_message = "Mind d."`, "exit=1")+
		commandCheck("two", `severity = "warning"`+"\n"+`error_message = "Mind e."`, "exit=1"),
	).Want(0, "plan").Has("Mind a.", "Mind b.", "Mind c.", "Mind d.", "Mind e.").Lacks("similar warning", "lowered")
}

func TestAccEachInstanceIsReportedDespiteAFixedMessage(t *testing.T) {
	t.Parallel()
	const gates = `
		data assert each {
			count         = 5
			condition     = false
			error_message = "Not today."
		}
		data assert null {
			for_each      = { a = null, b = null, c = null }
			condition     = each.value
			error_message = "Not null."
		}`
	config := gates + strings.ReplaceAll(gates, "data ", "resource ")
	if out := tftest.InitModule(t, config).Want(1, "plan"); out.Count("Error: Assertion failed") != 10 || out.Count("Error: Invalid condition") != 6 {
		t.Errorf("want an error for each instance:\n%s", out.Stderr)
	}
}
