package pipelines_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

const secret = "hunter2"

// repository is a team's repository, with the roots a and b. Jobs clone it, and the test commits in it.
type repository struct {
	t      *testing.T
	origin string
	server *server
	env    []string
}

// newRepository takes the folder that holds tfassert and terraform.
func newRepository(t *testing.T, bin string) *repository {
	t.Helper()
	r := &repository{t: t, origin: t.TempDir(), server: newServer(t)}
	r.env = append(tftest.Env(t), "PATH="+bin+":"+os.Getenv("PATH"), "TF_VAR_secret="+secret)
	r.env = append(append(r.env, gitEnv()...), r.server.clientEnv(t)...)
	git(t, r.origin, "init", "--initial-branch=main")
	copyTree(t, "../ci", filepath.Join(r.origin, "ci"))
	for _, root := range []string{"a", "b"} {
		commit(t, r.origin, root+"/main.tf", fmt.Sprintf(`
			terraform {
			  backend "http" { address = "%s/state/%s" }
			}
			variable "secret" { sensitive = true }
			resource "terraform_data" "first" { triggers_replace = var.secret }`, r.server.URL, root))
	}
	return r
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
