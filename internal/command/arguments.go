package command

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/suggest"
)

var oneDashFlag = regexp.MustCompile(`^-[a-z][a-z-]+$`)

// checkDashes rejects a flag with one dash, as Terraform's users are used to writing it. Ours take two, because
// PowerShell passes -out=a.b as -out=a and .b. After "--" the flags are Terraform's, and only a split one is rejected.
func checkDashes(root *cobra.Command, args []string) error {
	if len(args) > 0 && strings.HasPrefix(args[0], cobra.ShellCompRequestCmd) {
		return nil
	}
	ours := true
	for i, arg := range args {
		ours = ours && arg != "--"
		name, _, hasValue := strings.Cut(arg, "=")
		if !oneDashFlag.MatchString(name) {
			continue
		}
		// The value is not shown: that of -var may be a secret.
		fixed := "-" + name
		if hasValue {
			fixed += "=VALUE"
		}
		nextStartsWithDot := i+1 < len(args) && strings.HasPrefix(args[i+1], ".")
		if hasValue && !strings.Contains(arg, ".") && nextStartsWithDot {
			return fmt.Errorf("PowerShell has split the value of %s at its first dot\n"+
				"Write it with two dashes: %s", name, fixed)
		}
		if !ours {
			continue
		}
		if cmd, _, _ := root.Find(args[:i]); cmd.Flag(name[1:]) == nil && name != "-help" && name != "-version" {
			return fmt.Errorf("unknown flag: %s\nFlags for Terraform go after --", name)
		}
		return fmt.Errorf("flags take two dashes: write %s", fixed)
	}
	return nil
}

// explainFlagError suggests the flag that a typo may have meant, and points to the help.
func explainFlagError(cmd *cobra.Command, err error) error {
	hint := ""
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var names []string
		cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, "--"+flag.Name) })
		hint = strings.TrimSpace(suggest.Sentence("--"+unknown.GetSpecifiedName(), slices.Values(names)) + " See")
	}
	return fmt.Errorf("%w\n%s %s --help", err, cmp.Or(hint, "See"), cmd.CommandPath())
}

// splitArguments returns the arguments before and after "--".
func splitArguments(cmd *cobra.Command, args []string) (ours, forTerraform []string) {
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		return args[:dash], args[dash:]
	}
	return args, nil
}

const stdinArgument = "-"

// expandInputs expands the wildcards that the shells of Windows leave to the program.
func expandInputs(args []string) (inputs []string, _ error) {
	for _, arg := range args {
		if arg == stdinArgument && slices.Contains(inputs, stdinArgument) {
			return nil, errors.New("- is given twice, but stdin can be read only once")
		}
		matches := []string{arg}
		if _, err := os.Lstat(arg); err != nil && strings.Contains(arg, "*") {
			if matches, _ = filepath.Glob(arg); matches == nil {
				return nil, fmt.Errorf("no plan matches %s", arg)
			}
		}
		inputs = append(inputs, matches...)
	}
	return inputs, nil
}

// foldersOf returns the folder of each input, and "" for stdin.
func foldersOf(inputs []string) []string {
	folders := make([]string, len(inputs))
	for i, input := range inputs {
		if input != stdinArgument {
			folders[i] = filepath.Dir(input)
		}
	}
	return folders
}
