package plan

import "github.com/zclconf/go-cty/cty"

// Secrets is a set of values that must not be published. It is safe for concurrent use, and nil is the empty set.
// The values are collected on first use, since most reviews print nothing that could hold one.
type Secrets struct {
	collect func(*secretSet)
	set     lazy[*secretSet]
	finder  lazy[*finder]
}

func (s *Secrets) content() *secretSet {
	return s.set.get(func() *secretSet {
		set := &secretSet{values: map[string]bool{}, addresses: map[string]bool{}, copiers: map[string]bool{}}
		s.collect(set)
		delete(set.values, "")
		s.collect = nil // It holds on to a whole plan.
		return set
	})
}

// Secrets returns every value that the plan calls sensitive anywhere: in a resource, an invocation, an output,
// or a variable of any module. It adds those that have lost their marks in another state, or in an earlier apply.
func (p *Plan) Secrets() *Secrets {
	return p.secrets.get(func() *Secrets { return &Secrets{collect: p.collectSecrets} })
}

// NewSecrets returns the strings and numbers in values, whatever their marks.
func NewSecrets(values ...cty.Value) *Secrets {
	return &Secrets{collect: func(set *secretSet) {
		for _, value := range values {
			set.addValue(value)
		}
	}}
}

// JoinSecrets returns the union of sets. It collects them now, so that it keeps no plan in memory.
func JoinSecrets(sets ...*Secrets) *Secrets {
	var contents []*secretSet
	for _, set := range sets {
		if set != nil {
			contents = append(contents, set.content())
		}
	}
	return &Secrets{collect: func(union *secretSet) {
		for _, content := range contents {
			union.addSet(content)
		}
	}}
}

// SecretsIn returns those in the output of "show -json", even for a plan that errored or cannot be reviewed.
func SecretsIn(shown []byte, origin Origin) *Secrets {
	parts, _, err := readSections(skipSpace(withoutLogLines(shown)))
	if err != nil {
		return nil
	}
	doc, err := parts.decode()
	if err != nil {
		return nil
	}
	p, err := doc.plan()
	if err != nil {
		return nil
	}
	p.Origin = origin
	return p.Secrets()
}

// Redact replaces each secret in a value of this plan by an unknown value, so that nothing computed from
// the result can reveal one. A value is also a secret if it holds one that the plan marks elsewhere: providers copy
// values from one attribute to another, and Terraform does not follow them.
func (p *Plan) Redact(value cty.Value) cty.Value {
	switch ty := value.Type(); {
	case value.IsMarked():
	case value.IsNull() || !value.IsKnown():
		return value
	case ty.IsObjectType() || ty.IsMapType():
		attributes := map[string]cty.Value{}
		for name, attribute := range value.AsValueMap() {
			if p.Secrets().appearIn(name) {
				return cty.DynamicVal.Mark(Sensitive)
			}
			attributes[name] = p.Redact(attribute)
		}
		return cty.ObjectVal(attributes)
	case value.CanIterateElements():
		elements := value.AsValueSlice()
		for i, element := range elements {
			elements[i] = p.Redact(element)
		}
		return cty.TupleVal(elements)
	case !p.lacksMasks && !p.Secrets().include(value):
		return value
	}
	return cty.DynamicVal.Mark(Sensitive)
}

// include takes a known string, number or bool.
func (s *Secrets) include(value cty.Value) bool {
	switch value.Type() {
	case cty.String:
		return s.content().values[value.AsString()] || s.appearIn(value.AsString())
	case cty.Number:
		return s.appearIn(numberText(value))
	}
	return false
}

func numberText(number cty.Value) string {
	return number.AsBigFloat().Text('f', -1)
}
