//go:build unix

package process

import (
	"errors"
	"io"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// stragglerGrace is how long a child's descendants may go on writing after it exits, as a tee does.
const stragglerGrace = 250 * time.Millisecond

func stopReading(pipe *os.File) {
	_ = pipe.SetReadDeadline(time.Now())
}

// copyPipe copies to the end of the stream or, after stopReading, to the end of what the pipe holds.
func copyPipe(to io.Writer, pipe *os.File) error {
	// Hiding WriteTo keeps io from allocating 32 KiB for each of many quiet children.
	buffer := make([]byte, 8<<10)
	_, err := io.CopyBuffer(to, struct{ io.Reader }{pipe}, buffer)
	if !errors.Is(err, os.ErrDeadlineExceeded) {
		return err
	}
	raw, err := pipe.SyscallConn()
	if err != nil {
		return err
	}
	return raw.Control(func(fd uintptr) {
		const largestPipe = 1 << 20
		for left := largestPipe; left > 0; {
			n, _ := syscall.Read(int(fd), buffer)
			if n <= 0 {
				return
			}
			_, _ = to.Write(buffer[:n])
			left -= n
		}
	})
}

func discardInput(terminal *os.File) {
	for {
		waiting := []unix.PollFd{{Fd: int32(terminal.Fd()), Events: unix.POLLIN}} //nolint:gosec // A descriptor is small.
		if _, err := unix.Poll(waiting, 0); err != nil || waiting[0].Revents != unix.POLLIN {
			return
		}
		if n, _ := terminal.Read(make([]byte, 4096)); n == 0 {
			return
		}
	}
}
