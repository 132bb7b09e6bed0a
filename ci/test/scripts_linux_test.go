package ci_test

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

// ciScript prepares one of the scripts as for a push on GitHub, with the plans' key.
func ciScript(t *testing.T, dir string, env []string, name string, args ...string) *exec.Cmd {
	t.Helper()
	program, err := filepath.Abs("../scripts/" + name)
	must(t, err)
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = dir, slices.Concat(os.Environ(), gitEnv(), []string{
		"PLAN_KEY=" + planKey, "TFASSERT_STAGE=dev", "TFASSERT_BRANCH=main", "GITHUB_ACTIONS=true", "GITHUB_RUN_ID=1",
		"GITHUB_RUN_ATTEMPT=1", "GITHUB_EVENT_NAME=push", "GITHUB_REF=refs/heads/main",
	}, env)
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
	stdoutOf(t, ciScript(t, dir, nil, "sealed.sh", "open", sealed))
	return dir
}

func TestNothingIsSealedWithAGuessableKey(t *testing.T) {
	t.Parallel()
	for _, key := range []string{"", "$(PLAN_KEY)"} {
		dir := t.TempDir()
		out, err := ciScript(t, dir, []string{"PLAN_KEY=" + key}, "sealed.sh", "seal", "sealed", ".").CombinedOutput()
		if err == nil || !strings.Contains(string(out), "Set the secret PLAN_KEY") || len(glob(t, dir+"/sealed")) > 0 {
			t.Errorf("with the key %q: %v\n%s", key, err, out)
		}
	}
}

// checkout is a repository that is its own origin, in which scripts stand in for tfassert.
type checkout struct {
	t   *testing.T
	dir string
	env []string
}

func newCheckout(t *testing.T, apply string) checkout {
	t.Helper()
	c, bin := checkout{t: t, dir: t.TempDir()}, t.TempDir()
	// tfassert is sh here, so "tfassert plan" runs the file plan.
	must(t, os.Symlink(tftest.Tool(t, "sh"), filepath.Join(bin, "tfassert")))
	tftest.Tool(t, "jq")
	c.env = []string{"PATH=" + bin + ":" + os.Getenv("PATH"), "TMPDIR=" + t.TempDir(), "TFASSERT_WAIT_SECONDS=0"}
	git(t, c.dir, "init", "--initial-branch=main")
	git(t, c.dir, "remote", "add", "origin", ".")
	writeFile(t, filepath.Join(c.dir, "roots"), `echo '{"findings": []}'`)
	writeFile(t, filepath.Join(c.dir, "plan"), `mkdir -p tfassert-ci/out/results; echo "$@" "${PLAN_KEY:-}"`)
	writeFile(t, filepath.Join(c.dir, "apply"), apply)
	commit(t, c.dir, "a/main.tf", "1")
	return c
}

func (c checkout) script(name string, env ...string) *exec.Cmd {
	return ciScript(c.t, c.dir, slices.Concat(c.env, env), name)
}

func (c checkout) record(fields string) {
	entry := git(c.t, c.dir, "commit-tree", "-m", "Entry", "-m", fields, "HEAD^{tree}")
	git(c.t, c.dir, "update-ref", "refs/heads/tfassert/dev", entry)
}

