package provider

import (
	"cmp"
	"context"
	"os"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
)

// thatFunction fails wherever Terraform evaluates it, which includes the arguments of a deferred read.
type thatFunction struct{}

func (thatFunction) Metadata(_ context.Context, _ function.MetadataRequest, resp *function.MetadataResponse) {
	resp.Name = "that"
}

func (thatFunction) Definition(_ context.Context, _ function.DefinitionRequest, resp *function.DefinitionResponse) {
	resp.Definition = function.Definition{
		Summary: "Fail the plan as soon as a condition is known to be false",
		MarkdownDescription: "Returns `true` if the condition holds, " +
			"and an unknown value while the condition is unknown. A false or null condition is an error.\n\n" +
			"Terraform puts off reading a data source that depends on a pending change, and the plan then passes " +
			"even if the gate's condition is already false. A function in the gate's arguments still runs at plan " +
			"time, so wrapping the condition in `that` stops such a plan. Keep `that` outermost, since `try` " +
			"catches its error. A constant `false` fails even `validate`, and even at `count = 0`.\n\n" +
			"The `severity` of a gate and the provider's `max_severity` do not apply to a function. When the " +
			"environment variable `TF_ASSERT_MAX_SEVERITY` lowers failures, " +
			"`that` returns `false` in place of the error, and the gate around it reports the failure.",
		Parameters: []function.Parameter{
			function.BoolParameter{
				Name:                "condition",
				MarkdownDescription: "What must be true.",
				AllowNullValue:      true,
				AllowUnknownValues:  true,
			},
			function.StringParameter{
				Name: "message",
				MarkdownDescription: "The text of the error. It is printed as is, even if it holds a sensitive " +
					"value. A false condition is an error even while the message is unknown.",
				AllowNullValue:     true,
				AllowUnknownValues: true,
			},
		},
		Return: function.BoolReturn{},
	}
}

func (thatFunction) Run(ctx context.Context, req function.RunRequest, resp *function.RunResponse) {
	var condition types.Bool
	var message types.String
	if resp.Error = req.Arguments.Get(ctx, &condition, &message); resp.Error != nil {
		return
	}
	if condition.IsUnknown() || condition.ValueBool() {
		resp.Result = function.NewResultData(condition)
		return
	}
	limit, err := gate.ParseMaxSeverity(os.Getenv(gate.MaxSeverityVariable))
	if err == nil && limit == gate.Error {
		resp.Error = function.NewFuncError(asClause(thatFailure(condition, message)))
		return
	}
	if err == nil {
		err = gate.RecordLoweredCall()
	}
	if err != nil {
		resp.Error = function.NewFuncError(asClause(err.Error()))
		return
	}
	// A function cannot warn. False leaves that to the gate, where true would hide the failure from it.
	resp.Result = function.NewResultData(types.BoolValue(false))
}

func thatFailure(condition types.Bool, message types.String) string {
	text := strings.TrimSpace(message.ValueString())
	switch {
	case condition.IsNull():
		return "The condition is null, and must be true or false. " + text
	case message.IsUnknown():
		return "The condition is false. Its message is not known yet."
	default:
		return cmp.Or(text, "The condition is false.")
	}
}

// asClause drops the last full stop, because Terraform puts one after a function's error.
func asClause(sentences string) string {
	return cmp.Or(strings.TrimSuffix(strings.TrimSpace(sentences), "."), sentences)
}
