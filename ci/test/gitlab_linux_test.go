package ci_test

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
)

type gitLabJob struct {
	Needs             []any
	Script            []string
	BeforeScript      []string `yaml:"before_script"`
	AfterScript       []string `yaml:"after_script"`
	When, Environment string
	Parallel          int
	Variables         map[string]any
	Rules             []gitLabRule
	Artifacts         struct {
		When    string
		Paths   []string
		Reports map[string]string
	}
}

type gitLabRule struct {
	If, When  string
	Variables map[string]string
}

// gitLabRun is a pipeline with its includes filled in.
type gitLabRun struct {
	*run
	config    map[string]any
	variables map[string]string
	// statuses holds success, failed, skipped, or absent for a job that the rules leave out.
	statuses map[string]string
}

func gitLab(r *run) {
	source := map[string]string{
		push: "push", schedule: "schedule", byHand: "web", pullRequest: "merge_request_event", mergeQueue: "merge_request_event",
	}[r.event]
	g := gitLabRun{run: r, config: parse[map[string]any](r.t, r.pipeline), statuses: map[string]string{}}
	g.variables = map[string]string{
		"GITLAB_CI": "true", "CI_PIPELINE_SOURCE": source, "CI_PIPELINE_ID": fmt.Sprint(r.id), "CI_COMMIT_SHA": r.commit,
		"CI_DEFAULT_BRANCH": "main", "CI_COMMIT_BRANCH": "main", "CI_PROJECT_ID": "1", "CI_JOB_TOKEN": "token",
		"CI_SERVER_URL": r.server.URL, "CI_API_V4_URL": r.server.URL + "/api/v4", "CI_REPOSITORY_URL": "file://" + r.origin,
		"PLAN_KEY": planKey, "GITLAB_TOKEN": "token", "TF_VAR_secret": secret, "TFASSERT_ONLY": r.only,
	}
	if r.isRequest() {
		maps.Copy(g.variables, map[string]string{
			"CI_COMMIT_BRANCH": "", "CI_MERGE_REQUEST_PROJECT_ID": "1", "CI_MERGE_REQUEST_IID": "7",
			"CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main", "CI_MERGE_REQUEST_DIFF_BASE_SHA": git(r.t, r.origin, "merge-base", "main", r.commit),
		})
	}
	top := recast[struct {
		Workflow gitLabJob
		Include  []struct {
			Remote string
			Inputs map[string]any
		}
	}](r.t, g.config)
	for _, include := range top.Include {
		maps.Copy(g.config, g.included(include.Remote, include.Inputs))
	}
	r.checkSchema("gitlab-ci", g.config)
	rule, _ := g.firstMatch(top.Workflow.Rules)
	maps.Copy(g.variables, rule.Variables)
	for _, name := range slices.Sorted(maps.Keys(g.config)) {
		g.visit(name)
	}
}

// included returns a template with its inputs filled in.
func (g gitLabRun) included(address string, inputs map[string]any) map[string]any {
	version, path, _ := strings.Cut(strings.TrimPrefix(address, "https://raw.githubusercontent.com/"+ourRepository+"/"), "/")
	header, body, _ := strings.Cut(git(g.t, g.upstream, "show", version+":"+path), "\n---\n")
	declared := parse[struct {
		Spec struct {
			Inputs map[string]struct{ Default any }
		}
	}](g.t, header).Spec.Inputs
	for name := range inputs {
		if _, isDeclared := declared[name]; !isDeclared {
			g.t.Fatalf("the template does not take %s", name)
		}
	}
	input := regexp.MustCompile(`\$\[\[ inputs\.([\w-]+) \]\]`)
	valueOf := func(reference string) any {
		name := input.FindStringSubmatch(reference)[1]
		value := cmp.Or(inputs[name], declared[name].Default)
		if value == nil {
			g.t.Fatalf("the input %s is missing", name)
		}
		return value
	}
	return mapTexts(parse[any](g.t, body), func(text string) any {
		if text != "" && input.FindString(text) == text {
			return valueOf(text)
		}
		return input.ReplaceAllStringFunc(text, func(reference string) string { return fmt.Sprint(valueOf(reference)) })
	}).(map[string]any)
}

// mapTexts changes each string of a document, keys included.
func mapTexts(node any, change func(string) any) any {
	switch node := node.(type) {
	case string:
		return change(node)
	case []any:
		for i := range node {
			node[i] = mapTexts(node[i], change)
		}
	case map[string]any:
		changed := map[string]any{}
		for key, value := range node {
			changed[fmt.Sprint(change(key))] = mapTexts(value, change)
		}
		return changed
	}
	return node
}

func (g gitLabRun) firstMatch(rules []gitLabRule) (_ gitLabRule, found bool) {
	language := language{names: regexp.MustCompile(`\$\w+`), lookup: func(name string) (string, bool) {
		value, isKnown := g.variables[name[1:]]
		return value, isKnown
	}}
	for _, rule := range rules {
		if language.evaluate(g.t, rule.If).True() {
			return rule, true
		}
	}
	return gitLabRule{}, rules == nil
}

