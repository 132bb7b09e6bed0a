package redact

import (
	"regexp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// A view is a text as some reader would see it, so that a secret cannot hide behind an escape.
type view struct {
	text string
	// walk visits the original in pieces, with what each piece reads as.
	walk func(visit func(original, read string))
}

// escapeReader returns the length and the meaning of the escape that text starts with, if any.
type escapeReader func(text string) (length int, read string)

// viewsOf returns the text as a terminal shows it, and as jsondecode would read it, where that may differ from the
// text.
func viewsOf(text string) (views []view) {
	if strings.ContainsAny(text, "\x00\x1b") {
		views = append(views, newView(text, "\x00\x1b", readInvisible))
	}
	if strings.Contains(text, `\`) {
		views = append(views, newView(text, `\`, readJSONEscape))
	}
	return views
}

func newView(text, starters string, readEscape escapeReader) view {
	walk := func(visit func(original, read string)) {
		for rest := text; rest != ""; {
			length := strings.IndexAny(rest, starters)
			if length < 0 {
				length = len(rest)
			}
			read := rest[:length]
			if length == 0 {
				length, read = readEscape(rest)
			}
			visit(rest[:length], read)
			rest = rest[length:]
		}
	}
	var seen strings.Builder
	walk(func(_, read string) { seen.WriteString(read) })
	return view{text: seen.String(), walk: walk}
}

// hide sets the bytes of the original in hidden that read as the bytes of the view in found.
func (v view) hide(hidden, found []bool) {
	inOriginal, inView := 0, 0
	v.walk(func(original, read string) {
		plain := original == read
		startsInSecret := inView < len(found) && found[inView]
		// What reads as nothing is hidden only between two bytes of a secret.
		isInSecret := startsInSecret && (read != "" || inView > 0 && found[inView-1])
		for i := range len(original) {
			switch {
			case plain:
				hidden[inOriginal+i] = hidden[inOriginal+i] || found[inView+i]
			case isInSecret:
				hidden[inOriginal+i] = true
			}
		}
		inOriginal, inView = inOriginal+len(original), inView+len(read)
	})
}

var colourCode = regexp.MustCompile(`^\x1b\[[0-9;?]*[A-Za-z]`)

// readInvisible drops a colour code, or a NUL such as UTF-16 without a byte-order mark has.
func readInvisible(text string) (int, string) {
	const longestColourCode = 64

	return max(1, len(colourCode.FindString(text[:min(len(text), longestColourCode)]))), ""
}

var surrogatePair = regexp.MustCompile(`(?i)^\\ud[89ab]..\\ud[c-f]..`)

func readJSONEscape(text string) (int, string) {
	length := len(`\n`)
	if strings.HasPrefix(text, `\u`) {
		length = max(len(`\u0000`), len(surrogatePair.FindString(text[:min(len(text), len(`\u0000\u0000`))])))
	}
	read, err := jsontext.AppendUnquote(nil, `"`+text[:min(length, len(text))]+`"`)
	if err != nil {
		return 1, `\`
	}
	return length, string(read)
}
