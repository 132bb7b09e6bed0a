package policy

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/suggest"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/expr"
)

var (
	// effectType is a string with only two values.
	effectType    = cty.Capsule("string", reflect.TypeFor[string]())
	texts         = cty.List(cty.String)
	principals    = cty.List(cty.Object(map[string]cty.Type{"type": cty.String, "identifiers": texts}))
	statementType = cty.Object(map[string]cty.Type{
		"sid": cty.String, "effect": effectType, "principals": principals, "not_principals": principals,
		"actions": texts, "not_actions": texts, "resources": texts, "not_resources": texts,
		"conditions": cty.List(cty.Object(map[string]cty.Type{"test": cty.String, "variable": cty.String, "values": texts})),
	})
)

// statementChecker follows the result of statements through an expression, and reports a test that its type rules out.
type statementChecker struct {
	ctx   *hcl.EvalContext
	diags hcl.Diagnostics
	// items holds what each splat goes through.
	items map[*hclsyntax.AnonSymbolExpr]cty.Type
}

func checkStatements(e *expr.Expression) hcl.Diagnostics {
	c := statementChecker{ctx: e.Context, items: map[*hclsyntax.AnonSymbolExpr]cty.Type{}}
	c.typeOf(e.Syntax, map[string]cty.Type{})
	return c.diags
}

// typeOf returns cty.NilType for a value that is not known to be a part of a statement.
func (c *statementChecker) typeOf(node hclsyntax.Expression, variables map[string]cty.Type) cty.Type {
	switch e := expr.Unwrap(node).(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return c.follow(variables[e.Traversal.RootName()], e.Traversal[1:])
	case *hclsyntax.RelativeTraversalExpr:
		return c.follow(c.typeOf(e.Source, variables), e.Traversal)
	case *hclsyntax.AnonSymbolExpr:
		return c.items[e]
	case *hclsyntax.SplatExpr:
		c.items[e.Item] = elementOf(c.typeOf(e.Source, variables))
		return listOf(c.typeOf(e.Each, variables))
	case *hclsyntax.ForExpr:
		inner := maps.Clone(variables)
		inner[e.KeyVar], inner[e.ValVar] = cty.NilType, elementOf(c.typeOf(e.CollExpr, variables))
		if e.CondExpr != nil {
			c.typeOf(e.CondExpr, inner)
		}
		if element := c.typeOf(e.ValExpr, inner); e.KeyExpr == nil {
			return listOf(element)
		}
		return cty.NilType
	}

	operands := expr.Operands(expr.Unwrap(node))
	types := make([]cty.Type, len(operands))
	for i, operand := range operands {
		types[i] = c.typeOf(*operand, variables)
	}
	switch e := expr.Unwrap(node).(type) {
	case *hclsyntax.BinaryOpExpr:
		if e.Op == hclsyntax.OpEqual || e.Op == hclsyntax.OpNotEqual {
			c.compare(types[0], e.RHS)
			c.compare(types[1], e.LHS)
		}
	case *hclsyntax.FunctionCallExpr:
		switch {
		case e.Name == expr.Statements:
			return cty.List(statementType)
		case e.Name == "contains" && len(types) == 2:
			c.compare(elementOf(types[0]), e.Args[1])
			c.compare(listOf(types[1]), e.Args[0])
		case e.Name == "lookup" && len(types) > 1:
			key := hcl.TraverseIndex{Key: expr.Constant(e.Args[1], c.ctx), SrcRange: e.Args[1].Range()}
			return c.follow(types[0], hcl.Traversal{key})
		case slices.Contains([]string{"concat", "distinct", "tolist", "toset"}, e.Name) && len(types) > 0:
			if !slices.ContainsFunc(types, func(other cty.Type) bool { return !other.Equals(types[0]) }) {
				return types[0]
			}
		case e.Name == "flatten" && len(types) == 1 && types[0].IsListType():
			for types[0].IsListType() {
				types[0] = types[0].ElementType()
			}
			return listOf(types[0])
		}
	}
	return cty.NilType
}

func elementOf(list cty.Type) cty.Type {
	if !list.IsListType() {
		return cty.NilType
	}
	return list.ElementType()
}

func listOf(element cty.Type) cty.Type {
	if element == cty.NilType {
		return cty.NilType
	}
	return cty.List(element)
}

func (c *statementChecker) follow(from cty.Type, steps hcl.Traversal) cty.Type {
	for _, step := range steps {
		attribute, isAttribute := step.(hcl.TraverseAttr)
		if index, isIndex := step.(hcl.TraverseIndex); isIndex && from.IsObjectType() {
			attribute.Name = expr.Text(index.Key)
			isAttribute = attribute.Name != ""
		}
		switch {
		case from == cty.NilType || !isAttribute:
			from = elementOf(from)
		case from.IsObjectType() && from.HasAttribute(attribute.Name):
			from = from.AttributeType(attribute.Name)
		default:
			var names []string
			if from.IsObjectType() {
				names = slices.Collect(maps.Keys(from.AttributeTypes()))
			}
			c.diags = append(c.diags, hclfile.Problem(step.SourceRange(), "Unsupported attribute",
				"This part of a statement is %s.%s", describe(from), suggest.Sentence(attribute.Name, slices.Values(names))))
			return cty.NilType
		}
	}
	return from
}

func (c *statementChecker) compare(part cty.Type, other hclsyntax.Expression) {
	if part == cty.NilType {
		return
	}
	if problem := whyNeverEqual(part, expr.Constant(other, c.ctx)); problem != "" {
		c.diags = append(c.diags, hclfile.Problem(other.Range(), "Impossible value", "%s", problem))
	}
}

func whyNeverEqual(part cty.Type, constant cty.Value) string {
	switch {
	case part.IsListType() && expr.IsTuple(constant):
		for _, element := range constant.Elements() {
			if problem := whyNeverEqual(part.ElementType(), element); problem != "" {
				return problem
			}
		}
	case !expr.IsPrimitive(constant):
	case part.Equals(effectType):
		if constant.Type() != cty.String || !slices.Contains([]string{"Allow", "Deny", ""}, constant.AsString()) {
			return `An effect is "Allow" or "Deny".`
		}
	case !constant.Type().Equals(part):
		return "This part of a statement is " + describe(part) + ", so it never equals this " + constant.Type().FriendlyName() + "."
	}
	return ""
}

func describe(part cty.Type) string {
	if part.IsObjectType() {
		return "an object with " + strings.Join(slices.Sorted(maps.Keys(part.AttributeTypes())), ", ")
	}
	return "a " + part.FriendlyName()
}
