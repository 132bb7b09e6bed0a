package functions

import (
	"errors"
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/customdecode"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/limit"
)

// FatalError is an error that try and can do not catch, because a fallback would hide that nothing was checked.
// Its text is whole sentences, and quotes no value.
type FatalError struct {
	Summary, Detail string
	// Subject is the part of the expression that failed. [Fatal] fills it in.
	Subject *hcl.Range
}

func (e *FatalError) Error() string {
	return e.Detail
}

// Fatal returns the first [FatalError] behind the diagnostics of an evaluation, or nil. A limit is one too.
func Fatal(diags hcl.Diagnostics) *FatalError {
	for _, diag := range diags {
		err, _ := diag.Extra.(error)
		if call, isCall := hcl.DiagnosticExtra[hclsyntax.FunctionCallDiagExtra](diag); isCall {
			err = call.FunctionCallError()
		}
		if exceeded, isExceeded := errors.AsType[*limit.Error](err); isExceeded {
			err = &FatalError{Summary: "Limit exceeded", Detail: exceeded.Error()}
		}
		if fatal, isFatal := errors.AsType[*FatalError](err); isFatal {
			located := *fatal
			if located.Subject == nil {
				located.Subject = diag.Subject
			}
			return &located
		}
	}
	return nil
}

// try differs from HCL's in evaluating each argument once, and in passing on a [FatalError].
func try() function.Function {
	return function.New(&function.Spec{
		Params:   []function.Parameter{{Name: "expression", Type: customdecode.ExpressionClosureType}},
		VarParam: &function.Parameter{Name: "fallbacks", Type: customdecode.ExpressionClosureType},
		Type:     function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			var last hcl.Diagnostics
			for _, arg := range args {
				value, diags, err := attempt(arg)
				if err != nil || !diags.HasErrors() {
					return value, err
				}
				last = diags
			}
			return cty.NilVal, fmt.Errorf("no expression succeeded. The last one says: %s", last[0].Detail)
		},
	})
}

func can() function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{{Name: "expression", Type: customdecode.ExpressionClosureType}},
		Type:   function.StaticReturnType(cty.Bool),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			value, diags, err := attempt(args[0])
			if !diags.HasErrors() && !value.IsKnown() {
				return cty.UnknownVal(cty.Bool), nil
			}
			return cty.BoolVal(!diags.HasErrors()), err
		},
	})
}

// attempt returns an unknown value for an expression that may yet fail when its unknown parts are known.
func attempt(arg cty.Value) (cty.Value, hcl.Diagnostics, error) {
	closure := customdecode.ExpressionClosureFromVal(arg)
	value, diags := closure.Value()
	if fatal := Fatal(diags); fatal != nil {
		return cty.DynamicVal, diags, fatal
	}
	if !value.IsKnown() || !isReference(closure.Expression) && !value.IsWhollyKnown() {
		value = cty.DynamicVal
	}
	return value, diags, nil
}

// Reference is an expression that only fetches a value, as a variable does.
type Reference interface{ IsReference() }

// isReference reports whether an expression that has reached a value cannot fail, whatever is unknown inside that
// value.
func isReference(expr hcl.Expression) bool {
	switch e := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr, Reference:
		return true
	case *hclsyntax.RelativeTraversalExpr:
		return isReference(e.Source)
	case *hclsyntax.IndexExpr:
		return isReference(e.Collection)
	}
	return false
}
