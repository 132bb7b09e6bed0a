package command

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/project/roots"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
)

func rootsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "roots [DIR...] [-- TERRAFORM_FLAGS]",
		Short: "List the roots that plan would take, in order, and why",
		Long: `List the roots that "tfassert plan" would take with the same arguments, their order, and why each is taken.
It starts no Terraform. Of the flags after --, the variables and -destroy count.`,
		Example: `  tfassert roots --all
  tfassert roots --all --changed-since origin/main --format json`,
	}
	selecting := addSelectionFlags(cmd)
	formats := report.ListingFormats()
	format := formats[0]
	usage := "`format` of the list: " + strings.Join(formats, ", ")
	addChoiceFlag(cmd, "format", usage, formats, parsedFlag{format, func(name string) error {
		if format = name; !slices.Contains(formats, name) {
			return fmt.Errorf("it must be one of %s", strings.Join(formats, ", "))
		}
		return nil
	}})

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		dirs, terraformArgs := splitArguments(cmd, args)
		planFlags, err := cli.ParseFlags(terraformArgs)
		if err != nil {
			return err
		}
		selection, err := selecting.selectRoots(roots.List, dirs, roots.Invocation{Env: os.Environ(), Flags: planFlags})
		if selection == nil {
			return err
		}
		return errors.Join(report.WriteListing(cmd.OutOrStdout(), format, selection.Listing()), err)
	}
	return cmd
}
