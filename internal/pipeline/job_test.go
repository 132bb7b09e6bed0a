package pipeline

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/store"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/workdir"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project/roots"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/eval"
)

var (
	creation = change("create", nil, object{"input": 1})
	noChange = change("no-op", object{"input": 1}, object{"input": 1})
)

func plansWith(members object, planned workdir.Planned, err error) func(context.Context) (object, workdir.Planned, error) {
	return func(context.Context) (object, workdir.Planned, error) { return members, planned, err }
}

func fails(errs ...cli.Diagnostic) func(context.Context) (object, workdir.Planned, error) {
	return plansWith(nil, workdir.Planned{}, &workdir.Failure{Ending: "plan failed", Errors: errs})
}

func TestWhatCountsAsAChange(t *testing.T) {
	t.Parallel()
	drift := object{"resource_changes": []any{}, "resource_drift": []any{resourceChange("update", object{"input": 1}, object{"input": 2})}}
	for name, test := range map[string]struct {
		plan        object
		planned     workdir.Planned
		refreshOnly bool
		want        result.RootStatus
		drifted     int
	}{
		"drift":                      {plan: drift, planned: workdir.Planned{Drifted: true}, want: result.Unchanged, drifted: 1},
		"drift under -refresh-only":  {plan: drift, planned: workdir.Planned{Drifted: true}, refreshOnly: true, want: result.Changed, drifted: 1},
		"a kind that we do not know": {plan: noChange, planned: workdir.Planned{MayChange: true, ExitedWithChanges: true}, want: result.Changed},
		"a hidden exit code":         {plan: creation, planned: workdir.Planned{MayChange: true}, want: result.Changed},
		"a lowered gate":             {plan: noChange, planned: workdir.Planned{Warns: true, LoweredGates: []string{"ephemeral.assert.x"}}, want: result.Blocked},
		"a lowered call":             {plan: noChange, planned: workdir.Planned{Warns: true, LoweredCall: true}, want: result.Blocked},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newFakeProject(t)
			p.selection.RefreshOnly = test.refreshOnly
			root := p.add(plansWith(test.plan, test.planned, nil))
			if got := p.want("plan", test.want).Roots[0].DriftedResources; len(got) != test.drifted {
				t.Errorf("the drift is %v", got)
			}
			if _, err := os.Stat(p.planFile(root)); (err == nil) != (test.want == result.Changed) {
				t.Errorf("only a plan that may be applied should be kept: %v", err)
			}
		})
	}
}

func TestSecondPlanMustBeTheReviewedOne(t *testing.T) {
	t.Parallel()
	deletion := func(id, tag string) object { return change("delete", object{"id": id, "tag": tag}, nil) }
	reviewed := store.Inputs{State: "prod", Modules: map[string]string{"": "root", "m": "module"}}
	for name, test := range map[string]struct {
		second object
		inputs store.Inputs
		want   result.RootStatus
	}{
		"the same object":    {deletion("one", "moved"), reviewed, result.Applied},
		"another object":     {deletion("two", "tag"), reviewed, result.Outdated},
		"nothing":            {noChange, reviewed, result.Outdated},
		"another state":      {deletion("one", "tag"), store.Inputs{State: "dev", Modules: reviewed.Modules}, result.Outdated},
		"another module":     {deletion("one", "tag"), store.Inputs{State: "prod", Modules: map[string]string{"": "root", "m": "edited"}}, result.Outdated},
		"a module left over": {deletion("one", "tag"), store.Inputs{State: "prod", Modules: map[string]string{"": "root", "old": "x"}}, result.Applied},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newFakeProject(t)
			down := p.add(plans(deletion("one", "tag"), test.second), p.add(plans(creation)))
			down.Policy = policy.Policy{}
			down.inputs = reviewed
			p.want("plan", result.Changed, result.Changed)
			down.inputs = test.inputs
			p.want("apply", result.Applied, test.want)
			if left, _ := filepath.Glob(p.planFile(down) + "-again"); left != nil {
				t.Errorf("a plan with secrets is left: %v", left)
			}
		})
	}
}

