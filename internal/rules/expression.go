package rules

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/functions"
)

// expression is an argument of a rule, ready to be evaluated. One that is not set is nil.
type expression struct {
	// name is the argument's.
	name    string
	syntax  hclsyntax.Expression
	context *hcl.EvalContext
	*reads
	// references are those to anything but local values.
	references []hcl.Traversal
	// keepsState is set if an evaluation needs relations or a [loopState].
	keepsState bool
	// mayHoldFiles is set if a constant may come from a file, which could be a secret.
	mayHoldFiles bool
}

// newExpression changes the syntax, so it takes each only once.
func newExpression(name string, syntax hclsyntax.Expression, context *hcl.EvalContext) *expression {
	narrowIsKnown(syntax)
	if name != messageArgument {
		watchComparisons(syntax, context)
		watchContains(syntax, context)
	}
	e := &expression{name: name, syntax: syntax, context: context, reads: readsOf(syntax)}
	e.references = slices.DeleteFunc(syntax.Variables(), func(reference hcl.Traversal) bool { return reference.RootName() == localVariable })
	e.keepsState = countLoops(syntax, false) || e.related != nil
	markRelations(syntax)
	if template, isTemplate := syntax.(*hclsyntax.TemplateExpr); isTemplate {
		// A message is evaluated part by part.
		for i := range template.Parts {
			shareCommonParts(&template.Parts[i])
		}
	} else {
		shareCommonParts(&e.syntax)
	}
	return e
}

// narrowIsKnown makes isknown of a list of instances tell whether the list is decided. Nearly every instance has some part
// that is unknown or sensitive.
func narrowIsKnown(syntax hclsyntax.Expression) {
	visit(syntax, func(part hclsyntax.Expression) {
		if call, isCall := part.(*hclsyntax.FunctionCallExpr); isCall && call.Name == "isknown" && len(call.Args) == 1 && !call.ExpandFinal {
			if inner, isCall := unwrap(call.Args[0]).(*hclsyntax.FunctionCallExpr); isCall && relations[inner.Name].givesInstances {
				length := *inner
				length.Name, length.Args = "length", []hclsyntax.Expression{inner}
				call.Args[0] = &length
			}
		}
	})
}

// relationExpr is a call of a relation, which try can take as it takes a variable: with any unknown parts.
type relationExpr struct{ hclsyntax.ParenthesesExpr }

// IsReference makes it a [functions.Reference].
func (*relationExpr) IsReference() {}

func markRelations(expr hclsyntax.Expression) {
	places, _ := operands(expr)
	for _, place := range places {
		markRelations(*place)
		if call, isCall := (*place).(*hclsyntax.FunctionCallExpr); isCall && relations[call.Name].params != nil {
			*place = &relationExpr{parentheses(call)}
		}
	}
}

// constantArgument returns the last argument of a call of a relation, or "" if that is no constant string.
func constantArgument(call *hclsyntax.FunctionCallExpr, context *hcl.EvalContext) string {
	if len(call.Args) == 0 {
		return ""
	}
	value, diags := evaluate(call.Args[len(call.Args)-1], context)
	if diags.HasErrors() {
		return ""
	}
	return textOf(value)
}

func evaluate(expr hcl.Expression, ctx *hcl.EvalContext) (value cty.Value, diags hcl.Diagnostics) {
	// cty panics on misuse, which HCL does not rule out for every value, and its panics quote values.
	defer func() {
		if recover() != nil {
			value = cty.DynamicVal
			diags = hcl.Diagnostics{{Severity: hcl.DiagError, Summary: "Unsupported operation on these values", Subject: expr.Range().Ptr()}}
		}
	}()
	return expr.Value(ctx)
}

// fatalAt returns an error of an evaluation that try and can do not catch.
func fatalAt(place hcl.Range, summary, detail string) hcl.Diagnostics {
	fatal := &functions.FatalError{Summary: summary, Detail: detail}
	return hcl.Diagnostics{{Severity: hcl.DiagError, Summary: summary, Detail: detail, Subject: &place, Extra: fatal}}
}
