package hclfile

import (
	"slices"
	"strings"
)

// Pattern is text in which "*" stands for any characters, dots and slashes included. Nothing else is special.
type Pattern string

// Literal reports whether the pattern has no wildcard.
func (p Pattern) Literal() bool {
	return !strings.Contains(string(p), "*")
}

// Match reports whether the pattern matches all of text.
func (p Pattern) Match(text string) bool {
	piece, rest, more := strings.Cut(string(p), "*")
	text, found := strings.CutPrefix(text, piece)
	if !more {
		return found && text == ""
	}
	for found {
		if piece, rest, more = strings.Cut(rest, "*"); !more {
			return strings.HasSuffix(text, piece)
		}
		_, text, found = strings.Cut(text, piece)
	}
	return false
}

// Patterns is a selector. One that is not set is nil, and selects everything.
type Patterns []Pattern

// Select reports whether the selector is not set, or has a pattern that matches text.
func (p Patterns) Select(text string) bool {
	return p == nil || slices.ContainsFunc(p, func(pattern Pattern) bool { return pattern.Match(text) })
}
