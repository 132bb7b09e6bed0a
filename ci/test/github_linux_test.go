package ci_test

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

type gitHubWorkflow struct {
	Env  map[string]string
	Jobs map[string]gitHubJob
}

type gitHubJob struct {
	If, Uses, Environment                    string
	Needs                                    names
	With, Secrets, Env, Outputs, Permissions map[string]string
	Strategy                                 struct{ Matrix struct{ Shard any } }
	Steps                                    []gitHubStep
}

type gitHubStep struct {
	ID, If, Run, Uses string
	With, Env         map[string]string
}

func gitHub(r *run) {
	if _, isTrigger := parse[struct{ On map[string]any }](r.t, r.pipeline).On[r.event]; !isTrigger {
		r.t.Fatalf("the workflow does not start on %s", r.event)
	}
	inRequest := func(value string) string { return map[bool]string{true: value}[r.event == pullRequest] }
	r.gitHubWorkflow(r.pipeline, map[string]string{
		"github.event_name": r.event, "github.base_ref": inRequest("main"), "github.repository": "org/infra",
		"github.run_attempt": fmt.Sprint(r.attempt), "github.token": "token", "inputs.only": r.only,
		"secrets.PLAN_KEY": planKey, "secrets.DEV_SECRET": secret, "secrets.PROD_SECRET": secret,

		"github.event.pull_request.number":              inRequest("7"),
		"github.event.pull_request.head.sha":            inRequest(r.commit),
		"github.event.pull_request.head.repo.full_name": inRequest("org/infra"),
	})
}

// gitHubWorkflow runs each job after those that it needs, and reports whether none failed.
func (r *run) gitHubWorkflow(text string, context map[string]string) (passed bool) {
	workflow, passed := parse[gitHubWorkflow](r.t, text), true
	var visit func(name string) bool
	visit = func(name string) bool {
		result := "needs." + name + ".result"
		if context[result] == "" {
			spec, needsPassed := workflow.Jobs[name], true
			for _, needed := range spec.Needs {
				needsPassed = visit(needed) && needsPassed
			}
			context[result] = "skipped"
			if r.gitHubCondition(spec.If, context, needsPassed) {
				spec.Env = merged(workflow.Env, spec.Env)
				ok := r.gitHubJob(name, spec, context)
				passed, context[result] = passed && ok, map[bool]string{true: "success", false: "failure"}[ok]
			}
		}
		return context[result] == "success"
	}
	for _, name := range slices.Sorted(maps.Keys(workflow.Jobs)) {
		visit(name)
	}
	return passed
}

// gitHubCall runs a reusable workflow, which has only the inputs and the secrets that it is given.
func (r *run) gitHubCall(spec gitHubJob, caller map[string]string) bool {
	path, version, _ := strings.Cut(strings.TrimPrefix(spec.Uses, ourRepository+"/"), "@")
	text := git(r.t, r.upstream, "show", version+":"+path)
	context := merged(caller, map[string]string{
		"job.workflow_repository": ourRepository, "job.workflow_sha": git(r.t, r.upstream, "rev-parse", version),
	})
	maps.DeleteFunc(context, func(name, _ string) bool { return regexp.MustCompile(`^(inputs|secrets|needs)\.`).MatchString(name) })
	type declared map[string]struct{ Default string }
	call := parse[struct {
		On map[string]struct{ Inputs, Secrets declared }
	}](r.t, text).On["workflow_call"]
	give := func(kind string, declared declared, given map[string]string) {
		for name, declaration := range declared {
			context[kind+name] = declaration.Default
		}
		for name, value := range r.gitHubLanguage(caller, true).expandAll(r.t, given) {
			if _, isDeclared := declared[name]; !isDeclared {
				r.t.Fatalf("the workflow does not take %s", name)
			}
			context[kind+name] = value
		}
	}
	give("inputs.", call.Inputs, spec.With)
	give("secrets.", call.Secrets, spec.Secrets)
	return r.gitHubWorkflow(text, context)
}

func (r *run) gitHubJob(name string, spec gitHubJob, shared map[string]string) (passed bool) {
	if spec.Uses != "" {
		return r.gitHubCall(spec, shared)
	}
	if environment := r.gitHubLanguage(shared, true).expand(r.t, spec.Environment); environment != "" && !r.isApproved(environment) {
		r.failed = true
		return false
	}
	shards := []string{"1"}
	if computed, isComputed := spec.Strategy.Matrix.Shard.(string); isComputed {
		shards = parse[[]string](r.t, r.gitHubLanguage(shared, true).expand(r.t, strings.Replace(computed, "fromJSON", "", 1)))
	} else if spec.Strategy.Matrix.Shard != nil {
		shards = recast[[]string](r.t, spec.Strategy.Matrix.Shard)
	}
	passed = true
	for _, shard := range shards {
		context := merged(shared, map[string]string{"matrix.shard": shard, "strategy.job-total": fmt.Sprint(len(shards))})
		interrupt := func(shell *os.Process) error { return shell.Signal(os.Interrupt) }
		j := r.newJob(name, interrupt, r.gitHubLanguage(context, true).expandAll(r.t, spec.Env))
		j.addGitHubVariables()
		for _, step := range spec.Steps {
			if r.gitHubCondition(step.If, context, !j.hasFailed) {
				j.gitHubStep(step, spec.Permissions, context)
			}
		}
		for output, value := range r.gitHubLanguage(context, true).expandAll(r.t, spec.Outputs) {
			shared["needs."+name+".outputs."+output] = value
		}
		passed = passed && !j.hasFailed
	}
	return passed
}

