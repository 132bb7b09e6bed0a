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
	// root stands before the first runs. starts finds the offsets at which one of those may stand.
	root   node
	starts *index
	edges  map[branch][]edge
}

// A node is the end of a run. It sums up what follows, so that the text is read once for all of that.
type node struct {
	isLast bool
	// specials holds each byte of the gaps that follow, and longestGap the length of the longest.
	specials   []byte
	longestGap int
	// lengths holds those of the next runs.
	lengths []int
}

type branch struct {
	from *node
	run  string
}

type edge struct {
	gap string
	to  *node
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
	o := &outlines{edges: map[branch][]edge{}}
	var firstRuns []string
	for _, secret := range secrets {
		for _, isKept := range []func(rune) bool{isASCIILetterOrDigit, isLetterOrDigit} {
			isSpecial := func(r rune) bool { return !isKept(r) }
			if runs := strings.FieldsFunc(secret, isSpecial); len(strings.Join(runs, "")) >= shortest && runs[0] != secret {
				o.add(runs, append([]string{""}, strings.FieldsFunc(strings.TrimFunc(secret, isSpecial), isKept)...))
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

// add takes in gaps[i] what the secret has before runs[i].
func (o *outlines) add(runs, gaps []string) {
	from := &o.root
	for i, run := range runs {
		gap, key := gaps[i], branch{from, run}
		next := slices.IndexFunc(o.edges[key], func(e edge) bool { return e.gap == gap })
		if next < 0 {
			next, o.edges[key] = len(o.edges[key]), append(o.edges[key], edge{gap, &node{}})
			from.longestGap = max(from.longestGap, len(gap))
			from.lengths = appendNew(from.lengths, len(run))
			from.specials = appendNew(from.specials, []byte(gap)...)
		}
		from = o.edges[key][next].to
	}
	from.isLast = true
}

func appendNew[T comparable](set []T, elements ...T) []T {
	for _, element := range elements {
		if !slices.Contains(set, element) {
			set = append(set, element)
		}
	}
	return set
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
		if end := search.fromRun(&o.root, start, start); end > start {
			found(start, end)
		}
	}
}

// outlineSearch follows the tree from one offset. Its methods return the furthest end of a secret, or 0.
type outlineSearch struct {
	*outlines
	text      string
	truncated bool
	tried     map[nodeAt]bool
}

type nodeAt struct {
	node   *node
	offset int
}

// fromRun follows the runs at start, for which the text since gapStart can be the gap.
func (s *outlineSearch) fromRun(from *node, gapStart, start int) (furthest int) {
	between, ahead := s.text[gapStart:start], s.text[start:min(start+slices.Max(from.lengths), len(s.text))]
	if special := strings.IndexFunc(ahead, isASCIISpecial); special >= 0 {
		ahead = ahead[:special]
	}
	for _, length := range from.lengths {
		end := start + length
		if length > len(ahead) {
			continue
		}
		for _, e := range s.edges[branch{from, s.text[start:end]}] {
			if between == e.gap || couldBeEscaped(between, e.gap) {
				furthest = max(furthest, s.fromGap(e.to, end))
			}
		}
	}
	return furthest
}

// fromGap tries every place for the next run, because a short one can also be a part of an escape, as 9 is of &#39;.
func (s *outlineSearch) fromGap(from *node, start int) (furthest int) {
	if from.isLast {
		furthest = start
	}
	if from.lengths == nil || start == len(s.text) || s.tried[nodeAt{from, start}] {
		return furthest
	}
	if first := s.text[start]; !startsEscape(first) && !slices.Contains(from.specials, first) {
		return furthest
	}
	if s.tried == nil {
		s.tried = map[nodeAt]bool{}
	}
	s.tried[nodeAt{from, start}] = true

	widest, specials, isEscaped := longestEscape*from.longestGap, string(from.specials), false
	if s.truncated && len(s.text)-start < widest+slices.Max(from.lengths) {
		return len(s.text)
	}
	for at := start; at < min(start+widest, len(s.text)); at++ {
		isEscaped = isEscaped || startsEscape(s.text[at])
		if !isEscaped && !slices.Contains(from.specials, s.text[at]) || addsSeparator(s.text[at:at+1], specials) {
			break
		}
		furthest = max(furthest, s.fromRun(from, start, at+1))
	}
	return furthest
}

// escapeStarters are the characters with which an escape can start, or which take the place of a space.
const escapeStarters = "\\&%`^+'\""

func startsEscape(b byte) bool {
	return strings.IndexByte(escapeStarters, b) >= 0
}

// couldBeEscaped keeps the secret "prod-db" from being found in "prod-eu-db" or in ["prod","db"]. A quote alone escapes
// only a quote.
func couldBeEscaped(text, gap string) bool {
	const quotes = `'"`

	isEscape := func(r rune) bool {
		return strings.ContainsRune(escapeStarters, r) && (!strings.ContainsRune(quotes, r) || strings.ContainsAny(gap, quotes))
	}
	return len(text) <= longestEscape*len(gap) && (text[0] == gap[0] || startsEscape(text[0])) &&
		strings.ContainsFunc(text, isEscape) && !addsSeparator(text, gap)
}

// addsSeparator rules out a match that would join two values of a JSON output. No escape adds a separator.
func addsSeparator(text, gap string) bool {
	return slices.ContainsFunc([]string{",", whiteSpace}, func(separators string) bool {
		return strings.ContainsAny(text, separators) && !strings.ContainsAny(gap, separators)
	})
}
