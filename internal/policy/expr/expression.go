// Package expr holds one expression of a rule: what it reads of a plan, and the guards around its evaluation.
//
// hcl computes every value. [New] looks at the syntax once to see what the expression reads, so that a review decodes
// no more of a plan than that. It then wraps some nodes, which hcl takes for parentheses: those of loops.go keep the
// work in proportion to the plan, and those of wrong_type.go catch a test that misses a value only by its type.
package expr

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/functions"
)

// The variables of an expression.
const (
	Local    = hclfile.LocalVariable
	Var      = "var"
	Plan     = "plan"
	Resource = "resource"
	Self     = "self"
	Before   = "before"
	After    = "after"
)

// isConstant reports whether a variable has its value before there is a plan.
func isConstant(variable string) bool {
	return variable == Local || variable == Var
}

// Expression is an argument of a rule, ready to be evaluated.
type Expression struct {
	// Name is that of the argument.
	Name   string
	Syntax hclsyntax.Expression
	// Context has the constants, and all functions but the relations.
	Context *hcl.EvalContext

	// References leaves out those to constants and to the variables of loops.
	References []hcl.Traversal
	// Optional holds the references whose absence try, can or lookup would hide. The key of a lookup is a last step.
	Optional []hcl.Traversal
	// Variables says what is read of each variable that References names.
	Variables map[string]*Selection
	// Calls are those of relations. Related is what is read of the instances that they give, and nil without calls.
	Calls   []Call
	Related *Selection
	// UsesFiles is set if a constant may come from a file, which could be a secret.
	UsesFiles bool
}

// New analyses and changes syntax, so it takes each only once. A condition is also watched for wrong types.
func New(name string, syntax hclsyntax.Expression, ctx *hcl.EvalContext, isCondition bool) *Expression {
	narrowIsKnown(syntax)
	e := &Expression{Name: name, Syntax: syntax, Context: ctx}
	e.References = slices.DeleteFunc(syntax.Variables(), func(r hcl.Traversal) bool { return isConstant(r.RootName()) })
	e.Optional = e.optionalReferences()
	e.Calls = relationCalls(syntax, ctx)
	e.Variables = e.variableReads()
	if e.Calls != nil {
		e.Related = instanceReads(syntax)
	}

	if isCondition {
		watchComparisons(syntax, ctx)
		watchContains(syntax, ctx)
		watchShapes(syntax)
	}
	countLoops(syntax, false)
	markRelations(syntax)
	for _, part := range e.Parts() {
		shareCommonParts(part)
	}
	return e
}

// Parts returns the places of a template's parts, or else that of the whole. A message is evaluated part by part.
func (e *Expression) Parts() []*hclsyntax.Expression {
	if template, isTemplate := e.Syntax.(*hclsyntax.TemplateExpr); isTemplate {
		return Operands(template)
	}
	return []*hclsyntax.Expression{&e.Syntax}
}

// Reference returns the reference that a node is, or nil if it is none or is one to a constant or a loop's variable.
func (e *Expression) Reference(node hclsyntax.Expression) hcl.Traversal {
	reference := traversalOf(node)
	isSame := func(other hcl.Traversal) bool { return idOf(other) == idOf(reference) }
	if reference == nil || !slices.ContainsFunc(e.References, isSame) {
		return nil
	}
	return reference
}

func (e *Expression) optionalReferences() (optional []hcl.Traversal) {
	guarded := guardedNodes(e.Syntax)
	for _, node := range Find[*hclsyntax.ScopeTraversalExpr](e.Syntax) {
		if reference := e.Reference(node); reference != nil && guarded[node] {
			optional = append(optional, reference)
		}
	}
	for _, call := range CallsOf(e.Syntax, "lookup") {
		if len(call.Args) != 3 {
			continue
		}
		object, key := e.Reference(call.Args[0]), Constant(call.Args[1], e.Context)
		if object != nil && Text(key) != "" {
			step := hcl.TraverseAttr{Name: Text(key), SrcRange: call.Args[1].Range()}
			optional = append(optional, append(slices.Clone(object), step))
		}
	}
	return optional
}

func (e *Expression) variableReads() map[string]*Selection {
	instances := map[referenceID]bool{}
	for _, call := range e.Calls {
		if len(call.Syntax.Args) > 1 && traversalOf(call.Syntax.Args[0]) != nil {
			instances[idOf(traversalOf(call.Syntax.Args[0]))] = true
		}
	}
	reads := map[string]*Selection{}
	for _, reference := range e.References {
		variable, steps := reference.RootName(), reference[1:]
		if reads[variable] == nil {
			reads[variable] = &Selection{}
		}
		if len(steps) == 0 && instances[idOf(reference)] {
			steps = addressStep
		}
		reads[variable].add(steps)
	}
	return reads
}

// Evaluate is [hcl.Expression.Value] without panics. cty has some for values that hcl lets through, and they quote those.
func Evaluate(node hcl.Expression, ctx *hcl.EvalContext) (value cty.Value, diags hcl.Diagnostics) {
	defer func() {
		if recover() != nil {
			value = cty.DynamicVal
			diags = hcl.Diagnostics{hclfile.Problem(node.Range(), "Unsupported operation on these values", "")}
		}
	}()
	return node.Value(ctx)
}

// EvaluateLocal evaluates a local value, within the limits on its loops and its size.
func EvaluateLocal(syntax hclsyntax.Expression, ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	countLoops(syntax, false)
	value, diags := Evaluate(syntax, NewState().Attach(ctx))
	if diags.HasErrors() {
		return cty.DynamicVal, diags[:1]
	}
	if err := functions.CheckSize(value); err != nil {
		return cty.DynamicVal, hcl.Diagnostics{hclfile.Problem(syntax.Range(), "Limit exceeded", "%v", err)}
	}
	return value, nil
}

// Constant returns the value of a node that needs no plan, and an unknown value for any other.
func Constant(node hclsyntax.Expression, ctx *hcl.EvalContext) cty.Value {
	if slices.ContainsFunc(node.Variables(), func(r hcl.Traversal) bool { return !isConstant(r.RootName()) }) {
		return cty.DynamicVal
	}
	value, diags := Evaluate(node, ctx)
	if diags.HasErrors() {
		return cty.DynamicVal
	}
	return value
}

// fatalAt returns an error that try and can do not catch.
func fatalAt(place hcl.Range, summary, detail string) hcl.Diagnostics {
	diag := hclfile.Problem(place, summary, "%s", detail)
	diag.Extra = &functions.FatalError{Summary: summary, Detail: detail}
	return hcl.Diagnostics{diag}
}
