package provider_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

const undecided = "Check cannot be decided during plan"

// asResource turns a row of the deferral table into the resource form. As a command, it passes if its condition is true.
func asResource(row string, command bool) string {
	row = strings.ReplaceAll(row, `data "assert"`, `resource "assert"`)
	if !command {
		return checkMarker.ReplaceAllString(row, "$1")
	}
	row = strings.NewReplacer(
		`"assert" "gate" {`, "\"check_command\" \"gate\" {\nprovider = assert\n",
		"checks = {", "commands = {",
		`{ condition = CHECK(var.ok) }`, "CHECK(var.ok)",
		`{ condition = timestamp() != "" }`, "concat("+tftest.ChildHCL("args")+", [timestamp()])",
		"condition = CHECK", "command = CHECK",
		"condition  = CHECK", "command = CHECK",
		"condition     = CHECK", "command = CHECK",
	).Replace(row)
	return checkMarker.ReplaceAllString(row, "$1 ? "+tftest.ChildHCL()+" : "+tftest.ChildHCL("exit=1"))
}

// Each row is a module in which a gate guards a resource that is being replaced.
func TestAccResourceGateIsNeverDeferred(t *testing.T) {
	t.Parallel()
	rows := maps.Clone(deferrals)
	rows["known value through a local"] = `data "assert" "gate" {
		condition = CHECK(local.through)
	}`
	rows["for_each beside an unknown"] = `data "assert" "gate" {
		for_each  = { known = var.ok, unknown = timestamp() != "" }
		condition = CHECK(each.value)
	}`
	files := map[string]string{"main.tf": `variable "ok" { default = false }` + "\n"}
	var modules []string
	for name, row := range rows {
		for address, command := range map[string]bool{"assert.gate": false, "check_command.gate": true} {
			module := strings.NewReplacer(" ", "_", ".", "_").Replace(address + " " + name)
			modules = append(modules, module)
			config := asResource(row, command)
			if strings.Contains(row, "unknown = ") {
				config = strings.TrimSuffix(config, "}") + "on_unknown = \"warning\"\n}"
			}
			if strings.HasPrefix(row, "module") {
				address = "module.gate"
			}
			files["main.tf"] += fmt.Sprintf("module %q {\nsource = \"./%[1]s\"\nok = var.ok\n}\n", module)
			files[module+"/main.tf"] = tftest.RequiredProviders + pendingChange + config + `
				resource "terraform_data" "guarded" {
					triggers_replace = var.ok
					depends_on       = [` + address + `]
				}`
			files[module+"/gate/main.tf"] = tftest.RequiredProviders + "variable \"ok\" {}\n" +
				asResource("data \"assert\" \"gate\" {\ncondition = CHECK(var.ok)\n}", command)
		}
	}
	m := tftest.NewModule(t, files)
	m.Want(0, "init")
	m.Want(0, "apply", "-auto-approve", "-var=ok=true")
	ids := func() []string {
		return regexp.MustCompile(`"id": ?"[^"]+"`).FindAllString(m.Read("terraform.tfstate"), -1)
	}
	before := ids()

	failed := map[string]bool{}
	for _, d := range diagnosticsOf(t, m.Want(1, "apply", "-auto-approve", "-json").Lacks("apply_start")) {
		if d.Severity == "error" && strings.Contains(d.Summary, " failed") && d.Address != "" {
			failed[strings.Split(d.Address, ".")[1]] = true
		}
	}
	for _, module := range modules {
		if !failed[module] {
			t.Errorf("%s did not fail the plan", module)
		}
	}
	// Each module has a pending resource and a guarded one.
	if after := ids(); !slices.Equal(after, before) || len(after) != 2*len(modules) {
		t.Errorf("the state had %v, and has %v", before, after)
	}
}

