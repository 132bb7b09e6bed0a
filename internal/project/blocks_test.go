package project_test

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
)

// wantOneProblem checks that a file has a single mistake, whose text holds want.
func wantOneProblem(t *testing.T, source, want string) {
	t.Helper()
	if _, err := load(t, source); err == nil || strings.Count(err.Error(), "Error: ") != 1 || !strings.Contains(err.Error(), want) {
		t.Errorf("%s: got %v, want one problem with %q", source, err, want)
	}
}

func TestDecodeRoots(t *testing.T) {
	t.Parallel()
	file, err := load(t, `
root "net" {
  for_each       = { b = 2, a = 1 }
  dir            = "layers/net"
  var_files      = ["${each.key}.tfvars"]
  backend_config = { key = each.key, retries = each.value, unset = null, role = { arn = "r" } }
}
root "app" {
  for_each    = ["a"]
  dir         = "app"
  workspace   = each.value
  environment = { N = 1 }
  depends_on  = ["net", "net/${each.key}"]
}`)
	if err != nil {
		t.Fatal(err)
	}
	net := func(key, retries string) project.Settings {
		return project.Settings{
			Dir: filepath.Join(file.Dir, "layers", "net"), VarFiles: []string{filepath.Join(file.Dir, key+".tfvars")},
			BackendConfig: map[string]string{"key": key, "retries": retries, "role": "{\n  arn = \"r\"\n}"},
		}
	}
	want := map[string]project.Settings{
		"net/a": net("a", "1"), "net/b": net("b", "2"),
		"app/a after net/a after net/b": {Dir: filepath.Join(file.Dir, "app"), Workspace: "a", Environment: map[string]string{"N": "1"}},
	}
	got := map[string]project.Settings{}
	for _, root := range file.Roots {
		names := []string{root.Name}
		for _, upstream := range root.DependsOn {
			names = append(names, upstream.Name)
		}
		got[strings.Join(names, " after ")] = root.Settings
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestMistakesInRoots(t *testing.T) {
	t.Parallel()
	for source, want := range map[string]string{
		`root "a" {}`:                                               "needs dir",
		`root "a" { dri = "." }`:                                    `Did you mean "dir"`,
		`root "a" { dir = [] }`:                                     "must be a string",
		`root "a" {;dir = ".";for_each = [];}`:                      "is empty",
		`root "a" {;dir = ".";for_each = null;}`:                    "a map, or a set",
		`root "a" {;dir = ".";for_each = [null];}`:                  "a map, or a set",
		`root "a" {;dir = ".";var_files = "x";}`:                    "a list of paths",
		`root "a" {;dir = ".";workspace = "";}`:                     "must not be empty",
		`root "a" {;dir = ".";backend_config = "file";}`:            "must be a map",
		`root "a" {;dir = ".";environment = { "A=B" = 1 };}`:        "must have a name",
		`root "a" { dir = "." };root "a" { dir = "b" }`:             "already declared",
		`root "a" {;dir = ".";depends_on = ["a"];}`:                 "a -> a",
		`root "app" {;dir = ".";depends_on = ["ap"];}`:              `Did you mean "app"`,
		`root "a" {;for_each = [1, 2];dir = ".";depends_on = [9];}`: `a/1 depends on "9"`,
		`root "x" {;dir = ".";depends_on = ["a"];};root "a" {;dir = ".";depends_on = ["b"];};root "b" {;dir = ".";depends_on = ["a"];}`: ": a -> b -> a.",
	} {
		wantOneProblem(t, source, want)
	}
}

func TestDecodePreflight(t *testing.T) {
	t.Parallel()
	file, err := load(t, `
preflight "p" {
  command     = ["probe", "", 1]
  working_dir = "scripts"
  timeout     = "2s"
  retry       = { attempts = 3, interval = "1m" }
  exit_codes  = [0, -1]
  expect_json = { open = true, sizes = [1] }
}`)
	if err != nil {
		t.Fatal(err)
	}
	p := file.Preflights[0]
	got := []any{p.Spec.ByName[""], p.When, p.Spec.WorkingDir, p.Spec.Timeout, p.Spec.Attempts, p.Spec.Interval, p.Spec.ExitCodes, string(p.Spec.ExpectJSON)}
	want := []any{
		[]string{"probe", "", "1"}, []string{"plan", "apply"}, filepath.Join(file.Dir, "scripts"), 2 * time.Second, 3, time.Minute,
		[]int64{0, -1}, `{"open":true,"sizes":[1]}`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestMistakesInPreflights(t *testing.T) {
	t.Parallel()
	const valid = `command = ["probe"];`
	for arguments, want := range map[string]string{
		``:                                      "either command or commands",
		valid + `commands = {}`:                 "cannot be set together",
		`command = []`:                          "must name a program",
		`commands = { a = [""] }`:               "must name a program",
		`command = ["probe", null]`:             "command[1] must not be null",
		`command = "probe"`:                     "must be a list",
		`command = nothing`:                     "nothing",
		valid + `when = []`:                     `["plan"], ["apply"] or`,
		valid + `when = ["deploy"]`:             `["plan"], ["apply"] or`,
		valid + `severity = "none"`:             `"error" or "warning"`,
		valid + `timeout = 5`:                   "with a unit",
		valid + `expect_stdout = "("`:           "regular expression",
		valid + `exit_codes = []`:               "at least one code",
		valid + `max_output_bytes = 0`:          "at least 1",
		valid + `retry = { attempts = 0 }`:      "retry.attempts must be at least 1",
		valid + `retry = { attempts = 2, x=1 }`: "an object such as",
		valid + `};preflight "p" {;` + valid:    "already declared",
	} {
		wantOneProblem(t, `preflight "p" {;`+arguments+";}", want)
	}
}
