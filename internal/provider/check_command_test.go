package provider_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/knownvalue"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

func TestAccCommandAttributes(t *testing.T) {
	t.Parallel()
	result := func(passed bool, code int64, stdout string) knownvalue.Check {
		return knownvalue.ObjectExact(map[string]knownvalue.Check{
			"passed": knownvalue.Bool(passed), "exit_code": knownvalue.Int64Exact(code),
			"stdout": knownvalue.StringExact(stdout), "stderr": knownvalue.StringExact(""),
		})
	}
	count := filepath.Join(t.TempDir(), "count")
	runSteps(t, resource.TestStep{
		Config: commandCheck("two", "exit_codes = [0, 2]\nstdin = \"in \"\nenvironment = { A = 1 }", "cat", "env=A", "err=e", "exit=2") +
			commandCheck("args", "", "args", "", "a b") +
			commandCheck("hidden", "sensitive_output = true\nexpect_stdout = \"^x$\"", "out=x") +
			commandCheck("late", "timeout = \"10ms\"\nseverity = \"none\"", "sleep=10m") +
			commandCheck("loud", "max_output_bytes = 1\nseverity = \"none\"", "out=xx") +
			commandCheck("again", `retry = { attempts = 2, interval = "0s" }`, "mark="+count, "need=2:"+count) +
			commandCheck("json", `expect_json = { a = [9007199254740993, 9223372036854775808, 0.1, 0.5, null], b = toset(["x"]), c = tomap({ d = true }) }`,
				`out={"a":[9007199254740993,9223372036854775808,0.1,"0.5",null],"b":["x"],"c":{"d":"True"}}`) +
			commandCheck("rounded", "expect_json = 9223372036854775808\nseverity = \"none\"", "out=9223372036854776000") +
			fmt.Sprintf(`
data "check_command" "many" {
  provider = assert
  commands = { c = %s, b = %s, a = %[1]s }
  severity = "none"
}
data "check_command" "empty" {
  provider = assert
  commands = {}
}`, tftest.ChildHCL("exit=3"), tftest.ChildHCL("out=b")),
		ConfigStateChecks: slices.Concat(
			attributes("data.check_command.two", map[string]knownvalue.Check{
				"passed": knownvalue.Bool(true), "exit_code": knownvalue.Int64Exact(2), "failed": stringList(), "results": knownvalue.Null(),
				"stdout": knownvalue.StringExact("in 1"), "stderr": knownvalue.StringExact("e"),
			}),
			attributes("data.check_command.args", map[string]knownvalue.Check{"stdout": knownvalue.StringExact(`["" "a b"]`)}),
			attributes("data.check_command.hidden", map[string]knownvalue.Check{"stdout": knownvalue.Null(), "stderr": knownvalue.Null()}),
			attributes("data.check_command.late", map[string]knownvalue.Check{"passed": knownvalue.Bool(false), "exit_code": knownvalue.Null()}),
			attributes("data.check_command.loud", map[string]knownvalue.Check{"passed": knownvalue.Bool(false)}),
			attributes("data.check_command.rounded", map[string]knownvalue.Check{"passed": knownvalue.Bool(false)}),
			attributes("data.check_command.empty", map[string]knownvalue.Check{"passed": knownvalue.Bool(true), "results": knownvalue.MapSizeExact(0)}),
			attributes("data.check_command.many", map[string]knownvalue.Check{
				"passed": knownvalue.Bool(false), "failed": stringList("a", "c"), "stdout": knownvalue.Null(),
				"results": knownvalue.MapExact(map[string]knownvalue.Check{"a": result(false, 3, ""), "b": result(true, 0, "b"), "c": result(false, 3, "")}),
			}),
		),
	})
}

func TestAccFailedCommandsAreAllReported(t *testing.T) {
	t.Parallel()
	runSteps(t, resource.TestStep{
		Config: fmt.Sprintf(`
data "check_command" "many" {
  provider      = assert
  commands      = { b = %s, ok = %s, a = %s }
  expect_json   = { ready = true }
  error_message = "Not ready."
}`, tftest.ChildHCL("err=broken", "exit=1"), tftest.ChildHCL(`out={"ready":true}`), tftest.ChildHCL()),
		ExpectError: inOrder("Command check failed: a", "Not ready.", "printed nothing", "Command check failed: b", "Not ready.", "exit code 1", "stderr: broken"),
	})
}

