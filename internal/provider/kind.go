package provider

import (
	"context"
	"fmt"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
)

// A kind is one type of gate. [dataSource], [managedResource] and [ephemeralResource] serve it in each form.
type kind struct {
	name string
	// purpose opens its documentation.
	purpose string
	// attributes serve every form, since the framework's three Attribute interfaces have the same methods.
	// A sensitive one must be a string or a map at the top level, which is what the forms keep out of state.
	attributes map[string]schema.Attribute
	// isProbe is set if the verdict depends on the world, and so can change while the arguments do not.
	isProbe bool
	// decode reads the arguments, any of which may be unknown. Its judge must not be called after a problem.
	decode func(check.Arguments) (judge, []check.Problem)
}

// A judge decides as much of one block as its known arguments allow.
type judge func(context.Context, *check.Runner) verdict

// verdict is what a judge found.
type verdict struct {
	// failures are in name order.
	failures []failure
	// waiting names what could not be judged, because it is not known yet.
	waiting []string
	// waitingMessage is the user's message for the first of those that has one.
	waitingMessage string
	// outputs holds the read-only attributes other than passed and failed.
	outputs map[string]any
}

func kinds() []*kind {
	return []*kind{assertKind(), commandKind(), httpKind(), tcpKind()}
}

// results returns the read-only attributes, as plain values.
func (v verdict) results() map[string]any {
	if v.waiting != nil {
		return undecidedResults()
	}
	failed := []any{}
	for _, f := range v.failures {
		if f.isEntry {
			failed = append(failed, f.name)
		}
	}
	results := map[string]any{"passed": len(v.failures) == 0, "failed": failed}
	maps.Copy(results, v.outputs)
	return results
}

func undecidedResults() map[string]any {
	return map[string]any{"passed": check.Unknown{}, "failed": check.Unknown{}}
}

// withoutSecrets adds a null for each sensitive argument to the attributes that a block is to store.
func withoutSecrets(k *kind, attributes map[string]any) map[string]any {
	for name, attribute := range k.attributes {
		if attribute.IsSensitive() {
			attributes[name] = nil
		}
	}
	return attributes
}

const untypedNullAdvice = "OpenTofu gives no result for a provider's function that is called with a null of no type: " +
	"give the variable a type, or compare it with null."

// servedKind is a kind with its provider. It does what the three forms of a gate have in common.
type servedKind struct {
	kind     *kind
	provider *assertProvider
}

func (k servedKind) validate(arguments check.Arguments) diag.Diagnostics {
	_, problems := k.kind.decode(arguments)
	return k.provider.repeats.distinguish(describeProblems(problems))
}

// judge reports the failures. What is not known yet is an error, unless mayWait is set.
func (k servedKind) judge(ctx context.Context, arguments check.Arguments, mayWait bool) (verdict, diag.Diagnostics) {
	settings := k.provider.settings.Load()
	if settings == nil {
		return verdict{}, bug("Terraform asked for it before the provider was configured")
	}
	decoded, problems := k.kind.decode(arguments)
	if problems != nil {
		return verdict{}, describeProblems(problems)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(k.provider.lifetime, cancel)()

	v := decoded(ctx, settings.runner)
	diags := settings.reportFailures(gate.FailureSummary(k.kind.name), v.failures)
	diags = append(diags, settings.reportWaiting(v, mayWait)...)
	if diags.HasError() && settings.invalidVariable != nil {
		diags.AddError("Invalid "+gate.MaxSeverityVariable, settings.invalidVariable.Error()+".")
	}
	return v, k.provider.repeats.distinguish(diags)
}

// judgeKnown is for the calls in which Terraform promises known arguments. OpenTofu can break that promise, and the gate
// must then not pass.
func (k servedKind) judgeKnown(ctx context.Context, arguments check.Arguments) (map[string]any, diag.Diagnostics) {
	if !check.IsKnown(map[string]any(arguments)) {
		detail := "Its arguments are still unknown, although nothing is left to wait for. " + untypedNullAdvice
		// The message of a probe would have to be masked.
		if message, _ := arguments["error_message"].(string); message != "" && !k.kind.isProbe {
			detail = "The check is: " + message + "\n\n" + detail
		}
		return nil, diag.Diagnostics{diag.NewErrorDiagnostic("Check cannot be decided", detail)}
	}
	v, diags := k.judge(ctx, arguments, false)
	return v.results(), diags
}

func severityAttribute() schema.StringAttribute {
	var names []string
	for _, severity := range gate.Severities() {
		names = append(names, string(severity))
	}
	return schema.StringAttribute{
		MarkdownDescription: fmt.Sprintf("What a failure does: `%q`, the default, stops the plan; "+
			"`%q` is only shown; `%q` only sets `passed`.",
			gate.Error, gate.Warning, gate.None),
		Optional:   true,
		Validators: []validator.String{stringvalidator.OneOf(names...)},
	}
}

// severityOf returns nothing for a value that is null or unknown.
func severityOf(value any) gate.Severity {
	text, _ := value.(string)
	return gate.Severity(text)
}
