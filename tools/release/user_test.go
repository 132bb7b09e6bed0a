//go:build release

package release

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

// user has an empty home folder and no settings for Terraform, but keeps our Go caches.
type user struct {
	home string
	env  []string
}

func newUser(t *testing.T) *user {
	t.Helper()
	u := &user{home: t.TempDir(), env: os.Environ()}
	for _, name := range []string{"GOCACHE", "GOMODCACHE", "GOENV"} {
		u.env = append(u.env, name+"="+strings.TrimSpace(u.run(t, 0, u.home, "go", "env", name)))
	}
	u.env = slices.DeleteFunc(u.env, func(entry string) bool {
		return slices.ContainsFunc([]string{"TF_", "XDG_", "GITHUB_", "GITLAB_", "MAKE"}, func(prefix string) bool {
			return strings.HasPrefix(entry, prefix)
		})
	})
	u.env = append(u.env, "HOME="+u.home, "CHECKPOINT_DISABLE=1")
	return u
}

// run ends the test unless the command exits with the given code, and returns both of its streams.
func (u *user) run(t *testing.T, exitCode int, dir, program string, args ...string) string {
	t.Helper()
	if !filepath.IsAbs(program) {
		program = tftest.Tool(t, program)
	}
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = dir, u.env
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil || cmd.ProcessState.ExitCode() != exitCode {
		t.Fatalf("%s: want exit code %d, got %v\n%s", cmd, exitCode, err, out)
	}
	return string(out)
}

// wantWorking checks that both products find the provider, that its gate stops a plan, and that tfassert reviews one.
func (u *user) wantWorking(t *testing.T, constraint, tfassert string) {
	t.Helper()
	for _, product := range []string{"terraform", "tofu"} {
		dir := t.TempDir()
		writeFile(t, filepath.Join(dir, "main.tf"), `
			terraform {
			  required_providers {
			    assert = { source = "terraformproviderassert/assert", version = "`+constraint+`" }
			  }
			}
			variable "open" { type = bool }
			data "assert" "gate" {
			  condition     = var.open
			  error_message = "The gate is shut."
			}
			resource "terraform_data" "guarded" { depends_on = [data.assert.gate] }
		`)
		u.run(t, 0, dir, product, "init")
		out := u.run(t, 1, dir, product, "plan", "-no-color", "-var=open=false")
		if !strings.Contains(out, "The gate is shut.") || strings.Contains(out, "will be created") {
			t.Errorf("%s: want the gate to stop the plan:\n%s", product, out)
		}
		u.run(t, 0, dir, product, "plan", "-var=open=true", "-out=tfplan")
		u.run(t, 0, dir, tfassert, "review", "tfplan", "--terraform", product, "--require", "terraform_data")
		u.run(t, 1, dir, tfassert, "review", "tfplan", "--terraform", product, "--require", "aws_cloudtrail")
	}
}

func (u *user) wantVersion(t *testing.T, program, version string) {
	t.Helper()
	if out := u.run(t, 0, u.home, program, "--version"); !slices.Contains(strings.Fields(out), version) {
		t.Errorf("%s: want version %s, got %q", program, version, out)
	}
}

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}
