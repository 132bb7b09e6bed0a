package plan

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
)

// secretSet is the content of [Secrets].
type secretSet struct {
	// values holds each sensitive string, and each sensitive number as Terraform prints it.
	values map[string]bool
	// addresses holds the keys in resources' addresses, and the parts between them. An address is never secret.
	addresses map[string]bool
	// copiers holds each terraform_data with a secret in its input, which Terraform repeats unmarked as its output.
	copiers map[string]bool
}

var everything = &mask{whole: true}

func (p *Plan) collectSecrets(set *secretSet) {
	resources := slices.Concat(p.Resources, p.Drift, p.ActionInvocations)
	for _, r := range resources {
		sensitive := r.sensitiveMask()
		set.addChange(&r.Change, sensitive)
		if r.Type == "terraform_data" && sensitive.part("input") != nil {
			set.copiers[r.Address] = true
		}
	}
	for _, output := range p.Outputs {
		set.addChange(output, parseMasks(output.sensitive[:]...))
	}
	for _, output := range p.priorOutputs {
		if output.Sensitive {
			set.addMasked(output.Value, everything)
		}
	}
	if mayHaveSensitive(p.sections["configuration"]) {
		p.collectDeclaredSecrets(set)
	}
	p.collectRemoteSecrets(set)
	if len(set.values) > 0 {
		for _, r := range resources {
			set.addAddress(r.Address)
			set.addresses[r.Type+"."+r.Name] = true
		}
	}
	p.collectReplaced(set)
}

// collectDeclaredSecrets adds what the sensitive variables and outputs of every module are known to hold.
func (p *Plan) collectDeclaredSecrets(set *secretSet) {
	for _, m := range p.Configuration().Modules {
		for _, variable := range m.Variables {
			if variable.Sensitive {
				set.addValue(variable.Default)
				p.collectExpression(set, m.Parent, m.Arguments[variable.Name])
			}
			if variable.Sensitive && m.Parent == nil {
				set.addMasked(p.variables[variable.Name].Value, everything)
			}
		}
		for _, output := range m.Outputs {
			if output.Sensitive {
				p.collectExpression(set, m, output.Expression)
			}
		}
	}
}

// collectExpression adds the value of an expression in a module, if it is a constant or only passes a variable on.
func (p *Plan) collectExpression(set *secretSet, m *Module, e *Expression) {
	for ; e != nil; m = m.Parent {
		set.addValue(e.Value())
		if len(e.References) != 1 || !strings.HasPrefix(e.References[0], "var.") {
			return
		}
		name := strings.TrimPrefix(e.References[0], "var.")
		if m.Parent == nil {
			set.addMasked(p.variables[name].Value, everything)
		}
		e = m.Arguments[name]
	}
}

func (s *secretSet) addChange(change *Change, sensitive *mask) {
	s.addMasked(change.before, sensitive)
	if change.Does != 0 {
		s.addMasked(change.after, sensitive)
	}
}

func (s *secretSet) addMasked(value raw, sensitive *mask) {
	if sensitive != nil {
		t := value.tokens()
		defer t.close()
		s.addNext(t, sensitive)
	}
}

func (s *secretSet) addNext(t *tokens, sensitive *mask) {
	switch kind := t.peek(); {
	case sensitive == nil:
		t.next()
	case sensitive.covers() || kind != '{' && kind != '[':
		s.addValue(nextValue(t, nil, nil))
	default:
		for key := range t.parts() {
			s.addNext(t, sensitive.part(key))
		}
	}
}

func (s *secretSet) addValue(value cty.Value) {
	switch value, _ = value.Unmark(); {
	case value.IsNull() || !value.IsKnown():
	case value.Type() == cty.String:
		s.values[value.AsString()] = true
	case value.Type() == cty.Number:
		s.values[numberText(value)] = true
	case value.CanIterateElements():
		hasKeys := value.Type().IsObjectType() || value.Type().IsMapType()
		for key, element := range value.Elements() {
			if hasKeys && !isAttributeName(key.AsString()) {
				s.addValue(key)
			}
			s.addValue(element)
		}
	}
}

// isAttributeName tells the names in a schema, such as "password", from the keys of a map, which can be secret.
// A plan does not tell objects from maps.
func isAttributeName(key string) bool {
	return len(key) < minAnywhere || strings.Trim(strings.ToLower(key), "abcdefghijklmnopqrstuvwxyz_") == ""
}

func (s *secretSet) addAddress(address string) {
	start := 0
	for step, end := range addrs.Steps(address) {
		if strings.HasPrefix(step, "[") {
			s.addresses[strings.TrimPrefix(address[start:end-len(step)], ".")] = true
			s.addresses[step] = true
			start = end
		}
	}
	s.addresses[strings.TrimPrefix(address[start:], ".")] = true
}

func (s *secretSet) addSet(other *secretSet) {
	maps.Copy(s.values, other.values)
	maps.Copy(s.addresses, other.addresses)
	maps.Copy(s.copiers, other.copiers)
}

// mayHaveSensitive is a quick test that spares decoding most configurations.
func mayHaveSensitive(configuration raw) bool {
	return bytes.Contains(configuration, []byte(`"sensitive"`))
}
