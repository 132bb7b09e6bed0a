package rules

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/suggest"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// The checks of this file find, at load time, the tests that come out the same for every plan.

// attributesOf returns those of a variable in a rule, or nil if a provider defines any.
func attributesOf(variable string, rule *Rule) attributes {
	switch variable {
	case resourceVariable:
		return resourceAttributes
	case planVariable:
		return planAttributes
	case selfVariable:
		all := attributes{}
		for _, name := range rule.Modes {
			if modes[name].self == nil {
				return nil
			}
			maps.Copy(all, modes[name].self)
		}
		return all
	}
	return nil
}

func checkAttributeNames(e *expression, rule *Rule) (diags hcl.Diagnostics) {
	check := func(read *selection, owner string, names []string, hint string) {
		for _, name := range sortedKeys(read.parts) {
			if !slices.Contains(names, name) {
				diags = append(diags, hclfile.Problem(read.parts[name].source, "Unsupported attribute", "%s has only %s.%s%s",
					owner, strings.Join(names, ", "), hint, suggest.Sentence(name, slices.Values(names))))
			}
		}
	}
	for variable, read := range e.variables {
		switch defined := attributesOf(variable, rule); {
		case variable == resourceVariable:
			check(read, "The resource object", sortedKeys(defined), " The resource's own attributes are in self.")
		case defined != nil:
			check(read, "Here "+variable, sortedKeys(defined), "")
		}
	}
	if e.related != nil {
		names := append(sortedKeys(resourceAttributes), beforeVariable, afterVariable)
		check(e.related, "An instance from resources, uses or used_by", names, " Its own attributes are in after.")
	}
	return diags
}

// checkComparisons finds an attribute of ours that is compared with a constant which it never equals.
func checkComparisons(e *expression, rule *Rule) (diags hcl.Diagnostics) {
	// Testing for both null and "" is only careful, so that is reported only if it is all that is done with the attribute.
	uses, blankTests := map[string]int{}, map[string]hcl.Diagnostics{}
	for _, reference := range e.references {
		uses[reference.RootName()+"."+firstAttribute(reference)]++
	}
	// So is testing for a wrong form of a value beside the right one.
	compared, wrongForms := map[string]bool{}, map[string]hcl.Diagnostics{}
	compare := func(operand, other hclsyntax.Expression, isEquality bool) {
		reference, isReference := unwrap(operand).(*hclsyntax.ScopeTraversalExpr)
		if !isReference || !e.refersWith(reference) {
			return
		}
		name := reference.Traversal.RootName() + "." + firstAttribute(reference.Traversal)
		attribute := attributesOf(reference.Traversal.RootName(), rule)[firstAttribute(reference.Traversal)]
		if attribute.value == nil {
			return
		}
		if constant, isConstant := primitiveConstant(other, e.context); isConstant && isEquality && attribute.isList && len(reference.Traversal) == 2 {
			diags = append(diags, hclfile.Problem(other.Range(), "Impossible value", "%s is a list. Use contains(%[1]s, %q).", name, textOf(constant)))
		}
		for _, constant := range constantsIn(other, e.context) {
			text := textOf(constant)
			compared[name+" "+text] = true
			switch {
			case text != "" && attribute.validForm != nil && attribute.validForm(text) != text:
				right := attribute.validForm(text)
				wrongForms[name+" "+right] = hcl.Diagnostics{hclfile.Problem(other.Range(), "Impossible value", "%s is never %q. It has the form %q.", name, text, right)}
			case text != "" && attribute.oneOf != nil && !slices.Contains(attribute.oneOf, text):
				diags = append(diags, hclfile.Problem(other.Range(), "Impossible value", "%s is never %q, only %s.", name, text, hclfile.Alternatives(text, attribute.oneOf)))
			case attribute.unset == cty.NilVal:
			case attribute.unset.IsNull() && constant.RawEquals(emptyString):
				blankTests[name] = append(blankTests[name], hclfile.Problem(other.Range(), "Impossible value", `%s is never "". Where it is not set, it is null.`, name))
			case !attribute.unset.IsNull() && constant.IsNull():
				blankTests[name] = append(blankTests[name], hclfile.Problem(other.Range(), "Impossible value", `%s is never null. Where it is not set, it is "".`, name))
			}
		}
	}
	visit(e.syntax, func(part hclsyntax.Expression) {
		if a, b, isComparison := comparedIn(part); isComparison {
			_, isEquality := part.(*hclsyntax.BinaryOpExpr)
			compare(a, b, isEquality)
			compare(b, a, isEquality)
		}
	})
	for _, right := range sortedKeys(wrongForms) {
		if !compared[right] {
			diags = append(diags, wrongForms[right]...)
		}
	}
	for name, tests := range blankTests {
		if len(tests) == uses[name] {
			diags = append(diags, tests...)
		}
	}
	return diags
}

