package report

import (
	"fmt"
	"slices"
)

// section is a part of the Markdown report from which any items can be left out.
type section struct {
	title, head, foot string
	// noun is what an item is.
	noun  string
	items []string
}

const detailsEnd = "\n</details>\n"

func detailsStart(summary string) string {
	return "\n<details><summary>" + summary + "</summary>\n"
}

// folded hides the section behind a summary, which is HTML.
func (s *section) folded(summary string) *section {
	s.title = detailsStart(summary)
	s.foot = detailsEnd
	return s
}

func (s *section) parts() []string {
	if len(s.items) == 0 {
		return nil
	}
	return slices.Concat([]string{s.title, s.head}, s.items, []string{s.foot})
}

func (s *section) size() int {
	size := 0
	for _, part := range s.parts() {
		size += len(part)
	}
	return size
}

// noteSize is enough for the note that says what was left out of a section.
const noteSize = 128

// overhead is what the section takes even if all its items are left out.
func (s *section) overhead() int {
	if len(s.items) == 0 {
		return 0
	}
	return len(s.title) + len(s.head) + len(s.foot) + noteSize
}

// fit shares room among sections in order of importance, and returns what is left. A section that does not fit
// beside all those after it gets at least three quarters of the room, and leaves them the rest: a flood of one kind
// must not hide the others.
func fit(room int, sections ...*section) int {
	wanted := 0
	for _, s := range sections {
		wanted += s.size()
	}
	if wanted <= room {
		return room - wanted
	}
	for _, s := range sections {
		room -= s.overhead()
	}
	for _, s := range sections {
		wanted -= s.size()
		room -= s.keep(max(room/4*3, room-wanted))
	}
	return room
}

// keep leaves the items that fit in room, and returns their size.
func (s *section) keep(room int) int {
	var kept []string
	size := 0
	for _, item := range s.items {
		if size+len(item) <= room {
			kept = append(kept, item)
			size += len(item)
		}
	}
	if omitted := len(s.items) - len(kept); omitted > 0 {
		const note = "\n**Left out for lack of room: %s.** The report from `--format markdown` has them.\n"
		kept = append(kept, fmt.Sprintf(note, count(omitted, s.noun)))
	}
	s.items = kept
	return size
}
