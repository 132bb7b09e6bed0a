package rules

import (
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
)

// addressIndex finds which of many selectors match an address, without trying each pattern.
// A pattern with a wildcard is filed under its fixed start or its fixed end, whichever is longer.
type addressIndex struct {
	literal  map[string][]int
	wildcard map[anchor]map[string][]numberedPattern
}

// anchor is a number of bytes at one end of a text.
type anchor struct {
	length int
	atEnd  bool
}

func (a anchor) of(text string) string {
	length := min(a.length, len(text))
	if a.atEnd {
		return text[len(text)-length:]
	}
	return text[:length]
}

type numberedPattern struct {
	hclfile.Pattern
	selector int
}

// add takes a selector that is not set to match everything.
func (x *addressIndex) add(selector int, patterns hclfile.Patterns) {
	if patterns == nil {
		patterns = hclfile.Patterns{"*"}
	}
	if x.literal == nil {
		x.literal, x.wildcard = map[string][]int{}, map[anchor]map[string][]numberedPattern{}
	}
	for _, pattern := range patterns {
		text := string(pattern)
		if pattern.Literal() {
			x.literal[text] = append(x.literal[text], selector)
			continue
		}
		start, end := strings.IndexByte(text, '*'), len(text)-1-strings.LastIndexByte(text, '*')
		at := anchor{length: max(start, end), atEnd: end > start}
		if x.wildcard[at] == nil {
			x.wildcard[at] = map[string][]numberedPattern{}
		}
		x.wildcard[at][at.of(text)] = append(x.wildcard[at][at.of(text)], numberedPattern{pattern, selector})
	}
}

// find returns the selectors that match the address, in order.
func (x *addressIndex) find(address string) (selectors []int) {
	if x.literal == nil {
		return nil
	}
	forms := formsOf(address)
	for _, name := range slices.Concat(forms.own, forms.modules) {
		selectors = append(selectors, x.literal[name]...)
	}
	for at, patterns := range x.wildcard {
		for _, name := range forms.own {
			for _, pattern := range patterns[at.of(name)] {
				if pattern.Match(name) {
					selectors = append(selectors, pattern.selector)
				}
			}
		}
	}
	slices.Sort(selectors)
	return slices.Compact(selectors)
}