func TestAccCommandRefusesBadSettingsAtValidate(t *testing.T) {
	t.Parallel()
	var config strings.Builder
	var messages []string
	for argument, message := range map[string]string{
		`command = []`:                    "command must name a program",
		`command = [""]`:                  "command[0] must name a program",
		`command = ["a", null]`:           "command[1] must not be null",
		`commands = { a = null }`:         `commands["a"] must not be null`,
		`commands = { b = ["\u0000"] }`:   `commands["b"][0] must not hold a NUL`,
		`timeout = "5"`:                   "timeout must be a duration above zero",
		`timeout = "0s"`:                  "timeout must be a duration above zero",
		`retry = { attempts = 0 }`:        "retry.attempts must be at least 1",
		`expect_stdout = "(a"`:            "missing closing )",
		`severity = "fatal"`:              "severity value must be one of",
		`environment = { A = null }`:      `environment["A"] must not be null`,
		`environment = { "A=B" = "" }`:    `environment["A=B"] must have a name`,
		`exit_codes = []`:                 "exit_codes must hold at least one code",
		`exit_codes = [null]`:             "exit_codes[0] must not be null",
		`max_output_bytes = 0`:            "max_output_bytes must be at least 1",
		`sensitive_environment = {""=""}`: `sensitive_environment[""] must have a name`,

		`retry = { attempts = 2, interval = "-1s" }`: "retry.interval must be a duration",
		`retry = { attempts = 4, success = 3 }`:      `retry cannot have "success"`,
		`retry = { interval = "1s" }`:                "retry must have attempts or timeout",
		`retry = { attempts = 1.5 }`:                 "retry.attempts must be a whole number",
	} {
		messages = append(messages, message, argument)
		if !strings.HasPrefix(argument, "command") {
			argument += "\ncommand = [\"a\"]"
		}
		fmt.Fprintf(&config, "data \"check_command\" \"a%d\" {\nprovider = assert\n%s\n}\n", len(messages), argument)
	}
	if out := tftest.InitModule(t, config.String()).Want(1, "validate").Has(messages...); out.Count("Error: ") != len(messages)/2 {
		t.Errorf("want one error for each block:\n%s", out.Stderr)
	}
}

func TestAccUnknownSettingsWaitForPlan(t *testing.T) {
	t.Parallel()
	m := tftest.InitModule(t, `
variable "text" { default = "(" }
variable "any" { default = null }
data "check_command" "later" {
  provider      = assert
  command       = [var.text, var.text]
  timeout       = var.text
  retry         = { attempts = length(var.text), interval = var.text }
  exit_codes    = [length(var.text)]
  environment   = { A = var.text }
  expect_stdout = var.text
  expect_json   = { a = var.text, b = var.any }
}`)
	m.Want(0, "validate")
	m.Want(1, "plan").Has("Invalid timeout", "Invalid retry", "Invalid expect_stdout").Lacks("Command check failed")
}

func TestAccCommandGetsTheUsersEnvironmentAndDirectory(t *testing.T) {
	t.Parallel()
	m := tftest.InitModule(t,
		commandCheck("env", `expect_stdout = "^inherited$"`, "env=TF_PLUGIN_MAGIC_COOKIE", "env=PLUGIN_CLIENT_CERT", "env=TF_LOG_SDK", "env=FROM_USER")+
			commandCheck("dir", "working_dir = \"sub dir\"\nexpect_stdout = \"sub dir$\"", "cwd"))
	m.Write("sub dir/file", "")
	m.Env = append(m.Env, "FROM_USER=inherited")
	m.Want(0, "plan")
}

func TestAccTimeoutEndsTheTree(t *testing.T) {
	t.Parallel()
	held := filepath.Join(t.TempDir(), "held")
	tftest.InitModule(t, commandCheck("slow", `timeout = "3s"`, "spawn=hold="+held+",sleep=10m", "sleep=10m")).
		Want(1, "plan").Has("timed out after 3s")
	tftest.AwaitReleased(t, held)
}

func TestAccBackgroundChildDoesNotHoldUpThePlan(t *testing.T) {
	t.Parallel()
	m := tftest.InitModule(t, "")
	held := filepath.Join(m.Dir, "held")
	m.Write("main.tf", commandCheck("daemon", `expect_stdout = "started"`, "spawn=hold="+held+",await=1:release", "out=started"))
	m.Want(0, "plan")
	tftest.AwaitHeld(t, held)
	m.Write("release", "x")
	tftest.AwaitReleased(t, held)
}
