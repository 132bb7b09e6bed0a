package command

import (
	"github.com/spf13/cobra"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/store"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project/roots"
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
		Long:  `Plan and review each root, and apply it at once if it passed and has changes. Nobody is asked.` + aboutRoots,
		Example: `  tfassert deploy
  tfassert deploy --only '*/staging' -- --destroy`,
	}
	return planningCommand(cmd, addRunFlags(cmd, "warning"), pipeline.Deploy)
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
			selection, err := selecting.selectRoots(dirs, invocation)
			if err != nil {
				return nil, err
			}
			return withBaselines(cmd, selection.Roots, func() (*result.Result, error) { return work(opts, selection) })
		})
	}
	return cmd
}
