package plan

import (
	"bytes"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
)

// An unmarked copy of a secret can outlive the secret, as after a rotation that failed halfway. Nothing in the plan
// then says that the old value was one, but for the place where it stands.

// replacements finds the values that take turns with a secret.
type replacements struct {
	known *Secrets
	found *secretSet
}

// collectReplaced adds the other side of each attribute or output of which one side holds a secret.
func (p *Plan) collectReplaced(set *secretSet) {
	if len(set.values) == 0 {
		return
	}
	r := replacements{known: &Secrets{collect: func(known *secretSet) { known.addSet(set) }}, found: set}
	r.known.content()
	for _, resource := range slices.Concat(p.Resources, p.Drift) {
		if resource.Does.Any(Update | Replace) {
			r.compare(resource.before, resource.after)
		}
		if resource.Does.Any(Update|Delete) && len(set.copiers) > 0 {
			r.addOldCopies(p, resource)
		}
	}
	for _, output := range p.Outputs {
		r.compare(output.before, output.after)
	}
}

func (r replacements) compare(before, after raw) {
	switch {
	case before.isNull() || after.isNull() || bytes.Equal(before, after):
	case before[0] == '{' && after[0] == '{':
		earlier := map[string]raw{}
		for name, value := range before.members() {
			earlier[string(name)] = value
		}
		for name, value := range after.members() {
			r.compare(earlier[string(name)], value)
		}
	case before[0] == '[' && after[0] == '[':
		was, is := elementsOnlyIn(before, after), elementsOnlyIn(after, before)
		for i := range min(len(was), len(is)) {
			r.compare(was[i], is[i])
		}
	default:
		r.addCounterpart(before, after)
		r.addCounterpart(after, before)
	}
}

func elementsOnlyIn(list, other raw) []raw {
	shared := map[string]bool{}
	for _, element := range other.elements() {
		shared[string(element)] = true
	}
	return slices.DeleteFunc(list.elements(), func(element raw) bool { return shared[string(element)] })
}

// addCounterpart adds what one side has in the place of a secret that only the other side holds.
func (r replacements) addCounterpart(holder, other raw) {
	isGone := func(secret string) bool { return !strings.Contains(other.text(), secret) }
	f := r.known.search()
	if text := holder.text(); f != nil && text != "" && other.text() != "" {
		first, last := len(text), 0
		for start, end := range f.find(text) {
			if isGone(text[start:end]) {
				first, last = min(first, start), max(last, end)
			}
		}
		// The text around the secret stays readable, as the rest of a URL or a script does.
		if first < last {
			r.found.values[strings.TrimSuffix(strings.TrimPrefix(other.text(), text[:first]), text[last:])] = true
			return
		}
	}
	for text := range textsIn(holder) {
		if r.known.content().values[text] && isGone(text) || other.text() == "" && r.known.appearIn(text) {
			r.found.addMasked(other, everything)
			return
		}
	}
}

// addOldCopies covers an argument that takes the output of a terraform_data with a secret, where there is no new
// value to compare with: it is not known yet, or the resource is deleted.
func (r replacements) addOldCopies(p *Plan, resource *Resource) {
	add := func(name string) {
		old, lacking := resource.before.member(name), parseMasks(resource.afterUnknown).part(name)
		if resource.after.isNull() {
			lacking = everything
		}
		copies := &secretSet{values: map[string]bool{}}
		copies.addMasked(old, lacking)
		for text := range copies.values {
			// A text with a current secret is not out of date, and the rest of it stays readable.
			if !r.known.appearIn(text) {
				r.found.values[text] = true
			}
		}
	}
	if block := p.Configuration().Block(resource.Address); block != nil {
		for name, argument := range block.Arguments {
			if slices.ContainsFunc(argument.AllReferences(), func(reference string) bool {
				copier, isOutput := strings.CutSuffix(reference, ".output")
				return isOutput && r.found.copiers[addrs.Within(resource.Module, copier)]
			}) {
				add(name)
			}
		}
	} else if resource.Type == "terraform_data" && slices.ContainsFunc(resource.DependsOn, func(address string) bool { return r.found.copiers[address] }) {
		add("input")
		add("triggers_replace")
	}
}

// textsIn returns the strings and numbers in a value.
func textsIn(value raw) map[string]bool {
	set := &secretSet{values: map[string]bool{}}
	set.addMasked(value, everything)
	return set.values
}