func TestAccResourceGateThroughItsLife(t *testing.T) {
	t.Parallel()
	gates := `
		resource "assert" "absent" {
			count     = 0
			condition = false
		}
		resource "assert" "lone" {
			condition     = var.size < 10
			error_message = "Too large at ${timestamp()}."
		}
		resource "assert" "many" {
			checks = { for i in range(var.size) : i => { condition = i < 10, error_message = "Past ${var.size}." } }
		}
		resource "assert" "quiet" {
			checks   = { a = { condition = false }, b = { condition = true } }
			severity = "none"
		}
		resource "check_command" "permit" {
			provider      = assert
			command       = ` + tftest.ChildHCL("need=1:permit") + `
			error_message = "No permit for ${var.size}."
		}
		output "quiet" { value = "${assert.quiet.passed} ${join(",", assert.quiet.failed)}" }`
	const rest = `
		variable "size" { default = 1 }
		resource "terraform_data" "kept" {}`
	m := tftest.InitModule(t, gates+rest)
	m.Want(0, "validate")
	m.Write("permit", "x")
	m.Want(0, "plan", "-out=saved").Has("5 to add", `quiet = "false a"`)
	m.Want(0, "apply", "saved")
	m.Want(0, "plan", "-detailed-exitcode")
	m.Want(0, "plan", "-detailed-exitcode", "-var=size=3")

	revokePermit(t, m)
	m.Want(1, "plan", "-refresh=false", "-var=size=11").Has("Its message is not known yet.", "Assertion failed: 10", "Past 11.", "No permit for 11.")
	m.Want(0, "plan", "-refresh-only", "-var=size=11")

	m.Want(1, "plan", "-destroy").Has("No permit for 1.")
	m.Want(0, "plan", "-destroy", "-refresh=false").Has("5 to destroy")
	env := m.Env
	m.Env = append(m.Env, "TF_ASSERT_MAX_SEVERITY=warning")
	m.Want(0, "plan", "-destroy", "-var=size=11").Has("5 to destroy")
	m.Env = env

	m.Write("main.tf", rest)
	m.Want(0, "apply", "-auto-approve").Has("4 destroyed")
}

func TestAccResourceGateWithAnUnknownVerdict(t *testing.T) {
	t.Parallel()
	m := tftest.InitModule(t, pendingChange+`
		variable "on_unknown" { default = null }
		locals { later = terraform_data.pending.output }
		resource "assert" "condition" {
			condition     = local.later
			error_message = local.later ? null : "Not today."
			on_unknown    = var.on_unknown
		}
		resource "assert" "entry" {
			checks     = { early = { condition = true }, late = { condition = local.later } }
			on_unknown = var.on_unknown
		}
		resource "assert" "all" {
			checks     = jsondecode(jsonencode({ a = { condition = local.later } }))
			on_unknown = var.on_unknown
		}
		resource "check_command" "command" {
			provider   = assert
			command    = `+tftest.ChildHCL("cat", "mark=ran")+`
			stdin      = local.later
			on_unknown = var.on_unknown
		}
		resource "terraform_data" "guarded" {
			input      = var.ok
			depends_on = [assert.condition]
		}`)
	m.Write("ran", "")
	out := m.Want(1, "plan", "-var=ok=true").Has("depends on condition,", `depends on checks["late"].condition,`, "depends on checks,", "depends on stdin,")
	if out.Count("Error: "+undecided) != 4 {
		t.Errorf("want four errors:\n%s", out.Stderr)
	}
	m.Want(0, "plan", "-var=ok=true", "-var=on_unknown=warning", "-out=saved").Has("Check waits for apply")
	if m.Read("ran") != "" {
		t.Error("the command ran without its input")
	}
	m.Want(0, "apply", "saved").Has("guarded: Creation complete")
	if m.Read("ran") != "x" {
		t.Errorf("the command ran %d times during apply", len(m.Read("ran")))
	}
	m.Want(0, "plan", "-var=ok=true", "-var=on_unknown=warning", "-detailed-exitcode")
	m.Want(1, "apply", "-auto-approve", "-var=on_unknown=warning").Has("Not today.", "Assertion failed: late").Lacks("guarded: Modifying", "inconsistent")
}

