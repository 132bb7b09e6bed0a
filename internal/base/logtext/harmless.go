// Package logtext makes text from users and programs safe to show in a terminal or a CI log.
package logtext

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

var colorCodes = regexp.MustCompile("\x1b\\[[0-9;]*m")

// Harmless returns text that a CI agent and a terminal will only display. It must be given whole lines.
//
// A space breaks up each logging command: "##vso [", "## [", and ": :" at the start of a line.
// Every line end becomes LF, colour codes are dropped, and other control characters are spelt out,
// which also disarms GitLab's section markers.
func Harmless(text string) string {
	text = strings.ReplaceAll(strings.ReplaceAll(WithoutColor(text), "\r\n", "\n"), "\r", "\n")
	return Disarm(text, func(r rune) string {
		if r == '[' || r == ':' {
			return " " + string(r)
		}
		return UnicodeEscape(r)
	})
}

// WithoutColor drops the codes that colour a text in a terminal.
func WithoutColor(text string) string {
	if !strings.Contains(text, "\x1b") {
		return text
	}
	return colorCodes.ReplaceAllString(text, "")
}

// OneLine is [Harmless] for a name or a title, which must not start a line of its own.
func OneLine(text string) string {
	return strings.ReplaceAll(Harmless(text), "\n", " ")
}

// Shorten cuts a text that is longer than limit bytes, between two characters, and marks the cut.
func Shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "..."
}

// UnicodeEscape spells a character as JSON does.
func UnicodeEscape(r rune) string {
	return fmt.Sprintf(`\u%04x`, r)
}

// Disarm passes through escape each control character, and each character that would complete
// the opening of a logging command. Invalid UTF-8 becomes U+FFFD.
func Disarm(text string, escape func(rune) string) string {
	text = strings.ToValidUTF8(text, "\uFFFD")
	var out strings.Builder
	var scanner commandScanner
	copied := 0
	for i, r := range text {
		if scanner.completes(r) || isControl(r) {
			out.WriteString(text[copied:i])
			out.WriteString(escape(r))
			copied = i + len(string(r))
		}
	}
	if copied == 0 {
		return text
	}
	out.WriteString(text[copied:])
	return out.String()
}

func isControl(r rune) bool {
	if r <= '~' {
		return r < ' ' && r != '\n' && r != '\t'
	}
	return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// commandScanner finds "##[" and "##word[" anywhere, and "::" at the start of a line.
//
// It skips everything but printable ASCII. GitHub's runner trims any Unicode white space, and both
// agents search with .NET's linguistic comparison, which skips zero-width and many other characters.
type commandScanner struct {
	hashes  int  // in the latest run of them, if only letters have followed
	letters bool // whether any have
	colons  int  // that open the line
	midLine bool // whether anything else has been seen on it
}

func (s *commandScanner) completes(r rune) bool {
	switch {
	case r == '\n':
		*s = commandScanner{}
	case r < ' ' || r > '~':
	case r == '#':
		if s.letters {
			s.hashes = 0
		}
		*s = commandScanner{hashes: s.hashes + 1, midLine: true}
	case r == ':' && !s.midLine:
		s.colons++
		return s.colons == 2
	case r == ' ' && !s.midLine && s.colons == 0:
	case unicode.IsLetter(r):
		s.letters, s.midLine = true, true
	default:
		opens := r == '[' && s.hashes >= 2
		*s = commandScanner{midLine: true}
		return opens
	}
	return false
}
