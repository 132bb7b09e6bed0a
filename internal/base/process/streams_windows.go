package process

import (
	"errors"
	"io"
	"os"
	"time"

	"golang.org/x/sys/windows"
)

// stragglerGrace is how long a child's descendants may go on writing after it exits. It is long because
// these pipes take no deadline, and closing one drops whatever has not been read.
const stragglerGrace = 2 * time.Second

func stopReading(pipe *os.File) {
	_ = pipe.Close()
}

// copyPipe copies to the end of the stream, or until stopReading.
func copyPipe(to io.Writer, pipe *os.File) error {
	if _, err := io.Copy(to, pipe); !errors.Is(err, os.ErrClosed) {
		return err
	}
	return nil
}

func discardInput(terminal *os.File) {
	_ = windows.FlushConsoleInputBuffer(windows.Handle(terminal.Fd()))
}