// Terraform plans an update again during apply, when more is known. The two plans must agree.
func TestAccResourceGateIsPlannedAlikeDuringApply(t *testing.T) {
	t.Parallel()
	m := tftest.InitModule(t, pendingChange+`
		locals { later = terraform_data.pending.output }
		resource "assert" "message_turns_null" {
			condition     = true
			error_message = local.later ? null : "No."
			severity      = var.ok ? "error" : "warning"
		}
		resource "assert" "checks_change" {
			checks     = { "${var.ok}" = { condition = local.later != null } }
			on_unknown = "warning"
		}
		resource "assert" "starts_to_wait" {
			checks     = { a = { condition = var.ok ? local.later : true } }
			on_unknown = var.ok ? "warning" : "error"
		}
		resource "check_command" "flips" {
			provider = assert
			command  = `+tftest.ChildHCL("need=1:permit")+`
			stdin    = var.ok
			severity = "warning"
		}
		output "passed" { value = jsonencode(check_command.flips.passed) }`)
	m.Want(0, "plan", "-out=saved").Has("Warning: Command check failed")
	m.Write("permit", "x")
	m.Want(0, "apply", "saved").Has(`passed = "null"`)
	m.Want(0, "plan", "-out=saved", "-var=ok=true").Has("3 to change")
	revokePermit(t, m)
	m.Want(0, "apply", "saved").Has(`passed = "null"`).Lacks("Command check failed")
	m.Want(0, "plan", "-var=ok=true", "-detailed-exitcode")
}

func TestAccSavedPlanJudgesAResourceGateAgainOnlyIfItChanges(t *testing.T) {
	t.Parallel()
	m := tftest.InitModule(t, `
		variable "generation" { default = 1 }
		resource "check_command" "gate" {
			provider = assert
			command  = `+tftest.ChildHCL("need=1:permit")+`
		}
		resource "terraform_data" "guarded" {
			input      = var.generation
			depends_on = [check_command.gate]
		}`)
	m.Write("permit", "x")
	m.Want(0, "plan", "-out=saved")
	revokePermit(t, m)
	m.Want(1, "apply", "saved").Has("Command check failed").Lacks("Creating")

	m.Write("permit", "x")
	m.Want(0, "apply", "-auto-approve")
	m.Want(0, "plan", "-out=saved", "-var=generation=2")
	revokePermit(t, m)
	m.Want(0, "apply", "saved").Has("1 changed")
}

func TestAccResourceGateStoresNoSecret(t *testing.T) {
	t.Parallel()
	m := tftest.InitModule(t, `
		resource "check_command" "gate" {
			provider              = assert
			command               = `+tftest.ChildHCL("env=S")+`
			sensitive_environment = { S = file("secret") }
			expect_stdout         = "^BEGIN"
		}
		resource "assert_http" "gate" {
			url               = "`+echoServer(t).URL+`"
			sensitive_headers = { Token = split("\n", file("secret"))[0] }
			expect_body       = "Token: BEGIN"
		}`)
	m.Write("secret", secretFile)
	if !tftest.Terraform(t).Has(tftest.WriteOnly) {
		m.Want(1, "plan").Has("sensitive_environment must be null", "sensitive_headers must be null").Lacks("hunter")
		return
	}
	m.Env = append(m.Env, "TF_LOG=trace", "TF_LOG_PATH="+filepath.Join(m.Dir, "log"))
	m.Want(0, "plan", "-out=plan")
	wantNoSecretInPlan(t, m)
	m.Want(0, "apply", "plan")
	wantNoSecret(t, "the state", m.Read("terraform.tfstate"))
	m.Want(0, "plan", "-detailed-exitcode")
	m.Write("secret", "hunter5")
	m.Want(1, "plan").Has("stdout: ***", "Token: ***").Lacks("hunter")
	wantNoSecret(t, "the log", m.Read("log"))
}

func TestAccResourceGateKeepsNoOldMessageAndShowsNoDrift(t *testing.T) {
	t.Parallel()
	gates := func(message string) string {
		return strings.ReplaceAll(`
			resource "assert" "lone" {
				condition     = true
				error_message = MESSAGE
			}
			resource "assert" "many" {
				checks = { a = { condition = sensitive(true), error_message = MESSAGE } }
			}
			resource "assert" "waits" {
				checks     = { a = { condition = true, error_message = MESSAGE } }
				on_unknown = "warning"
			}
			resource "check_command" "command" {
				provider      = assert
				command       = `+tftest.ChildHCL()+`
				error_message = MESSAGE
			}`, "MESSAGE", message)
	}
	m := tftest.InitModule(t, gates(`sensitive("hunter2")`))
	m.Want(0, "apply", "-auto-approve")
	m.Want(0, "plan", "-detailed-exitcode", "-json").Lacks("resource_drift")
	m.Write("main.tf", gates(`"Nothing secret."`))
	m.Want(0, "apply", "-auto-approve").Lacks("hunter")
	wantNoSecret(t, "the state", m.Read("terraform.tfstate"))
	m.Want(0, "plan", "-detailed-exitcode")
}

