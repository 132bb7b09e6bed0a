// Package examples_test runs the provider's examples as their readers would.
package examples_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/moto"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

func TestMain(m *testing.M) { tftest.Main(m) }

// example returns an initialised copy of an example that needs the given programs.
func example(t *testing.T, name string, programs ...string) *tftest.Module {
	t.Helper()
	t.Parallel()
	for _, program := range programs {
		tftest.Tool(t, program)
	}
	m := tftest.NewModule(t, nil)
	if err := os.CopyFS(m.Dir, os.DirFS(name)); err != nil {
		t.Fatal(err)
	}
	// The reference pages leave out the declaration.
	if strings.Contains(name, "/") {
		m.Write("versions.tf", tftest.RequiredProviders)
	}
	m.Want(0, "init")
	return m
}

// wantStopped applies, and proves that the gate let nothing be created.
func wantStopped(t *testing.T, m *tftest.Module, message string, args ...string) {
	t.Helper()
	m.Want(1, append([]string{"apply", "-auto-approve"}, args...)...).Has(message).Lacks("will be created", "Creating")
	if state, _ := os.ReadFile(filepath.Join(m.Dir, "terraform.tfstate")); strings.Contains(string(state), "terraform_data") {
		t.Errorf("the state has a resource:\n%s", state)
	}
}

// wantApplied applies, and proves that the next plan is empty.
func wantApplied(t *testing.T, m *tftest.Module, args ...string) tftest.Output {
	t.Helper()
	out := m.Want(0, append([]string{"apply", "-auto-approve"}, args...)...)
	m.Want(0, append([]string{"plan", "-detailed-exitcode"}, args...)...)
	return out
}

func TestAccPowerShellLimits(t *testing.T) {
	m := example(t, "powershell-limits", "pwsh")
	const message = "The limits in the two systems differ."
	wantStopped(t, m, message+` The output's valuesMatch is "false", which is not the expected value.`, "-var=max_size=12")

	limits := m.Read("limits.json")
	m.Write("limits.json", "{ broken")
	wantStopped(t, m, message+" The command ended with exit code 1")

	m.Write("limits.json", limits)
	wantApplied(t, m).Has("terraform_data.cluster: Creation complete", "module.autoscaler.terraform_data.policy: Creation complete")
}

func TestAccExitCodes(t *testing.T) {
	m := example(t, "exit-codes")
	terraform := "-var=terraform=" + tftest.Terraform(t).Path
	wantApplied(t, m, terraform).Has("network_has_changes = true")
	m.Write("network/main.tf", "locals {}")
	m.Want(0, "plan", terraform).Has("network_has_changes = true -> false")
	m.Write("network/main.tf", "broken")
	m.Want(1, "plan", terraform).Has("The network cannot be planned.", "exit code 1, and only 0 or 2 passes")
}

func TestAccNullVariable(t *testing.T) {
	m := example(t, "null-variable", "git")
	m.Want(0, "validate")
	m.Want(0, "plan")

	m.Write("terraform.tfvars", `commands = { git = ["git", "--version"] }`)
	m.Want(0, "validate")
	if out := m.Want(1, "plan").Has("command cannot be set together with commands."); out.Count("Error: ") != 1 {
		t.Errorf("want one error:\n%s", out.Stderr)
	}
}

func TestAccCloudAccount(t *testing.T) {
	t.Parallel()
	m := tftest.NewModule(t, map[string]string{"provider.tf": strings.Replace(moto.Provider, "{",
		"{\nassume_role { role_arn = \"arn:aws:iam::210987654321:role/deploy\" }", 1)})
	if err := os.CopyFS(m.Dir, os.DirFS("cloud-account")); err != nil {
		t.Fatal(err)
	}
	m.UseAWS()
	m.Want(0, "init")
	// The credentials themselves are of moto's default account.
	m.Want(1, "plan", "-var=account_id=123456789012").Has("is not in the account of this environment.")
	m.Want(0, "plan", "-var=account_id=210987654321")
}

