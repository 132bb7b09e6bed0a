package secrets

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/redact"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/rawjson"
)

// A secret that is cut at its spaces or slashes leaves words that the search does not know. They are too like other
// words to be hidden everywhere, so they are looked for only in a command's output and in keys that a secret may reach.

// wordsOf leaves out the words that are too short for the search to find.
func wordsOf(text string) []string {
	isBreak := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	words := strings.FieldsFunc(strings.ToLower(text), isBreak)
	return slices.DeleteFunc(words, func(word string) bool { return len(word) < redact.MinWord })
}

// partFinder returns a function that reports whether a text has a word of a secret, in any case.
func (c *collection) partFinder() func(text string) bool {
	parts := sync.OnceValue(func() map[string]bool {
		parts := map[string]bool{}
		for secret := range c.values {
			// The values in JSON are secrets of their own, and its keys are not.
			if !redact.IsJSON(secret) {
				for _, word := range wordsOf(secret) {
					parts[word] = true
				}
			}
		}
		return parts
	})
	return func(text string) bool {
		return slices.ContainsFunc(wordsOf(text), func(word string) bool { return parts()[word] })
	}
}

// addPrintedParts adds each line of a command's output that has a part of a secret, as when a shell has split one that
// had no quotes around it. The provider masks only the whole.
func (c *collection) addPrintedParts(resources []Resource) {
	printed := map[string]bool{}
	for _, r := range resources {
		if r.Type != gate.Command {
			continue
		}
		for _, name := range []string{"stdout", "stderr", "results"} {
			maps.Copy(printed, textsIn(r.Change.After.Member(name), rawjson.Everything))
		}
	}
	hasPart, known := c.partFinder(), sync.OnceValue(c.finder)
	for text := range printed {
		if redact.IsJSON(text) {
			continue
		}
		for _, line := range linesOf(text) {
			if !isIdentifier(line) && hasPart(known().Hide(line, "")) {
				c.addTraced(line)
			}
		}
	}
}

// eachKey visits the keys in a value, at any depth.
func eachKey(value rawjson.Value, visit func(key string)) {
	switch {
	case value.IsNull():
	case value[0] == '[':
		for _, element := range value.Elements() {
			eachKey(element, visit)
		}
	case value[0] == '{':
		for key, member := range value.Members() {
			visit(string(key))
			eachKey(member, visit)
		}
	}
}
