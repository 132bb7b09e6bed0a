// Package redact finds secrets in text, in the spellings in which they get printed, and hides them.
//
// There are two kinds of text. [ForOutput] is for what any program or server printed, given the few values that a user
// has called secret: nobody knows how they were escaped, so every likely match is hidden. [ForReport] is for what
// Terraform and tfassert print, given every secret in a plan: many are short or common, so a match must stand out.
package redact

import (
	"iter"
	"slices"
	"strings"
)

// A short secret, such as "1" or "prod", is also part of much innocent text. Hiding it there would garble a report,
// and the gaps would show what the secret is.
const (
	// MinAnywhere is the length in bytes from which [ForReport] finds a secret inside other words.
	MinAnywhere = 8
	// MinWord is the length from which it finds a secret as a whole word. A shorter one is found only between quotes.
	MinWord = 4
)

// Secrets finds a set of secrets. It is safe for concurrent use, and nil finds nothing.
type Secrets struct {
	index *index
	// outlines may be nil.
	outlines *outlines
	// accepts judges a match by the text around it. If it is nil, every match counts.
	accepts func(text string, start, end int) bool

	// unfolded finds the secrets that have spaces, in [unfoldedViews]. It may be nil.
	unfolded *Secrets

	// The rest is set only by ForOutput.
	decodesText bool
	spellings   []string
}

// ForOutput finds secrets of any length anywhere, under any escaping, and through colour codes.
// White space around a value is not part of the secret. A literal, which must not be empty, has no other spellings.
func ForOutput(values []string, literals ...string) *Secrets {
	s := Secrets{decodesText: true, spellings: slices.Clone(literals)}
	add := func(spelling string) { s.spellings = append(s.spellings, spelling) }
	var trimmed []string
	for _, value := range values {
		if value = strings.TrimSpace(value); value == "" {
			continue
		}
		spellEscaped(value, add)
		spellLines(value, add)
		spellBase64(value, add)
		unix := strings.ReplaceAll(value, "\r\n", "\n")
		add(unix)
		add(strings.ReplaceAll(unix, "\n", "\r\n"))
		trimmed = append(trimmed, value)
	}
	if len(s.spellings) == 0 {
		return nil
	}
	s.index, s.outlines = newIndex(s.spellings), newOutlines(trimmed, shortestInOutput)
	return &s
}

// ForReport finds any number of secrets in one pass over a text. It skips a short secret inside a word, and a match
// for which isPublic returns true.
func ForReport(values iter.Seq[string], isPublic func(text string, start, end int) bool) *Secrets {
	var spellings, unfolded, outlined []string
	addOutlined := func(piece string) { outlined = append(outlined, piece) }
	addUnfolded := func(spelling string) { unfolded = append(unfolded, spelling) }
	add := func(spelling string) {
		if len(spelling) < MinWord {
			spelling = `"` + spelling + `"`
		}
		spellings = append(spellings, spelling)
	}
	for value := range values {
		if value == "" {
			continue
		}
		spellEscaped(value, add)
		// A document is printed value by value, and a line of it may hold only a name. The caller adds those values.
		if IsJSON(value) {
			spellUnfolded(value, addUnfolded)
		} else {
			spellLines(value, add)
			for line := range strings.Lines(value) {
				spellUnfolded(line, addUnfolded)
				cutInPieces(strings.TrimSpace(line), addOutlined)
			}
		}
		if len(value) >= MinAnywhere {
			spellBase64(value, add)
		}
	}
	if spellings == nil {
		return nil
	}
	s := &Secrets{index: newIndex(spellings), accepts: func(text string, start, end int) bool {
		return (end-start >= MinAnywhere || isWholeWord(text, start, end)) && !isPublic(text, start, end)
	}}
	s.outlines = newOutlines(outlined, shortestInReport)
	if unfolded != nil {
		s.unfolded = &Secrets{index: newIndex(unfolded), accepts: s.accepts}
	}
	return s
}

func isWholeWord(text string, start, end int) bool {
	isInsideWord := func(i int) bool {
		isInsideText := i > 0 && i < len(text)
		return isInsideText && isLetterOrDigit(rune(text[i-1])) && isLetterOrDigit(rune(text[i]))
	}
	// The letter of an escape such as \n is not part of the word after it.
	followsEscape := start >= 2 && text[start-2] == '\\'
	return (followsEscape || !isInsideWord(start)) && !isInsideWord(end)
}

