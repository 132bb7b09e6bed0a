package rules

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
)

// checkNames reports unknown variables and wrong calls. The expression may use "local" and the given variables.
// One that is given none cannot read the plan at all.
func (d *decoder) checkNames(expr hclsyntax.Expression, context *hcl.EvalContext, variables ...string) (ok bool) {
	before := len(d.diags)
	for _, reference := range expr.Variables() {
		d.checkReference(reference, append([]string{localVariable}, variables...))
	}
	visit(expr, func(part hclsyntax.Expression) {
		call, isCall := part.(*hclsyntax.FunctionCallExpr)
		if !isCall {
			return
		}
		switch _, isRelation := relations[call.Name]; {
		case !isRelation:
			d.checkCall(call, context)
		case len(variables) == 0:
			d.report(call.Range(), "Function not allowed here", "A local value cannot read the plan. Call %s in the rule itself.", call.Name)
		default:
			d.checkRelation(call, context)
		}
	})
	return len(d.diags) == before
}

func (d *decoder) report(place hcl.Range, summary, detail string, args ...any) {
	d.diags = append(d.diags, hclfile.Problem(place, summary, detail, args...))
}

func (d *decoder) checkReference(reference hcl.Traversal, variables []string) {
	place := reference.SourceRange()
	switch root, name := reference.RootName(), firstAttribute(reference); {
	case !slices.Contains(variables, root):
		d.report(place, "Unknown variable", "There is no variable named %q here, only %s.%s",
			root, strings.Join(variables, ", "), suggest.Sentence(root, slices.Values(variables)))
	case root == localVariable && name == "":
		d.report(place, "Invalid reference", "Name one local value, as in local.NAME.")
	case root == localVariable && d.locals[name] == nil && d.localValues[name] == cty.NilVal:
		d.report(place, "Unknown local value", "No local value is named %q.%s", name, suggest.Sentence(name, maps.Keys(d.locals)))
	}
}

func (d *decoder) checkCall(call *hclsyntax.FunctionCallExpr, context *hcl.EvalContext) {
	function, exists := context.Functions[call.Name]
	if !exists {
		names := slices.Concat(sortedKeys(context.Functions), sortedKeys(relations))
		d.report(call.Range(), "Call to unknown function", "There is no function named %q.%s", call.Name, suggest.Sentence(call.Name, slices.Values(names)))
		return
	}
	d.readsFiles = d.readsFiles || call.Name == "file"
	switch want := len(function.Params()); {
	case call.ExpandFinal:
	case len(call.Args) < want:
		d.report(call.Range(), "Not enough function arguments", "The call to %s lacks the argument %q.", call.Name, function.Params()[len(call.Args)].Name)
	case len(call.Args) > want && function.VarParam() == nil:
		d.report(call.Range(), "Too many function arguments", "The call to %s has %d, and the function takes %d.", call.Name, len(call.Args), want)
	case call.Name == "regex" || call.Name == "regexall":
		pattern, _ := evaluate(call.Args[0], context)
		if _, err := regexp.Compile(textOf(pattern)); err != nil {
			d.report(call.Range(), "Invalid regular expression", "The pattern cannot be used: %v.", err)
		}
	case call.Name == "version_matches":
		if constraint := constantArgument(call, context); constraint != "" {
			if _, err := function.Call([]cty.Value{cty.StringVal("1.0.0"), cty.StringVal(constraint)}); err != nil {
				d.report(call.Range(), "Invalid version constraint", "The constraint cannot be used: %v.", strings.TrimSuffix(err.Error(), "."))
			}
		}
	}
}

func (d *decoder) checkRelation(call *hclsyntax.FunctionCallExpr, context *hcl.EvalContext) {
	relation := relations[call.Name]
	if len(call.Args) != len(relation.params) || call.ExpandFinal {
		d.report(call.Range(), "Wrong number of function arguments", "The function is called as %s(%s).", call.Name, strings.Join(relation.params, ", "))
		return
	}
	last := call.Args[len(call.Args)-1]
	if !isRelationArgument(call.Name, constantArgument(call, context)) {
		d.report(last.Range(), "Invalid function argument", "The last argument of %s must be a constant string, such as %q.", call.Name, relation.example)
	}
	if reference, isReference := unwrap(call.Args[0]).(*hclsyntax.ScopeTraversalExpr); isReference && len(call.Args) > 1 {
		if root := reference.Traversal.RootName(); root == selfVariable || root == beforeVariable || root == afterVariable {
			d.report(reference.Range(), "Invalid function argument", "The first argument of %s is resource, not %s.", call.Name, root)
		}
	}
}

func isRelationArgument(function, text string) bool {
	switch function {
	case resourcesFunction:
		_, pattern := cutType(text)
		return isName(pattern, "*")
	case argumentFunction:
		return isName(text, "")
	case usedByFunction:
		userType, argument := cutUser(text)
		if _, name := cutType(userType); !isName(name, "") {
			return false
		}
		text = argument
	}
	return !slices.ContainsFunc(strings.Split(text, "."), func(name string) bool { return !isName(name, "") })
}
