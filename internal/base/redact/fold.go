package redact

import "strings"

// A long line is folded at its spaces, as by yamlencode. The line breaks may then be escaped, indented, or shown as a
// diff. So the search also compares a secret and a text with each such gap read as one space.

const (
	whiteSpace  = " \t\r\n"
	gapStarters = whiteSpace + `\`
)

// spellUnfolded adds the spellings of a line that can be folded, as [unfoldedViews] reads them.
func spellUnfolded(line string, add func(string)) {
	if line = strings.TrimSpace(line); len(line) < MinWord || !strings.ContainsAny(line, whiteSpace) {
		return
	}
	spellEscaped(line, func(spelling string) {
		if !strings.ContainsAny(spelling, gapStarters) {
			return
		}
		if unfolded := strings.TrimSpace(newView(spelling, gapStarters, gapReader("")).text); len(unfolded) >= MinWord {
			add(unfolded)
		}
	})
}

// unfoldedViews returns the text with a space for each gap. A diff has two views, before and after the change.
func unfoldedViews(text string) (views []view) {
	if strings.ContainsAny(text, gapStarters) {
		views = append(views, newView(text, gapStarters, gapReader("+ ")))
	}
	if strings.Contains(text, "\n") {
		views = append(views, newView(text, gapStarters, gapReader("- ")))
	}
	return views
}

// gapReader reads white space, its escapes and the signs of a diff. A line with the skipped sign is part of the gap.
func gapReader(skippedSign string) escapeReader {
	return func(text string) (int, string) {
		rest, startsLine := text, false
		for rest != "" {
			escaped := strings.TrimLeft(rest, `\`)
			switch isEscape := len(escaped) < len(rest); {
			case escaped != "" && strings.IndexByte(whiteSpace, escaped[0]) >= 0:
				rest, startsLine = escaped[1:], startsLine || escaped[0] == '\n'
			case isEscape && escaped != "" && strings.IndexByte("nrt", escaped[0]) >= 0:
				rest = escaped[1:]
			case startsLine && strings.HasPrefix(rest, skippedSign) && skippedSign != "":
				_, rest, _ = strings.Cut(rest, "\n")
			case startsLine && (strings.HasPrefix(rest, "+ ") || strings.HasPrefix(rest, "- ")):
				rest, startsLine = rest[2:], false
			case len(rest) == len(text):
				backslashes := len(rest) - len(escaped)
				return backslashes, text[:backslashes]
			default:
				return len(text) - len(rest), " "
			}
		}
		return len(text), " "
	}
}
