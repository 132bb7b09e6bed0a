package redact

import "slices"

const (
	// prefixLength is how many bytes of a string choose the lengths that are worth looking up.
	prefixLength = 3
	// longestPiece bounds the work at each offset of a text. A longer string is found piece by piece.
	longestPiece = 64
)

// index finds any number of strings in time that depends only on the length of the text.
type index struct {
	pieces map[string]bool
	// lengths holds the lengths of the pieces by their prefix, longest first.
	lengths map[string][]int
	// firstPairs has a bit for each two bytes that start a piece. It rules out most offsets without a look-up.
	firstPairs [256][4]uint64
}

func newIndex(spellings []string) *index {
	x := &index{pieces: map[string]bool{}, lengths: map[string][]int{}}
	for _, spelling := range spellings {
		cutInPieces(spelling, x.add)
	}
	for prefix, lengths := range x.lengths {
		slices.SortFunc(lengths, func(a, b int) int { return b - a })
		x.lengths[prefix] = slices.Compact(lengths)
	}
	return x
}

func cutInPieces(text string, add func(string)) {
	for start := 0; start < len(text); start += longestPiece {
		// The last piece overlaps the one before it, so that none is short enough to match by chance.
		end := min(start+longestPiece, len(text))
		add(text[max(0, end-longestPiece):end])
	}
}

func (x *index) add(piece string) {
	if x.pieces[piece] {
		return
	}
	x.pieces[piece] = true
	if len(piece) >= prefixLength {
		x.lengths[piece[:prefixLength]] = append(x.lengths[piece[:prefixLength]], len(piece))
	}
	if seconds := &x.firstPairs[piece[0]]; len(piece) > 1 {
		seconds[piece[1]/64] |= 1 << (piece[1] % 64)
	} else {
		const every = ^uint64(0)
		*seconds = [4]uint64{every, every, every, every}
	}
}

// nextCandidate returns the first offset, at or after from, at which a piece may start. Without one, it returns an
// offset past the text.
func (x *index) nextCandidate(text string, from int) int {
	for ; from+1 < len(text); from++ {
		if first, second := text[from], text[from+1]; x.firstPairs[first][second/64]&(1<<(second%64)) != 0 {
			break
		}
	}
	return from
}

// longestAt returns the end of the longest accepted piece at an offset, or the offset itself if there is none.
func (x *index) longestAt(text string, start int, accepts func(start, end int) bool) int {
	matches := func(length int) bool {
		end := start + length
		return end <= len(text) && x.pieces[text[start:end]] && accepts(start, end)
	}
	for _, length := range x.lengths[text[start:min(start+prefixLength, len(text))]] {
		if matches(length) {
			return start + length
		}
	}
	for length := prefixLength - 1; length > 0; length-- {
		if matches(length) {
			return start + length
		}
	}
	return start
}
