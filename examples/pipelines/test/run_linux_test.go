package pipelines_test

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

func TestAccPipelines(t *testing.T) {
	t.Parallel()
	bin := t.TempDir()
	if out, err := exec.Command("go", "build", "-ldflags=-s -w", "-o", bin, "../../../cmd/tfassert").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	must(t, os.Symlink(tftest.Terraform(t).Path, filepath.Join(bin, "terraform")))

	for _, system := range []system{{"GitHub", gitHub, "gh", gitHubBot}, {"Azure", azure, "", ""}, {"GitLab", gitLab, "glab", gitLabBot}} {
		t.Run(system.name, func(t *testing.T) {
			t.Parallel()
			team := team{newRepository(t, bin), system}
			// Each part starts from what the one before left.
			team.findsDriftAndDeploys()
			team.triesAFailedApplyAgain()
			team.cancelsAnApply()
			team.previewsARequest()
		})
	}
}

type system struct {
	name string
	run  func(*run)
	// client is the program that comments, as the account bot. Azure's example does not comment.
	client, bot string
}

// team uses one system for its repository.
type team struct {
	*repository
	system
}

// start runs the pipeline. It checks which roots were planned, and which jobs ran, with a ! after each that failed.
func (m team) start(r *run, wantRoots, wantJobs string) *run {
	m.t.Helper()
	if r.attempt++; r.attempt == 1 {
		r.repository, r.artifacts = m.repository, m.t.TempDir()
	}
	m.run(r)

	var jobs []string
	for _, name := range []string{"plan", "report", "apply", "record"} {
		if ok, ran := r.results[name]; ran {
			jobs = append(jobs, name+map[bool]string{false: "!"}[ok])
		}
	}
	defer m.server.lock()()
	roots := strings.Join(slices.Sorted(maps.Keys(m.server.read)), " ")
	clear(m.server.read)
	if roots != wantRoots || strings.Join(jobs, " ") != wantJobs {
		m.t.Fatalf("got the roots %q and the jobs %s, want %q and %s\n%s", roots, jobs, wantRoots, wantJobs, &r.log)
	}
	if isRecorded := m.commitOf("tfassert/applied") == m.commitOf("main"); r.event == push && isRecorded != r.results["record"] {
		m.t.Fatalf("the commit is recorded as applied: %t\n%s", isRecorded, &r.log)
	}
	wantNoSecret(m.t, r.artifacts)
	return r
}

func (m team) wantInState(root, text string, want bool) {
	m.t.Helper()
	defer m.server.lock()()
	if strings.Contains(m.server.states[root], text) != want {
		m.t.Fatalf("want %s in the state of %s: %t\n%s", text, root, want, m.server.states[root])
	}
}

func (m team) refuseStates(refuse bool) {
	defer m.server.lock()()
	m.server.refuseStates = refuse
}

func (m team) findsDriftAndDeploys() {
	m.start(&run{event: schedule, shards: 1}, "a b", "plan report!")
	m.wantInState("a", secret, false)

	m.start(&run{event: push, shards: 2}, "a b", "plan report apply record")
	m.wantInState("a", secret, true)
	m.wantInState("b", secret, true)

	commit(m.t, m.origin, "README.md", "Touches no root.")
	m.start(&run{event: push, shards: 2}, "", map[bool]string{true: "plan report apply record", false: "plan report record"}[m.name == "GitLab"])
}

func (m team) triesAFailedApplyAgain() {
	commit(m.t, m.origin, "a/second.tf", `resource "terraform_data" "second" {}`)
	m.refuseStates(true)
	failed := m.start(&run{event: push, shards: 1}, "a", "plan report apply!")
	m.refuseStates(false)
	sealed := append(glob(m.t, filepath.Join(failed.artifacts, "rescued-*.enc")), glob(m.t, filepath.Join(failed.artifacts, "rescued-*", "*.enc"))...)
	if len(sealed) != 1 {
		m.t.Fatalf("want one rescued file, got %v\n%s", sealed, &failed.log)
	}
	if states := glob(m.t, filepath.Join(open(m.t, sealed[0]), "a", "errored*.tfstate")); len(states) != 1 || !strings.Contains(readFile(m.t, states[0]), `"second"`) {
		m.t.Errorf("want the refused state, got %v\n%s", states, &failed.log)
	}

	// On Azure the same run is started again, beside the artifacts of its first attempt.
	again := failed
	if m.name != "Azure" {
		commit(m.t, m.origin, "README.md", "Still touches no root.")
		again = &run{event: push, shards: 2}
	}
	m.start(again, "a", "plan report apply record")
	m.wantInState("a", `"second"`, true)
}

func (m team) cancelsAnApply() {
	held := filepath.Join(m.t.TempDir(), "held")
	commit(m.t, m.origin, "b/slow.tf", fmt.Sprintf(`
		resource "terraform_data" "slow" {
		  provisioner "local-exec" {
		    interpreter = %s
		    command     = "sleep=2m"
		  }
		}`, tftest.ChildHCL("hold="+held)))
	m.start(&run{event: push, shards: 1, cancelAt: held}, "b", "plan report apply!")
	m.wantInState("b", `"tainted"`, true)
}

func (m team) previewsARequest() {
	if m.client != "" {
		tftest.Tool(m.t, m.client)
		tftest.Tool(m.t, "jq")
	}
	others := []comment{{"someone", "<!-- tfassert -->\nA copy."}, {m.bot, "From another job."}}
	unlock := m.server.lock()
	m.server.comments = slices.Clone(others)
	unlock()

	// What main gains after the branch leaves it is not the request's.
	git(m.t, m.origin, "branch", "feature")
	commit(m.t, m.origin, "b/later.tf", "")
	git(m.t, m.origin, "checkout", "feature")
	for _, change := range []struct{ content, jobs, text string }{
		{`resource "terraform_data" "third" { input = no.such }`, "plan! report!", "failed"},
		{`resource "terraform_data" "third" {}`, "plan report", "Passed"},
	} {
		commit(m.t, m.origin, "a/third.tf", change.content)
		r := m.start(&run{event: pullRequest, shards: 2}, "a", change.jobs)
		unlock := m.server.lock()
		got := slices.Clone(m.server.comments)
		unlock()
		if m.client != "" && (len(got) != 3 || !slices.Equal(got[:2], others) ||
			!strings.Contains(got[2].body, change.text) || !strings.Contains(got[2].body, m.commitOf("feature"))) {
			m.t.Fatalf("want one comment of ours, on this commit, that says %s. Got %q\n%s", change.text, got, &r.log)
		}
	}
}

// wantNoSecret also looks for zip and gzip files, in which a search would miss the secret. A saved plan is a zip file.
func wantNoSecret(t *testing.T, artifacts string) {
	t.Helper()
	must(t, filepath.WalkDir(artifacts, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			if content := readFile(t, path); strings.Contains(content, secret) || strings.HasPrefix(content, "PK") || strings.HasPrefix(content, "\x1f\x8b") {
				t.Errorf("the artifact %s may give away a secret", path)
			}
		}
		return err
	}))
}
