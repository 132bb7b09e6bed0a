package ci_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

const (
	secret        = "hunter2"
	ourRepository = "terraformproviderassert/terraform-provider-assert"
	doesNothing   = "#!/bin/sh\n"
)

// repository is a team's repository. Jobs clone it, and the test commits in it.
type repository struct {
	t *testing.T
	// upstream stands in for our own repository.
	origin, upstream string
	// pipeline is the text of the team's pipeline.
	pipeline string
	server   *server
	env      []string
	runs     int
}

// newRepository takes the folder that holds tfassert and terraform, so that nothing needs to be installed.
func newRepository(t *testing.T, bin, pipeline string, roots ...string) *repository {
	t.Helper()
	r := &repository{t: t, origin: t.TempDir(), upstream: t.TempDir(), pipeline: pipeline, server: newServer(t)}
	r.env = slices.Concat(tftest.Env(t), gitEnv(), r.server.clientEnv(t), []string{
		"PATH=" + bin + ":" + os.Getenv("PATH"), "GIT_ALLOW_PROTOCOL=file", "GIT_CONFIG_COUNT=1",
		"GIT_CONFIG_KEY_0=url.file://" + r.upstream + ".insteadOf", "GIT_CONFIG_VALUE_0=https://github.com/" + ourRepository,
	})

	git(t, r.upstream, "init")
	for _, path := range append(glob(t, "../*.yml"), "../scripts", "../../.github/workflows/stage.yml") {
		copyTree(t, path, filepath.Join(r.upstream, "ci/test", path))
	}
	commit(t, r.upstream, "ci/scripts/install.sh", doesNothing)
	git(t, r.upstream, "tag", "v0.1.0")

	git(t, r.origin, "init", "--initial-branch=main")
	for _, root := range roots {
		commit(t, r.origin, root+"/main.tf", r.backendOf(root)+`
			variable "secret" { sensitive = true }
			variable "ROLE_PLAN" { default = "" }
			resource "terraform_data" "first" { triggers_replace = [var.secret, var.ROLE_PLAN] }`)
	}
	return r
}

func (r *repository) backendOf(root string) string {
	return fmt.Sprintf(`terraform {
		  backend "http" {
		    address        = "%s/state/%s"
		    lock_address   = "%[1]s/lock"
		    unlock_address = "%[1]s/lock"
		  }
		}`, r.server.URL, root)
}

// commitOf returns nothing for a branch that does not exist.
func (r *repository) commitOf(branch string) string {
	return git(r.t, r.origin, "for-each-ref", "--format=%(objectname)", "refs/heads/"+branch)
}

func commit(t *testing.T, dir, file, content string) {
	t.Helper()
	writeFile(t, filepath.Join(dir, file), content)
	git(t, dir, "add", "--all")
	git(t, dir, "commit", "--message", "Change "+file)
}

func git(t *testing.T, dir string, args ...string) string {
	t.Helper()
	cmd := exec.Command(tftest.Tool(t, "git"), append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), gitEnv()...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return strings.TrimSpace(string(out))
}

func gitEnv() []string {
	return []string{"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1"}
}
