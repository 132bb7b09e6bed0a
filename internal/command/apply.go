package command

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/store"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

func applyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "apply [-- TERRAFORM_FLAGS]",
		Short: "Apply the saved plans that passed review",
		Long: `Apply the plans that "tfassert plan" saved and that passed review. Running it again resumes.

The roots, the shard and the rules are those of the plan. With --only or --except, a later apply does the rest.
Flags after -- go to "terraform apply".`,
		Example: `  tfassert apply
  tfassert apply --only 'dev/*'
  tfassert apply -- --lock-timeout=5m`,
	}
	flags := addRunFlags(cmd, "warning")
	moved := cmd.Flags().StringArray("rules", nil,
		"the plan's rules are now in this `file` or directory; can be repeated")
	filter := addFilterFlags(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		stray, terraformArgs := splitArguments(cmd, args)
		if len(stray) > 0 {
			return errors.New("apply takes no roots or plan files: it applies what tfassert plan saved\n" +
				"Name that run's folder with --out, and some of its roots with --only")
		}
		return flags.run(cmd, terraformArgs, store.OpenFolder, func(opts pipeline.Options) (*result.Result, error) {
			manifest, err := opts.Folder.ReadManifest()
			if err != nil {
				return nil, err
			}
			return pipeline.Apply(opts, manifest, *moved, filter())
		})
	}
	return cmd
}
