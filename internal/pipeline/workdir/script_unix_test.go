//go:build unix

package workdir_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/store"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/workdir"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
)

// script stands in for Terraform. It notes each call in the file "calls", and then runs the file that is named
// after the command, if there is one. Each of its functions prints one event.
const script = `#!/bin/sh
echo "$*" >> calls
for arg; do case $arg in -out=*) out=${arg#-out=};; esac; done
summary() { echo '{"type":"change_summary","changes":{"add":'"${1:-0}"',"operation":"plan"}}'; }
diagnostic() { echo '{"type":"diagnostic","diagnostic":{"severity":"'"$1"'","summary":"'"$2"'"}}'; }
event() { echo '{"type":"'"$1"'","hook":{"resource":{"addr":"a.b"}}}'; }
[ -e "$1.sh" ] && { . "./$1.sh"; exit; }
case $1 in
version) echo Terraform v1.9.0;;
init) mkdir -p "${TF_DATA_DIR:-.terraform}";;
plan) echo '{"type":"version","@message":"Terraform 1.9.0"}'; echo plan > "$out"; summary;;
apply) summary;;
esac
`

// program is the path of the script. It is written before any test forks, which would keep it open.
var program string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "workdir")
	program = filepath.Join(dir, "terraform")
	if err != nil || os.WriteFile(program, []byte(script), 0o700) != nil {
		panic("the script cannot be written")
	}
	defer func() { _ = os.RemoveAll(dir) }()
	m.Run()
}

// root is a folder in which the script runs.
type root struct {
	workdir.Spec
	t    *testing.T
	slot store.Slot
	log  log
}

type log struct{ strings.Builder }

func (*log) Phase(string)                   {}
func (*log) ResourceStarted(string, string) {}
func (*log) ResourceEnded(string)           {}

func newRoot(t *testing.T) *root {
	t.Helper()
	folder, err := store.NewFolder(t.TempDir())
	must(t, err)
	t.Cleanup(folder.Close)
	r := &root{t: t, slot: folder.Slot("app")}
	r.Spec = workdir.Spec{ID: "app", Path: "app", RunArguments: []string{"app"}, CLI: cli.CLI{Path: program}, Workdir: cli.Workdir{Dir: t.TempDir(), Env: []string{"PATH=" + os.Getenv("PATH")}}}
	r.write("main.tf", "locals {}")
	return r
}

// open starts another run.
func (r *root) open() *workdir.Runner {
	run := &workdir.Run{}
	r.t.Cleanup(run.Close)
	return run.Open(r.Spec, r.slot, &r.log)
}

func (r *root) plan() (workdir.Planned, error) {
	return r.open().Plan(r.t.Context(), r.slot.Plan())
}

// planned returns the record of a plan that passed.
func (r *root) planned() *store.Record {
	r.t.Helper()
	w := r.open()
	_, err := w.Plan(r.t.Context(), r.slot.Plan())
	must(r.t, err)
	record := &store.Record{}
	record.Path = r.Path
	record.Binding, err = w.Keep()
	must(r.t, err)
	record.Plan.Checksum, err = r.slot.Plan().Checksum()
	must(r.t, err)
	r.calls()
	return record
}

func (r *root) apply(record *store.Record, flags ...string) error {
	w := r.open()
	if err := w.Adopt(r.t.Context(), record); err != nil {
		return err
	}
	return w.Apply(r.t.Context(), r.slot.Plan(), record.Plan, flags)
}

func (r *root) write(name, content string) {
	r.t.Helper()
	must(r.t, os.MkdirAll(filepath.Dir(r.Workdir.Path(name)), 0o700))
	must(r.t, os.WriteFile(r.Workdir.Path(name), []byte(content), 0o600))
}

func (r *root) read(name string) string {
	content, _ := os.ReadFile(r.Workdir.Path(name))
	return string(content)
}

// calls returns the commands that have run since it was last called.
func (r *root) calls() string {
	var commands []string
	for line := range strings.Lines(r.read("calls")) {
		commands = append(commands, strings.Fields(line)[0])
	}
	_ = os.Remove(r.Workdir.Path("calls"))
	return strings.Join(commands, " ")
}

func (r *root) wantCalls(want string) {
	r.t.Helper()
	if got := r.calls(); got != want {
		r.t.Errorf("it ran %q, want %q", got, want)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// wantError takes "" for no error.
func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if (err == nil) != (text == "") || err != nil && !strings.Contains(err.Error(), text) {
		t.Errorf("got the error %v, want %q", err, text)
	}
}
