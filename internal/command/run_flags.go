package command

import (
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/store"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
)

const defaultOut = "tfassert-out"

// runFlags are the flags of plan, apply and deploy.
type runFlags struct {
	out, terraformPath *string
	jobs               *int
	reporting          *report.Options
	failOn             *result.FailOn
}

func addRunFlags(cmd *cobra.Command, failOn ...string) runFlags {
	return runFlags{
		out:           cmd.Flags().String("out", defaultOut, "`folder` of the saved plans and the results"),
		jobs:          cmd.Flags().Int("jobs", cli.DefaultJobs(), "work on at most this `number` of roots at once"),
		terraformPath: addTerraformFlag(cmd),
		reporting:     addReportFlags(cmd),
		failOn:        addFailOnFlag(cmd, failOn...),
	}
}

// run locks the --out folder with open, calls work, and reports its result.
func (f runFlags) run(
	cmd *cobra.Command, terraformArgs []string,
	open func(string) (*store.Folder, error), work func(pipeline.Options) (*result.Result, error),
) error {
	interrupts, stop := catchSignals()
	defer stop()

	// The folder comes first, so that a plan which cannot start still voids the earlier one.
	folder, err := open(*f.out)
	if err != nil {
		return err
	}
	defer folder.Close()
	if *f.jobs < 1 {
		return errors.New("--jobs must be 1 or more")
	}
	flags, err := cli.ParseFlags(terraformArgs)
	if err != nil {
		return err
	}

	res, err := work(pipeline.Options{
		Finder: &cli.Finder{Named: *f.terraformPath}, Env: os.Environ(), Folder: folder,
		Jobs: *f.jobs, Flags: flags, FailOn: *f.failOn,
		Log: cmd.ErrOrStderr(), Interrupts: interrupts,
	})
	if res == nil {
		return err
	}
	return finish(cmd, *f.reporting, store.ResultsDir(*f.out), res, err)
}

// catchSignals keeps a signal, or a closed stdout or stderr, from ending tfassert while Terraform is at work.
func catchSignals() (_ <-chan os.Signal, stop func()) {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) {
		signal.Notify(interrupts, syscall.SIGHUP)
	}
	return interrupts, func() { signal.Stop(interrupts) }
}
