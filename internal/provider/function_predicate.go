package provider

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/provider/predicate"
)

// predicateFunction offers one predicate to Terraform.
type predicateFunction struct{ predicate.Predicate }

func (f predicateFunction) Metadata(_ context.Context, _ function.MetadataRequest, resp *function.MetadataResponse) {
	resp.Name = f.Name
}

func (f predicateFunction) Definition(
	_ context.Context, _ function.DefinitionRequest, resp *function.DefinitionResponse,
) {
	description := strings.TrimSpace("Returns whether " + f.Meaning + ". " + f.Notes)
	examples := fmt.Sprintf("```text\n> provider::assert::%[1]s(%[2]s)\ntrue\n> "+
		"provider::assert::%[1]s(%[3]s)\nfalse\n```", f.Name, f.True, f.False)
	resp.Definition = function.Definition{
		Summary:             "Tell whether " + f.Meaning,
		MarkdownDescription: description + "\n\n" + examples,
		Return:              function.BoolReturn{},
	}
	for _, parameter := range f.Parameters {
		resp.Definition.Parameters = append(resp.Definition.Parameters, declareParameter(parameter))
	}
}

// declareParameter leaves a null that is an error to Terraform, which refuses it and names the parameter.
func declareParameter(p predicate.Parameter) function.Parameter {
	text, nullable := p.Description, p.OnNull != predicate.NullIsError
	if p.OnNull == predicate.NullIsFalse {
		text += " Null gives `false`."
	}
	switch p.Kind {
	case predicate.Bool:
		return function.BoolParameter{
			Name: p.Name, MarkdownDescription: text, AllowNullValue: nullable, AllowUnknownValues: true,
		}
	case predicate.Number:
		return function.NumberParameter{
			Name: p.Name, MarkdownDescription: text, AllowNullValue: nullable, AllowUnknownValues: true,
		}
	case predicate.String:
		return function.StringParameter{
			Name: p.Name, MarkdownDescription: text, AllowNullValue: nullable, AllowUnknownValues: true,
		}
	case predicate.Strings:
		return function.ListParameter{
			Name: p.Name, MarkdownDescription: text, AllowNullValue: nullable, AllowUnknownValues: true,
			ElementType: types.StringType,
		}
	case predicate.Map:
		return function.MapParameter{
			Name: p.Name, MarkdownDescription: text, AllowNullValue: nullable, AllowUnknownValues: true,
			ElementType: types.StringType,
		}
	default:
		return function.DynamicParameter{
			Name: p.Name, MarkdownDescription: text, AllowNullValue: nullable, AllowUnknownValues: true,
			CustomType: unconvertedType{},
		}
	}
}

func (f predicateFunction) Run(ctx context.Context, _ function.RunRequest, resp *function.RunResponse) {
	answer := predicate.Undecided
	args, err := decodeArguments(ctx, f.Parameters)
	if err == nil {
		answer, err = f.Call(args...)
	}
	var badArgument *predicate.ArgumentError
	switch {
	case errors.As(err, &badArgument):
		resp.Error = function.NewArgumentFuncError(int64(badArgument.Index), badArgument.Reason)
	case err != nil:
		resp.Error = function.NewFuncError(err.Error())
	case answer == predicate.Undecided:
		resp.Result = function.NewResultData(types.BoolUnknown())
	default:
		resp.Result = function.NewResultData(types.BoolValue(answer == predicate.Yes))
	}
}
