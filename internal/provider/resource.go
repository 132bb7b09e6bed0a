package provider

import (
	"context"
	"reflect"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
)

var (
	_ resource.ResourceWithValidateConfig = managedResource{}
	_ resource.ResourceWithModifyPlan     = managedResource{}
)

// managedResource is a gate that is judged when its change is planned, which Terraform does in every plan, whatever is
// pending. With when = "apply", it is judged when its change is applied instead.
//
// Terraform plans each change a second time during apply, and a provider cannot tell the two calls apart.
// Whatever the first call plans as known, the second must plan too.
type managedResource struct{ served servedKind }

func (r managedResource) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = r.served.kind.name
}

func (r managedResource) ValidateConfig(
	_ context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse,
) {
	arguments := argumentsOf(req.Config)
	problems := append(r.refuse(arguments), r.served.refuseStoredSecrets(arguments, check.IsSet)...)
	resp.Diagnostics = append(r.served.validate(arguments), describeProblems(problems)...)
}

// refuse reports the arguments that contradict the time at which a probe runs.
func (r managedResource) refuse(arguments check.Arguments) (problems []check.Problem) {
	if !r.served.kind.isProbe || !check.IsKnown(arguments["when"]) || runsAtApply(arguments) {
		return nil
	}
	if severityOf(arguments["severity"]) == gate.None {
		problems = append(problems, check.Problem{Argument: "severity", Complaint: `cannot be "none" in the resource ` +
			"form. Terraform runs this check again during the apply that adds it, and would stop halfway if passed " +
			"came out otherwise. Use the data source, whose answer the plan keeps"})
	}
	if check.IsSet(arguments["triggers"]) {
		problems = append(problems, needlessTriggers())
	}
	return problems
}

func needlessTriggers() check.Problem {
	return check.Problem{Argument: "triggers", Complaint: `needs when = "apply". Without that, the check runs in every plan`}
}

// refuseUnknown reports what validation has let through because it was unknown, and still is.
func (r managedResource) refuseUnknown(arguments check.Arguments) []check.Problem {
	problems := r.served.refuseStoredSecrets(arguments, func(value any) bool { return value != nil })
	if arguments["triggers"] != nil && !runsAtApply(arguments) {
		problems = append(problems, needlessTriggers())
	}
	for _, name := range []string{"when", "on_unknown"} {
		if !check.IsKnown(arguments[name]) {
			problems = append(problems, check.Problem{Argument: name, Complaint: "must be known during plan"})
		}
	}
	return problems
}

func runsAtApply(block map[string]any) bool {
	return block["when"] == gate.AtApply
}

func (r managedResource) ModifyPlan(
	ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse,
) {
	// A gate that is being removed is not judged.
	if req.Plan.Raw.IsNull() {
		return
	}
	arguments := argumentsOf(req.Config)
	stored, _ := plainValue(req.State.Raw).(map[string]any)
	if resp.Diagnostics = describeProblems(r.refuseUnknown(arguments)); resp.Diagnostics.HasError() {
		return
	}

	results, mayWait := undecidedResults(), true
	if !runsAtApply(arguments) {
		mayWait = severityOf(arguments["on_unknown"]) == gate.Warning
		v, diags := r.served.judge(ctx, arguments, mayWait)
		if resp.Diagnostics = diags; diags.HasError() {
			return
		}
		results, mayWait = r.resultsToStore(v, arguments), mayWait || r.served.provider.settings.Load().loweredBy != ""
	} else if runsAtApply(stored) && stored["passed"] == true && reflect.DeepEqual(arguments["triggers"], stored["triggers"]) {
		results = stored
	}
	// A secret is never planned, and the configuration has null for each result.
	planned := withAttributes(req.Config.Raw, withoutSecrets(r.served.kind, map[string]any{
		"passed": results["passed"], "failed": results["failed"],
	}))
	if stored != nil {
		planned = keepBlanks(planned, req.State.Raw, mayWait)
	}
	resp.Plan.Raw = planned
}

// keepBlanks plans the stored blanks in place of the arguments. A gate whose verdict changes gets its arguments back,
// for the rules to read, unless it may wait for apply: the second call could not tell that the first had waited.
func keepBlanks(planned, state tftypes.Value, mayWait bool) tftypes.Value {
	block, _ := plainValue(planned).(map[string]any)
	stored, _ := plainValue(state).(map[string]any)
	attributes, blanks := attributesOf(planned), attributesOf(state)
	for name, blank := range blanks {
		switch {
		case name == "passed" || name == "failed" || name == "triggers" || blank.IsNull():
		case name == "when" && (runsAtApply(block) || runsAtApply(stored)):
		case isBlank(stored) && (mayWait || hasSameVerdict(block, stored)), !isBlank(stored) && name == "error_message":
			attributes[name] = blank
		}
	}
	return tftypes.NewValue(planned.Type(), attributes)
}

// resultsToStore withholds the answer of a probe that only warns, since it may answer otherwise during apply. If the
// answer were planned, that would stop the apply. If it were left unknown, a precondition on it would pass the plan,
// and fail after its resource was destroyed.
func (r managedResource) resultsToStore(v verdict, arguments check.Arguments) map[string]any {
	// A program that cannot start is an error at any severity. If that was lowered, the rules must see it.
	isError := func(f failure) bool { return f.severity == gate.Error }
	onlyWarns := r.served.kind.isProbe && severityOf(arguments["severity"]) == gate.Warning
	if onlyWarns && v.waiting == nil && !slices.ContainsFunc(v.failures, isError) {
		return nil
	}
	return v.results()
}

func (r managedResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	// A state beside an error would be tainted, and its dependents could be replaced with it.
	if state, diags := r.apply(ctx, req.Config, req.Plan); diags.HasError() {
		resp.Diagnostics = diags
	} else {
		resp.State.Raw, resp.Diagnostics = state, diags
	}
}

// Update also stores a failure, so that the check runs again even if its triggers go back to what they were.
func (r managedResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	resp.State.Raw, resp.Diagnostics = r.apply(ctx, req.Config, req.Plan)
}

// apply returns the new state. The plan holds the verdict of any gate but one that runs at apply: Terraform has just
// planned the change again, with every argument known.
func (r managedResource) apply(
	ctx context.Context, config tfsdk.Config, plan tfsdk.Plan,
) (tftypes.Value, diag.Diagnostics) {
	if plan.Raw.IsFullyKnown() {
		return plan.Raw, nil
	}
	results, diags := r.served.judgeKnown(ctx, argumentsOf(config))
	passed := results["passed"] == true && !diags.HasError()
	return withAttributes(plan.Raw, map[string]any{"passed": passed, "failed": results["failed"]}), diags
}

// Read judges nothing. It has only the stored arguments, and would keep a failing gate from being corrected or removed.
func (managedResource) Read(context.Context, resource.ReadRequest, *resource.ReadResponse) {}

func (managedResource) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {}
