package provider_test

import (
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

var movedAcrossTypes = tftest.Feature{Name: "moves between types", Terraform: "1.8", OpenTofu: "1.10"}

func TestAccAPassingResourceGateIsNoChangeWhateverItsArguments(t *testing.T) {
	t.Parallel()
	server := echoServer(t)
	gates := func(assert, command, http, tcp string) string {
		return `
			resource "assert" "gate" {` + "\n" + assert + "\n" + `}
			resource "check_command" "gate" {
				provider = assert` + "\n" + command + "\n" + `}
			resource "assert_http" "gate" {` + "\n" + http + "\n" + `}
			resource "assert_tcp" "gate" {
				address = "` + server.Listener.Addr().String() + "\"\n" + tcp + "\n" + `}
			data "assert" "dependent" {
				condition  = true
				depends_on = [assert.gate, check_command.gate, assert_http.gate, assert_tcp.gate]
			}`
	}
	few := gates("condition = true", "command = "+tftest.ChildHCL(), `url = "`+server.URL+`"`, "")
	many := gates(`checks = { a = { condition = true, error_message = "hunter ${plantimestamp()}" } }
		on_unknown = "warning"`,
		`commands = { a = `+tftest.ChildHCL("out=hunter")+` }
		environment = { A = "hunter" }
		stdin = "hunter"
		expect_stdout = "hunter"
		exit_codes = [0]
		max_output_bytes = 100
		sensitive_output = false`,
		`url = "`+server.URL+`/hunter"
		headers = { A = "hunter" }
		body = "hunter"
		when = "plan"
		error_message = "hunter"`,
		`retry = { timeout = "1m" }
		severity = "error"`)
	m := tftest.InitModule(t, few)
	for _, order := range [][2]string{{few, many}, {many, few}} {
		m.Write("main.tf", order[0])
		m.Want(0, "apply", "-auto-approve").Has("4 added")
		m.Write("main.tf", order[1])
		m.Want(0, "plan", "-detailed-exitcode", "-json").Lacks("resource_drift")
		m.Want(0, "apply", "-auto-approve")
		wantNoSecret(t, "the state", m.Read("terraform.tfstate"))
		m.Want(0, "destroy", "-auto-approve")
	}
}

func TestAccANullSecretIsNoSecret(t *testing.T) {
	t.Parallel()
	m := tftest.InitModule(t, `
		variable "secrets" {
			type    = map(string)
			default = null
		}
		resource "assert_http" "gate" {
			url               = "`+echoServer(t).URL+`"
			sensitive_headers = var.secrets
			client_key_pem    = try(var.secrets.key, null)
		}
		resource "check_command" "gate" {
			provider              = assert
			command               = `+tftest.ChildHCL()+`
			sensitive_environment = var.secrets
		}`)
	m.Want(0, "validate")
	m.Want(0, "apply", "-auto-approve")
	if tftest.Terraform(t).Has(tftest.WriteOnly) {
		m.Want(0, "plan", "-detailed-exitcode", `-var=secrets={A="hunter2"}`)
		return
	}
	m.Want(1, "plan", `-var=secrets={A="hunter2"}`).Has("sensitive_headers must be null", "sensitive_environment must be null")
	m.Write("main.tf", strings.Replace(m.Read("main.tf"), "= var.secrets", `= timestamp() == "" ? null : { A = "hunter2" }`, 1))
	m.Want(1, "plan").Has("sensitive_headers must be null").Lacks("invalid plan")
}

func TestAccATerraformDataMovesToAGate(t *testing.T) {
	t.Parallel()
	tftest.Need(t, movedAcrossTypes)
	m := tftest.InitModule(t, `resource "terraform_data" "gate" { count = 2 }`)
	m.Want(0, "apply", "-auto-approve")
	m.Write("main.tf", `
		variable "ok" { default = true }
		moved {
			from = terraform_data.gate[0]
			to   = assert.gate
		}
		moved {
			from = terraform_data.gate[1]
			to   = assert_http.gate
		}
		resource "assert" "gate" { condition = var.ok }
		resource "assert_http" "gate" { url = "`+echoServer(t).URL+`" }`)
	m.Want(1, "plan", "-var=ok=false").Has("Assertion failed")
	m.Want(0, "apply", "-auto-approve").Has("0 added, 0 changed, 0 destroyed")
	m.Want(0, "plan", "-detailed-exitcode")
}

func TestAccACheckAfterADeploy(t *testing.T) {
	t.Parallel()
	m := tftest.InitModule(t, `
		variable "release" { default = 1 }
		variable "severity" { default = "error" }
		resource "terraform_data" "service" { input = var.release }
		resource "check_command" "smoke" {
			provider = assert
			when     = "apply"
			triggers = terraform_data.service.output
			command  = `+tftest.ChildHCL("mark=runs", "need=1:permit")+`
			stdin    = terraform_data.service.id
			severity = var.severity
		}`)
	m.Write("runs", "")
	wantRuns := func(runs, exitCode int, args ...string) tftest.Output {
		t.Helper()
		m.Write("runs", "")
		out := m.Want(exitCode, args...)
		if got := len(m.Read("runs")); got != runs {
			t.Errorf("%v: the check ran %d times, and not %d", args, got, runs)
		}
		return out
	}
	wantRuns(0, 0, "plan").Lacks("Warning")
	wantRuns(1, 1, "apply", "-auto-approve").Has("service: Creation complete", "Command check failed")
	m.Write("permit", "x")
	wantRuns(1, 0, "apply", "-auto-approve").Has("1 added, 0 changed, 0 destroyed")
	revokePermit(t, m)
	wantRuns(0, 0, "plan", "-detailed-exitcode", "-var=severity=warning")

	wantRuns(1, 1, "apply", "-auto-approve", "-var=release=2").Has("service: Modifications complete")
	wantRuns(1, 1, "apply", "-auto-approve", "-var=release=2")
	// The triggers are again those with which it once passed.
	wantRuns(1, 0, "apply", "-auto-approve", "-var=severity=warning").Has("Warning: Command check failed")
	m.Write("permit", "x")
	wantRuns(1, 0, "apply", "-auto-approve")
	wantRuns(0, 0, "apply", "-auto-approve")
	revokePermit(t, m)
	wantRuns(1, 1, "apply", "-auto-approve", "-var=release=3")
	wantRuns(0, 0, "destroy", "-auto-approve", "-var=release=3").Has("2 destroyed")

	m.Write("main.tf", strings.Replace(m.Read("main.tf"), `"apply"`, `"plan"`, 1))
	m.Want(1, "plan").Has(`triggers needs when = "apply"`)
}

func TestAccAnUndecidedGateGivesItsMessageAndACure(t *testing.T) {
	t.Parallel()
	m := tftest.InitModule(t, `
		resource "assert" "gate" {
			condition     = timecmp(timestamp(), "2000-01-01T00:00:00Z") > 0
			error_message = "The window is closed."
		}`)
	m.Want(1, "plan").Has("The window is closed.", "plantimestamp")
	m.Write("main.tf", strings.Replace(m.Read("main.tf"), "timestamp", "plantimestamp", 1))
	m.Want(0, "apply", "-auto-approve")
}

func TestAccAnUntypedNullNeverPassesAndIsNoBug(t *testing.T) {
	t.Parallel()
	tftest.Need(t, tftest.Functions)
	m := tftest.InitModule(t, `
		variable "name" { default = null }
		data "assert" "gate" {
			condition     = provider::assert::not_null(var.name)
			error_message = "Give a name."
		}`)
	out := m.Want(1, "apply", "-auto-approve").Has("Give a name.").Lacks("bug")
	if tftest.Terraform(t).OpenTofu {
		out.Has("give the variable a type")
	}
	m.Write("main.tf", strings.Replace(m.Read("main.tf"), "default = null", "default = null\ntype = string\n", 1))
	m.Write("main.tf", strings.Replace(m.Read("main.tf"), "{ default", "{\ndefault", 1))
	m.Want(1, "plan").Has("Assertion failed", "Give a name.")
}