func TestWaitingNeedsARealLink(t *testing.T) {
	t.Parallel()
	const state = "data.terraform_remote_state.up"
	noState := cli.Diagnostic{Address: state, Summary: "Unable to find remote state"}
	at := func(code string) cli.Diagnostic {
		return cli.Diagnostic{Summary: "Unsupported attribute", Snippet: &cli.Snippet{Code: code, HighlightEnd: len(code)}}
	}
	output := func(action string, before any) object {
		return object{"actions": []string{action}, "before": before, "after": 1}
	}
	adding := object{"resource_changes": noChange["resource_changes"], "output_changes": object{
		"added": output("create", nil), "unread": output("create", nil), "old": output("update", 0),
	}}
	onlyOutputs := object{"resource_changes": []any{}, "output_changes": adding["output_changes"]}
	for name, test := range map[string]struct {
		upstream object
		errors   []cli.Diagnostic
		want     result.RootStatus
	}{
		"the state of a new root":       {creation, []cli.Diagnostic{noState}, result.Waiting},
		"the same, in OpenTofu's words": {creation, []cli.Diagnostic{noState, {Summary: state + ": Unable to read remote state"}}, result.Waiting},
		"the state of an old root":      {adding, []cli.Diagnostic{noState}, result.Failed},
		"the state of old outputs":      {onlyOutputs, []cli.Diagnostic{noState}, result.Failed},
		"another state":                 {creation, []cli.Diagnostic{{Address: state + "2", Summary: noState.Summary}}, result.Failed},
		"another error of that state":   {creation, []cli.Diagnostic{{Address: state, Summary: "Access denied"}}, result.Failed},
		"a gate that fails beside it":   {creation, []cli.Diagnostic{{Address: "data.assert.x", Summary: noState.Summary}, noState}, result.Failed},
		"no error that we can read":     {creation, nil, result.Failed},
		"a new output":                  {adding, []cli.Diagnostic{at(".added"), at(`["added"]`)}, result.Waiting},
		"an old output":                 {adding, []cli.Diagnostic{at(".old")}, result.Failed},
		"a new output that is not read": {adding, []cli.Diagnostic{at(".unread")}, result.Failed},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newFakeProject(t)
			up := p.add(plans(test.upstream))
			down := p.add(fails(test.errors...), up)
			down.Reads = []roots.StateRead{{RemoteState: eval.RemoteState{Address: state, Outputs: []string{"added", "old"}}, Owner: up.Root}}
			p.want("plan", result.Changed, test.want)
			if test.want == result.Waiting {
				down.plan = func(context.Context) (object, workdir.Planned, error) {
					panic("a root that nobody reviewed is planned")
				}
				p.want("apply", result.Applied, result.Outdated)
			} else {
				p.want("apply", result.Applied, result.Failed)
			}
		})
	}
}

func TestWaitingForAnObjectNeedsItsArguments(t *testing.T) {
	t.Parallel()
	vpc := resourceChange("create", nil, object{"cidr_block": "10.0.0.0/16", "tags": object{"Name": "main", "team": "net"}})
	vpc["change"].(object)["after_unknown"] = object{"id": true}
	vpc["address"], vpc["type"] = "aws_vpc.main", "aws_vpc"
	for name, test := range map[string]struct {
		dataType, arguments string
		line                int
		want                result.RootStatus
	}{
		"its tag":        {"aws_vpc", `tags = { Name = "main" }`, 1, result.Waiting},
		"another tag":    {"aws_vpc", `tags = { Name = "mian" }`, 1, result.Failed},
		"one that lacks": {"aws_vpc", "cidr_block = \"10.0.0.0/16\"\nid = \"vpc-1\"", 1, result.Failed},
		"no argument":    {"aws_vpc", "", 1, result.Failed},
		"an unknown":     {"aws_vpc", "id = var.unset", 1, result.Failed},
		"another type":   {"aws_subnet", `tags = { Name = "main" }`, 1, result.Failed},
		"its condition":  {"aws_vpc", `tags = { Name = "main" }`, 5, result.Failed},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newFakeProject(t)
			failure := cli.Diagnostic{Address: "data." + test.dataType + ".x", Range: &cli.Range{Start: cli.Position{Line: test.line}}}
			down := p.add(fails(failure), p.add(plans(object{"resource_changes": []any{vpc}})))
			down.Tree = p.read(fmt.Sprintf("data %q \"x\" {\n%s\n}", test.dataType, test.arguments))
			p.want("plan", result.Changed, test.want)
		})
	}
}

func TestNoSecretIsPublished(t *testing.T) {
	t.Parallel()
	secretChange := resourceChange("create", nil, object{"input": "planned-password"})
	secretChange["change"].(object)["after_sensitive"] = object{"input": true}
	remoteState := object{
		"address": "data.terraform_remote_state.up", "mode": "data", "type": "terraform_remote_state", "name": "up",
		"provider_name": "terraform.io/builtin/terraform", "values": object{"outputs": object{"token": "upstream-password"}}, "sensitive_values": object{},
	}
	secretPlan := object{"resource_changes": []any{secretChange}, "prior_state": object{"values": object{"root_module": object{"resources": []any{remoteState}}}}}
	failure := &workdir.Failure{Ending: "it failed", Errors: cli.Diagnostics{
		{Summary: "refused planned-password and given-password\nsecond-line-password", Detail: "detail-password"},
	}}
	failure.Lock = &result.Lock{ID: "1", Holder: "given-password"}

	p := newFakeProject(t)
	up := p.add(plans(creation))
	p.add(plans(secretPlan), up).apply = func(object) error { return failure }
	p.add(plans(object{"resource_changes": []any{secretChange}})).apply = func(object) error { return failure }
	p.add(plansWith(object{"resource_changes": []any{secretChange}}, workdir.Planned{}, failure))
	// The secrets of this one cannot be read, so it has no heading.
	p.add(plansWith(object{}, workdir.Planned{}, failure)).cannotShow = true
	var log strings.Builder
	p.options.Log = &log
	for i, command := range []string{"plan", "apply", "deploy"} {
		res, headings := p.run(command), min(3, 1+2*i)
		published, _ := json.Marshal(res)
		if text := string(published) + log.String(); strings.Contains(text, "-password") || strings.Count(text, "Error: refused") != headings {
			t.Errorf("%s publishes a secret, or no heading:\n%s", command, text)
		}
	}
}

