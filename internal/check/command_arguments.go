package check

import (
	"math"
	"regexp"
)

// Commands is a check that runs programs. A zero field means its default.
type Commands struct {
	Settings
	// ByName holds those of the argument commands, or that of the argument command under "". None is empty.
	ByName               map[string][]string
	WorkingDir           string
	Environment          map[string]string
	SensitiveEnvironment map[string]string
	Stdin                string
	ExitCodes            []int64
	ExpectStdout         *regexp.Regexp
	ExpectStderr         *regexp.Regexp
	// ExpectJSON is JSON text.
	ExpectJSON []byte
}

// CommandArguments lists the arguments that [DecodeCommands] reads.
func CommandArguments() []string {
	return []string{
		"command", "commands", "working_dir", "environment", "sensitive_environment", "stdin",
		"exit_codes", "expect_stdout", "expect_stderr", "expect_json",
		"timeout", "retry", "max_output_bytes", "sensitive_output", "error_message",
	}
}

// DecodeCommands reads a check_command block or a preflight. The result must not be run if there is a problem.
func DecodeCommands(arguments Arguments) (Commands, []Problem) {
	d := &decoder{arguments: arguments}
	c := Commands{
		ByName:               d.commandsByName(),
		Settings:             d.settings(),
		WorkingDir:           d.get("working_dir").text(),
		Environment:          d.get("environment").variables(),
		SensitiveEnvironment: d.get("sensitive_environment").variables(),
		Stdin:                d.get("stdin").text(),
		ExitCodes:            d.get("exit_codes").codes(math.MinInt32, math.MaxUint32),
		ExpectStdout:         d.get("expect_stdout").pattern(),
		ExpectStderr:         d.get("expect_stderr").pattern(),
		ExpectJSON:           d.get("expect_json").jsonText(),
	}
	return c, d.problems
}

// DecodeVariables reads the value of one argument that holds environment variables.
func DecodeVariables(name string, value any) (map[string]string, []Problem) {
	d := &decoder{arguments: Arguments{name: value}}
	variables := d.get(name).variables()
	return variables, d.problems
}
