//go:build unix

package relay

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

const vaultEntry = `
terraform {
  required_providers {
    vault = { source = "test/vault", version = "%s" }
  }
}
resource "vault_entry" "e" {
  secret           = "hunter2"
  attribute_single = { secret = "hunter2" }
  attribute_list   = [{ secret = "hunter2" }]
  attribute_set    = [{ secret = "hunter2" }]
  attribute_map    = { k = { secret = "hunter2" } }
  block_single { secret = "hunter2" }
  block_group { secret = "hunter2" }
  block_list { secret = "hunter2" }
  block_set { secret = "hunter2" }
  block_map "k" { secret = "hunter2" }
}
`

func writeScript(t *testing.T, path, script string) string {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o750))
	must(t, os.WriteFile(path, []byte("#!/bin/sh\n"+script+"\n"), 0o700))
	return path
}

// vaults is a mirror with two versions of [vault], of which only the first declares its secrets by default.
type vaults struct {
	t              *testing.T
	dir, cliConfig string
}

func newVaults(t *testing.T) vaults {
	t.Helper()
	v := vaults{t: t, dir: t.TempDir(), cliConfig: filepath.Join(t.TempDir(), "terraformrc")}
	for _, host := range []string{"registry.terraform.io", "registry.opentofu.org"} {
		for version, setting := range map[string]string{"1.0.0": "", "2.0.0": "export VAULT_PUBLIC=1\n"} {
			writeScript(t, filepath.Join(v.packageDir(host, version), "terraform-provider-vault"), fmt.Sprintf("%sexec '%s' %s", setting, tftest.Child()[0], serveVaultFlag))
		}
	}
	v.configure("")
	return v
}

func (v vaults) packageDir(host, version string) string {
	return filepath.Join(v.dir, host, "test", "vault", version, runtime.GOOS+"_"+runtime.GOARCH)
}

func (v vaults) configure(overrides string) {
	config := fmt.Sprintf("provider_installation {\n%s\nfilesystem_mirror {\n path = %q\n}\n}", overrides, v.dir)
	must(v.t, os.WriteFile(v.cliConfig, []byte(config), 0o600))
}

func (v vaults) root(version string, env ...string) *tftest.Module {
	m := tftest.NewModule(v.t, map[string]string{"main.tf": fmt.Sprintf(vaultEntry, version)})
	m.Env = append(append(m.Env, "TF_CLI_CONFIG_FILE="+v.cliConfig), env...)
	m.Want(0, "init")
	return m
}

// The relay first gets the schema that hides secrets. Newer versions keep most such marks in the plan too,
// so only a mark too many is sure to show on all of them.
func TestAccNoRootGetsTheSchemaOfAnotherProvider(t *testing.T) {
	t.Parallel()
	v, relay := newVaults(t), new(Relay)
	wantSecrets := func(name string, shown Shown, want int) {
		t.Helper()
		if got := strings.Count(shown.Text, "hunter2"); got != want {
			t.Errorf("%s: %d secrets are shown, want %d:\n%s", name, got, want, shown.Text)
		}
	}
	first := v.root("1.0.0")
	wantSecrets("the first version", cheapAndSame(t, relay, planned(t, first)), 0)
	wantSecrets("another version", cheapAndSame(t, relay, planned(t, v.root("2.0.0"))), 10)
	wantSecrets("another environment", cheapAndSame(t, relay, planned(t, v.root("1.0.0", "VAULT_PUBLIC=1"))), 10)

	twin := planned(t, v.root("1.0.0", "TF_VAR_name=twin", "TF_WORKSPACE=default"))
	wantSecrets("the same provider, with no fetch", sameAsPlain(t, relay, twin, withBrokenProviders(t, twin)), 0)

	v.configure(fmt.Sprintf(`dev_overrides { "test/vault" = %q }`, v.packageDir("registry.terraform.io", "2.0.0")))
	overridden := planned(t, first)
	wantSecrets("dev_overrides", sameAsPlain(t, relay, overridden, overridden), 10)

	v.configure("")
	for _, host := range []string{"registry.terraform.io", "registry.opentofu.org"} {
		must(t, os.RemoveAll(v.packageDir(host, "1.0.0")))
		must(t, os.Rename(v.packageDir(host, "2.0.0"), v.packageDir(host, "1.0.0")))
	}
	rebuilt := planned(t, v.root("1.0.0"))
	wantSecrets("another build of one version", sameAsPlain(t, relay, rebuilt, rebuilt), 10)
}

func TestAccWrappers(t *testing.T) {
	t.Parallel()
	plain := planned(t, newVaults(t).root("2.0.0"))
	terraform := "'" + plain.CLI.Path + `' "$@"`
	for name, wrapper := range map[string]struct {
		script string
		cheap  bool
	}{
		"passes everything on":     {"exec " + terraform, true},
		"prints a line of its own": {"echo Installing...; exec " + terraform, true},
		"drops the variable":       {"unset TF_REATTACH_PROVIDERS; exec " + terraform, false},
		"fails with the variable":  {`[ -z "$TF_REATTACH_PROVIDERS" ] && exec ` + terraform, false},
		"hides that failure":       {`[ -z "$TF_REATTACH_PROVIDERS" ] && ` + terraform + "; exit 0", false},
	} {
		t.Run(name, func(t *testing.T) {
			request, relay := plain, new(Relay)
			request.CLI.Path = writeScript(t, filepath.Join(t.TempDir(), "terraform"), wrapper.script)
			if wrapper.cheap {
				cheapAndSame(t, relay, request)
			} else {
				warm(t, relay, request)
				sameAsPlain(t, relay, plain, request)
			}
		})
	}
}
