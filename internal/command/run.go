package command

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project/roots"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
)

// terraformExit is the error for an exit code of Terraform's, which tfassert run passes on.
type terraformExit int

func (e terraformExit) Error() string { return fmt.Sprint("exit code ", int(e)) }

func runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run [ROOT...] -- COMMAND [ARGS]",
		Short: "Run a Terraform command on a root's state",
		Long: `Run Terraform in each root, with that root's backend, workspace, environment and variables.
A root is initialised first if it needs that. Paths in ARGS start at the root's folder.
For one root, stdout and the exit code are Terraform's own. It does not apply or destroy.`,
		Example: `  tfassert run app/prod -- output -raw url
  tfassert run app/prod -- import aws_s3_bucket.logs my-logs
  tfassert run --all -- init -upgrade`,
	}
	selecting, terraformPath := addSelectionFlags(cmd), addTerraformFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		names, words := splitArguments(cmd, args)
		command, err := cli.ParseUserCommand(words)
		if err != nil {
			return err
		}
		opts := pipeline.Options{Finder: &cli.Finder{Named: *terraformPath}, Env: os.Environ(), Jobs: 1}
		selection, err := selecting.selectRoots(roots.Select, names, roots.Invocation{Env: opts.Env, Finder: opts.Finder})
		if err != nil {
			return err
		}
		// A folder can be the root of dev and of prod.
		if found := roots.Names(selection.Roots); command.EditsState() && len(found) > max(1, len(names)) {
			return fmt.Errorf("%s would change the states of %d roots: %s\nName each root whose state is to change",
				command.Name, len(found), strings.Join(found, ", "))
		}
		var stop func()
		opts.Interrupts, stop = catchSignals()
		defer stop()
		code, err := pipeline.Attach(opts, selection, command, streamsOf(cmd))
		if err == nil && code != exitDone {
			return terraformExit(code)
		}
		return err
	}
	return cmd
}
