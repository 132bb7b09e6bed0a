package pipelines_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"go.yaml.in/yaml/v3"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

const planKey = "0123456789abcdef0123456789abcdef"

// The events that start a run, by GitHub's names. A pull request is from the branch feature to main.
const (
	push        = "push"
	pullRequest = "pull_request"
	schedule    = "schedule"
)

// run is one run of a pipeline. Every approval is given.
type run struct {
	*repository
	event, artifacts string
	shards           int
	// attempt counts from 1, and rises when the jobs run again.
	attempt int
	// cancelAt is a file. The run is cancelled once a provisioner holds it.
	cancelAt string

	log       strings.Builder
	cancelled bool
	// results says for each job that ran whether all its shards succeeded.
	results map[string]bool
	outputs map[string]string
}

// job is one job's fresh agent.
type job struct {
	*run
	name, dir, temp string
	env             []string
	// interrupt is how the system's agent cancels a step.
	interrupt func(shell *os.Process) error
	failed    bool
}

// eachJob goes through the jobs that all three pipelines have, in order.
func (r *run) eachJob(do func(j *job, shard string)) {
	r.results, r.outputs = map[string]bool{}, map[string]string{}
	for _, name := range []string{"plan", "report", "apply", "record"} {
		shards := map[bool]int{true: r.shards, false: 1}[name == "plan" || name == "apply"]
		for shard := 1; shard <= shards; shard++ {
			j := &job{run: r, name: name, dir: r.t.TempDir(), temp: r.t.TempDir()}
			j.env = append(slices.Clone(r.env), "TMPDIR="+j.temp)
			do(j, fmt.Sprint(shard))
		}
	}
}

// finish records the result of a job that was not skipped.
func (j *job) finish() {
	ok, ran := j.results[j.name]
	j.results[j.name] = (ok || !ran) && !j.failed
}

// result names a job's result, by the words given for success, failure and a skipped job.
func (r *run) result(name string, words ...string) cty.Value {
	switch ok, ran := r.results[name]; {
	case ok:
		return cty.StringVal(words[0])
	case ran:
		return cty.StringVal(words[1])
	default:
		return cty.StringVal(words[2])
	}
}

// checkout fetches one commit alone, as every system does unless it is told otherwise.
func (j *job) checkout(wholeHistory bool) {
	branch := map[bool]string{true: "feature", false: "main"}[j.event == pullRequest]
	args := []string{"clone", "--branch", branch, "file://" + j.origin, j.dir}
	if !wholeHistory {
		args = append(args, "--depth=1")
	}
	git(j.t, j.dir, args...)
	git(j.t, j.dir, "checkout", "--detach")
}

func (j *job) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(j.dir, name)
}

// script runs one step, unless it installs the tools, and returns its output.
// It goes through a file, as on an agent: bash -c would give its place to a lone command without an exec.
func (j *job) script(script string, env map[string]string, shellFlags ...string) string {
	if strings.Contains(script, "install") {
		return ""
	}
	file := filepath.Join(j.temp, "step.sh")
	writeFile(j.t, file, script+"\n")
	var out bytes.Buffer
	cmd := exec.Command("bash", append(shellFlags, file)...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = j.dir, slices.Clone(j.env), &out, &out
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	for name, value := range env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	must(j.t, cmd.Start())
	if j.cancelAt != "" && strings.Contains(script, "plans.sh apply") {
		tftest.AwaitHeld(j.t, j.cancelAt)
		j.cancelled = true
		must(j.t, j.interrupt(cmd.Process))
		tftest.AwaitReleased(j.t, j.cancelAt)
	}
	err := cmd.Wait()
	fmt.Fprintf(&j.log, "%s$ %s\n%s", j.name, script, &out)
	// Only a verdict may fail a step, and tfassert gives that as exit code 1.
	isVerdict := regexp.MustCompile(`tfassert (plan|report)|plans.sh apply`).MatchString(script) && cmd.ProcessState.ExitCode() == 1
	if err != nil && !isVerdict && !j.cancelled {
		j.t.Fatalf("%v\n%s", err, &j.log)
	}
	j.failed = j.failed || err != nil
	return out.String()
}

// evaluate reads an expression of GitHub's or Azure's as HCL, from which they differ in little but their quotes.
// So a name that the stand-in does not know fails the test.
func evaluate(t *testing.T, expression string, variables map[string]cty.Value, functions map[string]function.Function) cty.Value {
	t.Helper()
	parsed, diags := hclsyntax.ParseExpression([]byte(strings.ReplaceAll(expression, "'", `"`)), "", hcl.InitialPos)
	if !diags.HasErrors() {
		var value cty.Value
		if value, diags = parsed.Value(&hcl.EvalContext{Variables: variables, Functions: functions}); !diags.HasErrors() {
			return value
		}
	}
	t.Fatalf("%s: %v", expression, diags)
	return cty.NilVal
}

func predicate(holds func(args []cty.Value) bool) function.Function {
	return function.New(&function.Spec{
		VarParam: &function.Parameter{Type: cty.DynamicPseudoType},
		Type:     function.StaticReturnType(cty.Bool),
		Impl:     func(args []cty.Value, _ cty.Type) (cty.Value, error) { return cty.BoolVal(holds(args)), nil },
	})
}

func constant(value bool) function.Function {
	return predicate(func([]cty.Value) bool { return value })
}

// nested turns values with dotted names into objects.
func nested(flat map[string]cty.Value) map[string]cty.Value {
	top, below := map[string]cty.Value{}, map[string]map[string]cty.Value{}
	for name, value := range flat {
		first, rest, dotted := strings.Cut(name, ".")
		switch {
		case !dotted:
			top[name] = value
		case below[first] == nil:
			below[first] = map[string]cty.Value{rest: value}
		default:
			below[first][rest] = value
		}
	}
	for name, members := range below {
		top[name] = cty.ObjectVal(nested(members))
	}
	return top
}

// load parses a pipeline after replacing some texts, which are given in pairs with their values.
func load(t *testing.T, file string, into any, replacements ...string) {
	t.Helper()
	must(t, yaml.Unmarshal([]byte(strings.NewReplacer(replacements...).Replace(readFile(t, "../"+file))), into))
}

func copyTree(t *testing.T, from, to string) {
	t.Helper()
	info, err := os.Stat(from)
	must(t, err)
	if info.IsDir() {
		must(t, os.CopyFS(to, os.DirFS(from)))
		return
	}
	writeFile(t, to, readFile(t, from))
}

func glob(t *testing.T, pattern string) []string {
	t.Helper()
	matches, err := filepath.Glob(pattern)
	must(t, err)
	return matches
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	return string(content)
}

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(content), 0o600))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
