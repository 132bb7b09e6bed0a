package report

import (
	"strings"
	"unicode"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/logtext"
)

// markdownInline returns text that stays text in a table cell, or after the start of a line.
//
// Every word that is more than prose goes in a code span. Backslashes would not do: after parsing
// Markdown, GitHub and GitLab still turn text into links, mentions and emoji, but not inside code.
func markdownInline(text string) string {
	var out strings.Builder
	text = strings.TrimSpace(logtext.Harmless(text))
	for {
		end := strings.IndexAny(text, " \t\n`|")
		if end < 0 {
			writeWord(&out, text)
			return out.String()
		}
		writeWord(&out, text[:end])
		switch text[end] {
		case '\n':
			out.WriteString("<br>")
		case '`':
			out.WriteString("&#96;")
		case '|':
			out.WriteString("&#124;")
		default:
			out.WriteByte(' ')
		}
		text = text[end+1:]
	}
}

// paragraph returns a sentence as a paragraph, which its first characters cannot turn into a list, a rule
// or a quick action.
func paragraph(sentence string) string {
	text := markdownInline(logtext.OneLine(sentence))
	if rest := strings.TrimLeft(text, "0123456789"); rest != "" && strings.ContainsAny(rest[:1], "-+.)/") {
		text = text[:len(text)-len(rest)] + `\` + rest
	}
	return "\n" + text + "\n"
}

func writeWord(out *strings.Builder, word string) {
	body := strings.TrimRight(word, ".,:;")
	if isProse(body) {
		out.WriteString(word)
		return
	}
	out.WriteByte('`')
	out.WriteString(body)
	out.WriteByte('`')
	out.WriteString(word[len(body):])
}

func isProse(word string) bool {
	var previous rune
	for _, r := range word {
		decimalPoint := r == '.' && unicode.IsDigit(previous)
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) && !decimalPoint && !strings.ContainsRune(`-'"(),/%?=+`, r) {
			return false
		}
		previous = r
	}
	return true
}

// markdownBlock returns text as a fenced code block.
func markdownBlock(language, text string) string {
	const indent = "    "
	var out strings.Builder
	out.WriteString("```" + language + "\n")
	for line := range strings.Lines(strings.Trim(logtext.Harmless(text), "\n") + "\n") {
		// A line this far in cannot close the block. A longer fence would not do, since parsers cap its length.
		if !strings.HasPrefix(line, indent) && strings.HasPrefix(strings.TrimSpace(line), "```") {
			out.WriteString(indent)
		}
		// GitLab runs a comment's line such as /merge as a quick action. We do not rely on it to see the fence.
		if strings.HasPrefix(line, "/") {
			out.WriteByte(' ')
		}
		out.WriteString(line)
	}
	out.WriteString("```\n")
	return out.String()
}
