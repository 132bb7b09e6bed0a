package rules

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/functions"
)

// evaluateLocals adds the local values to those that are inherited. A value that has an error is unknown.
func (d *decoder) evaluateLocals() {
	d.locals = hcl.Attributes{}
	locals := localEvaluator{decoder: d, open: map[string]bool{}}
	for _, block := range d.blocks.OfType("locals") {
		attributes, diags := block.Body.JustAttributes()
		d.diags = append(d.diags, diags...)
		for name, attribute := range attributes {
			if first := d.locals[name]; first != nil {
				d.diags = append(d.diags, hclfile.Problem(attribute.NameRange, "Duplicate local value",
					"A local value named %q is already declared at %s. Rename one of them.", name, hclfile.Place(first.NameRange)))
				continue
			}
			d.locals[name] = attribute
			delete(d.localValues, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(d.locals)) {
		locals.evaluate(name)
	}
}

type localEvaluator struct {
	*decoder
	// open holds the names whose evaluation has begun.
	open map[string]bool
}

func (v *localEvaluator) evaluate(name string) cty.Value {
	if value, done := v.localValues[name]; done {
		return value
	}
	expr := v.locals[name].Expr.(hclsyntax.Expression)
	if v.open[name] {
		v.diags = append(v.diags, hclfile.Problem(expr.Range(), "Cycle of local values", "The value of local.%s depends on itself.", name))
		return cty.DynamicVal
	}
	v.open[name] = true
	value := cty.DynamicVal
	if v.checkNames(expr, v.ContextOf(expr.Range())) {
		used := map[string]cty.Value{}
		for _, reference := range expr.Variables() {
			used[firstAttribute(reference)] = v.evaluate(firstAttribute(reference))
		}
		ctx := v.ContextOf(expr.Range()).NewChild()
		ctx.Variables = map[string]cty.Value{localVariable: cty.ObjectVal(used), loopStateVariable: new(loopState).value()}
		countLoops(expr, false)
		if result, diags := evaluate(expr, ctx); diags.HasErrors() {
			v.diags = append(v.diags, diags[0])
		} else if err := functions.CheckSize(result); err != nil {
			v.diags = append(v.diags, hclfile.Problem(expr.Range(), "Limit exceeded", "%v", err))
		} else {
			value = result
		}
	}
	v.localValues[name] = value
	return value
}
