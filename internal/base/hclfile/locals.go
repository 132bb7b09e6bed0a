package hclfile

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/suggest"
)

// LocalVariable is the variable that holds the local values.
const LocalVariable = "local"

// Locals holds local values by name. One that has an error is unknown.
type Locals map[string]cty.Value

// EvaluateFunc evaluates the expression of one local value, with local as the value of [LocalVariable].
type EvaluateFunc func(expr hcl.Expression, local cty.Value) (cty.Value, hcl.Diagnostics)

// In returns an [EvaluateFunc] that takes all other variables, and the functions, from ctx.
func In(ctx *hcl.EvalContext) EvaluateFunc {
	return func(expr hcl.Expression, local cty.Value) (cty.Value, hcl.Diagnostics) {
		inner := ctx.NewChild()
		inner.Variables = map[string]cty.Value{LocalVariable: local}
		return expr.Value(inner)
	}
}

// EvaluateLocals returns the values of locals blocks, together with the inherited ones that they do not replace.
// Values can use each other in any order. It reports duplicates, cycles and references to undeclared values.
func EvaluateLocals(blocks hcl.Blocks, inherited Locals, evaluate EvaluateFunc) (Locals, hcl.Diagnostics) {
	e := localsEvaluator{evaluate: evaluate, values: Locals{}, pending: hcl.Attributes{}, started: map[string]bool{}}
	maps.Copy(e.values, inherited)
	for _, block := range blocks {
		attributes, diags := block.Body.JustAttributes()
		e.diags = append(e.diags, diags...)
		for name, attribute := range attributes {
			if first := e.pending[name]; first != nil {
				e.diags = append(e.diags, Problem(attribute.NameRange, "Duplicate local value",
					"A local value named %q is already declared at %s. Rename one of them.", name, Place(first.NameRange)))
				continue
			}
			e.pending[name], e.values[name] = attribute, cty.DynamicVal
		}
	}
	for _, name := range slices.Sorted(maps.Keys(e.pending)) {
		e.value(name)
	}
	return e.values, e.diags
}

// Object returns the value of [LocalVariable].
func (l Locals) Object() cty.Value {
	return cty.ObjectVal(l)
}

// Resolve returns the name of the value that a reference to [LocalVariable] reads, or an error if there is none.
func (l Locals) Resolve(reference hcl.Traversal) (string, hcl.Diagnostics) {
	name, place := "", reference.SourceRange()
	if len(reference) > 1 {
		name = StepName(reference[1])
	}
	if name == "" {
		return "", hcl.Diagnostics{Problem(place, "Invalid reference", "Name one local value, as in local.NAME.")}
	}
	if _, isDeclared := l[name]; !isDeclared {
		hint := suggest.Sentence(name, maps.Keys(l))
		return "", hcl.Diagnostics{Problem(place, "Unknown local value", "No local value is named %q.%s", name, hint)}
	}
	return name, nil
}

// StepName returns "a" for the step .a or ["a"] of a reference, and "" for any other step.
func StepName(step hcl.Traverser) string {
	switch step := step.(type) {
	case hcl.TraverseAttr:
		return cty.NormalizeString(step.Name)
	case hcl.TraverseIndex:
		if step.Key.Type() == cty.String {
			return step.Key.AsString()
		}
	}
	return ""
}

type localsEvaluator struct {
	evaluate EvaluateFunc
	values   Locals
	// pending holds the declarations that have no value yet, and started the names whose evaluation has begun.
	pending hcl.Attributes
	started map[string]bool
	diags   hcl.Diagnostics
}

func (e *localsEvaluator) value(name string) cty.Value {
	attribute := e.pending[name]
	if attribute == nil {
		return e.values[name]
	}
	if e.started[name] {
		e.diags = append(e.diags, Problem(attribute.Expr.Range(), "Cycle of local values",
			"The value of local.%s depends on itself.", name))
		return cty.DynamicVal
	}
	e.started[name] = true
	defer delete(e.pending, name)

	// Passing only the values that it uses keeps the work linear in the number of local values.
	used := Locals{}
	var diags hcl.Diagnostics
	for _, reference := range attribute.Expr.Variables() {
		if reference.RootName() == LocalVariable {
			other, problems := e.values.Resolve(reference)
			if diags = append(diags, problems...); problems == nil {
				used[other] = e.value(other)
			}
		}
	}
	if diags == nil {
		var value cty.Value
		if value, diags = e.evaluate(attribute.Expr, used.Object()); !diags.HasErrors() {
			e.values[name] = value
		}
	}
	e.diags = append(e.diags, diags...)
	return e.values[name]
}
