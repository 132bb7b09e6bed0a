//go:build unix

package pipeline_test

import (
	"fmt"
	"net/http"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/moto"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

// stateBucket is a bucket of states in a mock of S3.
type stateBucket struct {
	t      *testing.T
	server *moto.Server
}

func s3Settings(root string) string {
	return fmt.Sprintf("bucket = \"states\"\nkey = %q\nuse_path_style = true\nskip_requesting_account_id = true%s", root, moto.Arguments)
}

func s3Backend(root string) string {
	return "terraform {\nbackend \"s3\" {\nuse_lockfile = true\n" + s3Settings(root) + "}\n}\n"
}

func (b stateBucket) call(method, key, body string) (found bool, content string) {
	b.t.Helper()
	status, content, err := b.server.S3(method, "states/"+key, body)
	if err != nil || status >= 300 && status != http.StatusNotFound {
		b.t.Fatalf("%s %s: %d %v\n%s", method, key, status, err, content)
	}
	return status != http.StatusNotFound, content
}

func (b stateBucket) isLocked(root string) bool {
	b.t.Helper()
	locked, _ := b.call(http.MethodGet, root+".tflock", "")
	return locked
}

func (b stateBucket) wantUnlockedState(root string, want ...string) {
	b.t.Helper()
	_, state := b.call(http.MethodGet, root, "")
	if got := resourcesIn(b.t, []byte(state)); !slices.Equal(got, want) || b.isLocked(root) {
		b.t.Fatalf("the state of %s holds %v, want %v; locked: %v", root, got, want, b.isLocked(root))
	}
}

func TestAccS3BackendWithLockFile(t *testing.T) {
	t.Parallel()
	tftest.Need(t, tftest.S3LockFile)
	bucket := stateBucket{t, tftest.Moto(t)}
	bucket.call(http.MethodPut, "", "")
	network := s3Backend("network") + data("vpc", `"vpc-1"`) + `output "id" { value = terraform_data.vpc.output }` + "\n"
	p := newProject(t, files{
		"network/main.tf": network,
		"app/main.tf": s3Backend("app") + data("server", "data.terraform_remote_state.network.outputs.id") +
			"data \"terraform_remote_state\" \"network\" {\nbackend = \"s3\"\nconfig = {\n" + s3Settings("network") + "}\n}\n",
	}).with(bucket.server.Env()...)

	t.Log("A root comes after the one whose state it reads.")
	p.run(0, "deploy", "app", "network").roots("network=applied", "app=applied")
	bucket.wantUnlockedState("network", "vpc")
	bucket.wantUnlockedState("app", "server")

	t.Log("Another's lock stops a plan and an apply, is named, and stays.")
	network += data("subnet", "1")
	p.Write("network/main.tf", network)
	p.run(0, "plan", "network").roots("network=changed")
	const lockID = "11111111-2222-3333-4444-555555555555"
	bucket.call(http.MethodPut, "network.tflock", `{"ID": "`+lockID+`", "Operation": "OperationTypeApply", "Who": "ci@runner-7", "Created": "2026-01-01T00:00:00Z"}`)
	p.run(1, "apply").roots("network=failed").has(lockID, "ci@runner-7")
	p.run(1, "plan", "network").roots("network=failed").has(lockID, "ci@runner-7")
	if !bucket.isLocked("network") {
		t.Fatal("another's lock was removed")
	}
	bucket.call(http.MethodDelete, "network.tflock", "")
	bucket.wantUnlockedState("network", "vpc")

	t.Log("A plan of an older state is not applied.")
	p.run(0, "plan", "network").roots("network=changed")
	p.Want(0, "-chdir=network", "apply", "-auto-approve")
	p.run(1, "apply").roots("network=outdated")
	bucket.wantUnlockedState("network", "subnet", "vpc")

	t.Log("An apply holds the lock. It saves the state and gives the lock up, although tfassert is killed.")
	p.Write("network/main.tf", network+provisioned("slow", "hold="+p.path("held"), "await=1:"+p.path("go")))
	running := p.prepare("deploy", "network").start()
	tftest.AwaitHeld(t, p.path("held"))
	if !bucket.isLocked("network") {
		t.Error("the apply holds no lock")
	}
	must(t, running.cmd.Process.Kill())
	must(t, os.WriteFile(p.path("go"), []byte("x"), 0o600))
	running.wait(-1)
	for deadline := time.Now().Add(time.Minute); bucket.isLocked("network") && time.Now().Before(deadline); {
		time.Sleep(50 * time.Millisecond)
	}
	bucket.wantUnlockedState("network", "slow", "subnet", "vpc")
}
