package rules

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/suggest"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// The checks of this file find a guarded attribute of a nested block, or of a related instance, that looks misspelt.
// They cannot be sure which type it is meant for, so they give only a near miss.

// maxBlockSamples is how many resources are searched for a nested block, which most may leave out.
const maxBlockSamples = 200

// attributeSelector takes the names that are there where the rule reads one, each with its owner.
func (r *Rule) attributeSelector(path, name string, owners map[string]string) result.Selector {
	selector := result.Selector{Key: r.key("attribute", path), Matched: owners[name] != ""}
	if near := suggest.Mistyped(name, slices.Values(sortedKeys(owners))); !selector.Matched && near != "" {
		selector.Finding = r.nearMiss(name, fmt.Sprintf("The attribute %s matches nothing, but %s has %s. Is it a typo in the rule %s?", name, owners[near], near, r.Name))
	}
	return selector
}

// checkNestedAttributes looks at each name that follows an index, as in self.versioning[0].enabled.
func checkNestedAttributes(rule *Rule, selected []*plan.Resource) (selectors []result.Selector) {
	for _, e := range rule.conditions() {
		for _, reference := range slices.Concat(e.guardedReferences(selfVariable), e.guardedReferences(beforeVariable), e.guardedReferences(afterVariable)) {
			for i := 3; i < len(reference); i++ {
				if name := stepName(reference[i]); name != "" && stepName(reference[i-1]) == "" {
					owners := namesInBlock(reference[:i], name, selected)
					selectors = append(selectors, rule.attributeSelector(spell(reference[:i+1]), name, owners))
				}
			}
		}
	}
	return selectors
}

// namesInBlock stops at the first block that has the wanted name.
func namesInBlock(path hcl.Traversal, wanted string, resources []*plan.Resource) map[string]string {
	owners := map[string]string{}
	for _, resource := range resources[:min(len(resources), maxBlockSamples)] {
		value := resource.Select(currentSide(resource), map[string]bool{firstAttribute(path): true})
		block, steps := follow(value, path[1:])
		if steps < len(path)-1 || !isPlainObject(block) {
			continue
		}
		for name := range block.Type().AttributeTypes() {
			owners[name] = spell(path)
		}
		if owners[wanted] != "" {
			break
		}
	}
	return owners
}

// isPlainObject is false for a sensitive one, whose keys may be secrets.
func isPlainObject(value cty.Value) bool {
	return !value.IsMarked() && value.IsKnown() && !value.IsNull() && value.Type().IsObjectType()
}

// checkRelatedAttributes looks at what an expression with try or can reads of the instances that relations give.
func (r *review) checkRelatedAttributes(rule *Rule) (selectors []result.Selector) {
	for _, e := range rule.conditions() {
		if e.related == nil || !e.catchesErrors() {
			continue
		}
		read := &selection{}
		for _, side := range []string{beforeVariable, afterVariable} {
			if part := e.related.parts[side]; part != nil {
				read.include(part)
			}
		}
		all := r.namesInRelated(rule, e)
		for _, name := range sortedKeys(read.parts) {
			// Another name that the expression reads is no sign of a typo.
			owners := maps.Clone(all)
			maps.DeleteFunc(owners, func(other, _ string) bool { return other != name && read.names[other] })
			selectors = append(selectors, rule.attributeSelector("related "+name, name, owners))
		}
	}
	return selectors
}

// checkVariables looks at the variables of the root that a rule reads under try, can or lookup. Another root may have them.
func (r *review) checkVariables(rule *Rule) (selectors []result.Selector) {
	read := map[string]bool{}
	isVariables := func(reference hcl.Traversal) bool {
		isPlan := reference.RootName() == planVariable || reference.RootName() == selfVariable && slices.Contains(rule.Modes, planMode)
		return isPlan && firstAttribute(reference) == "variables"
	}
	for _, e := range rule.conditions() {
		for _, reference := range slices.Concat(e.guardedReferences(planVariable), e.guardedReferences(selfVariable)) {
			if isVariables(reference) && len(reference) > 2 {
				read[stepName(reference[2])] = true
			}
		}
		visit(e.syntax, func(part hclsyntax.Expression) {
			if call, isCall := part.(*hclsyntax.FunctionCallExpr); isCall && call.Name == "lookup" && len(call.Args) == 3 {
				if object, diags := hcl.AbsTraversalForExpr(call.Args[0]); !diags.HasErrors() && len(object) == 2 && isVariables(object) {
					key, _ := evaluate(call.Args[1], e.context)
					read[textOf(key)] = true
				}
			}
		})
	}
	delete(read, "")
	for _, name := range sortedKeys(read) {
		owners := map[string]string{}
		for declared := range r.plan.Variables().Type().AttributeTypes() {
			if declared == name || !read[declared] {
				owners[declared] = "plan.variables"
			}
		}
		selectors = append(selectors, rule.attributeSelector("plan.variables."+name, name, owners))
	}
	return selectors
}

func (e *expression) catchesErrors() (found bool) {
	visit(e.syntax, func(part hclsyntax.Expression) {
		call, isCall := part.(*hclsyntax.FunctionCallExpr)
		found = found || isCall && (call.Name == "try" || call.Name == "can")
	})
	return found
}

// namesInRelated returns the attributes of the types that the rule names, or of all types if the expression calls uses.
func (r *review) namesInRelated(rule *Rule, e *expression) map[string]string {
	anyType := slices.ContainsFunc(e.calls, func(call *hclsyntax.FunctionCallExpr) bool { return call.Name == usesFunction })
	named, owners := rule.namedTypes(), map[string]string{}
	for _, owner := range sortedKeys(r.inventory().byType) {
		if anyType || slices.ContainsFunc(named, func(n namedType) bool { return hclfile.Pattern(n.name).Match(owner) }) {
			for _, name := range attributeNames(r.inventory().byType[owner]) {
				owners[name] = owner
			}
		}
	}
	return owners
}
