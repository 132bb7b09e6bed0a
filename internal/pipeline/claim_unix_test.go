//go:build unix

package pipeline_test

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

const rootIsClaimed = "or a Terraform that one started, is working in"

// runOnceFree repeats a command for as long as it is turned away.
func (p *project) runOnceFree(args ...string) *execution {
	p.t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(20 * time.Millisecond) {
		e := p.prepare(args...).start()
		_ = e.cmd.Wait()
		if !strings.Contains(e.output(), rootIsClaimed) || time.Now().After(deadline) {
			return e
		}
	}
}

// waitsForGo declares a resource whose creation waits for the file go-PRODUCT.
func (p *project) waitsForGo() string {
	p.t.Cleanup(func() { p.Write("go-a", "x"); p.Write("go-b", "x") })
	child := tftest.ChildHCL("hold="+p.path("paused-PRODUCT"), "await=1:"+p.path("go-PRODUCT"))
	return fmt.Sprintf(`
resource "terraform_data" "x" {
  provisioner "local-exec" {
    interpreter = %s
    command     = "exit=0"
  }
}`, strings.ReplaceAll(child, "PRODUCT", "${var.product}"))
}

func TestAccRootIsClaimedWhileItsTerraformLives(t *testing.T) {
	t.Parallel()
	b := newBackend(t)
	p := newProject(t, files{"tfassert.hcl": fmt.Sprintf(`
root "app" {
  dir            = "app"
  environment    = { TF_VAR_product = "a" }
  backend_config = { address = "%s/without-locks" }
}`, b.URL)})
	p.Write("app/main.tf", httpBackend+p.waitsForGo())
	p.run(0, "plan")
	apply := p.prepare("apply").start()
	tftest.AwaitHeld(t, p.path("paused-a"))
	p.run(3, "plan", "--out=other").has(rootIsClaimed).started("")

	must(t, apply.cmd.Process.Kill())
	apply.wait(-1)
	p.run(3, "apply").has(rootIsClaimed).started("")
	p.with("TMPDIR="+t.TempDir()).run(3, "deploy", "--out=other").has(rootIsClaimed).started("")

	p.Write("go-a", "x")
	p.runOnceFree("deploy", "--out=other").roots("app=unchanged")
}

// A script stands in for Terraform, so that it can tell who its parent is, and outlive it.
func TestClaimOutlivesAKilledParent(t *testing.T) {
	t.Parallel()
	p := newProjectWithoutTerraform(t, files{"main.tf": "", "terraform": `#!/bin/sh
[ "$1" = version ] && exec echo Terraform v1.9.0
[ -p started ] || exit 1
echo $PPID > started
until [ -e go ] || [ ! -e main.tf ]; do sleep 0.01; done`})
	p.terraform = p.path("terraform")
	must(t, os.Chmod(p.terraform, 0o700))
	must(t, syscall.Mkfifo(p.path("started"), 0o600))
	plan := p.prepare("plan").start()
	parent, err := strconv.Atoi(strings.TrimSpace(p.Read("started")))
	must(t, err)
	must(t, syscall.Kill(parent, syscall.SIGKILL))
	plan.wait(-1)
	must(t, os.Remove(p.path("started")))
	p.run(3, "plan").has(rootIsClaimed)
	p.Write("go", "x")
	p.runOnceFree("plan").roots(".=failed")
}

func TestAccRunsThatShareAFolderKeepEachState(t *testing.T) {
	t.Parallel()
	b := newBackend(t)
	p := newProject(t, files{"tfassert.hcl": b.products(`["a", "b", "c"]`), "go-c": "x"})
	p.Write("app/main.tf", httpBackend+p.waitsForGo())
	runs := map[string]*execution{}
	for _, product := range []string{"a", "b"} {
		runs[product] = p.prepare("deploy", "app/"+product, "--out=out-"+product).start()
		tftest.AwaitHeld(t, p.path("paused-"+product))
	}
	p.run(0, "deploy", "app/c").roots("app/c=applied")

	b.setReadOnly(true)
	for product, run := range runs {
		p.Write("go-"+product, "x")
		run.wait(1).has("the only copy in app/errored-app-" + product)
		p.wantState("app/"+strings.TrimPrefix(p.glob("app/errored-app-" + product + "*")[0], p.path("app/")), "x")
	}
	if left := p.glob("app/errored.tfstate"); left != nil {
		t.Errorf("the last run has left %v", left)
	}
}
