package redact

import (
	"slices"
	"strings"
)

// outlines finds secrets under an escaping that we do not know. Shells, HTML and programming languages each rewrite
// special characters in their own way, but they leave the letters and digits between them alone.
//
// The outline of a secret is those runs of letters and digits, and the gaps between them. Outlines that start alike
// share a branch of one tree, so that a search does not try them one by one.
type outlines struct {
	// root is the empty gap before the first runs. starts finds the offsets at which one of those may stand.
	root   gap
	starts *index
	runs   map[branch]*run
}

type gap struct {
	text string
	// lengths holds those of the runs that follow.
	lengths []int
}

type run struct {
	gaps   []*gap
	isLast bool
}

type branch struct {
	after *gap
	run   string
}

const (
	// shortestInOutput and shortestInReport are how many bytes the runs must have in all. Fewer would be found in any
	// text.
	shortestInOutput = 4
	shortestInReport = 6
	// longestEscape is how many bytes one byte of a gap may turn into, as in a quote that is escaped twice over.
	longestEscape = 16
)

// newOutlines returns nil if no secret has an outline. One with letters beyond ASCII has two, since only some programs
// escape those.
func newOutlines(secrets []string, shortest int) *outlines {
	o := &outlines{runs: map[branch]*run{}}
	var firstRuns []string
	for _, secret := range secrets {
		for _, isKept := range []func(rune) bool{isASCIILetterOrDigit, isLetterOrDigit} {
			isSpecial := func(r rune) bool { return !isKept(r) }
			if runs := strings.FieldsFunc(secret, isSpecial); len(strings.Join(runs, "")) >= shortest && runs[0] != secret {
				o.add(runs, strings.FieldsFunc(strings.TrimFunc(secret, isSpecial), isKept))
				firstRuns = append(firstRuns, runs[0][:min(len(runs[0]), longestPiece)])
			}
		}
	}
	if firstRuns == nil {
		return nil
	}
	o.starts = newIndex(firstRuns)
	return o
}

// add takes in gaps[i] what the secret has between runs[i] and runs[i+1].
func (o *outlines) add(runs, gaps []string) {
	after := &o.root
	for i, text := range runs {
		r := o.runs[branch{after, text}]
		if r == nil {
			r = &run{}
			o.runs[branch{after, text}] = r
		}
		if !slices.Contains(after.lengths, len(text)) {
			after.lengths = append(after.lengths, len(text))
		}
		if i == len(gaps) {
			r.isLast = true
			return
		}
		next := slices.IndexFunc(r.gaps, func(g *gap) bool { return g.text == gaps[i] })
		if next < 0 {
			next, r.gaps = len(r.gaps), append(r.gaps, &gap{text: gaps[i]})
		}
		after = r.gaps[next]
	}
}

// find reports each place from a first run to a last.
func (o *outlines) find(text string, truncated bool, found func(start, end int)) {
	if o == nil {
		return
	}
	always := func(int, int) bool { return true }
	search := outlineSearch{outlines: o, text: text, truncated: truncated}
	for start := o.starts.nextCandidate(text, 0); start < len(text); start = o.starts.nextCandidate(text, start+1) {
		if o.starts.longestAt(text, start, always) == start {
			continue
		}
		search.tried = nil
		if end := search.fromRun(&o.root, start); end > start {
			found(start, end)
		}
	}
}

// outlineSearch follows the tree from one offset. Its methods return the furthest end of a secret, or 0.
type outlineSearch struct {
	*outlines
	text      string
	truncated bool
	tried     map[gapAt]bool
}

type gapAt struct {
	gap    *gap
	offset int
}

func (s *outlineSearch) fromRun(after *gap, start int) (furthest int) {
	for _, length := range after.lengths {
		end := start + length
		if end > len(s.text) {
			continue
		}
		r := s.runs[branch{after, s.text[start:end]}]
		if r == nil {
			continue
		}
		if r.isLast {
			furthest = max(furthest, end)
		}
		for _, g := range r.gaps {
			if couldStartGap(s.text[end:], g.text) {
				furthest = max(furthest, s.fromGap(g, end))
			}
		}
	}
	return furthest
}

// fromGap tries every place for the next run, because a short one can also be a part of an escape, as 9 is of &#39;.
func (s *outlineSearch) fromGap(g *gap, start int) (furthest int) {
	if s.tried[gapAt{g, start}] {
		return 0
	}
	if s.tried == nil {
		s.tried = map[gapAt]bool{}
	}
	s.tried[gapAt{g, start}] = true

	widest := longestEscape * len(g.text)
	if s.truncated && len(s.text)-start < widest+slices.Max(g.lengths) {
		return len(s.text)
	}
	for end := start + 1; end <= min(start+widest, len(s.text)); end++ {
		startsRun := func(length int) bool {
			return end+length <= len(s.text) && s.runs[branch{g, s.text[end : end+length]}] != nil
		}
		if slices.ContainsFunc(g.lengths, startsRun) && couldBeGap(s.text[start:end], g.text) {
			furthest = max(furthest, s.fromRun(g, end))
		}
	}
	return furthest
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
