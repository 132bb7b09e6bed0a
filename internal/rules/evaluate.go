package rules

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/suggest"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// Evaluation is what an expression comes to. Nothing in it reveals a secret.
type Evaluation struct {
	// Value has an unknown value with the mark [plan.Sensitive] in the place of each secret, and of whatever is computed from one.
	Value cty.Value
	// WhyUnknown is whole sentences, if a part of the value is unknown for another reason.
	WhyUnknown string
}

// Evaluate returns the value of an expression as a rule sees it for the thing at an address, or for the plan as a whole
// if that is empty. The expression can use the local values of declarations.
func Evaluate(declarations *Declarations, p *plan.Plan, facts Facts, address, text string) (Evaluation, error) {
	r := newReview(Policy{}, p, facts)
	o, err := r.objectAt(address)
	if err != nil {
		return Evaluation{}, err
	}
	rule := newRule(Assert, "eval")
	rule.Modes = []string{o.Mode}
	if rule.condition, err = compileText(declarations, rule, text); err != nil {
		return Evaluation{}, err
	}
	r.policy.Rules = []*Rule{rule}
	if err := errors.Join(r.checkParts(), r.checkRelations()); err != nil {
		return Evaluation{}, err
	}

	s, e, self := &subject{object: o, worker: r.newWorker()}, rule.condition, currentSide(o.Resource)
	actual, diags := evaluate(e.syntax, s.scope(e, self, withSecrets))
	if s.noteFatal(diags) {
		return Evaluation{}, s.fatal
	} else if diags.HasErrors() {
		return Evaluation{}, errors.New(r.publish(s.explainError(e, self, diags)))
	}
	shown, diags := evaluate(e.syntax, s.scope(e, self, withoutSecrets))
	if diags.HasErrors() {
		shown = cty.DynamicVal
	}
	evaluation := Evaluation{Value: markHidden(shown, actual)}
	if !actual.IsWhollyKnown() {
		evaluation.WhyUnknown = r.publish(s.explainUnknown([]*expression{e}, self))
	}
	return evaluation, nil
}

func (r *review) objectAt(address string) (object, error) {
	var addresses []string
	for _, name := range modeNames {
		objects := resourceObjects(r.plan.Resources)
		if modes[name].list != nil {
			objects = modes[name].list(r)
		}
		for _, o := range objects {
			if o.Address == address && o.Deposed == "" {
				return o, nil
			}
			addresses = append(addresses, o.Address)
		}
	}
	hint := suggest.Sentence(address, slices.Values(addresses))
	if i := slices.IndexFunc(addresses, func(other string) bool { return addrs.WithoutKeys(other) == addrs.WithoutKeys(address) }); i >= 0 {
		hint = fmt.Sprintf(" Name one instance, such as %s.", addresses[i])
	}
	return object{}, fmt.Errorf("the plan has nothing at %s.%s", address, hint)
}

func compileText(declarations *Declarations, rule *Rule, text string) (*expression, error) {
	const name = "expression"
	files := map[string]*hcl.File{name: {Bytes: []byte(text)}}
	syntax, diags := hclsyntax.ParseExpression([]byte(text), name, hcl.InitialPos)
	if diags.HasErrors() {
		return nil, hclfile.Render(diags, files)
	}
	d := &decoder{Declarations: declarations}
	e := d.compile(name, syntax, d.ContextOf(syntax.Range()), rule)
	return e, hclfile.Render(d.diags, files)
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
			attributes[name] = markHidden(attribute, field(plain, name))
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
