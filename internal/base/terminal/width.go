package terminal

import (
	"regexp"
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

var wordAndSpace = regexp.MustCompile(`(?:\["[^"]*"\]|[^ ])* ?`)

// Wrap breaks a line at spaces so that it fits, and indents what it carries over. It breaks no word and no
// instance key, and nothing at all if columns is 0.
func Wrap(line string, columns int, indent string) (lines []string) {
	var current strings.Builder
	used, hasWord := 0, false
	for _, word := range wordAndSpace.FindAllString(line, -1) {
		width := Width(strings.TrimSuffix(word, " "))
		if columns > 0 && hasWord && width > 0 && used+width > columns {
			lines = append(lines, strings.TrimRight(current.String(), " "))
			current.Reset()
			current.WriteString(indent)
			used = len(indent)
		}
		current.WriteString(word)
		used, hasWord = used+Width(word), hasWord || width > 0
	}
	return append(lines, current.String())
}
