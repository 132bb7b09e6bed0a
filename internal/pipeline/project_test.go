package pipeline_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/command"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

// asTfassert makes the test binary be tfassert, in a process that can get signals and lose its streams.
const asTfassert = "as-tfassert"

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == asTfassert {
		os.Exit(command.Run("", os.Args[2:], os.Stdin, os.Stdout, os.Stderr))
	}
	tftest.Main(m)
}

type files = map[string]string

// project is a checkout in which tfassert runs with real Terraform.
type project struct {
	*tftest.Module
	t *testing.T
	// terraform is the value of --terraform, which is left out if this is empty.
	terraform string
}

func newProject(t *testing.T, content files) *project {
	t.Helper()
	return &project{Module: tftest.NewModule(t, content), t: t, terraform: tftest.Terraform(t).Path}
}

// newProjectWithoutTerraform is for a run that is refused before Terraform starts, or that brings a script in its place.
func newProjectWithoutTerraform(t *testing.T, content files) *project {
	t.Helper()
	return &project{Module: tftest.NewFolder(t, content), t: t}
}

// with returns the same checkout with more environment variables.
func (p *project) with(env ...string) *project {
	module := *p.Module
	module.Env = slices.Concat(p.Env, env)
	return &project{Module: &module, t: p.t, terraform: p.terraform}
}

// nextJob returns a checkout at another path, with a copy of the --out folder that has lost its hidden files.
func (p *project) nextJob(content files) *project {
	p.t.Helper()
	next := newProject(p.t, content)
	must(p.t, os.CopyFS(next.path("tfassert-out"), os.DirFS(p.path("tfassert-out"))))
	must(p.t, os.Remove(next.path("tfassert-out/.gitignore")))
	return next
}

func (p *project) path(name string) string {
	return filepath.Join(p.Dir, name)
}

func (p *project) glob(pattern string) []string {
	p.t.Helper()
	matches, err := filepath.Glob(p.path(pattern))
	must(p.t, err)
	return matches
}

// wantState checks the names of the managed resources in a local state file, which need not exist.
func (p *project) wantState(file string, want ...string) {
	p.t.Helper()
	content, _ := os.ReadFile(p.path(file))
	if diff := cmp.Diff(want, resourcesIn(p.t, content)); diff != "" {
		p.t.Errorf("resources in %s (-want +got):\n%s", file, diff)
	}
}

func resourcesIn(t *testing.T, content []byte) (names []string) {
	t.Helper()
	var state struct{ Resources []struct{ Mode, Name string } }
	if len(content) > 0 {
		must(t, json.Unmarshal(content, &state))
	}
	for _, resource := range state.Resources {
		if resource.Mode == "managed" {
			names = append(names, resource.Name)
		}
	}
	return names
}

// execution is one run of tfassert.
type execution struct {
	t              *testing.T
	cmd            *exec.Cmd
	stdout, stderr bytes.Buffer
	terraformLog   string
	// countsQueries makes [execution.started] count the commands that only ask for a version or for schemas.
	countsQueries bool
}

// prepare asks for JSON, which a later --format overrides.
func (p *project) prepare(args ...string) *execution {
	p.t.Helper()
	self, err := os.Executable()
	must(p.t, err)
	own := []string{asTfassert, args[0]}
	if args[0] != "run" {
		own = append(own, "--format=json")
	}
	if p.terraform != "" && args[0] != "report" {
		own = append(own, "--terraform="+p.terraform)
	}
	e := &execution{t: p.t, cmd: exec.Command(self, append(own, args[1:]...)...), terraformLog: filepath.Join(p.t.TempDir(), "log")}
	e.cmd.Dir, e.cmd.Stdout, e.cmd.Stderr = p.Dir, &e.stdout, &e.stderr
	e.cmd.Env = slices.Concat(p.Env, []string{"TF_LOG_CORE=info", "TF_LOG_PATH=" + e.terraformLog})
	return e
}

func (p *project) run(exitCode int, args ...string) *execution {
	p.t.Helper()
	return p.prepare(args...).start().wait(exitCode)
}

