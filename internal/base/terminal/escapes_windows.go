package terminal

import (
	"os"

	"golang.org/x/sys/windows"
)

// enableEscapes is needed because a Windows console prints escape sequences as text until told otherwise.
func enableEscapes(file *os.File) bool {
	console := windows.Handle(file.Fd())
	var mode uint32
	return windows.GetConsoleMode(console, &mode) == nil &&
		windows.SetConsoleMode(console, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
