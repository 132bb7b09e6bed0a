package rules

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/suggest"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// The checks of this file find the misspelt names in expressions. Only a plan tells which names there are.

// checkAttributes finds an attribute that try or can would pass over in every resource, although one is close to it.
// That fails the rule if the plan has each of its types, and is a near miss otherwise.
func (r *review) checkAttributes(rule *Rule) (findings []result.Finding, selectors []result.Selector) {
	if r.facts.Links != nil {
		return nil, nil
	}
	selectors = append(r.checkRelatedAttributes(rule), r.checkVariables(rule)...)
	guarded := rule.guardedAttributes()
	if len(guarded) == 0 {
		return nil, selectors
	}
	selected := r.selectedResources(rule)
	selectors = append(selectors, checkNestedAttributes(rule, selected)...)
	for _, name := range sortedKeys(guarded) {
		selector := result.Selector{Key: rule.key("attribute", name)}
		near, types := "", map[string]bool{}
		for _, resource := range selected {
			names := attributeNames(resource)
			if selector.Matched = slices.Contains(names, name); selector.Matched {
				break
			}
			if !types[resource.Type] && near == "" {
				near = suggest.Mistyped(name, slices.Values(slices.DeleteFunc(names, rule.readsAttribute)))
			}
			types[resource.Type] = true
		}
		hint := fmt.Sprintf("Did you mean %q?", near)
		isSide := len(selected) > 0 && (name == beforeVariable || name == afterVariable)
		if isSide {
			hint = fmt.Sprintf("Write %s.NAME, without self.", name)
		}
		if !selector.Matched && (near != "" || isSide) {
			message := fmt.Sprintf("No %s has the attribute %q, so the rule always takes its fallback. %s", enumerate(sortedKeys(types), "or"), name, hint)
			if rule.Types != nil && !slices.ContainsFunc(rule.Types, func(named hclfile.Pattern) bool { return !types[string(named)] }) {
				finding := rule.finding(result.Fail, "", message)
				finding.Line = guarded[name].Start.Line
				findings = append(findings, finding)
				continue
			}
			selector.Finding = rule.nearMiss(name, message)
		}
		selectors = append(selectors, selector)
	}
	return findings, selectors
}

// guardedAttributes returns the attributes of the resource whose absence would go unnoticed, each with a place.
func (r *Rule) guardedAttributes() map[string]hcl.Range {
	guarded := map[string]hcl.Range{}
	for _, e := range r.conditions() {
		for _, variable := range []string{selfVariable, beforeVariable, afterVariable} {
			for _, reference := range e.guardedReferences(variable) {
				guarded[firstAttribute(reference)] = reference.SourceRange()
			}
		}
		visit(e.syntax, func(part hclsyntax.Expression) {
			if call, isCall := part.(*hclsyntax.FunctionCallExpr); isCall && call.Name == "lookup" && len(call.Args) == 3 {
				key, _ := evaluate(call.Args[1], e.context)
				if hcl.ExprAsKeyword(call.Args[0]) == selfVariable && textOf(key) != "" {
					guarded[textOf(key)] = call.Range()
				}
			}
		})
	}
	return guarded
}

// readsAttribute is true of both names in try(self.tags, self.tag), so that neither counts as a slip for the other.
func (r *Rule) readsAttribute(name string) bool {
	return slices.ContainsFunc(r.conditions(), func(e *expression) bool {
		return slices.ContainsFunc(e.references, func(reference hcl.Traversal) bool {
			return reference.RootName() != resourceVariable && firstAttribute(reference) == name
		})
	})
}

// selectedResources returns those that the rule's expressions could see, with one of each type first.
func (r *review) selectedResources(rule *Rule) []*plan.Resource {
	var firsts, others []*plan.Resource
	selects, seen := map[objectKind]bool{}, map[objectKind]bool{}
	for _, o := range r.objects {
		kind := kindOf(o.Resource)
		selected, tested := selects[kind]
		if !tested {
			selected = o.block == nil && rule.selectsKind(kind)
			selects[kind] = selected
		}
		switch {
		case !selected || rule.sides(o.Resource) == nil:
		case seen[kind]:
			others = append(others, o.Resource)
		default:
			seen[kind] = true
			firsts = append(firsts, o.Resource)
		}
	}
	return append(firsts, others...)
}

// namedType is a type that a call of resources or used_by names.
type namedType struct {
	name, argument string
	call           *hclsyntax.FunctionCallExpr
}

func (r *Rule) namedTypes() (named []namedType) {
	for _, e := range r.expressions() {
		for _, call := range e.calls {
			switch text := constantArgument(call, e.context); call.Name {
			case resourcesFunction:
				named = append(named, namedType{name: text, call: call})
			case usedByFunction:
				userType, argument := cutUser(text)
				named = append(named, namedType{userType, argument, call})
			}
		}
	}
	return named
}

// checkRelations refuses a type or an argument in a relation that the plan shows to be misspelt.
func (r *review) checkRelations() error {
	for _, rule := range r.policy.Rules {
		for _, named := range rule.namedTypes() {
			sample := r.inventory().byType[named.name]
			if sample != nil && named.argument != "" {
				if err := r.checkArgument(sample, named.argument); err != nil {
					return r.errorAt(named.call.Range(), err.Summary, err.Detail)
				}
			}
			if near := r.nearRelatedType(rule, named.name); near != "" && isSlip(named.name, near) {
				return r.errorAt(named.call.Range(), "Unknown type", fmt.Sprintf("The plan has no %s. Did you mean %q?", named.name, near))
			}
		}
	}
	return nil
}

// nearRelatedType returns the type in the plan that one in a relation may be meant for, or "".
func (r *review) nearRelatedType(rule *Rule, name string) string {
	types := maps.Clone(r.inventory().byType)
	if types[name] != nil || !hclfile.Pattern(name).Literal() {
		return ""
	}
	for _, named := range rule.namedTypes() {
		delete(types, named.name)
	}
	maps.DeleteFunc(types, func(_ string, sample *plan.Resource) bool { return rule.Types != nil && rule.Types.Select(sample.Type) })
	return suggest.Mistyped(name, maps.Keys(types))
}

// isSlip reports whether two close types cannot both be real. Those that are differ in the service, as aws_lb_listener
// and aws_alb_listener do, in a digit, as for IPv4 and IPv6, or in the plural of a data source.
func isSlip(name, near string) bool {
	letters := func(text string) string {
		return strings.Map(func(r rune) rune {
			if unicode.IsDigit(r) {
				return -1
			}
			return r
		}, text)
	}
	a, b := strings.SplitN(name, "_", 3), strings.SplitN(near, "_", 3)
	return len(a) == 3 && len(b) == 3 && a[0] == b[0] && a[1] == b[1] && letters(a[2]) != letters(b[2]) && !strings.HasPrefix(name, "data.")
}
