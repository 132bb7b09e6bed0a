package rules

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
)

func (d *decoder) decodeRules(flagRules []*Rule) {
	declared := map[string]*hcl.Block{}
	for _, block := range d.blocks {
		if block.Type != Require && block.Type != Forbid && block.Type != Assert {
			continue
		}
		// A waiver finds its rule by name alone.
		switch name := block.Labels[0]; {
		case strings.TrimSpace(name) == "":
			d.diags = append(d.diags, hclfile.BlockProblem(block, "Invalid rule name", "A rule's name must not be empty."))
		case slices.Contains(BuiltInRules(), name) || slices.ContainsFunc(flagRules, func(rule *Rule) bool { return rule.Name == name }):
			d.diags = append(d.diags, hclfile.BlockProblem(block, "Reserved rule name", "A built-in rule or a flag's rule is named %q. Rename this one.", name))
		case declared[name] != nil:
			d.diags = append(d.diags, hclfile.BlockProblem(block, "Duplicate rule",
				"A rule named %q is already declared at %s. Rename one of them.", name, hclfile.Place(declared[name].DefRange)))
		default:
			declared[name] = block
		}
		d.Rules = append(d.Rules, d.decodeRule(block))
	}
	d.Rules = append(d.Rules, flagRules...)
}

func (d *decoder) arguments(block *hcl.Block, schema *hcl.BodySchema) *hclfile.Arguments {
	content, diags := block.Body.Content(schema)
	return &hclfile.Arguments{Attributes: content.Attributes, Context: d.ContextOf(block.DefRange), Diags: diags}
}

func (d *decoder) decodeRule(block *hcl.Block) *Rule {
	schema := hclfile.Schema("description", "type", "address", "provider", "roots", "mode", "actions", whereArgument, "severity", "on_unknown", messageArgument)
	switch block.Type {
	case Require:
		schema.Attributes = append(schema.Attributes, hclfile.Schema("min", "max").Attributes...)
	case Assert:
		schema.Attributes = append(schema.Attributes, hcl.AttributeSchema{Name: conditionArgument, Required: true})
	}
	args := d.arguments(block, schema)

	rule := newRule(block.Type, block.Labels[0])
	rule.Source = block.DefRange
	args.Read("description", "a string", &rule.Description)
	rule.Description = strings.TrimSpace(rule.Description)
	decodeSelectors(args, rule)
	rule.where = d.decodeExpression(args, whereArgument, rule)
	rule.condition = d.decodeExpression(args, conditionArgument, rule)
	rule.message = d.decodeExpression(args, messageArgument, rule)
	hclfile.Choose(args, "severity", &rule.Severity, gate.Error, gate.Warning, gate.None)
	hclfile.Choose(args, "on_unknown", &rule.OnUnknown, gate.Error, gate.Warning)
	if block.Type == Require {
		decodeBounds(args, rule)
	}
	d.diags = append(d.diags, args.Diags...)
	return rule
}

func (d *decoder) decodeExpression(args *hclfile.Arguments, name string, rule *Rule) *expression {
	if args.Attributes[name] == nil {
		return nil
	}
	return d.compile(name, args.Attributes[name].Expr.(hclsyntax.Expression), args.Context, rule)
}

// compile reports the mistakes in an expression of a rule that need no plan to be seen. Evaluation would miss them in
// a rule that matches nothing, and inside try or can.
func (d *decoder) compile(name string, syntax hclsyntax.Expression, context *hcl.EvalContext, rule *Rule) *expression {
	variables := []string{planVariable, selfVariable, resourceVariable}
	switch {
	case name == messageArgument && rule.Kind == Require:
		variables = variables[:1]
	case slices.Contains(rule.Modes, addrs.Managed) || slices.Contains(rule.Modes, addrs.Data):
		variables = append(variables, beforeVariable, afterVariable)
	case slices.Equal(rule.Modes, []string{planMode}):
		variables = variables[:2]
	}
	isValid := d.checkNames(syntax, context, variables...)
	e := newExpression(name, syntax, context)
	e.mayHoldFiles = d.readsFiles
	if isValid {
		d.diags = append(d.diags, slices.Concat(checkAttributeNames(e, rule), checkComparisons(e, rule), checkAbsentSide(e, rule), checkRelationSubjects(e, rule))...)
	}
	return e
}

func decodeBounds(args *hclfile.Arguments, rule *Rule) {
	args.Read("min", "a whole number", &rule.Min)
	args.Read("max", "a whole number", &rule.Max)
	switch {
	case rule.Min < 0:
		args.Reject("min", "must not be negative")
	case rule.Max < rule.Min:
		args.Reject("max", "must be at least min, which is %d. To allow no match at all, use a forbid block", rule.Min)
	case rule.Min == 0 && rule.Max == noMax:
		args.Reject("min", "is 0 and there is no max, so this rule could never fail")
	}
}
