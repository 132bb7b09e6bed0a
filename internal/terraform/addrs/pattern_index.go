package addrs

import (
	"iter"
	"slices"
	"strings"
)

// PatternIndex finds which of many patterns match an address, without trying each. The zero value is empty.
//
// Each pattern is filed under the start or the end of one word that all of its matches have. A word is a name, or what
// stands between the punctuation of a key.
type PatternIndex struct {
	filed map[wordEnd]map[string][]indexedPattern
}

type indexedPattern struct {
	pattern Pattern
	id      int
}

// wordEnd is a number of bytes at one end of a word.
type wordEnd struct {
	length   int
	isSuffix bool
}

func (e wordEnd) of(word string) string {
	length := min(e.length, len(word))
	if e.isSuffix {
		return word[len(word)-length:]
	}
	return word[:length]
}

func words(text string) iter.Seq[string] {
	return strings.FieldsFuncSeq(text, func(r rune) bool { return r == '.' || r == '[' || r == ']' || r == '"' })
}

// Add files patterns under an id of the caller's choice.
func (x *PatternIndex) Add(id int, patterns ...Pattern) {
	if x.filed == nil {
		x.filed = map[wordEnd]map[string][]indexedPattern{}
	}
	for _, pattern := range patterns {
		end, text := x.bestPlace(pattern)
		if x.filed[end] == nil {
			x.filed[end] = map[string][]indexedPattern{}
		}
		x.filed[end][text] = append(x.filed[end][text], indexedPattern{pattern, id})
	}
}

// bestPlace returns the place that the fewest other patterns have, or the empty one if no word has a fixed end.
func (x *PatternIndex) bestPlace(pattern Pattern) (best wordEnd, text string) {
	for word := range words(string(pattern)) {
		pieces := strings.Split(word, "*")
		for _, end := range []wordEnd{{len(pieces[0]), false}, {len(pieces[len(pieces)-1]), true}} {
			isEmptier := len(x.filed[end][end.of(word)]) <= len(x.filed[best][text])
			if end.length > 0 && (text == "" || isEmptier) {
				best, text = end, end.of(word)
			}
		}
	}
	return best, text
}

// Find returns the ids of the patterns that match an address, in ascending order.
func (x *PatternIndex) Find(address string) (ids []int) {
	try := func(candidates []indexedPattern) {
		for _, candidate := range candidates {
			if candidate.pattern.Match(address) {
				ids = append(ids, candidate.id)
			}
		}
	}
	try(x.filed[wordEnd{}][""])
	for word := range words(address) {
		for end, byText := range x.filed {
			if end.length > 0 {
				try(byText[end.of(word)])
			}
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}
