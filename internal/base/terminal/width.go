package terminal

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

const ellipsis = "..."

// Width returns how many columns of a terminal a line takes.
func Width(text string) int {
	columns := 0
	for _, r := range text {
		columns += runeWidth(r)
	}
	return columns
}

func runeWidth(r rune) int {
	if r < utf8.RuneSelf {
		return 1
	}
	if unicode.In(r, unicode.Mn, unicode.Cf) {
		return 0
	}
	if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
		return 2
	}
	return 1
}

// Pad fills text with spaces up to a width.
func Pad(text string, columns int) string {
	return text + strings.Repeat(" ", max(0, columns-Width(text)))
}

// KeepStart cuts off what does not fit.
func KeepStart(text string, columns int) string {
	for i, r := range text {
		if columns -= runeWidth(r); columns < 0 {
			return text[:i]
		}
	}
	return text
}

// KeepEnd shortens a name or an address, whose end tells it from its neighbours.
func KeepEnd(text string, columns int) string {
	excess := Width(text) - columns
	if excess <= 0 {
		return text
	}
	excess += len(ellipsis)
	for i, r := range text {
		if excess <= 0 {
			return ellipsis + text[i:]
		}
		excess -= runeWidth(r)
	}
	return ellipsis
}
