package pipelines_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

// ciScript prepares one of the scripts in the ci folder, with the plans' key.
func ciScript(t *testing.T, dir string, env []string, name string, args ...string) *exec.Cmd {
	t.Helper()
	program, err := filepath.Abs("../ci/" + name)
	must(t, err)
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = dir, slices.Concat(os.Environ(), gitEnv(), []string{"PLAN_KEY=" + planKey}, env)
	return cmd
}

func stdoutOf(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, &stderr)
	}
	return strings.TrimSpace(string(out))
}

// open returns a folder with the content of a sealed file.
func open(t *testing.T, sealed string) string {
	t.Helper()
	dir := t.TempDir()
	stdoutOf(t, ciScript(t, dir, nil, "plans.sh", "open", sealed))
	return dir
}

func TestNothingIsSealedWithAGuessableKey(t *testing.T) {
	t.Parallel()
	for _, key := range []string{"", "$(PLAN_KEY)"} {
		for _, verb := range []string{"seal", "rescue"} {
			dir := t.TempDir()
			out, err := ciScript(t, dir, []string{"PLAN_KEY=" + key}, "plans.sh", verb, ".", "sealed").CombinedOutput()
			if err == nil || !strings.Contains(string(out), "Set the secret PLAN_KEY") || len(glob(t, dir+"/sealed")) > 0 {
				t.Errorf("%s with the key %q: %v\n%s", verb, key, err, out)
			}
		}
	}
}

func TestRescueWaitsForATerraformThatOutlivesTfassert(t *testing.T) {
	t.Parallel()
	dir, temp, bin := t.TempDir(), t.TempDir(), t.TempDir()
	// tfassert is sh here, so "tfassert apply" runs this script. It leaves a child, which writes a state a second later.
	must(t, os.Symlink(tftest.Tool(t, "sh"), filepath.Join(bin, "tfassert")))
	writeFile(t, filepath.Join(dir, "apply"), `{ sleep 1; echo {} >"my root/errored.tfstate"; } &`)
	writeFile(t, filepath.Join(dir, "my root", "main.tf"), "")
	writeFile(t, filepath.Join(temp, "errored-1.tfstate"), "{}")
	env := []string{"PATH=" + bin + ":" + os.Getenv("PATH"), "TMPDIR=" + temp}
	must(t, ciScript(t, dir, env, "plans.sh", "apply", "out").Run())
	stdoutOf(t, ciScript(t, dir, env, "plans.sh", "rescue", "out", "rescued.enc"))

	opened := open(t, filepath.Join(dir, "rescued.enc"))
	readFile(t, filepath.Join(opened, "my root", "errored.tfstate"))
	readFile(t, filepath.Join(opened, temp, "errored-1.tfstate"))
}

func TestMainIsPlannedInFullWhenAComparisonCouldMissARoot(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		// commits holds a file and its content for each commit after the applied one.
		commits    [][2]string
		everything bool
	}{
		"no commit":                    {nil, false},
		"a fix on top of a change":     {[][2]string{{"a/main.tf", "2"}, {"a/main.tf", "3"}, {"tfassert.hcl", "2"}}, false},
		"a change that was undone":     {[][2]string{{"a/main.tf", "2"}, {"b/main.tf", "2"}, {"a/main.tf", "1"}}, true},
		"a rules file, changed twice":  {[][2]string{{"tfassert.hcl", "2"}, {"tfassert.hcl", "3"}}, true},
		"the same, with a quoted name": {[][2]string{{"é.hcl", "2"}, {"é.hcl", "3"}}, true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			scope := func() string { return stdoutOf(t, ciScript(t, dir, []string{"MODE=deploy"}, "scope.sh")) }
			git(t, dir, "init")
			commit(t, dir, "a/main.tf", "1")
			applied := git(t, dir, "rev-parse", "HEAD")
			git(t, dir, "update-ref", "refs/remotes/origin/tfassert/applied", applied)
			for _, change := range test.commits {
				commit(t, dir, change[0], change[1])
			}
			if got, want := scope(), map[bool]string{false: "--changed-since=" + applied}[test.everything]; got != want {
				t.Errorf("got %q, want %q", got, want)
			}

			// An old run that is started again lies behind the applied commit.
			commit(t, dir, "README.md", "")
			git(t, dir, "update-ref", "refs/remotes/origin/tfassert/applied", "HEAD")
			git(t, dir, "checkout", applied)
			if got := scope(); got != "" {
				t.Errorf("behind the applied commit: got %q", got)
			}
		})
	}
}

func TestTheLastAttemptOfEachShardIsTaken(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for _, name := range []string{"results-1-9", "results-1-10", "results-10-1", "results-2-1"} {
		writeFile(t, filepath.Join(dir, "from", name, name), "")
	}
	stdoutOf(t, ciScript(t, dir, nil, "last-attempts.sh", "from", "to"))
	got := strings.ReplaceAll(strings.Join(glob(t, dir+"/to/*/*"), " "), dir+"/to/", "")
	if want := "1/results-1-10 10/results-10-1 2/results-2-1"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
