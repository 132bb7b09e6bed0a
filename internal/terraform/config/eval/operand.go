package eval

import (
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/functions"
)

// outcome is what hcl returns of an expression. One that has failed still has a value, whose type hcl goes by.
type outcome struct {
	value cty.Value
	diags hcl.Diagnostics
}

func (o outcome) failed() bool {
	return o.diags.HasErrors()
}

// failure is the outcome of what Terraform cannot evaluate either, which try and can catch.
var failure = outcome{cty.DynamicVal, hcl.Diagnostics{{Severity: hcl.DiagError, Summary: "Cannot be evaluated"}}}

// operand stands in the syntax that hcl evaluates, in place of a part that we have evaluated or will.
type operand struct {
	hclsyntax.LiteralValueExpr
	evaluate func(*hcl.EvalContext) outcome
}

// Value implements [hcl.Expression].
func (o *operand) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	result := o.evaluate(ctx)
	// One error is enough, and hcl appends to the slice that it is given.
	return result.value, slices.Clone(result.diags[:min(len(result.diags), 1)])
}

// asOperand leaves the value its origin, for a place from which hcl only moves it.
func (o outcome) asOperand() hclsyntax.Expression {
	if o.diags == nil {
		return &hclsyntax.LiteralValueExpr{Val: o.value}
	}
	return &operand{evaluate: func(*hcl.EvalContext) outcome { return o }}
}

// asPlainOperand takes off the origin, which hcl would spread over its result.
func (o outcome) asPlainOperand() hclsyntax.Expression {
	return outcome{withoutOrigin(o.value), o.diags}.asOperand()
}

// asText gives a failed template the type that hcl gives it.
func (o outcome) asText() outcome {
	if o.failed() {
		o.value = cty.UnknownVal(cty.String)
	}
	return o
}

// ask has hcl evaluate syntax whose parts are all operands.
func ask(expr hclsyntax.Expression) outcome {
	value, diags := expr.Value(library())
	return outcome{value, diags}
}

// library serves every root. Its functions that read files are only given absolute paths.
var library = sync.OnceValue(func() *hcl.EvalContext {
	return &hcl.EvalContext{Functions: functions.OfTerraform("")}
})

// askFunction has hcl call a function, and so convert the arguments.
func askFunction(name string, arguments ...cty.Value) outcome {
	call := &hclsyntax.FunctionCallExpr{Name: name}
	for _, argument := range arguments {
		call.Args = append(call.Args, &hclsyntax.LiteralValueExpr{Val: argument})
	}
	return ask(call)
}

func valuesOf(outcomes []outcome) []cty.Value {
	values := make([]cty.Value, len(outcomes))
	for i, result := range outcomes {
		values[i] = result.value
	}
	return values
}

func each(values []cty.Value, change func(cty.Value) cty.Value) []cty.Value {
	changed := make([]cty.Value, len(values))
	for i, value := range values {
		changed[i] = change(value)
	}
	return changed
}

func allAre[T any](test func(T) bool, values []T) bool {
	return !slices.ContainsFunc(values, func(value T) bool { return !test(value) })
}