func TestAccDestroy(t *testing.T) {
	m := example(t, "destroy")
	destroy := []string{"destroy", "-auto-approve", "-var=licensed=false"}
	const destroyed = "1 destroyed"

	m.Want(0, "apply", "-auto-approve")
	m.Want(1, destroy...).Has("The licence has run out.").Lacks("Destroying")
	m.Want(0, append(destroy, "-var=decommission=true")...).Has(destroyed)

	m.Want(0, "apply", "-auto-approve")
	m.Want(0, append(destroy, "-refresh=false")...).Has(destroyed)

	m.Want(0, "apply", "-auto-approve")
	m.Env = append(m.Env, "TF_ASSERT_MAX_SEVERITY=warning")
	m.Want(0, destroy...).Has(destroyed)
}

func TestAccCleanGitTree(t *testing.T) {
	m := example(t, "clean-git-tree", "git")
	if out, err := exec.Command("git", "init", m.Dir).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	wantStopped(t, m, "?? main.tf")
	m.Write(".gitignore", "*")
	wantApplied(t, m)
}

func TestAccChangeFreeze(t *testing.T) {
	m := example(t, "change-freeze")
	tomorrow := time.Now().UTC().AddDate(0, 0, 1).Format(time.RFC3339)
	m.Want(0, "validate")
	wantStopped(t, m, "Changes are frozen until "+tomorrow, `-var=freezes={now={from="2020-01-01T00:00:00Z",until="`+tomorrow+`"}}`)
	wantApplied(t, m)
}

func TestAccTerraformTest(t *testing.T) {
	tftest.Need(t, tftest.Feature{Name: "mocks in tests", Terraform: "1.7", OpenTofu: "1.8"})
	m := example(t, "terraform-test")
	m.Want(0, "test").Has("3 passed, 0 failed")
	m.Write("mocked.tftest.hcl", strings.Replace(m.Read("mocked.tftest.hcl"), "passed = true", "", 1))
	m.Want(1, "test").Has("The override should stand in", "2 passed, 1 failed")
}

func TestAccFromExternal(t *testing.T) {
	m := example(t, "from-external", "sh")
	wantApplied(t, m).Has(`region = "north"`)

	m.UseProviders(tftest.External)
	m.Write("external.tf", `
		data "external" "lookup" {
			program = data.check_command.lookup.command
			query   = local.query
		}
		output "same_input" { value = jsonencode(data.external.lookup.result) == data.check_command.lookup.stdout }`)
	m.Want(0, "init")
	m.Want(0, "plan").Has("same_input = true")
}

func TestAccDemo(t *testing.T) {
	m := example(t, "demo", "go")
	wantStopped(t, m, "min_size must not exceed max_size.", "-var=min_size=9", "-var=max_size=5")
	wantApplied(t, m, "-var=min_size=2", "-var=max_size=5")
}

func TestAccProviderReference(t *testing.T) {
	m := example(t, "provider")
	m.Want(0, "plan")
	m.Want(1, "plan", "-var=replicas=2").Has("replicas must be odd.")
}

func TestAccAssertReference(t *testing.T) {
	m := example(t, "data-sources/assert")
	wantStopped(t, m, "Production needs three replicas.", "-var=replicas=1")
	wantApplied(t, m, "-var=replicas=9").Has("Warning: Assertion failed: affordable")
}

func TestAccCheckCommandReference(t *testing.T) {
	wantApplied(t, example(t, "data-sources/check_command", "git"))
}

func TestAccResourceReference(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ variable, message string }{
		"assert":        {"replicas=2", "replicas must be odd."},
		"check_command": {"branch=a..b", "a name that git refuses."},
	} {
		t.Run(name, func(t *testing.T) {
			m := example(t, "resources/"+name, "git")
			m.Want(1, "apply", "-auto-approve", "-var="+c.variable).Has(c.message).Lacks("Creating")
			wantApplied(t, m)
		})
	}
}

func TestAccEphemeralReference(t *testing.T) {
	t.Parallel()
	tftest.Need(t, tftest.Ephemeral)
	for _, name := range []string{"assert", "check_command"} {
		t.Run(name, func(t *testing.T) {
			m := example(t, "ephemeral-resources/"+name, "sh")
			wantStopped(t, m, "The password", "-var=password=")
			m.Want(0, "apply", "-auto-approve", "-var=password=a password of some length").Has("1 added")
		})
	}
}
