package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mattn/go-shellwords"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
)

// Flags are the user's flags for a command, each in one word with one dash, such as "-var=a=b".
// Their values may be secrets.
type Flags []string

// ParseFlags reads what follows "--". It rejects whatever would take the saved plan, the state
// or the output out of our hands. Its errors quote no value.
func ParseFlags(args []string) (Flags, error) {
	var flags Flags
	for len(args) > 0 {
		if !isFlag(args[0]) {
			return nil, errors.New(`only Terraform's flags may follow "--": ` +
				`name the roots before it, and write each flag as --NAME=VALUE`)
		}
		flag, rest, err := cutFlag(args)
		if err = cmp.Or(err, checkNotForInit(flag)); err != nil {
			return nil, err
		}
		args = rest
		flags = append(flags, flag)
	}
	return flags, nil
}

// EnvFlags returns the flags that Terraform takes from its environment for the command, in the order in which it
// reads them. It rejects what [ParseFlags] rejects, and leaves a word that is no flag for Terraform to reject.
func EnvFlags(workdir Workdir, command string) (Flags, error) {
	var flags Flags
	// Terraform puts each variable's words in front of those it has, so the general variable has the last word.
	for _, variable := range []string{"TF_CLI_ARGS_" + command, "TF_CLI_ARGS"} {
		words, err := new(shellwords.Parser).Parse(workdir.Getenv(variable))
		if err != nil {
			return nil, fmt.Errorf("%s cannot be split into words\n"+
				"Close each quote in it, and quote each parenthesis", variable)
		}
		for len(words) > 0 {
			if !isFlag(words[0]) {
				words = words[1:]
				continue
			}
			var flag string
			if flag, words, err = cutFlag(words); err != nil {
				return nil, fmt.Errorf("in %s, %w", variable, err)
			}
			flags = append(flags, flag)
		}
	}
	return flags, nil
}

func isFlag(word string) bool {
	return strings.HasPrefix(word, "-") && strings.Trim(word, "-") != ""
}

// cutFlag returns the flag with which words start, as one word, and the words after it.
func cutFlag(words []string) (flag string, rest []string, _ error) {
	flag, rest = "-"+strings.TrimLeft(words[0], "-"), words[1:]
	if takesValue(flag) {
		if len(rest) == 0 {
			return "", nil, fmt.Errorf("%s needs a value", flag)
		}
		flag, rest = flag+"="+rest[0], rest[1:]
	}
	return flag, rest, checkNotReserved(flag)
}

func takesValue(flag string) bool {
	return slices.Contains([]string{
		"-var", "-var-file", "-target", "-target-file", "-exclude", "-exclude-file", "-replace", "-invoke",
		"-parallelism", "-lock-timeout", "-generate-config-out", "-deprecation", "-backup",
		"-backend-config", "-plugin-dir", "-lockfile", "-from-module", "-test-directory",
	}, flag)
}

func checkNotReserved(flag string) error {
	var reason string
	name, value, _ := strings.Cut(flag, "=")
	switch name {
	case "-out":
		reason = `tfassert saves the plans itself, in the folder that --out names before "--"`
	case "-json", "-json-into":
		reason = `tfassert reads Terraform's output itself. For JSON, give --format json before "--"`
	case "-chdir":
		reason = `name the root before "--"`
	case "-state", "-state-out":
		reason = "a saved plan does not remember it. Set the path in a local backend"
	case "-help", "-h", "-version", "-v":
		reason = "Terraform would do nothing else"
	case "-show-sensitive":
		if isTrue(value) {
			reason = "the secrets would be published in logs and reports. " +
				"Run tofu show -show-sensitive on the saved plan yourself"
		}
	case "-force-copy", "-migrate-state":
		if isTrue(value) {
			reason = "init could copy one state over another that nobody has reviewed. " +
				"Move a state with tfassert run ROOT -- init -migrate-state, and then unset the flag"
		}
	case "-detailed-exitcode", "-no-color":
		if !isTrue(value) {
			reason = "tfassert needs it on"
		}
	}
	if reason != "" {
		return fmt.Errorf("%s cannot be passed to Terraform: %s", name, reason)
	}
	return nil
}

// checkNotForInit rejects a flag of init, which a plan would ignore or reject.
func checkNotForInit(flag string) error {
	switch name, _, _ := strings.Cut(flag, "="); name {
	case "-backend-config":
		return errors.New("-backend-config is a flag of init, and would have no effect here\n" +
			"Give the root backend_files or backend_config in a root block, or put the flag in TF_CLI_ARGS_init")
	case "-upgrade", "-reconfigure", "-plugin-dir", "-lockfile":
		return fmt.Errorf("%s is a flag of init\n"+
			"Give it to init, as in tfassert run ROOT -- init -upgrade, or put it in TF_CLI_ARGS_init", name)
	}
	return nil
}

func isTrue(value string) bool {
	on, _ := strconv.ParseBool(value)
	return on || value == ""
}

// Values returns the value of each flag of that name, in order.
func (f Flags) Values(name string) []string {
	var values []string
	for _, flag := range f {
		if flagName, value, _ := strings.Cut(flag, "="); flagName == name {
			values = append(values, value)
		}
	}
	return values
}

// IsOn reports whether the last flag of that name turns it on.
func (f Flags) IsOn(name string) bool {
	values := f.Values(name)
	return len(values) > 0 && isTrue(values[len(values)-1])
}

// Variables returns the flags that set variables.
func (f Flags) Variables() Flags {
	return slices.DeleteFunc(slices.Clone(f), func(flag string) bool {
		return !strings.HasPrefix(flag, "-var=") && !strings.HasPrefix(flag, "-var-file=")
	})
}

// Assignments returns the -var and -var-file flags, in their order.
func (f Flags) Assignments() (variables []config.VariableFlag) {
	for _, flag := range f.Variables() {
		if file, isFile := strings.CutPrefix(flag, "-var-file="); isFile {
			variables = append(variables, config.VariableFlag{File: file})
		} else {
			name, value, _ := strings.Cut(strings.TrimPrefix(flag, "-var="), "=")
			variables = append(variables, config.VariableFlag{Name: name, Value: value})
		}
	}
	return variables
}

// WithoutVariables returns the flags less those that give a value to one of the named variables.
func (f Flags) WithoutVariables(names []string) Flags {
	return slices.DeleteFunc(slices.Clone(f), func(flag string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(flag, "-var="+name+"=") })
	})
}

// TargetingFlags returns those that limit a plan to some resources.
func TargetingFlags() []string {
	return []string{"-target", "-target-file", "-exclude", "-exclude-file"}
}

// AreTargeting reports whether any of [TargetingFlags] is given.
func (f Flags) AreTargeting() bool {
	return slices.ContainsFunc(TargetingFlags(), func(name string) bool { return f.Values(name) != nil })
}
