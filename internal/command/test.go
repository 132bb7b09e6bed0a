package command

import (
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/review"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/ruletest"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project/roots"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

func testCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "test [PATH...]",
		Short: "Run the tests of your rules",
		Long: `Run the test blocks of *` + policy.TestSuffix + ` files, and list the rules that no test makes fail.

PATH is such a file, a folder to search, or the source of a pack. The default is the current directory, and the packs
that govern it. A test in a pack has that pack's rules. Any other has the rules that govern its folder or, if there
are none, those in the .hcl files beside it.
It exits 0 if every test passed, 1 if one did not, and 3 if a file has a mistake.`,
		Example: `  tfassert test
  tfassert test policy/buckets.test.hcl --rules policy
  tfassert test builtin:aws`,
	}
	sources, terraformPath := addRuleFlags(cmd), addTerraformFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		suite := testSuite{sources: *sources}
		if err := suite.read(args); err != nil {
			return err
		}
		for _, name := range suite.skipped {
			cmd.PrintErrf("Skipped %q, which would plan a folder of a fetched pack. To run it, name the pack's source.\n", name)
		}
		ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
		defer stop()
		reader := newPlanReader(ctx, nil, *terraformPath)
		readPlan := func(path string) (*plan.Plan, review.Facts, error) { return reader.readOne(path, &roots.Root{}) }
		runner := ruletest.Runner{Terraform: *terraformPath, ReadPlan: readPlan}
		if err := runner.Run(ctx, suite.cases); err != nil {
			return err
		}
		passed, err := ruletest.Report(cmd.OutOrStdout(), suite.cases, suite.rules)
		if err == nil && !passed {
			return errStopped
		}
		return err
	}
	return cmd
}
