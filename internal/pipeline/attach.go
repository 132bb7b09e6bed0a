package pipeline

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/logtext"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/process"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/workdir"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project/roots"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
)

// Attach runs a command of the user's in one root after another. It returns Terraform's exit code for a lone root, and
// for several 1 unless all succeeded. Of the options, it needs the finder, the environment and the interrupts.
func Attach(opts Options, selection *roots.Selection, command cli.UserCommand, streams process.Streams) (int, error) {
	shared, specs, err := claim(opts, selection.Roots, selection.Known)
	if err != nil {
		return 0, err
	}
	defer shared.Close()
	ctx, cancel := context.WithCancelCause(context.Background())
	defer cancel(nil)
	go func() {
		select {
		case signal := <-opts.Interrupts:
			if signal == os.Interrupt {
				cancel(process.ErrInterrupted)
			}
			cancel(nil)
		case <-ctx.Done():
		}
	}()

	code, isLone := 0, len(selection.Roots) == 1
	for _, root := range selection.InOrder() {
		if ctx.Err() != nil {
			return 1, nil
		}
		if !isLone {
			fmt.Fprintf(streams.Err, "== %s\n", logtext.Harmless(logtext.OneLine(root.Name)))
		}
		exit, err := shared.OpenForUser(specs[root], logOnly{streams.Err}).Attach(ctx, command, streams)
		if _, isTerraforms := errors.AsType[*workdir.Failure](err); isTerraforms {
			fmt.Fprintln(streams.Err, logtext.Harmless("Error: "+err.Error()))
			exit.Code = 1
		} else if err != nil {
			return 0, fmt.Errorf("cannot work on the root %q: %w", root.Name, err)
		}
		if isLone && exit.Code > 0 {
			code = exit.Code
		} else if exit.Code != 0 {
			code = 1
		}
	}
	return code, nil
}

// logOnly is a [workdir.Observer] that shows no progress.
type logOnly struct{ io.Writer }

func (logOnly) Phase(string)                   {}
func (logOnly) ResourceStarted(string, string) {}
func (logOnly) ResourceEnded(string)           {}
