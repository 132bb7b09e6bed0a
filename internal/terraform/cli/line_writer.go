package cli

import (
	"bytes"
)

// lineWriter hands each whole line that is written to it to a function.
type lineWriter struct {
	handle  func(line []byte)
	partial []byte
}

func (w *lineWriter) Write(p []byte) (int, error) {
	for line := range bytes.Lines(p) {
		w.partial = append(w.partial, line...)
		if bytes.HasSuffix(line, []byte("\n")) {
			w.flush()
		}
	}
	return len(p), nil
}

// flush hands on a last line that has no end.
func (w *lineWriter) flush() {
	if len(w.partial) > 0 {
		w.handle(w.partial)
		w.partial = w.partial[:0]
	}
}
