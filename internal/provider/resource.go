package provider

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
)

var (
	_ resource.ResourceWithValidateConfig = managedResource{}
	_ resource.ResourceWithModifyPlan     = managedResource{}
)

// managedResource is a gate that is judged when its change is planned, which Terraform does in every plan, whatever is
// pending.
//
// Terraform plans each change a second time during apply, and a provider cannot tell the two calls apart.
// Whatever the first call plans as known, the second must plan too.
type managedResource struct{ served servedKind }

func (r managedResource) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = r.served.kind.name
}

func (r managedResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	attributes := map[string]schema.Attribute{
		"on_unknown": schema.StringAttribute{
			MarkdownDescription: "What happens if the verdict depends on a value that is known only after apply: " +
				"`\"error\"`, the default, stops the plan; " +
				"`\"warning\"` lets it pass, and judges the gate during apply.",
			Optional:   true,
			Validators: []validator.String{stringvalidator.OneOf(string(gate.Error), string(gate.Warning))},
		},
		guardAttribute: schema.BoolAttribute{
			MarkdownDescription: "Do not set this. It lets the gate notice `ignore_changes = all`, " +
				"which would turn it off.",
			Optional: true,
			Computed: true,
		},
	}
	for name, attribute := range r.served.kind.attributes {
		switch {
		case r.served.kind.isProbe && name == "severity":
			attributes[name] = schema.StringAttribute{
				MarkdownDescription: "What a failure does: `\"error\"`, the default, stops the plan; `\"warning\"` " +
					"is only shown, and leaves `passed` null. To [act on the " +
					"answer](../guides/when-does-a-gate-run.md#acting-on-the-answer-of-a-probe), use the data source.",
				Optional:   true,
				Validators: severityAttribute().Validators,
			}
		case attribute.IsSensitive():
			attributes[name] = schema.MapAttribute{
				MarkdownDescription: attribute.GetMarkdownDescription() +
					" Needs Terraform 1.11 or OpenTofu 1.11, since older versions would store it. " +
					"With those, use the data source.",
				ElementType: types.StringType,
				Optional:    true,
				Sensitive:   true,
				WriteOnly:   true,
			}
		// Output differs from run to run, and so cannot be planned.
		case !attribute.IsComputed() || name == "passed" || name == "failed":
			attributes[name] = attribute
		}
	}
	resp.Schema = schema.Schema{
		MarkdownDescription: r.served.kind.purpose + "\n\nUnlike the data source, it is judged in every plan, " +
			"whatever it depends on, so Terraform [cannot defer " +
			"it](../guides/when-does-a-gate-run.md#the-resource-form). It creates nothing but an entry in the state.",
		Attributes: attributes,
	}
}

func (r managedResource) ValidateConfig(
	_ context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse,
) {
	arguments := argumentsOf(req.Config)
	resp.Diagnostics = append(r.served.validate(arguments), r.refuse(arguments)...)
}

// refuse reports what only the resource form cannot take.
func (r managedResource) refuse(arguments check.Arguments) diag.Diagnostics {
	if comesFromState(arguments) {
		return r.served.provider.repeats.distinguish(diag.Diagnostics{diag.NewErrorDiagnostic("Check is turned off by ignore_changes",
			"Terraform gave this gate its stored arguments in place of those in the configuration. "+
				"Remove ignore_changes from its lifecycle block, and do not set "+guardAttribute+".")})
	}
	if r.served.kind.isProbe && severityOf(arguments["severity"]) == gate.None {
		return describeProblems([]check.Problem{{Argument: "severity", Complaint: `cannot be "none" in the resource form. ` +
			"Terraform runs this check again during apply, and would stop halfway if passed came out otherwise. " +
			"Use the data source, whose answer the plan keeps"}})
	}
	return nil
}

func (r managedResource) ModifyPlan(
	ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse,
) {
	// A gate that is being removed is not judged.
	if req.Plan.Raw.IsNull() {
		return
	}
	arguments := argumentsOf(req.Config)
	if resp.Diagnostics = r.refuse(arguments); resp.Diagnostics.HasError() {
		return
	}
	v, diags := r.served.judge(ctx, arguments, severityOf(arguments["on_unknown"]) == gate.Warning)
	if resp.Diagnostics = diags; diags.HasError() {
		return
	}
	change := withAttributes(req.Plan.Raw, r.resultsToStore(v, arguments))
	planned, _ := plainValue(change).(map[string]any)
	stored, _ := plainValue(req.State.Raw).(map[string]any)
	if isUnchanged(planned, stored) {
		resp.Plan.Raw = req.State.Raw
		return
	}

	attributes := attributesOf(change)
	for name, value := range planned {
		// What is unknown stays so, since by the second call it may have turned out to be null.
		if check.IsSet(value) && staysBlank(name, planned, stored) {
			attributes[name] = attributesOf(req.State.Raw)[name]
		}
	}
	resp.Plan.Raw = tftypes.NewValue(change.Type(), attributes)
}

// resultsToStore withholds the answer of a probe that only warns, since it may answer otherwise during apply. If the
// answer were planned, that would stop the apply. If it were left unknown, a precondition on it would pass the plan,
// and fail after its resource was destroyed.
func (r managedResource) resultsToStore(v verdict, arguments check.Arguments) map[string]any {
	results := withGuard(v.results())
	// A program that cannot start is an error at any severity. If that was lowered, the rules must see it.
	isError := func(f failure) bool { return f.severity == gate.Error }
	onlyWarns := r.served.kind.isProbe && severityOf(arguments["severity"]) == gate.Warning
	if onlyWarns && v.waiting == nil && !slices.ContainsFunc(v.failures, isError) {
		results["passed"], results["failed"] = nil, nil
	}
	return results
}

// Create stores the plan, which holds the verdict: Terraform has just planned the change again, with every argument
// known.
func (managedResource) Create(_ context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	resp.Diagnostics = store(req.Plan, &resp.State)
}

func (managedResource) Update(_ context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	resp.Diagnostics = store(req.Plan, &resp.State)
}

func store(plan tfsdk.Plan, state *tfsdk.State) diag.Diagnostics {
	if !plan.Raw.IsFullyKnown() {
		return bug("Terraform applied it before its arguments were known")
	}
	state.Raw = plan.Raw
	return nil
}

// Read judges nothing. It has only the stored arguments, and would keep a failing gate from being corrected or removed.
func (managedResource) Read(context.Context, resource.ReadRequest, *resource.ReadResponse) {}

func (managedResource) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {}
