// Package command turns the arguments of tfassert into calls, and their outcome into an exit code. Start at [Run].
//
// Each subcommand has a file of its name, with its help and its flags. The work is done in other packages.
package command

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/logtext"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/parallel"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/process"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/terminal"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/ci"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

// Exit codes. None is 2, which many pipelines turn into success because of "terraform plan -detailed-exitcode".
const (
	exitDone    = 0
	exitStopped = 1
	exitUnable  = 3
)

// errStopped is what a command returns once it has reported a result that did not pass.
// Any other error means that it could not do its job.
var errStopped = errors.New("stopped")

// Run runs tfassert, and returns its exit code. The arguments do not include the program's name.
func Run(version string, args []string, stdin io.Reader, stdout, stderr io.Writer) (exitCode int) {
	defer func() {
		if cause := recover(); cause != nil {
			fmt.Fprintf(stderr, "Error: tfassert has a bug. Please report it: %v", parallel.Describe(cause))
			exitCode = exitUnable
		}
	}()
	root := rootCommand(version)
	root.SetArgs(append([]string{}, args...)) // Given nil, cobra reads os.Args.
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)

	err := checkDashes(root, args)
	if err == nil {
		err = root.Execute()
	}
	if code, isTerraforms := errors.AsType[terraformExit](err); isTerraforms {
		return int(code)
	}
	switch {
	case err == nil:
		return exitDone
	case errors.Is(err, errStopped):
		return exitStopped
	}
	printError(stderr, err)
	return exitUnable
}

func rootCommand(version string) *cobra.Command {
	root := &cobra.Command{
		Use:   "tfassert",
		Short: "Stop a bad Terraform or OpenTofu change before anything is touched",
		Long: `Stop a bad Terraform or OpenTofu change before anything is touched.

Exit codes:
  0  done, with or without changes
  1  stopped: a rule, a gate, a plan or an apply failed
  3  could not do the job: bad flags, rules or input`,
		Version:       cmp.Or(version, "(devel)"),
		SilenceErrors: true,
		SilenceUsage:  true,
		// Help with exit code 0 would pass a pipeline whose command is an unset variable.
		RunE: func(cmd *cobra.Command, _ []string) error {
			return errors.New("no command was given\n\n" + cmd.UsageString())
		},
	}
	root.SetFlagErrorFunc(explainFlagError)
	root.AddCommand(
		reviewCommand(), testCommand(), evalCommand(), rootsCommand(),
		planCommand(), applyCommand(), deployCommand(), runCommand(), reportCommand(),
	)
	return root
}

func streamsOf(cmd *cobra.Command) process.Streams {
	return process.Streams{In: cmd.InOrStdin(), Out: cmd.OutOrStdout(), Err: cmd.ErrOrStderr()}
}

func printError(stderr io.Writer, err error) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, err := range joined.Unwrap() {
			printError(stderr, err)
		}
		return
	}
	text := "Error: " + err.Error()
	if problems, ok := errors.AsType[*hclfile.Error](err); ok {
		text = problems.Error()
	}
	fmt.Fprintln(stderr, logtext.Harmless(text))
}

// finish writes a result to stdout, hands it to the CI system, and returns the error that gives its exit code.
// Files for the CI system go in dir, if that is not empty. err is why the result was not saved, if it was not.
//
// A result that did not pass exits 1 even if it could not be saved or written.
func finish(cmd *cobra.Command, options report.Options, dir string, r *result.Result, err error) error {
	passed := r.Passed()
	// No report may say that a run passed which exits 3.
	r.Unsaved = passed && err != nil
	if system := ci.Detect(os.Getenv); system != nil {
		err = errors.Join(err, system.Publish(cmd.ErrOrStderr(), dir, r))
		r.Unsaved = passed && err != nil
	}
	out := cmd.OutOrStdout()
	options.Colors, options.Columns = terminal.PaletteFor(out, os.Getenv), terminal.Columns(out, os.Getenv)
	err = errors.Join(err, report.Write(out, r, options))
	if passed {
		return err
	}
	if err != nil {
		printError(cmd.ErrOrStderr(), err)
	}
	return errStopped
}
