package command

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/store"
)

func reportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report OUT...",
		Short: "Merge the results of shards into one report",
		Long: `Merge the results of shards into one report, one verdict and one set of CI outputs.

OUT is an --out folder, or a copy of the results folder in it. A missing or repeated shard exits 3.`,
		Example: `  tfassert report shards/*
  tfassert report tfassert-out --format markdown`,
	}
	reporting, failOn := addReportFlags(cmd), addFailOnFlag(cmd, "warning", "changes")
	out := cmd.Flags().String("out", defaultOut, "put the files for GitLab in the results folder of this `folder`")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return errors.New("no result was given\n" +
				"Name the --out folder of each shard: tfassert report " + defaultOut)
		}
		merged, err := store.MergeResults(args)
		if err != nil {
			return err
		}
		merged.FailOn = merged.FailOn.Or(*failOn)
		return finish(cmd, *reporting, store.ResultsDir(*out), merged, nil)
	}
	return cmd
}
