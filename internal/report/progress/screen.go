package progress

import (
	"fmt"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/terminal"
)

const (
	clearToEnd = "\x1b[0K"
	clearLine  = "\r" + clearToEnd
	lineUp     = "\x1b[1A"
)

// screen is the live display at the foot of a terminal. The cursor rests at the end of its last line.
type screen struct {
	size  func() (columns, rows int)
	shown string
}

// update returns what to write so that lines scroll up, and display takes the place of the one before.
func (s *screen) update(lines, display string) string {
	if lines == "" && display == s.shown {
		return ""
	}
	// Clearing all below the cursor would be shorter, but from the top row tmux first copies the screen to its history.
	var erase string
	if s.shown != "" {
		erase = clearLine + strings.Repeat(lineUp+clearToEnd, strings.Count(s.shown, "\n"))
	}
	s.shown = display
	return erase + lines + display
}

// draw returns the display. No line wraps and it takes at most half the rows, since update could not
// erase it otherwise.
func (s *screen) draw(roots []rootStatus, totals string, colors terminal.Palette) string {
	columns, rows := s.size()
	columns-- // Some terminals wrap as soon as the last column is filled.
	roots = roots[:min(len(roots), max(rows/2-1, 0))]
	var nameWidth, phaseWidth, elapsedWidth int
	for _, root := range roots {
		nameWidth = max(nameWidth, min(terminal.Width(root.name), columns/3))
		phaseWidth = max(phaseWidth, terminal.Width(root.phase))
		elapsedWidth = max(elapsedWidth, len(root.elapsed))
	}
	var out strings.Builder
	for _, root := range roots {
		name := terminal.Pad(terminal.KeepEnd(root.name, nameWidth), nameWidth)
		line := fmt.Sprintf("%s  %s %*s", name, terminal.Pad(root.phase, phaseWidth), elapsedWidth, root.elapsed)
		line = terminal.KeepStart(line+root.resource(columns-terminal.Width(line)), columns)
		out.WriteString(line + "\n")
	}
	return out.String() + colors.Paint(terminal.Faint, terminal.KeepStart(totals, columns))
}