// specOf merges a job with the one that it extends, and with the defaults.
func (g gitLabRun) specOf(name string) (_ gitLabJob, isJob bool) {
	own, _ := g.config[name].(map[string]any)
	if own["script"] == nil {
		return gitLabJob{}, false
	}
	defaults, _ := g.config["default"].(map[string]any)
	base, _ := g.config[fmt.Sprint(own["extends"])].(map[string]any)
	spec := recast[gitLabJob](g.t, merged(defaults, base, own))
	spec.Variables = merged(recast[gitLabJob](g.t, g.config).Variables, recast[gitLabJob](g.t, base).Variables, spec.Variables)
	return spec, true
}

// visit runs a job after those that it needs, and returns its status.
func (g gitLabRun) visit(name string) string {
	if g.statuses[name] != "" {
		return g.statuses[name]
	}
	g.statuses[name] = "absent"
	spec, isJob := g.specOf(name)
	rule, isIncluded := g.firstMatch(spec.Rules)
	if !isJob || !isIncluded {
		return "absent"
	}
	var sources []string
	mayRun := true
	for _, need := range spec.Needs {
		needed, isName := need.(string)
		options, _ := need.(map[string]any)
		if !isName {
			needed = options["job"].(string)
		}
		status := g.visit(needed)
		if status == "absent" && options["optional"] != true {
			g.t.Fatalf("%s needs %s, which is not in the pipeline", name, needed)
		}
		mayRun = mayRun && (status == "success" || status == "absent" || spec.When == "always")
		if options["artifacts"] != false {
			sources = append(sources, needed)
		}
	}
	g.statuses[name] = "skipped"
	if !mayRun || g.cancelled || rule.When == "manual" && !g.isApproved(spec.Environment) {
		return "skipped"
	}
	g.statuses[name] = "success"
	for shard := range max(1, spec.Parallel) {
		if !g.runJob(name, spec, shard+1, sources) {
			g.statuses[name] = "failed"
		}
	}
	return g.statuses[name]
}

func (g gitLabRun) runJob(name string, spec gitLabJob, shard int, sources []string) (passed bool) {
	own := map[string]string{"CI_NODE_TOTAL": fmt.Sprint(max(1, spec.Parallel)), "CI_JOB_ID": fmt.Sprint(g.id*10 + g.attempt)}
	if spec.Parallel > 0 {
		own["CI_NODE_INDEX"] = fmt.Sprint(shard)
	}
	for variable, value := range spec.Variables {
		if options, hasOptions := value.(map[string]any); hasOptions {
			own[variable] = fmt.Sprint(options["value"])
		} else {
			own[variable] = os.Expand(fmt.Sprint(value), func(name string) string { return g.variables[name] })
		}
	}
	// The shell executor signals the script's process group.
	j := g.newJob(name, func(shell *os.Process) error { return syscall.Kill(-shell.Pid, syscall.SIGTERM) }, own, g.variables)
	j.checkout(own["GIT_DEPTH"] == "0")
	for _, source := range sources {
		for _, artifact := range glob(g.t, filepath.Join(g.artifacts, source+"-*")) {
			copyTree(g.t, artifact, j.dir)
		}
		dotenv, _ := os.ReadFile(filepath.Join(g.artifacts, source+".env"))
		for entry := range strings.FieldsSeq(string(dotenv)) {
			variable, value, _ := strings.Cut(entry, "=")
			j.env[variable] = value
		}
	}
	j.script(strings.Join(slices.Concat(spec.BeforeScript, spec.Script), "\n"), nil, "-eo", "pipefail")
	passed = !j.hasFailed
	status := map[bool]string{true: "success", false: "failed"}[passed]
	j.script(strings.Join(spec.AfterScript, "\n"), map[string]string{"CI_JOB_STATUS": status}, "-eo", "pipefail")

	kept := filepath.Join(g.artifacts, fmt.Sprint(name, "-", shard))
	must(g.t, os.RemoveAll(kept))
	if spec.Artifacts.When == "always" || (spec.Artifacts.When == "on_failure") != passed {
		for _, pattern := range spec.Artifacts.Paths {
			for _, path := range glob(g.t, j.path(pattern)) {
				copyTree(g.t, path, filepath.Join(kept, strings.TrimPrefix(path, j.dir)))
			}
		}
	}
	for kind, file := range spec.Artifacts.Reports {
		if content, err := os.ReadFile(j.path(file)); err != nil && passed {
			g.t.Errorf("%s has left no %s\n%s", name, file, &g.log)
		} else if kind == "dotenv" {
			writeFile(g.t, filepath.Join(g.artifacts, name+".env"), string(content))
		}
	}
	return passed
}
