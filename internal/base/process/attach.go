package process

import (
	"context"
	"errors"
	"io"
	"os"
	"runtime"

	"golang.org/x/term"
)

// Streams are those of our own process.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

// IsInteractive reports whether the input is a terminal.
func (s Streams) IsInteractive() bool {
	return isTerminal(s.In)
}

// IsWatched reports whether the input or the error output is a terminal, as it is under xargs too.
func (s Streams) IsWatched() bool {
	return isTerminal(s.In) || isTerminal(s.Err)
}

func isTerminal(stream any) bool {
	file, isFile := stream.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}

// DiscardTyped drops what has been typed on a terminal and is not yet read.
func DiscardTyped(in io.Reader) {
	if file, _ := in.(*os.File); isTerminal(in) {
		discardInput(file)
	}
}

// ErrInterrupted is the cause with which to cancel the context of [Attach] on SIGINT.
var ErrInterrupted = errors.New("interrupted")

// Attach runs a command to its end on our own streams, and interrupts it once if ctx ends. Except on Windows, the child
// keeps the file held open for as long as it lives.
//
// To read a terminal, the child must stay in our process group. Ctrl-C then reaches it directly, and is not passed on.
func Attach(ctx context.Context, command Command, streams Streams, held *os.File) (Exit, error) {
	cmd, err := prepare(command)
	if err != nil {
		return Exit{Code: -1}, err
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = streams.In, streams.Out, streams.Err
	if held != nil && runtime.GOOS != "windows" {
		cmd.ExtraFiles = []*os.File{held}
	}
	var interrupt func()
	if streams.IsInteractive() {
		err = cmd.Start()
		interrupt = func() {
			if !errors.Is(context.Cause(ctx), ErrInterrupted) {
				_ = cmd.Process.Signal(os.Interrupt)
			}
		}
	} else if g, startErr := startGroup(cmd, false); startErr != nil {
		err = startErr
	} else {
		defer g.release()
		interrupt = g.interrupt
	}
	if err != nil {
		return Exit{Code: -1}, explainStart(cmd.Path, err)
	}
	defer context.AfterFunc(ctx, interrupt)()
	if err := cmd.Wait(); cmd.ProcessState == nil {
		return Exit{Code: -1}, err
	}
	return exitOf(cmd.ProcessState), nil
}