func (j *job) addGitHubVariables() {
	ref, event := "refs/heads/main", "{}"
	switch j.event {
	case pullRequest:
		ref, j.env["GITHUB_BASE_REF"] = "refs/pull/7/merge", "main"
		event = fmt.Sprintf(`{"pull_request": {"number": 7, "head": {"sha": %q, "repo": {"full_name": "org/infra"}}}}`, j.commit)
	case mergeQueue:
		ref, event = "refs/heads/gh-readonly-queue/main/pr-7", `{"merge_group": {"base_ref": "refs/heads/main"}}`
	}
	writeFile(j.t, j.temp+"/event.json", event)
	maps.Copy(j.env, map[string]string{
		"GITHUB_ACTIONS": "true", "GITHUB_OUTPUT": j.temp + "/outputs", "RUNNER_TEMP": j.temp,
		"GITHUB_API_URL": j.server.URL, "GITHUB_SERVER_URL": "https://github.com", "GITHUB_REPOSITORY": "org/infra",
		"GITHUB_EVENT_NAME": j.event, "GITHUB_EVENT_PATH": j.temp + "/event.json", "GITHUB_REF": ref,
		"GITHUB_RUN_ID": fmt.Sprint(j.id), "GITHUB_RUN_ATTEMPT": fmt.Sprint(j.attempt),
		"GITHUB_WORKFLOW_REF": "org/infra/.github/workflows/terraform.yml@" + ref,
	})
}

func (j *job) gitHubStep(step gitHubStep, permissions, context map[string]string) {
	language := j.gitHubLanguage(context, true)
	with := language.expandAll(j.t, step.With)
	switch action, _, _ := strings.Cut(step.Uses, "@"); action {
	case "":
		writeFile(j.t, j.env["GITHUB_OUTPUT"], "")
		j.script(language.expand(j.t, step.Run), language.expandAll(j.t, step.Env), "-e")
		for line := range strings.Lines(readFile(j.t, j.env["GITHUB_OUTPUT"])) {
			name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
			context["steps."+step.ID+".outputs."+name] = value
		}
	case "actions/setup-go":
	case "actions/checkout":
		j.checkout(with["fetch-depth"] == "0")
		if permissions["contents"] != "write" {
			git(j.t, j.dir, "config", "remote.origin.pushurl", "/forbidden")
		}
	case "actions/upload-artifact":
		j.gitHubUpload(with["name"], with["path"])
	case "actions/download-artifact":
		artifacts := glob(j.t, filepath.Join(j.artifacts, with["name"]+with["pattern"]))
		for _, artifact := range artifacts {
			// A single match gets no folder of its own.
			target := j.path(with["path"])
			if len(artifacts) > 1 && with["merge-multiple"] != "true" {
				target = filepath.Join(target, filepath.Base(artifact))
			}
			copyTree(j.t, artifact, target)
		}
	default:
		j.t.Fatalf("unknown action %s", step.Uses)
	}
}

// gitHubUpload keeps the folders from the first wildcard on, and leaves out hidden files.
func (j *job) gitHubUpload(name, pattern string) {
	must(j.t, os.RemoveAll(filepath.Join(j.artifacts, name)))
	top, _, _ := strings.Cut(j.path(pattern), "/*")
	if info, err := os.Stat(top); err == nil && !info.IsDir() {
		top = filepath.Dir(top)
	}
	for _, match := range glob(j.t, j.path(pattern)) {
		must(j.t, filepath.WalkDir(match, func(path string, entry fs.DirEntry, err error) error {
			if inside := strings.TrimPrefix(path, top); err == nil && !entry.IsDir() && !strings.Contains(inside, "/.") {
				copyTree(j.t, path, filepath.Join(j.artifacts, name, inside))
			}
			return err
		}))
	}
}

// gitHubCondition adds the success() that GitHub implies in a condition with no function of status.
func (r *run) gitHubCondition(condition string, context map[string]string, passed bool) bool {
	if !strings.Contains(condition, "()") && (!passed || r.cancelled) {
		return false
	}
	condition = strings.TrimSuffix(strings.TrimPrefix(condition, "${{"), "}}")
	return condition == "" || r.gitHubLanguage(context, passed).evaluate(r.t, condition).True()
}

func (r *run) gitHubLanguage(context map[string]string, passed bool) language {
	return language{
		names: regexp.MustCompile(`\b(github|inputs|secrets|needs|steps|matrix|strategy|job)\.[\w.-]+`),
		lookup: func(name string) (string, bool) {
			value, isKnown := context[name]
			return value, isKnown || strings.Contains(name, ".outputs.")
		},
		rewrite: func(expression string) string {
			return regexp.MustCompile(`&& ('\w+') \|\|`).ReplaceAllString(expression, "? $1 :")
		},
		functions: map[string]function.Function{
			"cancelled": constant(r.cancelled), "failure": constant(!passed && !r.cancelled), "always": constant(true),
			"hashFiles": function.New(&function.Spec{
				Params: []function.Parameter{{Type: cty.String}}, Type: function.StaticReturnType(cty.String),
				Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
					return cty.StringVal(git(r.t, r.origin, "ls-tree", r.commit, args[0].AsString())), nil
				},
			}),
		},
	}
}
