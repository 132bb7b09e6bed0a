package policy

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/suggest"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/expr"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
)

// checkNames reports unknown variables and wrong calls. The expression may use the constants and the given variables.
// One that is given none cannot read the plan at all.
func (d *Declarations) checkNames(syntax hclsyntax.Expression, ctx *hcl.EvalContext, variables []string) hcl.Diagnostics {
	diags := d.checkVariables(syntax, variables)
	for _, call := range expr.CallsOf(syntax) {
		switch {
		case !expr.IsRelation(call.Name):
			diags = append(diags, d.checkCall(call, ctx)...)
		case variables == nil:
			diags = append(diags, hclfile.Problem(call.Range(), "Function not allowed here",
				"A local value cannot read the plan. Call %s in a rule or a function.", call.Name))
		default:
			if problem := checkRelationCall(call, ctx); problem != nil {
				diags = append(diags, problem)
			}
		}
	}
	return diags
}

func (d *Declarations) checkVariables(syntax hclsyntax.Expression, variables []string) (diags hcl.Diagnostics) {
	allowed := append([]string{expr.Local}, variables...)
	if len(d.variables) > 0 {
		allowed = append(allowed, expr.Var)
	}
	for _, reference := range syntax.Variables() {
		switch name, attribute := reference.RootName(), expr.FirstAttribute(reference); {
		case !slices.Contains(allowed, name):
			diags = append(diags, hclfile.Problem(reference.SourceRange(), "Unknown variable",
				"There is no variable named %q here, only %s.%s",
				name, strings.Join(allowed, ", "), suggest.Sentence(name, slices.Values(allowed))))
		case name == expr.Var && d.variables[attribute] == cty.NilVal:
			diags = append(diags, hclfile.Problem(reference.SourceRange(), "Unknown variable",
				"No variable block is named %q.%s", attribute, suggest.Sentence(attribute, maps.Keys(d.variables))))
		case name == expr.Local && d.locals != nil:
			_, problems := d.locals.Resolve(reference)
			diags = append(diags, problems...)
		}
	}
	return diags
}

func (d *Declarations) checkCall(call *hclsyntax.FunctionCallExpr, ctx *hcl.EvalContext) hcl.Diagnostics {
	if _, exists := ctx.Functions[call.Name]; !exists {
		names := slices.Concat(slices.Collect(maps.Keys(ctx.Functions)), slices.Collect(maps.Keys(expr.Relations)),
			slices.Collect(maps.Keys(d.functions)))
		return hcl.Diagnostics{hclfile.Problem(call.Range(), "Call to unknown function",
			"There is no function named %q.%s", call.Name, suggest.Sentence(call.Name, slices.Values(names)))}
	}
	if problem := checkArguments(call, ctx); problem != nil {
		return hcl.Diagnostics{problem}
	}
	return nil
}

func wrongArguments(call *hclsyntax.FunctionCallExpr, params []string) *hcl.Diagnostic {
	return hclfile.Problem(call.Range(), "Wrong number of function arguments",
		"The function is called as %s(%s).", call.Name, strings.Join(params, ", "))
}

func checkArguments(call *hclsyntax.FunctionCallExpr, ctx *hcl.EvalContext) *hcl.Diagnostic {
	function := ctx.Functions[call.Name]
	switch want := len(function.Params()); {
	case call.ExpandFinal:
	case len(call.Args) < want:
		return hclfile.Problem(call.Range(), "Not enough function arguments",
			"The call to %s lacks the argument %q.", call.Name, function.Params()[len(call.Args)].Name)
	case len(call.Args) > want && function.VarParam() == nil:
		return hclfile.Problem(call.Range(), "Too many function arguments",
			"The call to %s has %d, and the function takes %d.", call.Name, len(call.Args), want)
	case call.Name == "regex" || call.Name == "regexall":
		if _, err := regexp.Compile(expr.Text(expr.Constant(call.Args[0], ctx))); err != nil {
			return hclfile.Problem(call.Range(), "Invalid regular expression", "The pattern cannot be used: %v.", err)
		}
	case call.Name == "version_matches":
		constraint := expr.LastArgument(call, ctx)
		_, err := function.Call([]cty.Value{cty.StringVal("1.0.0"), cty.StringVal(constraint)})
		if constraint != "" && err != nil {
			return hclfile.Problem(call.Range(), "Invalid version constraint",
				"The constraint cannot be used: %v.", strings.TrimSuffix(err.Error(), "."))
		}
	}
	return nil
}

func checkRelationCall(call *hclsyntax.FunctionCallExpr, ctx *hcl.EvalContext) *hcl.Diagnostic {
	relation := expr.Relations[call.Name]
	if len(call.Args) != len(relation.Params) || call.ExpandFinal {
		return wrongArguments(call, relation.Params)
	}
	if !hasValidNames(expr.ParseCall(call, ctx)) {
		return hclfile.Problem(call.Args[len(call.Args)-1].Range(), "Invalid function argument",
			"The last argument of %s must be a constant string, such as %q.", call.Name, relation.Example)
	}
	if first, isReference := expr.Unwrap(call.Args[0]).(*hclsyntax.ScopeTraversalExpr); isReference {
		if name := first.Traversal.RootName(); slices.Contains([]string{expr.Self, expr.Before, expr.After}, name) {
			return hclfile.Problem(first.Range(), "Invalid function argument",
				"The first argument of %s is resource, not %s.", call.Name, name)
		}
	}
	return nil
}

func hasValidNames(call expr.Call) bool {
	_, resourceType := expr.CutMode(call.Type)
	isPath := !slices.ContainsFunc(strings.Split(call.Argument, "."), func(name string) bool { return !addrs.IsName(name) })
	switch call.Syntax.Name {
	case expr.Resources:
		return checkType(resourceType) == nil
	case expr.UsedBy:
		return addrs.IsName(resourceType) && isPath
	}
	return isPath
}

// checkAttributeNames reports an attribute that one of the objects which tfassert defines does not have.
func checkAttributeNames(e *expr.Expression, rule *Rule) (diags hcl.Diagnostics) {
	check := func(read *expr.Selection, owner string, names []string, hint string) {
		for name, attribute := range read.Named {
			if !slices.Contains(names, name) {
				diags = append(diags, hclfile.Problem(attribute.Source, "Unsupported attribute", "%s has only %s.%s%s",
					owner, strings.Join(names, ", "), hint, suggest.Sentence(name, slices.Values(names))))
			}
		}
	}
	for variable, read := range e.Variables {
		switch defined := rule.attributesOf(variable); {
		case variable == expr.Resource:
			check(read, "The resource object", defined.names(), " The resource's own attributes are in self.")
		case defined != nil:
			check(read, "Here "+variable, defined.names(), "")
		}
	}
	if e.Related != nil {
		names := append(resourceAttributes.names(), expr.Before, expr.After)
		check(e.Related, "An instance from resources, uses or used_by", names, " Its own attributes are in after.")
	}
	return diags
}

// checkRelationsOfBlocks reports a relation of the variable resource in a rule where that is a block, which has no links.
func checkRelationsOfBlocks(e *expr.Expression, rule *Rule) (diags hcl.Diagnostics) {
	if rule.attributesOf(expr.Self) == nil {
		return nil
	}
	for _, call := range e.Calls {
		if first := e.Reference(call.Syntax.Args[0]); first != nil && first.RootName() == expr.Resource {
			diags = append(diags, hclfile.Problem(first.SourceRange(), "Invalid function argument",
				"The function %s takes a resource or a data source, and here resource is a block of the configuration.",
				call.Syntax.Name))
		}
	}
	return diags
}
