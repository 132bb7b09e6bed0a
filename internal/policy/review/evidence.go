package review

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/expr"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// evidence is a value that an outcome rests on.
type evidence struct {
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
	// isLoopVariable is set for a loop's variable that has no name but its own, and for what is in it.
	isLoopVariable bool
	// isInstance is set if the value describes resource, and isSide if it is the whole of its value after apply.
	isInstance, isSide bool
}

// after takes steps from the evidence's value, as far as they lead.
func (e evidence) after(steps hcl.Traversal) evidence {
	for _, step := range steps {
		// What is sensitive and unknown stands for a secret, and is named in full.
		// Of other values the unknown part is named.
		if e.isMissing || !e.value.IsKnown() && !e.value.IsMarked() {
			break
		}
		next, diags := step.TraversalStep(e.value)
		if diags.HasErrors() && e.value.IsNull() {
			break
		}
		name := hclfile.StepName(step)
		switch {
		case e.isInstance && name == expr.After:
			e.isSide = true // An address followed by an attribute reads as it does in Terraform.
		case e.isInstance:
			e.name += expr.Spell(hcl.Traversal{step})
			e.resource = nil
		case e.isSide:
			e.name += expr.Spell(hcl.Traversal{step})
			e.attribute = name
			e.isSide = false
		default:
			e.name += expr.Spell(hcl.Traversal{step})
		}
		e.isInstance = false
		e.value = next
		e.isMissing = diags.HasErrors()
	}
	return e
}

// shortName leaves out the "self." that most names would start with.
func (e evidence) shortName() string {
	return strings.TrimPrefix(e.name, expr.Self+".")
}

// namesElements reports whether an element of the value can be named by adding an index.
func (e evidence) namesElements() bool {
	return !e.isMissing && !e.isLoopVariable && !e.isRelation
}
