package provider

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
)

func commandKind() *kind {
	return &kind{
		name: gate.Command,
		purpose: "Runs one command, or a map of named ones, and checks the exit code and the output. The block needs " +
			"`provider = assert`, or Terraform looks for a provider named `check`. A program that cannot be started " +
			"is an error at every `severity`, and is not tried again. See [running commands](../guides/commands.md).",
		isProbe:    true,
		decode:     decodeCommand,
		attributes: commandAttributes(),
	}
}

func decodeCommand(arguments check.Arguments) (judge, []check.Problem) {
	commands, problems := check.DecodeCommands(arguments)
	return func(ctx context.Context, runner *check.Runner) verdict {
		if entries, isMap := arguments["commands"].(map[string]any); isMap && unknownArguments(arguments, "commands") == nil {
			return judgeNamedCommands(ctx, runner, commands, entries, arguments)
		}
		if unknown := unknownArguments(arguments); unknown != nil {
			return verdict{waiting: unknown}
		}
		outcome := runner.RunCommands(ctx, commands)[""]
		return loneVerdict(outcome, arguments, commandResult(outcome, commands.Settings))
	}, problems
}

// judgeNamedCommands runs the entries that are known.
func judgeNamedCommands(
	ctx context.Context, runner *check.Runner, commands check.Commands, entries map[string]any,
	arguments check.Arguments,
) (v verdict) {
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		if !check.IsKnown(entries[name]) {
			v.waiting = append(v.waiting, fmt.Sprintf("commands[%q]", name))
			delete(commands.ByName, name)
		}
	}
	outcomes := runner.RunCommands(ctx, commands)
	results := make(map[string]any, len(outcomes))
	for _, name := range slices.Sorted(maps.Keys(outcomes)) {
		results[name] = commandResult(outcomes[name], commands.Settings)
		if outcomes[name].Status != check.Passed {
			f := failureOf(name, outcomes[name], arguments)
			f.isEntry = true
			v.failures = append(v.failures, f)
		}
	}
	v.outputs = map[string]any{"results": results}
	return v
}

func commandResult(outcome check.Outcome, settings check.Settings) map[string]any {
	return map[string]any{
		"passed":    outcome.Status == check.Passed,
		"exit_code": codeOf(outcome),
		"stdout":    storedOutput(outcome.Stdout, settings),
		"stderr":    storedOutput(outcome.Stderr, settings),
	}
}
