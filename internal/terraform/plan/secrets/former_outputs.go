package secrets

import (
	"maps"
	"strings"
	"unicode"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/redact"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/rawjson"
)

// publicOutputs holds what was read, earlier and for this plan, of the outputs that their owners' files show to be
// public. Those files say nothing of a former value, which may have been a secret.
type publicOutputs struct{ former, present []rawjson.Value }

// outdated returns what only the former values hold, but for identifiers.
func (p publicOutputs) outdated() *collection {
	c, isPresent := newCollection(), map[string]bool{}
	for _, value := range p.present {
		isPresent[string(value)] = true
	}
	for _, value := range p.former {
		if !isPresent[string(value)] {
			c.addMaps(value.Cty(nil, nil), Unknown)
			maps.Copy(c.values, linesIn(value))
		}
	}
	if len(c.values)+len(c.maps) == 0 {
		return c
	}
	maps.DeleteFunc(c.values, func(line string, _ bool) bool { return isIdentifier(line) })
	former := c.finder()
	for _, value := range p.present {
		for line := range linesIn(value) {
			delete(c.values, line)
			for start, end := range former.Find(line) {
				delete(c.values, line[start:end])
			}
		}
		for _, part := range cty.DeepValues(value.Cty(nil, nil)) {
			if part.Type().IsObjectType() {
				delete(c.maps, part.GoString())
			}
		}
	}
	for line := range c.values {
		if isShort(line) {
			c.traced[line] = true
		}
	}
	return c
}

// linesIn splits a value as the search does, so that a line or a part of JSON that has not changed stays readable.
func linesIn(value rawjson.Value) map[string]bool {
	lines := map[string]bool{}
	for text := range textsIn(value, rawjson.Everything) {
		if !redact.IsJSON(text) {
			for _, line := range linesOf(text) {
				lines[line] = true
			}
		}
	}
	return lines
}

// linesOf returns the lines of a text without the white space around them. Of several, it skips those such as "{".
func linesOf(text string) (lines []string) {
	isWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line == text || strings.ContainsFunc(line, isWord) {
			lines = append(lines, line)
		}
	}
	return lines
}
