package redact

import (
	"slices"
	"strings"
)

// An outline finds a secret under an escaping that we do not know. Shells, HTML and programming languages each
// rewrite special characters in their own way, but they leave the letters and digits between them alone.
type outline struct {
	// runs are those letters and digits, and gaps[i] is what the secret has between runs[i] and runs[i+1].
	runs, gaps []string
}

const (
	// shortestOutline is how many bytes the runs must have in all. Fewer would be found in any text.
	shortestOutline = 4
	// longestEscape is how many bytes one byte of a gap may turn into, as in a quote that is escaped twice over.
	longestEscape = 16
)

// outlinesOf returns the outline of a secret. One with letters beyond ASCII has two, since only some programs escape
// those.
func outlinesOf(secret string) (outlines []outline) {
	for _, isKept := range []func(rune) bool{isASCIILetterOrDigit, isLetterOrDigit} {
		o := outline{runs: strings.FieldsFunc(secret, func(r rune) bool { return !isKept(r) })}
		if len(strings.Join(o.runs, "")) < shortestOutline {
			continue
		}
		needsNoEscape, isRepeated := o.runs[0] == secret, outlines != nil && slices.Equal(outlines[0].runs, o.runs)
		if needsNoEscape || isRepeated {
			continue
		}
		o.gaps = strings.FieldsFunc(strings.TrimFunc(secret, func(r rune) bool { return !isKept(r) }), isKept)
		outlines = append(outlines, o)
	}
	return outlines
}

// find marks each place from the first run to the last.
func (o outline) find(text string, truncated bool, mark func(start, end int)) {
	for from := 0; ; {
		offset := strings.Index(text[from:], o.runs[0])
		if offset < 0 {
			return
		}
		start := from + offset
		mark(start, o.end(text, start, truncated))
		from = start + 1
	}
}

// end returns where the secret whose first run is at start ends, or start if the rest does not follow.
// It tries every place for a run, because a short one can also be a part of an escape, as 9 is of &#39;.
func (o outline) end(text string, start int, truncated bool) int {
	ends := []int{start + len(o.runs[0])}
	for i, gap := range o.gaps {
		run, widest := o.runs[i+1], longestEscape*len(gap)
		if ends = slices.DeleteFunc(ends, func(end int) bool { return !couldStartGap(text[end:], gap) }); len(ends) == 0 {
			return start
		}
		last := ends[len(ends)-1]
		if truncated && len(text)-last < widest+len(run) {
			return len(text)
		}
		var next []int
		for at := ends[0] + 1; at <= min(last+widest, len(text)); at++ {
			follows := func(end int) bool { return end < at && at-end <= widest && couldBeGap(text[end:at], gap) }
			if strings.HasPrefix(text[at:], run) && slices.ContainsFunc(ends, follows) {
				next = append(next, at+len(run))
			}
		}
		if ends = next; ends == nil {
			return start
		}
	}
	return ends[len(ends)-1]
}

// escapeStarters are the characters with which an escape can start, or which take the place of a space.
const escapeStarters = "\\&%`^+'\""

func couldStartGap(text, gap string) bool {
	return text != "" && (text[0] == gap[0] || strings.IndexByte(escapeStarters, text[0]) >= 0)
}

// couldBeGap keeps the secret "prod-db" from being found in "prod-eu-db" or in ["prod","db"]. A quote alone escapes
// only a quote.
func couldBeGap(text, gap string) bool {
	const quotes = `'"`

	isEscape := func(r rune) bool {
		return strings.ContainsRune(escapeStarters, r) && (!strings.ContainsRune(quotes, r) || strings.ContainsAny(gap, quotes))
	}
	// No escape adds a separator, and a match across one would join two values of a JSON output.
	for _, separators := range []string{",", " \t\r\n"} {
		if strings.ContainsAny(text, separators) && !strings.ContainsAny(gap, separators) {
			return false
		}
	}
	return text == gap || strings.ContainsFunc(text, isEscape)
}
