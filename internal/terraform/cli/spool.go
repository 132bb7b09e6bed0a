package cli

import (
	"fmt"
	"io"
	"os"
	"time"
)

// spool is a temporary file that a child writes, and that is copied to a writer as it grows.
type spool struct {
	file *os.File
	stop chan struct{}
	done chan error
}

func newSpool(dir string, to io.Writer) (*spool, error) {
	file, err := os.CreateTemp(dir, "output-*.tmp")
	if err != nil {
		return nil, fmt.Errorf("there is no place for Terraform's output: %w", err)
	}
	s := &spool{file: file, stop: make(chan struct{}), done: make(chan error)}
	go func() { s.done <- s.follow(to) }()
	return s, nil
}

func (s *spool) follow(to io.Writer) error {
	// It reads at an offset of its own, since the child shares that of the file.
	const anySize = 1 << 62
	unread := io.NewSectionReader(s.file, 0, anySize)
	for ticks, stopped := time.Tick(100*time.Millisecond), false; !stopped; {
		select {
		case <-ticks:
		case <-s.stop:
			stopped = true
		}
		if _, err := io.Copy(to, unread); err != nil {
			return err
		}
	}
	return nil
}

// close copies the rest, and removes the file.
func (s *spool) close() error {
	close(s.stop)
	err := <-s.done
	// Terraform says nothing of a write that fails, and the line that it lost may be a warning.
	if _, writeErr := s.file.WriteString("\n"); writeErr != nil {
		err = fmt.Errorf("part of Terraform's output may be lost: %w", writeErr)
	}
	_ = s.file.Close()
	_ = os.Remove(s.file.Name())
	return err
}
