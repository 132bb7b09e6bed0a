// Package terminal tells whether output goes to a terminal, and measures and colours text for one.
package terminal

import (
	"io"
	"os"
	"strconv"

	"golang.org/x/term"
)

// Is reports whether w is a terminal that understands escape sequences.
func Is(w io.Writer, getenv func(string) string) bool {
	file, ok := w.(*os.File)
	return ok && getenv("TERM") != "dumb" && term.IsTerminal(int(file.Fd())) && enableEscapes(file)
}

// Size returns the size of a terminal, or 80 by 24 if it does not tell.
func Size(out io.Writer) (columns, rows int) {
	if file, ok := out.(*os.File); ok {
		if columns, rows, err := term.GetSize(int(file.Fd())); err == nil && columns > 0 && rows > 0 {
			return columns, rows
		}
	}
	return 80, 24
}

// Columns returns how wide a report may be: as COLUMNS says, or else as the terminal is, or else 120.
func Columns(out io.Writer, getenv func(string) string) int {
	if columns, err := strconv.Atoi(getenv("COLUMNS")); err == nil && columns > 0 {
		return columns
	}
	if columns, _ := Size(out); Is(out, getenv) {
		return columns
	}
	return 120
}