func TestAccNoPreconditionWaitsForAResourceProbe(t *testing.T) {
	t.Parallel()
	guardedBy := func(passed string) string {
		return `
			resource "terraform_data" "guarded" {
				lifecycle {
					precondition {
						condition     = ` + passed + `
						error_message = "No permit."
					}
				}
			}`
	}
	m := tftest.InitModule(t, `
		variable "severity" { default = "warning" }
		resource "check_command" "gate" {
			provider = assert
			command  = `+tftest.ChildHCL("exit=1")+`
			severity = var.severity
		}`+guardedBy("check_command.gate.passed"))
	m.Want(1, "plan").Has("Warning: Command check failed", "null")
	m.Want(1, "plan", "-var=severity=none").Has(`severity cannot be "none" in the resource form`)

	// This is the way that the guide gives.
	m.Write("main.tf", commandCheck("permit", `severity = "none"`, "need=1:permit")+`
		resource "assert" "permit" {
			condition = data.check_command.permit.passed
			severity  = "warning"
		}`+guardedBy("assert.permit.passed"))
	m.Want(1, "plan").Has("No permit.")
	m.Write("permit", "x")
	m.Want(0, "plan", "-out=saved")
	revokePermit(t, m)
	m.Want(0, "apply", "saved").Has("2 added")
}

func TestAccIgnoreChangesDoesNotTurnAResourceGateOff(t *testing.T) {
	t.Parallel()
	command := "provider = assert\ncommand = var.ok ? " + tftest.ChildHCL() + " : " + tftest.ChildHCL("exit=1")
	const checks = "checks = { a = { condition = var.ok }, b = { condition = true } }"
	rows := [][3]string{
		{"assert", "condition = var.ok", "all"},
		{"assert", "condition = var.ok", "[condition]"},
		{"assert", checks, "[checks]"},
		{"assert", checks + "\non_unknown = \"warning\"", "[checks]"},
		{"assert", "checks = { a = { condition = var.ok }, b = { condition = false, severity = \"none\" } }", "[checks.a]"},
		{"check_command", command, "all"},
		{"check_command", command, "[command]"},
	}
	// Its arguments are those that the second row is planned with.
	blocks := []string{`variable "ok" { default = true }`, `resource "assert" "sibling" { condition = true }`}
	for i, row := range rows {
		blocks = append(blocks,
			fmt.Sprintf("resource %q \"row%d\" {\n%s\nlifecycle { ignore_changes = %s }\n}", row[0], i, row[1], row[2]))
	}
	m := tftest.InitModule(t, strings.Join(blocks, "\n"))
	m.Want(0, "apply", "-auto-approve")
	if out := m.Want(1, "plan", "-var=ok=false"); out.Count("Error: Check is turned off by ignore_changes") != len(rows) {
		t.Errorf("want %d errors:\n%s", len(rows), out.Stderr)
	}
	m.Env = append(m.Env, "TF_ASSERT_MAX_SEVERITY=warning")
	m.Want(0, "destroy", "-auto-approve", "-var=ok=false")
}

func TestAccReplacedGatesAreNotTakenForIgnoredOnes(t *testing.T) {
	t.Parallel()
	m := tftest.InitModule(t, `
		variable "generation" { default = 1 }
		resource "terraform_data" "trigger" { input = var.generation }
		resource "assert" "replaced" {
			count     = 40
			condition = true
			lifecycle { replace_triggered_by = [terraform_data.trigger] }
		}
		resource "assert" "same" {
			count     = 40
			condition = terraform_data.trigger.input > 0
		}`)
	m.Want(0, "apply", "-auto-approve")
	m.Want(0, "apply", "-auto-approve", "-var=generation=2").Has("40 added, 1 changed, 40 destroyed")
}
