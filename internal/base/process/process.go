// Package process starts a child in a group of its own, drains its output, and interrupts or ends its tree.
package process

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"
)

// Command describes a child.
type Command struct {
	// Args is the program and its arguments. A program with a slash is relative to Dir,
	// and any other is looked up on the PATH in Env.
	Args []string
	Dir  string
	// Env is the whole environment, in which a later entry wins. Nil inherits ours.
	Env   []string
	Stdin string
	// StdinFile, unless nil, goes to the child in place of Stdin, and so stays open for as long as the child lives.
	StdinFile *os.File
	// Stdout and Stderr receive the streams, in the child's own order if they are the same writer.
	// What a nil or failed writer does not take is discarded: the child never sees a closed pipe.
	// A file goes to the child as it is, and so stays open if we die.
	Stdout, Stderr io.Writer
	// EndWithParent has the child killed if we die.
	EndWithParent bool
}

// Getenv returns the value that a child would see in a whole environment.
func Getenv(env []string, name string) string {
	for _, entry := range slices.Backward(env) {
		key, value, _ := strings.Cut(entry, "=")
		if key == name || runtime.GOOS == "windows" && strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

// Child is a started command. Its methods are safe for concurrent use.
type Child struct {
	group  *group
	exited chan struct{}
	done   chan struct{}
	exit   Exit
	err    error
}

// Exit is how a child ended.
type Exit struct {
	// Code is -1 if a signal ended the child.
	Code   int
	Signal string
}

// Start starts the command. Its error is whole sentences that give the cause and the fix,
// and quotes no argument, input or value from Env.
func Start(command Command) (*Child, error) {
	cmd, err := prepare(command)
	if err != nil {
		return nil, err
	}
	streams, err := connect(cmd, command)
	if err != nil {
		return nil, explainStart(cmd.Path, err)
	}
	group, err := startGroup(cmd, command.EndWithParent)
	streams.closeChildEnds()
	if err != nil {
		_ = streams.finish()
		return nil, explainStart(cmd.Path, err)
	}

	child := &Child{group: group, exited: make(chan struct{}), done: make(chan struct{})}
	go child.reap(cmd, streams)
	return child, nil
}

func (c *Child) reap(cmd *exec.Cmd, streams *streams) {
	defer close(c.done)
	err := cmd.Wait()
	close(c.exited)
	c.exit = Exit{Code: -1}
	if cmd.ProcessState != nil {
		c.exit, err = exitOf(cmd.ProcessState), nil
	}
	c.err = errors.Join(err, streams.finish())
}

// Exited is closed when the child itself has ended, though its output may still be arriving.
func (c *Child) Exited() <-chan struct{} {
	return c.exited
}

// Wait returns when the child has ended and all that it wrote is delivered. It neither waits for nor ends
// what the child left running. The error is the system's or a writer's; a non-zero exit is none.
func (c *Child) Wait() (Exit, error) {
	<-c.done
	c.group.release()
	return c.exit, c.err
}

// Interrupt asks the child to stop, as one Ctrl-C does.
func (c *Child) Interrupt() {
	c.group.interrupt()
}

// Kill ends the child's whole tree. The child gets a moment to remove its locks and temporary files.
func (c *Child) Kill() {
	const grace = 400 * time.Millisecond

	c.group.terminate()
	select {
	case <-c.exited:
	case <-time.After(grace):
	}
	c.group.kill()
}

// handle guards a system resource against use after its release, when it may name another process.
type handle struct {
	mu       sync.Mutex
	released bool
}

func (h *handle) use(action func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if !h.released {
		action()
	}
}