func TestTheFinishWaitsForATerraformThatOutlivesTfassert(t *testing.T) {
	t.Parallel()
	c := newCheckout(t, `{ sleep 1; echo {} >"my root/errored.tfstate"; echo {} >"$TMPDIR/errored-1.tfstate"; } >/dev/null 2>&1 &`)
	commit(t, c.dir, "my root/main.tf", "")
	for _, name := range []string{"plan.sh", "apply.sh", "finish.sh"} {
		stdoutOf(t, c.script(name))
	}
	opened := open(t, filepath.Join(c.dir, "tfassert-ci/rescued/shard-1.enc"))
	readFile(t, filepath.Join(opened, "my root", "errored.tfstate"))
	readFile(t, filepath.Join(opened, strings.TrimPrefix(c.env[1], "TMPDIR="), "errored-1.tfstate"))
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
			c := newCheckout(t, "")
			applied := git(t, c.dir, "rev-parse", "HEAD")
			c.record("applied: " + applied + "\nlatest: " + applied)
			for _, change := range test.commits {
				commit(t, c.dir, change[0], change[1])
			}
			want := "--shard=1/1 --out=tfassert-ci/out" + map[bool]string{false: " --changed-since=" + applied}[test.everything]
			if got := stdoutOf(t, c.script("plan.sh")); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

func TestAPlanJobThatMustNotStart(t *testing.T) {
	t.Parallel()
	for want, given := range map[string]struct {
		prepare func(checkout)
		env     []string
	}{
		"is still applying": {prepare: func(c checkout) { c.record("run: 7 none\nrunning: 2") }},
		"unmatched":         {env: []string{"TFASSERT_ARGUMENTS=--all --only 'dev/*", "LC_ALL=C"}},
		"NAME=VALUE":        {env: []string{"TFASSERT_VARIABLES=a secret"}},
		"refused":           {env: []string{"TFASSERT_SIGN_IN=echo refused; false; true"}},
		"no longer on main": {prepare: func(c checkout) {
			git(c.t, c.dir, "checkout", "--detach")
			commit(c.t, c.dir, "a/main.tf", "2")
		}},
		"has taken this one's place": {prepare: func(c checkout) {
			commit(c.t, c.dir, "a/main.tf", "2")
			git(c.t, c.dir, "checkout", "HEAD~")
		}},
	} {
		c := newCheckout(t, "")
		if given.prepare != nil {
			given.prepare(c)
		}
		out, err := c.script("plan.sh", given.env...).CombinedOutput()
		if err == nil || !strings.Contains(string(out), want) || strings.Contains(string(out), "--shard") {
			t.Errorf("want a failure with %q, got %v\n%s", want, err, out)
		}
	}
}

func TestTheLastAttemptOfEachShardIsTaken(t *testing.T) {
	t.Parallel()
	c := newCheckout(t, "")
	for _, name := range []string{"x/shard-1-9", "a/shard-1-10", "shard-10-1", "shard-2-1"} {
		writeFile(t, filepath.Join(c.dir, "tfassert-ci/shards", name, "mode"), "")
	}
	writeFile(t, filepath.Join(c.dir, "report"), `echo "$@"`)
	got := stdoutOf(t, c.script("report.sh", "GITHUB_EVENT_NAME=schedule", "GITHUB_OUTPUT="+os.DevNull))
	if want := "shard-10-1 shard-2-1 a/shard-1-10"; !strings.HasSuffix(strings.ReplaceAll(got, "tfassert-ci/shards/", ""), "changes "+want) {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAccInstallChecksWhatItDownloads(t *testing.T) {
	t.Parallel()
	release, bin, source := t.TempDir(), t.TempDir(), t.TempDir()
	copyTree(t, "../scripts", filepath.Join(source, "ci/scripts"))
	writeFile(t, filepath.Join(source, "go.mod"), "module example")
	writeFile(t, filepath.Join(source, "cmd/tfassert/main.go"), "package main\nfunc main() {}")
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	_, err := writer.Create("tofu")
	must(t, errors.Join(err, writer.Close()))
	name := "tofu_1.2.3_linux_" + runtime.GOARCH + ".zip"
	writeFile(t, filepath.Join(release, name), archive.String())
	// This curl copies the file of the address's name.
	must(t, os.WriteFile(bin+"/curl", []byte("#!/bin/bash\ncp "+release+`/"$(basename "${@: -1}")" .`), 0o700))
	tftest.Tool(t, "unzip")

	for _, content := range []string{"another", archive.String()} {
		writeFile(t, filepath.Join(release, "tofu_1.2.3_SHA256SUMS"), fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(content)), name))
		install := exec.Command(filepath.Join(source, "ci/scripts/install.sh"), "tofu@1.2.3")
		install.Env = append(os.Environ(), "PATH="+bin+":"+os.Getenv("PATH"), "TMPDIR="+t.TempDir())
		out, err := install.CombinedOutput()
		if isRight := content != "another"; (err == nil) != isRight || (glob(t, source+"/ci/bin/tofu") != nil) != isRight {
			t.Fatalf("with the right checksum %t: %v\n%s", isRight, err, out)
		}
	}
	stdoutOf(t, exec.Command(filepath.Join(source, "ci/bin/tfassert")))
}
