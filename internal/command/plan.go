package command

import (
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/store"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project/roots"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/ci"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

const aboutRoots = `

A DIR is a folder, a quoted pattern of folders, or the name of a declared root. Without any, the roots are those that
are declared or discovered from here, or else the current directory. "tfassert roots" lists them.
Flags after -- go to "terraform plan".`

func planCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "plan [DIR...] [-- TERRAFORM_FLAGS]",
		Short: "Plan and review roots, and save the plans",
		Long: `Plan and review each root, and save the plans that passed for "tfassert apply".
It exits 0 with or without changes, and sets the CI output "changes".` + aboutRoots,
		Example: `  tfassert plan -- --var-file=prod.tfvars
  tfassert plan 'envs/*' --fail-on changes
  tfassert plan --only 'app/*' --shard 1/4`,
	}
	addBaselineFlag(cmd)
	return planningCommand(cmd, addRunFlags(cmd, "warning", "changes"), pipeline.Plan)
}

func deployCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "deploy [DIR...] [-- TERRAFORM_FLAGS]",
		Short: "Plan, review and apply roots, one after another in their order",
		Long: `Plan and review each root, and apply it if it passed and has changes.
On a terminal, it first shows the changes and asks.` + aboutRoots,
		Example: `  tfassert deploy
  tfassert deploy --only '*/staging' -- --destroy`,
	}
	autoApprove := cmd.Flags().Bool("auto-approve", false, "do not ask, even on a terminal")
	deploy := func(opts pipeline.Options, selection *roots.Selection) (*result.Result, error) {
		if opts.Flags.Values("-auto-approve") != nil {
			return nil, errors.New(`--auto-approve is tfassert's own flag: write it before "--"`)
		}
		// Some CI systems give each step a terminal that nobody types on.
		isCI := !slices.Contains([]string{"", "0", "false"}, strings.ToLower(os.Getenv("CI"))) || ci.Detect(os.Getenv) != nil
		if streams := streamsOf(cmd); !*autoApprove && streams.IsWatched() && !isCI {
			opts.Answers = streams.In
		}
		return pipeline.Deploy(opts, selection)
	}
	return planningCommand(cmd, addRunFlags(cmd, "warning"), deploy)
}

// planningCommand completes a command that selects roots and plans them.
func planningCommand(
	cmd *cobra.Command, flags runFlags, work func(pipeline.Options, *roots.Selection) (*result.Result, error),
) *cobra.Command {
	selecting := addSelectionFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		dirs, terraformArgs := splitArguments(cmd, args)
		return flags.run(cmd, terraformArgs, store.NewFolder, func(opts pipeline.Options) (*result.Result, error) {
			invocation := roots.Invocation{Env: opts.Env, Flags: opts.Flags, Finder: opts.Finder}
			selection, err := selecting.selectRoots(roots.Select, dirs, invocation)
			if err != nil {
				return nil, err
			}
			return withBaselines(cmd, selection.Roots, func() (*result.Result, error) { return work(opts, selection) })
		})
	}
	return cmd
}
