package ci_test

import (
	"bytes"
	"fmt"
	"maps"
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

// The events that start a run, by GitHub's names. A pull request, and an entry of a merge queue, is the branch feature.
const (
	push        = "push"
	pullRequest = "pull_request"
	mergeQueue  = "merge_group"
	schedule    = "schedule"
	byHand      = "workflow_dispatch"
)

// run is one run of a pipeline.
type run struct {
	*repository
	event string
	// only is what a run by hand is given.
	only string
	// cancelAt is a file. The run is cancelled once a provisioner holds it.
	cancelAt string
	// approve, unless nil, is called before the jobs of each environment, and says whether they may run.
	approve func(environment string) bool

	id                int
	commit, artifacts string
	// attempt counts from 1, and rises when the jobs run again.
	attempt int

	log               strings.Builder
	cancelled, failed bool
	// asked holds the environments for which an approval was needed.
	asked []string
}

func (r *run) isRequest() bool {
	return r.event == pullRequest || r.event == mergeQueue
}

func (r *run) isApproved(environment string) bool {
	r.asked = append(r.asked, environment)
	return r.approve == nil || r.approve(environment)
}

// checkSchema checks the first pipeline of a test. A template can be checked only once it is filled in.
func (r *run) checkSchema(schema string, pipeline any) {
	if r.id > 1 {
		return
	}
	file := filepath.Join(r.t.TempDir(), "pipeline.yml")
	text, err := yaml.Marshal(pipeline)
	must(r.t, err)
	writeFile(r.t, file, string(text))
	check := exec.Command(tftest.Tool(r.t, "check-jsonschema"), "--regex-variant=nonunicode", "--builtin-schema=vendor."+schema, file)
	if out, err := check.CombinedOutput(); err != nil {
		r.t.Errorf("%v\n%s", err, out)
	}
}

// job is one job's fresh agent.
type job struct {
	*run
	name, dir, temp string
	env             map[string]string
	// interrupt is how the system's agent cancels a step.
	interrupt func(shell *os.Process) error
	hasFailed bool
}

func (r *run) newJob(name string, interrupt func(*os.Process) error, env ...map[string]string) *job {
	j := &job{run: r, name: name, dir: r.t.TempDir(), temp: r.t.TempDir(), interrupt: interrupt}
	j.env = merged(append(env, map[string]string{"TMPDIR": j.temp})...)
	return j
}

func merged[V any](all ...map[string]V) map[string]V {
	result := map[string]V{}
	for _, entries := range all {
		maps.Copy(result, entries)
	}
	return result
}

// checkout fetches one commit alone, as every system does unless it is told otherwise.
func (j *job) checkout(wholeHistory bool) {
	git(j.t, j.dir, "init")
	git(j.t, j.dir, "remote", "add", "origin", "file://"+j.origin)
	if wholeHistory {
		git(j.t, j.dir, "fetch", "origin", j.commit, "+refs/heads/*:refs/remotes/origin/*")
	} else {
		git(j.t, j.dir, "fetch", "--depth=1", "origin", j.commit)
	}
	git(j.t, j.dir, "checkout", j.commit)
}

func (j *job) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(j.dir, name)
}

// script runs one step, and returns its output.
// It goes through a file, as on an agent: bash -c would give its place to a lone command without an exec.
func (j *job) script(script string, env map[string]string, shellFlags ...string) string {
	file := filepath.Join(j.temp, "step.sh")
	writeFile(j.t, file, script+"\n")
	var out bytes.Buffer
	cmd := exec.Command("bash", append(shellFlags, file)...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = j.dir, slices.Clone(j.repository.env), &out, &out
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	for name, value := range merged(j.env, env) {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	must(j.t, cmd.Start())
	if j.cancelAt != "" && strings.Contains(script, "apply.sh") {
		tftest.AwaitHeld(j.t, j.cancelAt)
		j.cancelled = true
		must(j.t, j.interrupt(cmd.Process))
		tftest.AwaitReleased(j.t, j.cancelAt)
	}
	err := cmd.Wait()
	fmt.Fprintf(&j.log, "%s$ %s\n%s", j.name, script[strings.LastIndex(strings.TrimSpace(script), "\n")+1:], &out)
	j.hasFailed = j.hasFailed || err != nil
	j.failed = j.failed || err != nil
	return out.String()
}

// language describes the expressions of one system.
type language struct {
	// names matches a reference, which lookup must know.
	names     *regexp.Regexp
	lookup    func(name string) (value string, isKnown bool)
	functions map[string]function.Function
	// rewrite, unless nil, replaces what HCL lacks.
	rewrite func(expression string) string
}

// evaluate reads an expression as HCL, from which those of the three systems differ in little but their quotes.
func (l language) evaluate(t *testing.T, expression string) cty.Value {
	t.Helper()
	if l.rewrite != nil {
		expression = l.rewrite(expression)
	}
	variables := map[string]cty.Value{}
	translated := l.names.ReplaceAllStringFunc(expression, func(name string) string {
		value, isKnown := l.lookup(name)
		if !isKnown {
			t.Fatalf("the stand-in does not know %s", name)
		}
		variable := fmt.Sprint("v", len(variables))
		variables[variable] = cty.StringVal(value)
		return variable
	})
	parsed, diags := hclsyntax.ParseExpression([]byte("("+strings.ReplaceAll(translated, "'", `"`)+")"), "", hcl.InitialPos)
	if !diags.HasErrors() {
		var value cty.Value
		if value, diags = parsed.Value(&hcl.EvalContext{Variables: variables, Functions: l.functions}); !diags.HasErrors() {
			return value
		}
	}
	t.Fatalf("%s: %v", expression, diags)
	return cty.NilVal
}

var placeholder = regexp.MustCompile(`(?s)\$\{\{(.*?)\}\}`)

// expand fills in each ${{ }}.
func (l language) expand(t *testing.T, text string) string {
	t.Helper()
	return placeholder.ReplaceAllStringFunc(text, func(expression string) string {
		value := l.evaluate(t, expression[3:len(expression)-2])
		if value.Type() == cty.Bool {
			return map[bool]string{true: "True", false: "False"}[value.True()]
		}
		return value.AsString()
	})
}

func (l language) expandAll(t *testing.T, values map[string]string) map[string]string {
	t.Helper()
	expanded := map[string]string{}
	for name, value := range values {
		expanded[name] = l.expand(t, value)
	}
	return expanded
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

// names is one name, or a list of them.
type names []string

func (n *names) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*n = names{node.Value}
		return nil
	}
	*n = names{}
	return node.Decode((*[]string)(n))
}

func parse[T any](t *testing.T, text string) (parsed T) {
	t.Helper()
	must(t, yaml.Unmarshal([]byte(text), &parsed))
	return parsed
}

// recast turns what was parsed without a type into one that has.
func recast[T any](t *testing.T, value any) T {
	t.Helper()
	text, err := yaml.Marshal(value)
	must(t, err)
	return parse[T](t, string(text))
}