func TestFindingAboutTheWholeRunStopsEveryApply(t *testing.T) {
	t.Parallel()
	p := newFakeProject(t)
	p.selection.Findings = []result.Finding{{Rule: "undeclared_root", Status: result.Fail, Severity: gate.Warning}}
	p.add(plans(creation))
	p.want("deploy", result.Applied)

	p.options.FailOn.Warning = true
	p.want("deploy", result.Skipped)
	if p.want("plan", result.Changed).Passed() {
		t.Error("the plan passed")
	}
	p.options.FailOn.Warning = false
	if res := p.want("apply", result.Skipped); len(res.Findings) != 1 {
		t.Errorf("apply reports %+v", res.Findings)
	}
}

func TestApplyMayBeStricterThanThePlan(t *testing.T) {
	t.Parallel()
	p := newFakeProject(t)
	failedCheck := object{"address": object{"kind": "check", "to_display": "check.c"}, "status": "fail",
		"instances": []any{object{"address": object{"to_display": "check.c"}, "status": "fail"}}}
	p.add(plansWith(object{"resource_changes": []any{}, "checks": []any{failedCheck}}, workdir.Planned{Warns: true}, nil))
	p.want("plan", result.Unchanged)
	p.options.FailOn.Warning = true
	p.want("apply", result.Blocked)
}

func TestApplyThatCannotBeRecordedIsNotStarted(t *testing.T) {
	t.Parallel()
	p := newFakeProject(t)
	root := p.add(plans(creation))
	p.want("plan", result.Changed)
	p.check(os.Mkdir(filepath.Join(filepath.Dir(p.planFile(root)), "started"), 0o700))
	p.want("apply", result.Failed)
}

func TestPlanWhoseVerdictsAreNotSavedIsAnError(t *testing.T) {
	t.Parallel()
	p := newFakeProject(t)
	p.add(func(context.Context) (object, workdir.Planned, error) {
		return creation, workdir.Planned{MayChange: true}, os.MkdirAll(filepath.Join(p.dir, "out", "plans", "manifest.json", "in the way"), 0o700)
	})
	if res, err := p.try("plan"); res == nil || err == nil {
		t.Errorf("got %+v and %v", res, err)
	}
}

func TestOutlineMustHaveWhatTheRulesNeed(t *testing.T) {
	t.Parallel()
	p := newFakeProject(t)
	required, err := policy.RequireType("terraform_data")
	p.check(err)
	// The saved plan is no archive, so only show can tell what exists.
	p.add(plansWith(noChange, workdir.Planned{}, nil)).Policy = policy.Policy{Rules: []*policy.Rule{required}}
	p.want("deploy", result.Unchanged)
}

func TestRootThatIsGoneIsNotApplied(t *testing.T) {
	t.Parallel()
	p := newFakeProject(t)
	root := p.add(plans(creation))
	p.want("plan", result.Changed)
	root.Tree = nil
	p.want("apply", result.Outdated)
}

func TestInterruptStartsNoOtherRoot(t *testing.T) {
	t.Parallel()
	p := newFakeProject(t)
	interrupts := make(chan os.Signal, 1)
	p.options.Interrupts = interrupts
	p.add(func(ctx context.Context) (object, workdir.Planned, error) {
		interrupts <- os.Interrupt
		<-ctx.Done()
		return nil, workdir.Planned{}, &workdir.Failure{Ending: "plan was interrupted"}
	})
	p.add(plans(creation))
	p.want("deploy", result.Failed, result.Skipped)
}

func TestPanicFailsItsRootAndQuotesNothing(t *testing.T) {
	t.Parallel()
	p := newFakeProject(t)
	var log strings.Builder
	p.options.Log = &log
	p.add(func(context.Context) (object, workdir.Planned, error) { panic("hunter2") })
	p.add(plans(creation))
	res := p.want("deploy", result.Failed, result.Applied)
	if !strings.Contains(log.String(), "job_test.go") || strings.Contains(log.String()+fmt.Sprint(res), "hunter2") {
		t.Errorf("got %+v, and the log:\n%s", res, &log)
	}
}

func TestNoRootsIsNoFailure(t *testing.T) {
	t.Parallel()
	p := newFakeProject(t)
	for _, command := range []string{"plan", "apply", "deploy"} {
		if res := p.want(command); !res.Passed() || res.HasChanges() {
			t.Errorf("%s gives %+v", command, res)
		}
	}
}
