//go:build unix

package pipeline_test

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

// pausing returns a project whose root app/a creates one resource, and then waits in another for the file "go".
// The root app/b has nothing to wait for. Both are planned.
func pausing(t *testing.T) (*project, *backend) {
	t.Helper()
	b := newBackend(t)
	p := newProject(t, files{"tfassert.hcl": b.products(`["a", "b"]`)})
	p.Write("app/main.tf", httpBackend+data("first", "1")+fmt.Sprintf(`
resource "terraform_data" "second" {
  count      = var.product == "a" ? 1 : 0
  depends_on = [terraform_data.first]
  provisioner "local-exec" {
    interpreter = concat(["sh", "-c", "echo $PPID > ../terraform.pid; exec \"$@\"", "sh"], %s)
    command     = "out=done"
  }
}`, tftest.ChildHCL("hold="+p.path("paused"), "await=1:"+p.path("go"))))
	t.Cleanup(func() { p.Write("go", "x") })
	p.run(0, "plan")
	return p, b
}

func TestAccInterruptSavesStateAndApplyResumes(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			p, b := pausing(t)
			apply := p.prepare("apply", "--jobs=1").start()
			tftest.AwaitHeld(t, p.path("paused"))
			must(t, apply.cmd.Process.Signal(signal))
			apply.wait(1).roots("app/a=failed", "app/b=skipped").has("apply was interrupted")
			if b.isLocked() || !strings.Contains(b.state("a"), `"first"`) {
				t.Errorf("the state is locked, or was not saved: %s", b.state("a"))
			}
			p.run(1, "apply").roots("app/a=outdated", "app/b=applied")
		})
	}
}

func TestTerraformGetsOneInterrupt(t *testing.T) {
	t.Parallel()
	p := newProjectWithoutTerraform(t, files{"main.tf": "", "terraform": `#!/bin/sh
[ "$1" = version ] && exec echo Terraform v1.9.0
trap 'printf x >> interrupts' INT
echo > started
until [ -e go ]; do sleep 0.01; done
exit 1`})
	p.terraform = p.path("terraform")
	must(t, os.Chmod(p.terraform, 0o700))
	must(t, syscall.Mkfifo(p.path("started"), 0o600))
	plan := p.prepare("plan")
	plan.cmd.Stderr, plan.cmd.SysProcAttr = nil, &syscall.SysProcAttr{Setpgid: true}
	stderr, err := plan.cmd.StderrPipe()
	must(t, err)
	plan.start()
	p.Read("started")

	// A terminal signals the whole group. Each signal is answered before the next is sent.
	notices := bufio.NewScanner(stderr)
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGINT, syscall.SIGTERM} {
		must(t, syscall.Kill(-plan.cmd.Process.Pid, signal))
		if !notices.Scan() || !strings.Contains(notices.Text(), "aiting for Terraform") {
			t.Errorf("%v was answered with %q", signal, notices.Text())
		}
	}
	p.Write("go", "x")
	_, _ = io.Copy(io.Discard, stderr)
	plan.wait(1).roots(".=failed")
	if got := p.Read("interrupts"); got != "x" {
		t.Errorf("Terraform got %d interrupts", len(got))
	}
}

func TestAccClosedStreamsLoseNothing(t *testing.T) {
	t.Parallel()
	p, b := pausing(t)
	reader, writer, err := os.Pipe()
	must(t, err)
	must(t, reader.Close())
	p.Write("go", "x")
	apply := p.prepare("apply", "--jobs=1")
	apply.cmd.Stdout, apply.cmd.Stderr = writer, writer
	apply.start().wait(3)
	must(t, writer.Close())
	p.run(0, "report", "tfassert-out").roots("app/a=applied", "app/b=applied")
	if b.isLocked() {
		t.Error("a lock is left")
	}
}

func TestAccKilledTerraformFailsOnlyItsRoot(t *testing.T) {
	t.Parallel()
	p, _ := pausing(t)
	apply := p.prepare("apply", "--jobs=1").start()
	tftest.AwaitHeld(t, p.path("paused"))
	pid, err := strconv.Atoi(strings.TrimSpace(p.Read("terraform.pid")))
	must(t, err)
	must(t, syscall.Kill(pid, syscall.SIGKILL))
	apply.wait(1).roots("app/a=failed", "app/b=applied").has("was ended by SIGKILL")
	p.Write("go", "x")
	tftest.AwaitReleased(t, p.path("paused"))
}

func TestAccSecondRunIsTurnedAway(t *testing.T) {
	t.Parallel()
	p, _ := pausing(t)
	apply := p.prepare("apply", "--jobs=1").start()
	tftest.AwaitHeld(t, p.path("paused"))
	for _, command := range []string{"plan", "apply", "deploy"} {
		p.run(3, command).has("another tfassert is using tfassert-out").started("")
	}
	p.Write("go", "x")
	apply.wait(0).roots("app/a=applied", "app/b=applied")
}

func TestAccUnwritableOutLosesNothing(t *testing.T) {
	t.Parallel()
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip("this system has no /dev/full to stand in for a full disk")
	}
	p, b := pausing(t)
	// Reading the device back would never end, so its name is taken away while the apply waits.
	log := p.glob("tfassert-out/plans/app-a-*")[0] + "/apply.log"
	must(t, os.Symlink("/dev/full", log))
	apply := p.prepare("apply").start()
	tftest.AwaitHeld(t, p.path("paused"))
	must(t, os.Remove(log))
	p.Write("tfassert-out/results", "in the way")
	p.Write("go", "x")
	apply.wait(3).roots("app/a=applied", "app/b=applied").has("the results were not saved", `"passed": false`)
	if b.isLocked() || !strings.Contains(b.state("a"), `"second"`) {
		t.Errorf("the state is locked, or was not saved: %s", b.state("a"))
	}
	p.run(0, "apply").roots("app/a=applied", "app/b=applied").started("")
}

func TestAccApplyOutlivesUs(t *testing.T) {
	t.Parallel()
	p, b := pausing(t)
	apply := p.prepare("apply", "--jobs=1").start()
	tftest.AwaitHeld(t, p.path("paused"))
	must(t, apply.cmd.Process.Kill())
	apply.wait(-1)
	p.Write("go", "x")
	again := p.runOnceFree("apply")
	if b.isLocked() || !strings.Contains(b.state("a"), `"second"`) {
		t.Errorf("the state is locked, or was not saved: %s", b.state("a"))
	}
	again.roots("app/a=outdated", "app/b=applied")
}

func (b *backend) isLocked() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(b.locks) > 0
}

func (b *backend) requestCount() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.requests
}
