package terminal

import "io"

// Color is the parameter of the escape sequence that selects a colour.
type Color string

// The colours of our output.
const (
	Plain  Color = ""
	Red    Color = "1;31"
	Green  Color = "32"
	Yellow Color = "33"
	Faint  Color = "2"
)

// Palette says whether colour is on.
type Palette bool

// PaletteFor turns colour on if w is a terminal whose user has not set NO_COLOR.
func PaletteFor(w io.Writer, getenv func(string) string) Palette {
	return Palette(getenv("NO_COLOR") == "" && Is(w, getenv))
}

// Paint colours text, if colour is on.
func (p Palette) Paint(c Color, text string) string {
	if !p || c == Plain {
		return text
	}
	return "\x1b[" + string(c) + "m" + text + "\x1b[0m"
}
