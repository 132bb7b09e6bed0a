package cli

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/process"
)

// Run runs a command to its end. When ctx ends, the command gets one interrupt, and is never killed:
// a second signal would make it leave without saving its state. One that was not started has exit code -1.
func (c CLI) Run(ctx context.Context, place Place, stdout, stderr io.Writer, args ...string) (process.Exit, error) {
	if err := ctx.Err(); err != nil {
		return process.Exit{Code: -1}, err
	}
	child, err := process.Start(process.Command{
		Args: append([]string{c.Path}, args...), Dir: place.Dir, Env: place.Env, Stdout: stdout, Stderr: stderr,
	})
	if err != nil {
		return process.Exit{Code: -1}, err
	}
	defer context.AfterFunc(ctx, child.Interrupt)()
	return child.Wait()
}

// Output is what a command printed, and how it ended.
type Output struct {
	Stdout, Stderr string
	Exit           process.Exit
}

// Failed looks for an error too, because a wrapper can hide the exit code. That suits init alone,
// which has no -json on every version, and relays the output of no provisioner.
func (o Output) Failed() bool {
	return o.Exit.Code != 0 || strings.Contains(o.Stderr, "\nError: ")
}

// Capture is [CLI.Run] with the output kept in memory.
func (c CLI) Capture(ctx context.Context, place Place, args ...string) (Output, error) {
	var stdout, stderr strings.Builder
	exit, err := c.Run(ctx, place, &stdout, &stderr, args...)
	return Output{Stdout: stdout.String(), Stderr: stderr.String(), Exit: exit}, err
}

// Ending says how a command that did not succeed came to its end.
func Ending(exit process.Exit) string {
	switch {
	case exit.Signal != "":
		return "was ended by " + exit.Signal
	case exit.Code == 1:
		return "failed"
	default:
		return fmt.Sprintf("failed with exit code %d", exit.Code)
	}
}
