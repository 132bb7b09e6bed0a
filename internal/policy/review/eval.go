package review

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/suggest"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/expr"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/wording"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// Evaluation is what an expression comes to. Nothing in it reveals a secret.
type Evaluation struct {
	// Value has an unknown value with the mark [plan.Sensitive] in the place of each secret, and of whatever is
	// computed from one.
	Value cty.Value
	// WhyUnknown is whole sentences, if a part of the value is unknown for another reason.
	WhyUnknown string
}

// Evaluate returns the value of an expression as a rule sees it for the object at an address, or for the plan as a
// whole if that is empty. The expression can use the local values of declarations.
func Evaluate(declarations *policy.Declarations, p *plan.Plan, facts Facts, address, text string) (Evaluation, error) {
	in := newInput(p, facts)
	o, err := objectAt(in, address)
	if err != nil {
		return Evaluation{}, err
	}
	rule, err := declarations.RuleFor(o.resource.Mode, text)
	if err != nil {
		return Evaluation{}, err
	}
	if err := checkInput(policy.Policy{Rules: []*policy.Rule{rule}}, in); err != nil {
		return Evaluation{}, err
	}

	w := newWorker(in)
	e := w.subject(o, nil).evaluation(rule.Condition, currentSide(o.resource))
	actual, diags := expr.Evaluate(rule.Condition.Syntax, e.scope(withSecrets))
	if w.noteFatal(diags) {
		return Evaluation{}, w.fatal
	} else if diags.HasErrors() {
		return Evaluation{}, errors.New(wording.Mask(p, explainError(e, diags)))
	}
	shown, diags := expr.Evaluate(rule.Condition.Syntax, e.scope(withoutSecrets))
	if diags.HasErrors() {
		shown = cty.DynamicVal
	}
	evaluation := Evaluation{Value: markHidden(shown, actual)}
	if !actual.IsWhollyKnown() {
		evaluation.WhyUnknown = wording.Mask(p, explainUnknown(e))
	}
	return evaluation, nil
}

// objectAt lists the blocks of the configuration only if no resource has the address.
func objectAt(in *input, address string) (object, error) {
	if address == "" {
		return wholePlan(), nil
	}
	if resource := in.resourceAt(address); resource != nil {
		return object{resource: resource}, nil
	}
	var addresses []string
	for _, o := range listObjects(in, func(string) bool { return true }) {
		if o.resource.Address == address && o.resource.Deposed == "" {
			return o, nil
		}
		addresses = append(addresses, o.resource.Address)
	}
	hint := suggest.Sentence(address, slices.Values(addresses))
	isSameBlock := func(other string) bool { return addrs.WithoutKeys(other) == addrs.WithoutKeys(address) }
	if i := slices.IndexFunc(addresses, isSameBlock); i >= 0 {
		hint = fmt.Sprintf(" Name one instance, such as %s.", addresses[i])
	}
	return object{}, fmt.Errorf("the plan has nothing at %s.%s", address, hint)
}

// markHidden marks each part of shown that is unknown only because secrets were kept from it. Marks alone would not
// tell, since try drops them.
func markHidden(shown, actual cty.Value) cty.Value {
	plain, _ := actual.Unmark()
	switch {
	case shown.IsMarked():
		return cty.DynamicVal.Mark(plan.Sensitive)
	case !shown.IsKnown() && plain.IsKnown():
		return cty.DynamicVal.Mark(plan.Sensitive)
	case shown.IsWhollyKnown() || !shown.IsKnown():
		return shown
	case shown.Type().IsObjectType() || shown.Type().IsMapType():
		attributes := shown.AsValueMap()
		for name, attribute := range attributes {
			attributes[name] = markHidden(attribute, expr.Field(plain, name))
		}
		return cty.ObjectVal(attributes)
	}
	elements := shown.AsValueSlice()
	for i, element := range elements {
		counterpart, _ := hcl.Index(plain, cty.NumberIntVal(int64(i)), nil)
		elements[i] = markHidden(element, counterpart)
	}
	return cty.TupleVal(elements)
}
