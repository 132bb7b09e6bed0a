package ci_test

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

type azureStage struct {
	Stage, Condition string
	DependsOn        names `yaml:"dependsOn"`
	Variables        map[string]string
	Jobs             []azureJob
}

type azureJob struct {
	Job, Deployment, Environment, Condition string
	DependsOn                               string `yaml:"dependsOn"`
	Timeout                                 string `yaml:"timeoutInMinutes"`
	Strategy                                struct{ Parallel string }
	Steps                                   []azureStep
}

type azureStep struct {
	Name, Condition, Bash, Publish, Artifact, Task, Checkout string
	FetchDepth                                               string `yaml:"fetchDepth"`
	PersistCredentials                                       string `yaml:"persistCredentials"`
	Env, Inputs                                              map[string]string
}

// azureRun keeps what expressions can read, by names such as variables.Build.Reason.
type azureRun struct {
	*run
	context map[string]string
	version string
}

func azure(r *run) {
	reason := map[string]string{
		push: "IndividualCI", schedule: "Schedule", byHand: "Manual", pullRequest: "PullRequest", mergeQueue: "PullRequest",
	}[r.event]
	z := azureRun{run: r, context: map[string]string{
		"variables.Build.Reason": reason, "variables.Build.SourceBranch": "refs/heads/main", "variables.Build.BuildId": fmt.Sprint(r.id),
		"variables.System.CollectionUri": r.server.URL + "/", "variables.System.TeamProjectId": "p", "variables.System.DefinitionId": "3",
		"variables.System.JobAttempt": fmt.Sprint(r.attempt), "variables.TF_BUILD": "True",
	}}
	if r.isRequest() {
		z.context["variables.Build.SourceBranch"] = "refs/pull/7/merge"
		z.context["variables.System.PullRequest.TargetBranch"] = "refs/heads/main"
	}
	top := parse[struct {
		Variables map[string]string
		Resources struct {
			Repositories []struct{ Repository, Ref string }
		}
	}](r.t, r.pipeline)
	for _, repository := range top.Resources.Repositories {
		z.version = git(r.t, r.upstream, "rev-parse", repository.Ref)
		z.context["resources.repositories."+repository.Repository+".version"] = z.version
	}
	z.setVariables(top.Variables)
	given := map[string]any{}
	if r.only != "" {
		given["only"] = r.only
	}
	pipeline := z.expandFile(r.pipeline, "", given)
	r.checkSchema("azure-pipelines", pipeline)
	for _, stage := range recast[[]azureStage](r.t, pipeline["stages"]) {
		z.stage(stage)
	}
}

func (z azureRun) setVariables(variables map[string]string) {
	for name, value := range variables {
		if expression, isComputed := strings.CutPrefix(value, "$["); isComputed {
			value = z.language(nil, true).expand(z.t, "${{"+strings.TrimSuffix(expression, "]")+"}}")
		}
		z.context["variables."+name] = value
	}
}

// expandFile fills in the parameters, the conditions and the templates of a file in the folder dir.
func (z azureRun) expandFile(text, dir string, given map[string]any) map[string]any {
	parameters := map[string]any{}
	for _, declared := range parse[struct{ Parameters []map[string]any }](z.t, text).Parameters {
		name := declared["name"].(string)
		if parameters[name] = declared["default"]; given[name] != nil {
			parameters[name] = given[name]
		}
		delete(given, name)
	}
	if len(given) > 0 {
		z.t.Fatalf("the template does not take %v", given)
	}
	return z.expand(parse[any](z.t, text), dir, parameters).(map[string]any)
}

func (z azureRun) expand(node any, dir string, parameters map[string]any) any {
	language := z.language(parameters, true)
	switch node := node.(type) {
	case string:
		if steps, isList := parameters[strings.TrimSuffix(strings.TrimPrefix(node, "${{ parameters."), " }}")].([]any); isList && node[0] == '$' {
			return steps
		}
		return language.expand(z.t, node)
	case []any:
		items := []any{}
		for _, item := range node {
			item = z.expand(item, dir, parameters)
			if call, _ := item.(map[string]any); call["template"] != nil {
				file := path.Join(dir, strings.TrimSuffix(call["template"].(string), "@tfassert"))
				template := z.expandFile(git(z.t, z.upstream, "show", z.version+":"+file), path.Dir(file), call["parameters"].(map[string]any))
				if item = template["steps"]; item == nil {
					item = template["stages"]
				}
			}
			if several, isList := item.([]any); isList {
				items = append(items, several...)
			} else {
				items = append(items, item)
			}
		}
		return items
	case map[string]any:
		expanded := map[string]any{}
		for key, value := range node {
			if condition, isCondition := strings.CutPrefix(key, "${{ if "); isCondition {
				if language.evaluate(z.t, strings.TrimSuffix(condition, "}}")).False() {
					value = node["${{ else }}"]
				}
				maps.Copy(expanded, z.expand(value, dir, parameters).(map[string]any))
			} else if key != "${{ else }}" {
				expanded[key] = z.expand(value, dir, parameters)
			}
		}
		return expanded
	}
	return node
}

func (z azureRun) stage(stage azureStage) {
	result := "dependencies." + stage.Stage + ".result"
	z.context[result] = "Skipped"
	passed := !slices.ContainsFunc(stage.DependsOn, func(name string) bool { return z.context["dependencies."+name+".result"] != "Succeeded" })
	if !z.holds(stage.Condition, passed) {
		return
	}
	// An approval that times out skips its stage.
	if slices.ContainsFunc(stage.Jobs, func(j azureJob) bool { return j.Environment != "" && !z.isApproved(j.Environment) }) {
		return
	}
	z.context[result] = "Succeeded"
	z.setVariables(stage.Variables)
	failed := map[string]bool{}
	for _, spec := range stage.Jobs {
		if spec.Deployment != "" || !z.holds(spec.Condition, !failed[spec.DependsOn]) {
			continue
		}
		shards := parse[int](z.t, cmp.Or(spec.Strategy.Parallel, "1"))
		for shard := range shards {
			if !z.job(stage.Stage, spec, shard+1, shards) {
				failed[spec.Job], z.context[result] = true, "Failed"
			}
		}
	}
}

