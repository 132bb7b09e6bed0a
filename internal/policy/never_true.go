package policy

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/expr"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// The checks of this file find the tests that come out the same for every plan.

// comparison is of one of the attributes that tfassert defines with a constant.
type comparison struct {
	// name is the attribute with its variable, as in "resource.mode".
	name      string
	attribute attribute
	constant  cty.Value
	// isEquality is set if the whole attribute is compared by == or != with a constant that is no collection.
	isEquality bool
	place      hcl.Range
}

// checkComparisons reports an attribute that is compared with a constant which it never equals. An author who also
// tests for the right value is only careful.
func checkComparisons(e *expr.Expression, rule *Rule) (diags hcl.Diagnostics) {
	all := comparisonsIn(e, rule)
	// otherUses counts what else is done with each attribute than testing it for the wrong one of null and "".
	otherUses, compared := map[string]int{}, map[[2]string]bool{}
	for _, reference := range e.References {
		otherUses[reference.RootName()+"."+expr.FirstAttribute(reference)]++
	}
	for _, c := range all {
		compared[[2]string{c.name, expr.Text(c.constant)}] = true
		if c.wrongUnset() != "" {
			otherUses[c.name]--
		}
	}
	for _, c := range all {
		report := func(detail string, args ...any) {
			diags = append(diags, hclfile.Problem(c.place, "Impossible value", detail, args...))
		}
		switch text := expr.Text(c.constant); {
		case c.isEquality && c.attribute.isList:
			report("%s is a list. Use contains(%[1]s, %q).", c.name, text)
		case c.wrongUnset() != "" && otherUses[c.name] <= 0:
			report("%s is never %s. Where it is not set, it is %s.", c.name, c.wrongUnset(), c.attribute.unset)
		case text == "":
		case c.attribute.validForm != nil && !compared[[2]string{c.name, c.attribute.validForm(text)}]:
			report("%s is never %q. It has the form %q.", c.name, text, c.attribute.validForm(text))
		case c.attribute.oneOf != nil && !slices.Contains(c.attribute.oneOf, text):
			report("%s is never %q, only %s.", c.name, text, hclfile.Alternatives(text, c.attribute.oneOf))
		}
	}
	return diags
}

// wrongUnset returns the constant if it is null or "", and the attribute has the other one where it is not set.
func (c comparison) wrongUnset() unsetValue {
	switch {
	case c.attribute.unset == isNull && c.constant.RawEquals(cty.StringVal("")):
		return isEmpty
	case c.attribute.unset == isEmpty && c.constant.IsNull():
		return isNull
	}
	return ""
}

// comparisonsIn returns one for each constant, and for each string in a constant list.
func comparisonsIn(e *expr.Expression, rule *Rule) (all []comparison) {
	add := func(operand, other hclsyntax.Expression, isOperator bool) {
		reference := e.Reference(operand)
		if reference == nil {
			return
		}
		name, constant := expr.FirstAttribute(reference), expr.Constant(other, e.Context)
		attribute, isOurs := rule.attributesOf(reference.RootName())[name]
		if !isOurs || !constant.IsWhollyKnown() {
			return
		}
		constants := []cty.Value{constant}
		if expr.IsPlain(constant) && constant.CanIterateElements() {
			constants = slices.DeleteFunc(constant.AsValueSlice(), func(v cty.Value) bool { return expr.Text(v) == "" })
		}
		isEquality := isOperator && len(reference) == 2 && expr.IsPrimitive(constant)
		for _, constant := range constants {
			all = append(all, comparison{reference.RootName() + "." + name, attribute, constant, isEquality, other.Range()})
		}
	}
	for _, operator := range expr.Comparisons(e.Syntax) {
		add(operator.LHS, operator.RHS, true)
		add(operator.RHS, operator.LHS, true)
	}
	for _, call := range expr.CallsOf(e.Syntax, "contains", "index", "setintersection", "setsubtract") {
		if len(call.Args) == 2 {
			add(call.Args[0], call.Args[1], false)
			add(call.Args[1], call.Args[0], false)
		}
	}
	return all
}

// checkAbsentSide reports an optional reference to the side that the rule's actions leave null, but for a replacement.
// A test of the side itself shows that the author knows.
func checkAbsentSide(e *expr.Expression, rule *Rule) hcl.Diagnostics {
	absent, present, action := expr.After, expr.Before, "deleted"
	if rule.Actions == plan.Create {
		absent, present, action = expr.Before, expr.After, "new"
	} else if rule.Actions == 0 || rule.Actions&^(plan.Delete|plan.Forget) != 0 {
		return nil
	}
	i := slices.IndexFunc(e.Optional, func(reference hcl.Traversal) bool { return reference.RootName() == absent })
	if i < 0 || e.Name == messageArgument || e.Variables[absent].Whole {
		return nil
	}
	return hcl.Diagnostics{hclfile.Problem(e.Optional[i].SourceRange(), "Value that is not there",
		`A %s resource has no %s, so the fallback would always be used. Use self or %s. `+
			`If you mean a replacement, add "replace" to actions.`, action, absent, present)}
}
