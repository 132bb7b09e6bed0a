package process

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"
)

// streams are the pipes to one child. They stand in for those of os/exec, which either waits for every
// descendant that holds a pipe or, with WaitDelay, can drop output that the child has already written.
type streams struct {
	childEnds []*os.File
	stdin     *os.File
	outputs   []*output
	copying   sync.WaitGroup
}

// output passes one pipe on to a writer.
type output struct {
	pipe   *os.File
	writer io.Writer
	err    error
}

func (o *output) Write(p []byte) (int, error) {
	if o.err == nil {
		_, o.err = o.writer.Write(p)
	}
	return len(p), nil
}

func connect(cmd *exec.Cmd, command Command) (*streams, error) {
	s := &streams{}
	var inErr, outErr, errErr error
	if command.StdinFile != nil {
		cmd.Stdin = command.StdinFile
	} else if command.Stdin != "" {
		cmd.Stdin, inErr = s.feed(command.Stdin)
	}
	if command.Stdout != nil {
		cmd.Stdout, outErr = s.drain(command.Stdout)
	}
	if command.Stderr == command.Stdout {
		cmd.Stderr = cmd.Stdout
	} else if command.Stderr != nil {
		cmd.Stderr, errErr = s.drain(command.Stderr)
	}
	err := errors.Join(inErr, outErr, errErr)
	if err != nil {
		s.closeChildEnds()
		_ = s.finish()
	}
	return s, err
}

func (s *streams) feed(text string) (*os.File, error) {
	childEnd, pipe, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	s.childEnds, s.stdin = append(s.childEnds, childEnd), pipe
	go func() {
		// A child need not read its input.
		_, _ = pipe.WriteString(text)
		_ = pipe.Close()
	}()
	return childEnd, nil
}

func (s *streams) drain(writer io.Writer) (*os.File, error) {
	if file, ok := writer.(*os.File); ok {
		return file, nil
	}
	pipe, childEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	out := &output{pipe: pipe, writer: writer}
	s.childEnds, s.outputs = append(s.childEnds, childEnd), append(s.outputs, out)
	s.copying.Go(func() {
		if err := copyPipe(out, pipe); err != nil {
			out.err = err
		}
		_ = pipe.Close()
	})
	return childEnd, nil
}

func (s *streams) closeChildEnds() {
	for _, end := range s.childEnds {
		_ = end.Close()
	}
}

// finish delivers the rest of the output, once the child has exited.
func (s *streams) finish() error {
	if s.stdin != nil {
		_ = s.stdin.Close()
	}
	timer := time.AfterFunc(stragglerGrace, func() {
		for _, out := range s.outputs {
			stopReading(out.pipe)
		}
	})
	defer timer.Stop()
	s.copying.Wait()

	var err error
	for _, out := range s.outputs {
		err = errors.Join(err, out.err)
	}
	return err
}
