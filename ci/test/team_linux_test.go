package ci_test

import (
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

type system struct {
	name, file string
	run        func(*run)
	// client is the program that comments, as the account bot. On Azure nothing comments.
	client, bot string
	// twoShards is a line for the call of a stage.
	twoShards string
}

// team uses one system for its repository.
type team struct {
	*repository
	system
}

// eachSystem runs a test on each stand-in, with the pipeline of that system in dir.
func eachSystem(t *testing.T, dir string, roots []string, test func(team)) {
	t.Helper()
	bin := t.TempDir()
	if out, err := exec.Command("go", "build", "-ldflags=-s -w", "-o", bin, "../../cmd/tfassert").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	must(t, os.Symlink(tftest.Terraform(t).Path, filepath.Join(bin, "terraform")))
	must(t, os.Symlink(tftest.Tool(t, "true"), filepath.Join(bin, "apt-get")))
	tftest.Tool(t, "jq")

	for _, system := range []system{
		{"GitHub", "github.yml", gitHub, "gh", gitHubBot, `shards: "[1, 2]"`},
		{"GitLab", "gitlab-ci.yml", gitLab, "glab", gitLabBot, "shards: 2"},
		{"Azure", "azure-pipelines.yml", azure, "", "", "shards: 2"},
	} {
		t.Run(system.name, func(t *testing.T) {
			t.Parallel()
			// Signing in sets a variable that the roots keep. Each job has its own, since OpenTofu rejects another
			// value at apply. Azure would put the name in upper case.
			const variable = "TF_VAR_ROLE_`echo $TFASSERT_JOB | tr a-z A-Z`"
			pipeline := strings.ReplaceAll(readFile(t, filepath.Join(dir, system.file)), "CLOUD_ROLE", variable)
			test(team{newRepository(t, bin, pipeline, roots...), system})
		})
	}
}

// execute runs the pipeline, or runs it again.
func (m team) execute(r *run) {
	if r.attempt++; r.attempt == 1 {
		m.runs++
		r.repository, r.id, r.artifacts = m.repository, m.runs, m.t.TempDir()
		r.commit = m.commitOf(map[bool]string{true: "feature", false: "main"}[r.isRequest()])
	}
	r.failed, r.asked = false, nil
	m.run(r)
}

// start runs the pipeline, and checks its outcome.
func (m team) start(r *run, passes bool, wantRoots string) *run {
	m.t.Helper()
	m.execute(r)
	m.check(r, passes, wantRoots)
	return r
}

// check takes the roots whose states were read since the last check.
func (m team) check(r *run, passes bool, wantRoots string) {
	m.t.Helper()
	defer m.server.lock()()
	roots := strings.Join(slices.Sorted(maps.Keys(m.server.read)), " ")
	clear(m.server.read)
	if roots != wantRoots || r.failed == passes {
		m.t.Fatalf("got the roots %q and a pass %t, want %q and %t\n%s", roots, !r.failed, wantRoots, passes, &r.log)
	}
	wantNoSecret(m.t, r.artifacts)
}

func (r *run) wantInLog(text string) {
	r.t.Helper()
	if !strings.Contains(r.log.String(), text) {
		r.t.Fatalf("the log lacks %q:\n%s", text, &r.log)
	}
}

// wantCount checks one of the server's counts, and resets it.
func (m team) wantCount(name string, count *int, want int) {
	m.t.Helper()
	defer m.server.lock()()
	if *count != want {
		m.t.Fatalf("got %d %s, want %d", *count, name, want)
	}
	*count = 0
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
