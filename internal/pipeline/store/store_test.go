package store_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/store"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want an error with %q", err, text)
	}
}

func write(t *testing.T, dir, name, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
	must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
}

func newFolder(t *testing.T, dir string) *store.Folder {
	t.Helper()
	folder, err := store.NewFolder(dir)
	must(t, err)
	t.Cleanup(folder.Close)
	return folder
}

func TestNewFolderVoidsAllButARescuedState(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for _, name := range []string{"tfassert.lock", "plans/manifest.json", "plans/a/tfplan", "results/result.json", "errored-a.tfstate"} {
		write(t, dir, name, "")
	}
	newFolder(t, dir)
	if left, _ := filepath.Glob(filepath.Join(dir, "[epr]*")); len(left) != 1 || filepath.Base(left[0]) != "errored-a.tfstate" {
		t.Errorf("%v are left", left)
	}
	_, err := store.OpenFolder(dir)
	wantError(t, err, "another tfassert is using")
}

func TestFolderOfTheUsersIsRefused(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	write(t, dir, "plans/roadmap.md", "mine")
	_, err := store.NewFolder(dir)
	wantError(t, err, "holds files that tfassert did not write")
	_, err = store.OpenFolder(dir)
	wantError(t, err, "holds no finished plan")
}

func TestManifestIsChecked(t *testing.T) {
	t.Parallel()
	const start = `{"format_version": "2", "run": "r", "roots": `
	dir := t.TempDir()
	folder := newFolder(t, dir)
	for content, message := range map[string]string{
		`{"format_version": "4", "run": 1}`:            "a newer tfassert",
		`{"run": "r"}`:                                 "damaged",
		`{"format_version": "2"}`:                      "damaged",
		start + `{}}`:                                  "damaged",
		start + `[{"name": "a"}, {"name": "a"}]}`:      "damaged",
		start + `[{"name": "a", "after": ["a"]}]}`:     "damaged",
		start + `[{"name": "a", "after": ["other"]}]}`: "damaged",

		start + `[{"name": "a", "after": ["b"]}, {"name": "b", "after": ["a"]}]}`: "damaged",
		start + `[{"name": "a", "status": "blocked", "status": "changed"}]}`:      "damaged",
	} {
		write(t, dir, "plans/manifest.json", content)
		_, err := folder.ReadManifest()
		wantError(t, err, message)
	}

	write(t, dir, "plans/manifest.json", `{"format_version": "1", "run": "r", "terraform": "OpenTofu v1.9.1", "root_blocks": true,
		"flags": ["-destroy"], "roots": [{"name": "b", "after": ["a"]}, {"name": "a"}]}`)
	m, err := folder.ReadManifest()
	must(t, err)
	if !m.Destroy || !m.Roots[1].Declared || m.Roots[1].Binding.Terraform != "OpenTofu v1.9.1" {
		t.Errorf("version 1 is read as %+v", m)
	}
}

func TestManifestKeepsNoListApartFromAnEmptyOne(t *testing.T) {
	t.Parallel()
	folder := newFolder(t, t.TempDir())
	for _, files := range [][]string{nil, {}} {
		written := &store.Manifest{Run: "r", Flags: []string{"-var=not-utf8=\xff"}}
		written.Rules.Files = files
		must(t, folder.WriteManifest(written))
		read, err := folder.ReadManifest()
		must(t, err)
		if (read.Rules.Files == nil) != (files == nil) {
			t.Errorf("%#v came back as %#v", files, read.Rules.Files)
		}
	}
}

func TestRootIsFinishedOnlyForItsOwnRun(t *testing.T) {
	t.Parallel()
	slot := newFolder(t, t.TempDir()).Slot("a")
	must(t, slot.MarkStarted("first"))
	if slot.IsFinished("first") {
		t.Error("it has only started")
	}
	must(t, slot.MarkFinished())
	if !slot.IsFinished("first") || slot.IsFinished("second") {
		t.Error("the mark is not that of the first run alone")
	}
}

func TestLongPlanIsCutAtALineAndSaysSo(t *testing.T) {
	t.Parallel()
	file := newFolder(t, t.TempDir()).Slot("a").Plan()
	must(t, file.Reset())
	must(t, os.WriteFile(string(file), nil, 0o600))
	must(t, file.Keep("one\ntwo\nthree"))
	if got := file.Text(13); got != "one\ntwo\nthree" {
		t.Errorf("a plan that fits is %q", got)
	}
	if got := file.Text(10); !strings.HasPrefix(got, "one\ntwo\n\n(The plan is cut short here.") {
		t.Errorf("a longer plan is %q", got)
	}
	must(t, file.Reset())
	if _, err := file.Checksum(); err == nil || file.Text(13) != "" {
		t.Error("the earlier plan is still there")
	}
}

func TestShardsMustShareASelection(t *testing.T) {
	t.Parallel()
	shard := func(index int, selection string) string {
		dir := t.TempDir()
		must(t, newFolder(t, dir).WriteResult(&result.Result{Command: "plan", Shard: &result.Shard{Index: index, Count: 2}}, selection))
		return dir
	}
	_, err := store.MergeResults([]string{shard(1, "same"), store.ResultsDir(shard(2, "same"))})
	must(t, err)
	_, err = store.MergeResults([]string{shard(1, "same"), shard(2, "other")})
	wantError(t, err, "different sets of roots")

	bare := []string{shard(1, "one"), shard(2, "other")}
	for _, dir := range bare {
		must(t, os.Remove(filepath.Join(store.ResultsDir(dir), "selection")))
	}
	_, err = store.MergeResults(bare)
	wantError(t, err, "lacks the file selection")
}
