package command

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/suggest"
)

// checkDashes refuses flags with one dash, which Terraform has taught its users, and those that PowerShell has split:
// it passes -out=a.b as -out=a and .b. After "--" the flags are Terraform's, and only a split one is refused.
func checkDashes(args []string) error {
	if len(args) > 0 && strings.HasPrefix(args[0], cobra.ShellCompRequestCmd) {
		return nil
	}
	ours := true
	for i, arg := range args {
		ours = ours && arg != "--"
		name, _, hasValue := strings.Cut(arg, "=")
		if len(name) < 3 || name[0] != '-' || !regexp.MustCompile(`^-[a-z][a-z-]+$`).MatchString(name) {
			continue
		}
		// The value is not shown: that of -var may be a secret.
		fixed := "-" + name
		if hasValue {
			fixed += "=VALUE"
		}
		if hasValue && !strings.Contains(arg, ".") && i+1 < len(args) && strings.HasPrefix(args[i+1], ".") {
			return fmt.Errorf("PowerShell has split the value of %s at its first dot\nWrite it with two dashes: %s", name, fixed)
		}
		if ours {
			return fmt.Errorf("flags take two dashes: write %s\nFlags for Terraform go after --", fixed)
		}
	}
	return nil
}

func explainFlagError(cmd *cobra.Command, err error) error {
	hint := ""
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var names []string
		cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, "--"+flag.Name) })
		hint = strings.TrimSpace(suggest.Sentence("--"+unknown.GetSpecifiedName(), slices.Values(names)) + " See")
	}
	return fmt.Errorf("%w\n%s %s --help", err, cmp.Or(hint, "See"), cmd.CommandPath())
}
