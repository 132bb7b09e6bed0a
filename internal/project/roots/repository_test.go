package roots_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/project/roots"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

func TestMain(m *testing.M) {
	tftest.Main(m)
}

// files holds content by path. A ";" stands for a line break, and content that starts with "-> " for a link.
type files = map[string]string

// repository is a folder of files, in git or not.
type repository struct {
	t   *testing.T
	top string
}

func newFolder(t *testing.T, content files) repository {
	t.Helper()
	top, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	r := repository{t, top}
	r.write(content)
	return r
}

// newRepository commits the files on the branch main.
func newRepository(t *testing.T, content files) repository {
	t.Helper()
	r := newFolder(t, content)
	r.git("init", "--quiet", "--initial-branch=main")
	r.commit()
	return r
}

func (r repository) path(name string) string {
	return filepath.Join(r.top, name)
}

func (r repository) write(content files) {
	r.t.Helper()
	for name, text := range content {
		must(r.t, os.MkdirAll(filepath.Dir(r.path(name)), 0o700))
		must(r.t, os.RemoveAll(r.path(name)))
		if target, isLink := strings.CutPrefix(text, "-> "); !isLink {
			must(r.t, os.WriteFile(r.path(name), []byte(strings.ReplaceAll(text, ";", "\n")), 0o600))
		} else if err := os.Symlink(target, r.path(name)); err != nil {
			tftest.Missing(r.t, "symbolic links cannot be made: "+err.Error())
		}
	}
}

func (r repository) git(args ...string) {
	r.t.Helper()
	settings := []string{"-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false", "-c", "protocol.file.allow=always"}
	cmd := exec.Command(tftest.Tool(r.t, "git"), append(settings, args...)...)
	cmd.Dir = r.top
	out, err := cmd.CombinedOutput()
	if err != nil {
		r.t.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

func (r repository) commit() {
	r.t.Helper()
	r.git("add", "--all")
	r.git("commit", "--quiet", "--allow-empty", "--message=change")
}

// try takes the request's Dir from the top.
func (r repository) try(request roots.Request) (*roots.Selection, error) {
	request.Dir = r.path(request.Dir)
	request.Env = append([]string{}, request.Env...)
	return roots.Select(request)
}

func (r repository) selection(request roots.Request) *roots.Selection {
	r.t.Helper()
	selection, err := r.try(request)
	must(r.t, err)
	return selection
}

func (r repository) wantError(request roots.Request, want string) {
	r.t.Helper()
	if _, err := r.try(request); err == nil || !strings.Contains(err.Error(), want) {
		r.t.Errorf("%+v: got %v, want an error with %q", request, err, want)
	}
}

// wantRoots compares what spell makes of the selected roots, in any order.
func (r repository) wantRoots(request roots.Request, spell func(*roots.Root) string, want ...string) *roots.Selection {
	r.t.Helper()
	selection := r.selection(request)
	var got []string
	for _, root := range selection.Roots {
		got = append(got, spell(root))
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got)), cmpopts.EquateEmpty()); diff != "" {
		r.t.Errorf("%+v (-want +got):\n%s", request, diff)
	}
	return selection
}

func name(root *roots.Root) string {
	return root.Name
}

func order(root *roots.Root) string {
	return strings.Join(append([]string{root.Name}, slices.Sorted(slices.Values(roots.Names(root.After)))...), " < ")
}

// policy spells a root as "NAME: RULE... waives RULE...".
func policy(root *roots.Root) string {
	words := []string{root.Name + ":"}
	for _, rule := range root.Policy.Rules {
		words = append(words, rule.Name)
	}
	for _, waiver := range root.Policy.Waivers {
		words = append(words, "waives", waiver.Rule)
	}
	return strings.Join(words, " ")
}

func wantFindings(t *testing.T, selection *roots.Selection, want ...string) {
	t.Helper()
	var got []string
	for _, finding := range selection.Findings {
		got = append(got, fmt.Sprint(finding.Rule, " ", finding.Address, " ", finding.Status))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("findings (-want +got):\n%s", diff)
	}
}

func wantNote(t *testing.T, selection *roots.Selection, want string) {
	t.Helper()
	if notes := selection.Scope.Notes; len(notes) != 1 || !strings.Contains(notes[0], want) {
		t.Errorf("got the notes %q, want one with %q", notes, want)
	}
}

func arguments(words ...string) roots.Request {
	return roots.Request{Arguments: words}
}

const (
	module       = `output "x" { value = 1 };`
	localBackend = `terraform {;backend "local" {};};`
)

func backend(kind, settings string) string {
	return fmt.Sprintf(`terraform {;backend %q {;%s;};};`, kind, settings)
}

func remoteState(label, kind, config string) string {
	return fmt.Sprintf(`data "terraform_remote_state" %q {;backend = %q;config = {;%s;};};`, label, kind, config)
}

// reads declares a data source for the local state of the root in a sibling folder.
func reads(sibling string) string {
	return remoteState(sibling, "local", `path = "../`+sibling+`/terraform.tfstate"`)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