func (z azureRun) job(stage string, spec azureJob, shard, shards int) (passed bool) {
	if (spec.Job == "plan" || spec.Job == "apply") && spec.Timeout != "0" {
		z.t.Errorf("the job %s would be cancelled after a time", spec.Job)
	}
	// The agent interrupts the Bash task, which passes that on as SIGTERM.
	j := z.newJob(spec.Job, func(shell *os.Process) error { return shell.Signal(syscall.SIGTERM) })
	variables := map[string]string{
		"System.JobPositionInPhase": fmt.Sprint(shard), "System.TotalJobsInPhase": fmt.Sprint(shards),
		"Agent.TempDirectory": j.temp, "Build.SourcesDirectory": j.dir,
	}
	for name, value := range z.context {
		if name, isVariable := strings.CutPrefix(name, "variables."); isVariable {
			variables[name] = value
		}
	}
	for name, value := range variables {
		j.env[strings.ToUpper(strings.ReplaceAll(name, ".", "_"))] = value
	}
	// Secrets reach a step only where it names them.
	maps.Copy(variables, map[string]string{"PLAN_KEY": planKey, "DEV_SECRET": secret, "PROD_SECRET": secret, "System.AccessToken": "token"})
	j.checkout(spec.Steps[0].Checkout == "self" && spec.Steps[0].FetchDepth == "0")
	if mayPush := strings.EqualFold(spec.Steps[0].PersistCredentials, "true"); !mayPush {
		git(z.t, j.dir, "remote", "set-url", "origin", "/forbidden")
	} else if z.isRequest() {
		z.t.Errorf("the job %s gives a pull request's code a token", spec.Job)
	}
	for _, step := range spec.Steps {
		step = recast[azureStep](z.t, mapTexts(recast[any](z.t, step), func(text string) any {
			return regexp.MustCompile(`\$\([\w.]+\)`).ReplaceAllStringFunc(text, func(macro string) string {
				return cmp.Or(variables[macro[2:len(macro)-1]], macro)
			})
		}))
		if step.Checkout == "" && z.holds(step.Condition, !j.hasFailed) {
			z.step(j, step, "dependencies."+stage+".outputs."+spec.Job)
		}
	}
	return !j.hasFailed
}

func (z azureRun) step(j *job, step azureStep, outputs string) {
	switch {
	case step.Publish != "":
		target := filepath.Join(j.artifacts, step.Artifact)
		if _, err := os.Stat(target); err == nil {
			j.t.Fatalf("the artifact %s already exists", step.Artifact)
		}
		if info, err := os.Stat(j.path(step.Publish)); err == nil && !info.IsDir() {
			target = filepath.Join(target, filepath.Base(step.Publish))
		}
		copyTree(j.t, j.path(step.Publish), target)
	case step.Task == "DownloadPipelineArtifact@2":
		for _, artifact := range glob(j.t, filepath.Join(j.artifacts, strings.TrimSuffix(step.Inputs["itemPattern"], "/**"))) {
			copyTree(j.t, artifact, filepath.Join(step.Inputs["targetPath"], filepath.Base(artifact)))
		}
	case step.Bash != "":
		command := regexp.MustCompile(`##vso\[task.setvariable variable=(\w+)(;isOutput=true)?\](.*)`)
		for _, match := range command.FindAllStringSubmatch(j.script(step.Bash, step.Env), -1) {
			if match[2] == "" {
				j.env[match[1]] = match[3]
			} else {
				z.context[outputs+"."+step.Name+"."+match[1]] = match[3]
			}
		}
	default:
		j.t.Fatalf("unknown step %+v", step)
	}
}

func (z azureRun) holds(condition string, passed bool) bool {
	return z.language(nil, passed).evaluate(z.t, cmp.Or(condition, "succeeded()")).True()
}

func (z azureRun) language(parameters map[string]any, passed bool) language {
	isAmong := func(args []cty.Value) bool {
		return slices.ContainsFunc(args[1:], func(other cty.Value) bool { return strings.EqualFold(args[0].AsString(), other.AsString()) })
	}
	return language{
		names: regexp.MustCompile(`\b(variables|parameters|dependencies|resources)(\.\w+|\['[^']+'\])+`),
		lookup: func(name string) (string, bool) {
			if parameter, isParameter := strings.CutPrefix(name, "parameters."); isParameter {
				return fmt.Sprint(parameters[parameter]), parameters[parameter] != nil
			}
			value, isKnown := z.context[strings.NewReplacer("['", ".", "']", "").Replace(name)]
			return value, isKnown || strings.Contains(name, ".outputs")
		},
		functions: map[string]function.Function{
			"succeeded":         constant(passed && !z.cancelled),
			"succeededOrFailed": constant(!z.cancelled),
			"canceled":          constant(z.cancelled),
			"always":            constant(true),
			"and":               predicate(func(args []cty.Value) bool { return !slices.ContainsFunc(args, cty.Value.False) }),
			"or":                predicate(func(args []cty.Value) bool { return slices.ContainsFunc(args, cty.Value.True) }),
			"not":               predicate(func(args []cty.Value) bool { return args[0].False() }),
			"eq":                predicate(isAmong),
			"in":                predicate(isAmong),
			"ne":                predicate(func(args []cty.Value) bool { return !isAmong(args) }),
		},
	}
}
