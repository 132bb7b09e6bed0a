//go:build unix

package pipeline_test

import (
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// TestAccNoStateIsLostAtAnyMoment ends a deploy at a random step of its work, in a random way.
func TestAccNoStateIsLostAtAnyMoment(t *testing.T) {
	t.Parallel()
	for seed := range uint64(16) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 0))
			b := newBackend(t)
			b.delay = time.Duration(random.IntN(2)) * 20 * time.Millisecond
			b.setReadOnly(random.IntN(2) == 0)
			products := []string{"a", "b"}[:1+random.IntN(2)]
			p := newProject(t, files{"tfassert.hcl": b.products(`["` + strings.Join(products, `", "`) + `"]`), "app/main.tf": httpBackend + markers(3)})
			signal := []syscall.Signal{syscall.SIGKILL, syscall.SIGINT, syscall.SIGKILL, syscall.SIGTERM}[seed%4]

			// A root makes about five requests up to its first resource, and then leaves three marks.
			step := 1 + random.IntN(8*len(products))
			deploy := p.prepare("deploy")
			deploy.cmd.Env = append(deploy.cmd.Env, "TF_LOG_PATH=", "TF_LOG_CORE=", "TF_LOG="+[]string{"", "INFO"}[random.IntN(2)])
			deploy.endAt(signal, func() bool { return b.requestCount()+len(p.glob("did-*")) >= step })
			if b.isLocked() {
				t.Errorf("%v at step %d leaves a lock\n%s", signal, step, deploy.output())
			}

			next := p.prepare("plan").start()
			_ = next.cmd.Wait()
			for i, product := range products {
				recorded := resourcesIn(t, []byte(b.state(product)))
				if named := namedCopy.FindStringSubmatch(next.result().Roots[i].Message); named != nil {
					recorded = resourcesIn(t, []byte(p.Read(named[1])))
				}
				for _, mark := range p.glob("did-" + product + "-*") {
					if name := mark[strings.LastIndex(mark, "-")+1:]; !slices.Contains(recorded, name) {
						t.Errorf("after %v at step %d, no state of %s has %s\n%s\n%s", signal, step, product, name, deploy.output(), next.output())
					}
				}
			}
		})
	}
}

var namedCopy = regexp.MustCompile(`the only copy in (\S+\.tfstate)`)

// markers declares resources that are created one after another, and each leave a file.
func markers(count int) (config string) {
	for i, earlier := 0, ""; i < count; i++ {
		config += fmt.Sprintf(`
resource "terraform_data" "r%d" {
  depends_on = [%s]
  provisioner "local-exec" { command = "touch ../did-${var.product}-r%[1]d; sleep 0.05" }
}`, i, earlier)
		earlier = fmt.Sprint("terraform_data.r", i)
	}
	return config
}

// endAt starts tfassert, signals its process group when the moment has come, and waits until no process is left of it.
func (e *execution) endAt(signal syscall.Signal, hasCome func() bool) {
	e.t.Helper()
	// Every descendant inherits this pipe, which therefore ends only when the last of them has.
	alive, inherited, err := os.Pipe()
	must(e.t, err)
	defer func() { _ = alive.Close() }()
	e.cmd.ExtraFiles, e.cmd.SysProcAttr = []*os.File{inherited}, &syscall.SysProcAttr{Setpgid: true}
	e.start()
	must(e.t, inherited.Close())
	must(e.t, alive.SetReadDeadline(time.Now().Add(2*time.Minute)))
	gone := make(chan error, 1)
	go func() {
		_, err := io.Copy(io.Discard, alive)
		gone <- err
	}()

	for !hasCome() && len(gone) == 0 {
		time.Sleep(2 * time.Millisecond)
	}
	_ = syscall.Kill(-e.cmd.Process.Pid, signal)
	if err := <-gone; err != nil {
		e.t.Fatalf("a process is left: %v", err)
	}
	_ = e.cmd.Wait()
}

func TestAccRefusedStateOutlivesAFullDisk(t *testing.T) {
	t.Parallel()
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip("this system has no /dev/full to stand in for a full disk")
	}
	b := newBackend(t)
	p := newProject(t, files{"app/main.tf": httpBackend + data("x", "1"), "tfassert.hcl": b.products(`["a"]`)})
	p.run(0, "plan")
	slot := p.glob("tfassert-out/plans/app-a-*")[0]
	must(t, os.Symlink("/dev/full", filepath.Join(slot, "apply.log")))
	// Terraform reads this file before it writes it, and would never reach the end of the device.
	must(t, os.Mkdir(p.path("app/errored.tfstate"), 0o700))
	must(t, os.Mkdir(p.path("app/errored-"+filepath.Base(slot)+".tfstate"), 0o700))
	b.setReadOnly(true)

	p.run(1, "apply").has("the only copy in " + filepath.Join("tfassert-out", "errored-app-a-"))
	p.wantState("tfassert-out/errored-"+filepath.Base(slot)+".tfstate", "x")
	p.run(1, "plan").has("the only copy in").started("")
	p.run(1, "plan", "--out=other").has("the only copy in").started("")
}

func TestAccCheckoutNeedNotBeWritable(t *testing.T) {
	t.Parallel()
	b := newBackend(t)
	p := newProject(t, files{"app/main.tf": httpBackend + data("x", "1"), "tfassert.hcl": b.products(`["a", "b"]`)}).with("TF_DATA_DIR=" + t.TempDir())
	for _, dir := range []string{p.Dir, p.path("app")} {
		must(t, os.Chmod(dir, 0o500))
		t.Cleanup(func() { _ = os.Chmod(dir, 0o700) })
	}
	p.run(0, "deploy", "--out="+t.TempDir()).roots("app/a=applied", "app/b=applied")
	// The modes do not hold back the superuser.
	if written, _ := fs.Glob(os.DirFS(p.Dir), "*/*"); len(written) != 1 {
		t.Errorf("the checkout holds %v", written)
	}
}