// follow runs a command line that a message gives, with more words before its last. It returns that last word.
func (p *project) follow(advice string, more ...string) string {
	p.t.Helper()
	words := strings.Fields(strings.Replace(advice, " --terraform "+filepath.Base(p.terraform), "", 1))
	last := len(words) - 1
	p.run(0, slices.Concat(words[1:last], more, words[last:])...)
	return words[last]
}

func (e *execution) start() *execution {
	e.t.Helper()
	must(e.t, e.cmd.Start())
	return e
}

func (e *execution) wait(exitCode int) *execution {
	e.t.Helper()
	if err := e.cmd.Wait(); e.cmd.ProcessState.ExitCode() != exitCode {
		e.t.Fatalf("%v: want exit code %d, got %v\n%s", e.cmd.Args[2:], exitCode, err, e.output())
	}
	return e
}

func (e *execution) output() string {
	return e.stderr.String() + e.stdout.String()
}

func (e *execution) result() *result.Result {
	e.t.Helper()
	res, err := report.ReadJSON(bytes.NewReader(e.stdout.Bytes()))
	if err != nil {
		e.t.Fatalf("%v\n%s", err, e.output())
	}
	return res
}

// roots checks the statuses of all roots, given as "name=status".
func (e *execution) roots(want ...string) *execution {
	e.t.Helper()
	var got []string
	for _, root := range e.result().Roots {
		got = append(got, root.Name+"="+string(root.Status))
	}
	slices.Sort(got)
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), got); diff != "" {
		e.t.Fatalf("%v: statuses (-want +got):\n%s\n%s", e.cmd.Args[2:], diff, e.output())
	}
	return e
}

// started checks how often each of Terraform's commands ran, given as "plan=2 show=1" in alphabetical order.
func (e *execution) started(want string) *execution {
	e.t.Helper()
	log, _ := os.ReadFile(e.terraformLog)
	counts := map[string]int{}
	for _, match := range regexp.MustCompile(`CLI command args: \[\]string\{"(\w+)"`).FindAllSubmatch(log, -1) {
		counts[string(match[1])]++
	}
	if !e.countsQueries {
		delete(counts, "version")
		delete(counts, "providers")
	}
	var got []string
	for _, command := range slices.Sorted(maps.Keys(counts)) {
		got = append(got, fmt.Sprintf("%s=%d", command, counts[command]))
	}
	if strings.Join(got, " ") != want {
		e.t.Errorf("%v started %q, want %q\n%s", e.cmd.Args[2:], got, want, e.output())
	}
	return e
}

func (e *execution) has(texts ...string) *execution {
	e.t.Helper()
	for _, text := range texts {
		if !strings.Contains(e.output(), text) {
			e.t.Errorf("%v: the output lacks %q:\n%s", e.cmd.Args[2:], text, e.output())
		}
	}
	return e
}

func (e *execution) lacks(texts ...string) {
	e.t.Helper()
	for _, text := range texts {
		if strings.Contains(e.output(), text) {
			e.t.Errorf("%v: the output has %q:\n%s", e.cmd.Args[2:], text, e.output())
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// data declares a resource with the given expression as its input.
func data(name, input string) string {
	return fmt.Sprintf("resource \"terraform_data\" %q {\n  input = %s\n}\n", name, input)
}

// provisioned declares a resource whose creation runs a [tftest.Child].
func provisioned(name string, steps ...string) string {
	return fmt.Sprintf(`resource "terraform_data" %q {
  provisioner "local-exec" {
    interpreter = %s
    command     = "exit=0"
  }
}
`, name, tftest.ChildHCL(steps...))
}

// reads declares a data source for the local state of the root in a sibling folder.
func reads(name string) string {
	return fmt.Sprintf("data \"terraform_remote_state\" %q {\n  backend = \"local\"\n  config = { path = \"../%[1]s/terraform.tfstate\" }\n}\n", name)
}

// chain declares a root for each folder, each of which depends on the one before.
func chain(dirs ...string) string {
	var config, upstream string
	for _, dir := range dirs {
		config += fmt.Sprintf("root %q {\n  dir = %[1]q\n  depends_on = [%s]\n}\n", dir, upstream)
		upstream = fmt.Sprintf("%q", dir)
	}
	return config
}

const forbidDeletes = "forbid \"keep\" {\n  type = \"terraform_data\"\n  actions = [\"delete\"]\n}\n"
