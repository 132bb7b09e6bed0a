package policy

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/limit"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/expr"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
)

var inlineLimit = limit.Limit{Max: 20_000, Text: "With its functions written out, an expression may have 20000 parts."}

// function is a function block. A call is replaced by its result when the file is read; see [expr.Substitute].
type function struct {
	params []string
	result hclsyntax.Expression
	source hcl.Range
	// isStarted is set once the calls in result are being inlined, and isInlined once they are.
	isStarted, isInlined bool
}

// inheritFunctions takes those of the file above, which keep the local values and variables that they have there.
func (d *Declarations) inheritFunctions(outer *Declarations) {
	constants := map[string]hclsyntax.Expression{
		expr.Local: &hclsyntax.LiteralValueExpr{Val: outer.locals.Object()},
		expr.Var:   &hclsyntax.LiteralValueExpr{Val: outer.variables.Object()},
	}
	for name, f := range outer.functions {
		d.functions[name] = &function{params: f.params, result: expr.Substitute(f.result, constants), isInlined: true}
	}
}

// decodeFunctions reads the function blocks, and inlines their calls in all other blocks.
func (d *Declarations) decodeFunctions(blocks hcl.Blocks) (diags hcl.Diagnostics) {
	for _, block := range blocks.OfType("function") {
		diags = append(diags, d.decodeFunction(block)...)
	}
	for _, name := range slices.Sorted(maps.Keys(d.functions)) {
		diags = append(diags, d.inlineIn(d.functions[name])...)
	}
	for _, block := range blocks {
		if block.Type == "function" || block.Type == "variable" || len(d.functions) == 0 {
			continue
		}
		for _, attribute := range block.Body.(*hclsyntax.Body).Attributes {
			diags = append(diags, d.inline(&attribute.Expr)...)
		}
	}
	return diags
}

func (d *Declarations) decodeFunction(block *hcl.Block) hcl.Diagnostics {
	name := block.Labels[0]
	content, diags := block.Body.Content(&hcl.BodySchema{
		Attributes: []hcl.AttributeSchema{{Name: "params", Required: true}, {Name: "result", Required: true}},
	})
	_, isBuiltIn := d.ContextOf(block.DefRange).Functions[name]
	switch other := d.functions[name]; {
	case diags.HasErrors():
		return diags
	case isBuiltIn || expr.IsRelation(name) || !addrs.IsName(name):
		return hcl.Diagnostics{hclfile.BlockProblem(block, "Invalid function name",
			"%q is built in, or is not a name. Rename this function.", name)}
	case other != nil && !other.isInlined:
		return hcl.Diagnostics{hclfile.BlockProblem(block, "Duplicate function",
			"A function named %q is already declared at %s. Rename one of them.", name, hclfile.Place(other.source))}
	}

	f := &function{result: content.Attributes["result"].Expr.(hclsyntax.Expression), source: block.DefRange}
	params, diags := hcl.ExprList(content.Attributes["params"].Expr)
	for _, param := range params {
		word := hcl.ExprAsKeyword(param)
		if word == "" || word == expr.Local || word == expr.Var || slices.Contains(f.params, word) {
			diags = append(diags, hclfile.Problem(param.Range(), "Invalid parameter",
				"Each parameter is a name of its own, without quotes, and is not local or var."))
		}
		f.params = append(f.params, word)
	}
	for _, call := range expr.CallsOf(f.result, "file", "fileexists", "fileset") {
		diags = append(diags, hclfile.Problem(call.Range(), "Function not allowed here",
			"A function cannot read files, since it may be called from another folder. Call %s in a local value.", call.Name))
	}
	d.functions[name] = f
	return diags
}

// checkFunctions reports the unknown names in the file's own functions, also in those that nothing calls.
func (d *Declarations) checkFunctions() (diags hcl.Diagnostics) {
	for _, f := range d.functions {
		if f.source.Filename == "" {
			continue
		}
		diags = append(diags, d.checkVariables(f.result, f.params)...)
		for _, call := range expr.CallsOf(f.result) {
			if !expr.IsRelation(call.Name) {
				diags = append(diags, d.checkCall(call, d.ContextOf(f.source))...)
			}
		}
	}
	return diags
}

// inlineIn inlines the calls in a function's own result, once.
func (d *Declarations) inlineIn(f *function) hcl.Diagnostics {
	if f.isInlined {
		return nil
	} else if f.isStarted {
		return hcl.Diagnostics{hclfile.Problem(f.source, "Recursive function", "A function cannot call itself, even through others.")}
	}
	f.isStarted = true
	diags := d.inline(&f.result)
	f.isInlined = true
	return diags
}

// inline replaces each call of a user's function at or below a place. A call that has a mistake becomes null.
func (d *Declarations) inline(place *hclsyntax.Expression) hcl.Diagnostics {
	budget := inlineLimit.Budget()
	return d.inlineWithin(place, &budget)
}

func (d *Declarations) inlineWithin(place *hclsyntax.Expression, budget *limit.Budget) (diags hcl.Diagnostics) {
	for _, operand := range expr.Operands(*place) {
		diags = append(diags, d.inlineWithin(operand, budget)...)
	}
	call, isCall := (*place).(*hclsyntax.FunctionCallExpr)
	if !isCall || d.functions[call.Name] == nil {
		return diags
	}
	f := d.functions[call.Name]
	*place = &hclsyntax.LiteralValueExpr{Val: expr.Null, SrcRange: call.Range()}
	if diags = append(diags, d.inlineIn(f)...); diags != nil {
		return diags
	}
	if len(call.Args) != len(f.params) || call.ExpandFinal {
		return hcl.Diagnostics{wrongArguments(call, f.params)}
	}
	arguments, size := map[string]hclsyntax.Expression{}, expr.Size(f.result)
	for i, param := range f.params {
		arguments[param] = call.Args[i]
	}
	for _, reference := range f.result.Variables() {
		if argument := arguments[reference.RootName()]; argument != nil {
			size += expr.Size(argument)
		}
	}
	if budget.Spend(size) != nil {
		return hcl.Diagnostics{hclfile.Problem(call.Range(), "Limit exceeded", "%s", inlineLimit.Text)}
	}
	*place = expr.Substitute(f.result, arguments)
	return nil
}
