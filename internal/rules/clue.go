package rules

import (
	"fmt"
	"iter"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// clue is a value that an outcome rests on.
type clue struct {
	// name is made of the rule's own text, of addresses, and of keys that are not sensitive.
	name  string
	value cty.Value
	// isMissing is set if there is no such attribute or element.
	isMissing bool
	// resource and attribute say where the value is, if it is in a resource after apply.
	resource  *plan.Resource
	attribute string
	// isRelation is set for a list of instances, and for a relation that is unknown. Then undecided may say why.
	isRelation bool
	undecided  string
	// isLoose is set for a loop's variable that has no name but its own, and for what is in it.
	isLoose bool
	// isInstance is set if the value describes resource, and isSide if it is the whole of its value after apply.
	isInstance, isSide bool
}

// elements yields those of a collection that is known and not sensitive. One that cannot be named has no name.
func (t *tracer) elements(expr hclsyntax.Expression, scope traceScope) iter.Seq2[cty.Value, clue] {
	return func(yield func(cty.Value, clue) bool) {
		value, diags := evaluate(expr, scope.ctx)
		if diags.HasErrors() || value.IsMarked() || !value.IsKnown() || value.IsNull() || !value.CanIterateElements() {
			return
		}
		if call, isCall := unwrap(expr).(*hclsyntax.FunctionCallExpr); isCall && call.Name == "try" {
			expr = call.Args[0]
		}
		collection, isNamed := t.resolve(expr, scope)
		isNamed = isNamed && !collection.isMissing && !collection.isLoose && !collection.isRelation && !value.Type().IsSetType()
		for key, element := range value.Elements() {
			found, isInstance := t.instance(element)
			switch {
			case isInstance:
			case isNamed:
				found = collection.after(hcl.Traversal{hcl.TraverseIndex{Key: key}})
			default:
				found = clue{value: element, isLoose: true}
			}
			if !yield(key, found) {
				return
			}
		}
	}
}

func (t *tracer) instance(value cty.Value) (clue, bool) {
	if t.binding == nil || value.IsMarked() {
		return clue{}, false
	}
	resource := t.subject.instanceOf(value)
	if resource == nil {
		return clue{}, false
	}
	return clue{name: resource.Address, value: value, resource: resource, isInstance: true}, true
}

// resolve returns the clue that a reference or a call of a relation stands for.
func (t *tracer) resolve(expr hclsyntax.Expression, scope traceScope) (clue, bool) {
	switch e := unwrap(expr).(type) {
	case *hclsyntax.ScopeTraversalExpr:
		root, found := scope.roots[e.Traversal.RootName()]
		if found {
			return root.after(e.Traversal[1:]), true
		}
	case *hclsyntax.RelativeTraversalExpr:
		return t.resolveSteps(e, scope)
	case *hclsyntax.IndexExpr:
		key, diags := evaluate(e.Key, scope.ctx)
		collection, isNamed := t.resolve(e.Collection, scope)
		if isNamed && t.secrets == withoutSecrets && !diags.HasErrors() && textOf(key) != "" && !t.expression.mayHoldFiles {
			return collection.after(hcl.Traversal{hcl.TraverseIndex{Key: key}}), true
		}
	case *hclsyntax.FunctionCallExpr:
		if _, isRelation := relations[e.Name]; isRelation {
			return t.resolveRelation(e, scope)
		}
	}
	return clue{}, false
}

// resolveSteps takes those after a call or an index, as in one(uses(resource, "vpc_id")).after.id.
func (t *tracer) resolveSteps(e *hclsyntax.RelativeTraversalExpr, scope traceScope) (clue, bool) {
	value, diags := evaluate(e.Source, scope.ctx)
	for i := 0; i <= len(e.Traversal) && !diags.HasErrors(); i++ {
		reached, taken := follow(value, e.Traversal[:i])
		if found, isInstance := t.instance(reached); isInstance && taken == i {
			return found.after(e.Traversal[i:]), true
		}
	}
	source, isNamed := t.resolve(e.Source, scope)
	if !isNamed || source.isRelation {
		return source, isNamed
	}
	return source.after(e.Traversal), true
}

func (t *tracer) resolveRelation(call *hclsyntax.FunctionCallExpr, scope traceScope) (clue, bool) {
	arguments := fmt.Sprintf("%q", constantArgument(call, t.expression.context))
	if call.Name != resourcesFunction {
		value, _ := evaluate(call.Args[0], scope.ctx)
		instance, isInstance := t.instance(value)
		if !isInstance {
			return clue{}, false
		}
		if instance.resource == t.subject.Resource {
			instance.name = resourceVariable
		}
		arguments = instance.name + ", " + arguments
	}
	value, diags := evaluate(call, scope.ctx)
	found := clue{name: call.Name + "(" + arguments + ")", value: value, undecided: t.binding.undecided}
	// A value that is there has parts to name, as an attribute has.
	found.isRelation = relations[call.Name].givesInstances || !value.IsKnown() && !value.IsMarked()
	return found, !diags.HasErrors()
}

// after takes steps from the clue's value, as far as they lead.
func (c clue) after(steps hcl.Traversal) clue {
	for _, step := range steps {
		// What is sensitive and unknown stands for a secret, and is named in full. Of other values the unknown part is named.
		if c.isMissing || !c.value.IsKnown() && !c.value.IsMarked() {
			break
		}
		next, diags := step.TraversalStep(c.value)
		if diags.HasErrors() && c.value.IsNull() {
			break
		}
		name := stepName(step)
		switch {
		case c.isInstance && name == afterVariable:
			c.isSide = true // An address followed by an attribute reads as it does in Terraform.
		case c.isInstance:
			c.name += spell(hcl.Traversal{step})
			c.resource = nil
		case c.isSide:
			c.name += spell(hcl.Traversal{step})
			c.attribute = name
			c.isSide = false
		default:
			c.name += spell(hcl.Traversal{step})
		}
		c.isInstance = false
		c.value = next
		c.isMissing = diags.HasErrors()
	}
	return c
}

// shortName leaves out the "self." that most names would start with.
func (c clue) shortName() string {
	return strings.TrimPrefix(c.name, selfVariable+".")
}