func providerForm(text string) string {
	source := string(plan.ParseProvider(text))
	if !strings.Contains(source, "/") {
		return "hashicorp/" + source
	}
	return source
}

func moduleForm(text string) string {
	return "module." + strings.TrimPrefix(text, "module.")
}

// refersWith is false for a reference to the variable of a loop.
func (e *expression) refersWith(reference *hclsyntax.ScopeTraversalExpr) bool {
	return slices.ContainsFunc(e.references, func(other hcl.Traversal) bool { return other.SourceRange() == reference.Traversal.SourceRange() })
}

func comparedIn(expr hclsyntax.Expression) (a, b hclsyntax.Expression, isComparison bool) {
	switch e := expr.(type) {
	case *hclsyntax.BinaryOpExpr:
		return e.LHS, e.RHS, e.Op == hclsyntax.OpEqual || e.Op == hclsyntax.OpNotEqual
	case *hclsyntax.FunctionCallExpr:
		if len(e.Args) == 2 && slices.Contains([]string{"contains", "index", "setintersection", "setsubtract"}, e.Name) {
			return e.Args[0], e.Args[1], true
		}
	}
	return nil, nil, false
}

// constantsIn returns the value of a constant, or the strings in a constant list that are not empty.
func constantsIn(expr hclsyntax.Expression, context *hcl.EvalContext) []cty.Value {
	value, diags := evaluate(expr, context)
	switch {
	case diags.HasErrors() || !value.IsWhollyKnown():
		return nil
	case value.IsNull() || !value.CanIterateElements():
		return []cty.Value{value}
	}
	return slices.DeleteFunc(value.AsValueSlice(), func(element cty.Value) bool { return textOf(element) == "" })
}

// guardedReferences returns those to a variable whose errors try or can would catch.
func (e *expression) guardedReferences(variable string) (guarded []hcl.Traversal) {
	visit(e.syntax, func(part hclsyntax.Expression) {
		call, isCall := part.(*hclsyntax.FunctionCallExpr)
		if !isCall || call.Name != "try" && call.Name != "can" {
			return
		}
		for _, reference := range e.references {
			if reference.RootName() == variable && firstAttribute(reference) != "" && call.Range().ContainsOffset(reference.SourceRange().Start.Byte) {
				guarded = append(guarded, reference)
			}
		}
	})
	return guarded
}

// checkAbsentSide finds a guarded reference to the side that the rule's actions leave null, but for a replacement.
// A test of the side itself shows that the author knows.
func checkAbsentSide(e *expression, rule *Rule) hcl.Diagnostics {
	absent, present, action := afterVariable, beforeVariable, "deleted"
	if rule.Actions == plan.Create {
		absent, present, action = beforeVariable, afterVariable, "new"
	} else if rule.Actions == 0 || rule.Actions&^(plan.Delete|plan.Forget) != 0 {
		return nil
	}
	guarded := e.guardedReferences(absent)
	if e.name == messageArgument || guarded == nil || e.variables[absent].whole {
		return nil
	}
	return hcl.Diagnostics{hclfile.Problem(guarded[0].SourceRange(), "Value that is not there",
		`A %s resource has no %s, so the fallback would always be used. Use self or %s. If you mean a replacement, add "replace" to actions.`, action, absent, present)}
}

// checkRelationSubjects finds a relation of the variable resource in a rule where that is a block, which has no links.
func checkRelationSubjects(e *expression, rule *Rule) (diags hcl.Diagnostics) {
	if slices.ContainsFunc(rule.Modes, func(name string) bool { return modes[name].self == nil }) {
		return nil
	}
	for _, call := range e.calls {
		subject, isReference := call.Args[0].(*hclsyntax.ScopeTraversalExpr)
		if isReference && subject.Traversal.RootName() == resourceVariable && e.refersWith(subject) {
			diags = append(diags, hclfile.Problem(subject.Range(), "Invalid function argument",
				"The function %s takes a resource or a data source, and here resource is a block of the configuration.", call.Name))
		}
	}
	return diags
}
