package command

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/report"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

// parsedFlag is a flag whose value is checked as it is read.
type parsedFlag struct {
	initial string
	set     func(string) error
}

func (f parsedFlag) String() string         { return f.initial }
func (f parsedFlag) Set(value string) error { return f.set(value) }
func (parsedFlag) Type() string             { return "string" }

func addChoiceFlag(cmd *cobra.Command, name, usage string, choices []string, flag parsedFlag) {
	cmd.Flags().Var(flag, name, usage)
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
}

func addReportFlags(cmd *cobra.Command) *report.Options {
	options := &report.Options{Format: report.Text}
	cmd.Flags().BoolVar(&options.Verbose, "verbose", false, "also report timings, each rule's matches and the rules files")
	usage := "`format` of the report: " + strings.Join(report.Formats(), ", ")
	addChoiceFlag(cmd, "format", usage, report.Formats(), parsedFlag{string(report.Text), func(name string) (err error) {
		options.Format, err = report.ParseFormat(name)
		return err
	}})
	return options
}

// addFailOnFlag adds --fail-on. A command allows "warning", "changes" or both.
func addFailOnFlag(cmd *cobra.Command, allowed ...string) *result.FailOn {
	failOn := &result.FailOn{}
	usage := "also exit 1 on this `outcome`: " + strings.Join(allowed, " or ")
	addChoiceFlag(cmd, "fail-on", usage, allowed, parsedFlag{set: func(value string) error {
		for name := range strings.SplitSeq(value, ",") {
			if !slices.Contains(allowed, name) {
				return fmt.Errorf("it must be %s", strings.Join(allowed, " or "))
			}
			*failOn = failOn.Or(result.FailOn{Warning: name == "warning", Changes: name == "changes"})
		}
		return nil
	}})
	return failOn
}

// addTerraformFlag returns the program that the user names, or "".
func addTerraformFlag(cmd *cobra.Command) *string {
	return cmd.Flags().String("terraform", "",
		"`path` of Terraform or OpenTofu; by default the terraform or tofu on PATH")
}