// pieces yields the start and the end of the longest spelling of a secret at each offset that has one.
// A long secret comes in several pieces.
func (s *Secrets) pieces(text string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		if s == nil {
			return
		}
		foundUpTo := 0
		// A match that overlaps an earlier one is hidden with it, wherever it ends.
		accepts := func(start, end int) bool {
			return s.accepts == nil || start < foundUpTo || s.accepts(text, start, end)
		}
		for start := s.index.nextCandidate(text, 0); start < len(text); start = s.index.nextCandidate(text, start+1) {
			if end := s.index.longestAt(text, start, accepts); end > start {
				foundUpTo = max(foundUpTo, end)
				if !yield(start, end) {
					return
				}
			}
		}
	}
}

func (s *Secrets) findOutlines(text string, truncated bool, found func(start, end int)) {
	s.outlines.find(text, truncated, func(start, end int) {
		if s.accepts == nil || s.accepts(text, start, end) {
			found(start, end)
		}
	})
}

// AppearIn reports whether the text holds a secret of [ForReport].
func (s *Secrets) AppearIn(text string) bool {
	for range s.pieces(text) {
		return true
	}
	if s == nil {
		return false
	}
	isOutlined := false
	s.findOutlines(text, false, func(int, int) { isOutlined = true })
	if isOutlined || s.unfolded == nil {
		return isOutlined
	}
	return slices.ContainsFunc(unfoldedViews(text), func(v view) bool { return s.unfolded.AppearIn(v.text) })
}

// Find yields the start and the end of each run of text that belongs to a secret. Secrets that overlap or touch are
// one run.
func (s *Secrets) Find(text string) iter.Seq2[int, int] {
	return s.find(text, false)
}

func (s *Secrets) find(text string, truncated bool) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		if s == nil {
			return
		}
		hidden := s.secretBytes(text, truncated)
		if s.decodesText {
			for _, view := range viewsOf(text) {
				view.hide(hidden, s.secretBytes(view.text, truncated))
			}
		}
		if s.unfolded != nil {
			for _, view := range unfoldedViews(text) {
				view.hide(hidden, s.unfolded.secretBytes(view.text, false))
			}
		}
		for end := 0; end < len(hidden); end++ {
			start := end
			for end < len(hidden) && hidden[end] {
				end++
			}
			if end > start && !yield(start, end) {
				return
			}
		}
	}
}

// Hide replaces each run that [Secrets.Find] yields by the placeholder.
func (s *Secrets) Hide(text, placeholder string) string {
	return replace(text, s.find(text, false), placeholder, nil)
}

// HideExcept is [Secrets.Hide] but for the runs for which isPublic returns true.
func (s *Secrets) HideExcept(text, placeholder string, isPublic func(start, end int) bool) string {
	return replace(text, s.find(text, false), placeholder, isPublic)
}

// HideTruncated is [Secrets.Hide] for a program's output that was cut short. It also hides the start of a secret at the
// end.
func (s *Secrets) HideTruncated(text, placeholder string) string {
	return replace(text, s.find(text, true), placeholder, nil)
}

func replace(text string, runs iter.Seq2[int, int], placeholder string, isPublic func(start, end int) bool) string {
	var shown strings.Builder
	copied := 0
	for start, end := range runs {
		if isPublic == nil || !isPublic(start, end) {
			shown.WriteString(text[copied:start])
			shown.WriteString(placeholder)
			copied = end
		}
	}
	if copied == 0 {
		return text
	}
	shown.WriteString(text[copied:])
	// A piece of a long secret can end inside a character.
	return strings.ToValidUTF8(shown.String(), "")
}

// secretBytes reports for each byte of the text whether it belongs to a secret.
func (s *Secrets) secretBytes(text string, truncated bool) []bool {
	found := make([]bool, len(text))
	mark := func(start, end int) {
		for i := start; i < end; i++ {
			found[i] = true
		}
	}
	for start, end := range s.pieces(text) {
		mark(start, end)
	}
	s.findOutlines(text, truncated, mark)
	if truncated {
		mark(s.startOfCutSecret(text), len(text))
	}
	return found
}

// startOfCutSecret returns the earliest offset from which the text is the start of a secret, or else its length.
func (s *Secrets) startOfCutSecret(text string) int {
	start := len(text)
	// A cut through a character leaves the replacement character.
	intact := strings.TrimSuffix(text, "\uFFFD")
	for _, spelling := range s.spellings {
		for length := min(len(spelling), len(intact)); length > 0; length-- {
			if strings.HasSuffix(intact, spelling[:length]) {
				start = min(start, len(intact)-length)
				break
			}
		}
	}
	return start
}
