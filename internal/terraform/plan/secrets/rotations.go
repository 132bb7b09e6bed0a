package secrets

import (
	"bytes"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/rawjson"
)

// rotations finds earlier and later values of secrets: if an attribute holds a secret before or after a change, its
// other value is secret too. An unmarked copy can outlive the secret, as after a rotation that failed halfway, and
// then only its place shows what it is.
type rotations struct {
	// known holds the secrets from before the search, so that the order of the changes does not matter.
	known *Set
	found *collection
}

func newRotations(c *collection) rotations {
	before := newCollection()
	before.addAll(c)
	return rotations{known: &Set{collect: func(known *collection) { known.addAll(before) }}, found: c}
}

func (r rotations) compare(before, after rawjson.Value) {
	switch {
	case before.IsNull() || after.IsNull() || bytes.Equal(before, after):
	case before[0] == '{' && after[0] == '{':
		earlier := map[string]rawjson.Value{}
		for name, value := range before.Members() {
			earlier[string(name)] = value
		}
		for name, value := range after.Members() {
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

func elementsOnlyIn(list, other rawjson.Value) []rawjson.Value {
	shared := map[string]bool{}
	for _, element := range other.Elements() {
		shared[string(element)] = true
	}
	return slices.DeleteFunc(list.Elements(), func(element rawjson.Value) bool { return shared[string(element)] })
}

// addCounterpart adds what one side has in the place of a secret that only the other side holds.
func (r rotations) addCounterpart(holder, other rawjson.Value) {
	text, otherText := holder.Text(), other.Text()
	kept := map[string]bool{otherText: true}
	for start, end := range r.known.inText().Find(otherText) {
		kept[otherText[start:end]] = true
	}
	if text != "" && otherText != "" {
		first, last := len(text), 0
		for start, end := range r.known.inText().Find(text) {
			if !kept[text[start:end]] {
				first, last = min(first, start), max(last, end)
			}
		}
		// The text around the secret stays readable, as the rest of a URL or a script does.
		if first < last {
			r.found.add(strings.TrimSuffix(strings.TrimPrefix(otherText, text[:first]), text[last:]))
			return
		}
	}
	for text := range textsIn(holder, rawjson.Everything) {
		isReplacedWhole := r.known.content().values[text] && !kept[text]
		if isReplacedWhole || otherText == "" && r.known.AppearIn(text) {
			r.found.addValues(other.Masked(rawjson.Everything))
			return
		}
	}
}

// addOldCopies adds the old value of each argument that takes the output of a terraform_data with a secret, where
// there is no new value to compare with: it is not known yet, or the resource is deleted.
func (r rotations) addOldCopies(resource Resource, references map[string][]string) {
	add := func(name string) {
		lacking := rawjson.ParseMasks(resource.AfterUnknown).Part(name)
		if resource.Change.After.IsNull() {
			lacking = rawjson.Everything
		}
		for text := range textsIn(resource.Change.Before.Member(name), lacking) {
			// A text with a current secret is not out of date, and the rest of it stays readable.
			if !r.known.AppearIn(text) {
				r.found.add(text)
			}
		}
	}
	isCopier := func(address string) bool { return r.found.copiers[address] }
	readsCopier := func(reference string) bool {
		block, isOutput := strings.CutSuffix(reference, ".output")
		return isOutput && isCopier(addrs.Within(resource.Module, block))
	}
	for name, ofArgument := range references {
		if slices.ContainsFunc(ofArgument, readsCopier) {
			add(name)
		}
	}
	if references == nil && resource.Type == "terraform_data" && slices.ContainsFunc(resource.DependsOn, isCopier) {
		add("input")
		add("triggers_replace")
	}
}
