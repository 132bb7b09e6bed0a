package cli

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/process"
)

// UserCommand is a command line that the user has written for Terraform.
type UserCommand struct {
	// Name is the subcommand, such as "output" or "state push".
	Name string
	rest []string
}

// ParseUserCommand rejects the commands that would change infrastructure without a review.
func ParseUserCommand(args []string) (UserCommand, error) {
	if len(args) == 0 || args[0] == "" || strings.HasPrefix(args[0], "-") {
		return UserCommand{}, errors.New(`a Terraform command must follow "--", as in: tfassert run ROOT -- output`)
	}
	// Terraform takes "state push" as one word too.
	words := slices.Concat(strings.Fields(args[0]), args[1:])
	command := UserCommand{Name: words[0], rest: words[1:]}
	hasSubcommands := slices.Contains([]string{"state", "workspace", "providers", "metadata"}, command.Name)
	if hasSubcommands && len(command.rest) > 0 && !isFlag(command.rest[0]) {
		command = UserCommand{Name: words[0] + " " + words[1], rest: words[2:]}
	}
	switch command.Name {
	case "apply":
		return UserCommand{}, errors.New("run does not apply, since nothing would be reviewed\n" +
			"Use tfassert deploy ROOT, or tfassert plan and tfassert apply")
	case "destroy":
		return UserCommand{}, errors.New("run does not destroy, since nothing would be reviewed\n" +
			"Use tfassert deploy ROOT -- --destroy")
	case "workspace delete":
		if command.Flags().IsOn("-force") {
			return UserCommand{}, errors.New("run does not delete a workspace by force, since it may hold another root's state\n" +
				"Empty that state first, with tfassert deploy ROOT -- --destroy or tfassert run ROOT -- state rm")
		}
	}
	return command, nil
}

// With returns the whole command line. The user's own flags come after the given ones, and so override them.
func (c UserCommand) With(flags ...Flags) []string {
	return slices.Concat(strings.Fields(c.Name), []string(slices.Concat(flags...)), c.rest)
}

// Flags returns the words that are flags, each with one dash.
func (c UserCommand) Flags() (flags Flags) {
	for _, word := range c.rest {
		if isFlag(word) {
			flags = append(flags, "-"+strings.TrimLeft(word, "-"))
		}
	}
	return flags
}

// NeedsInit is false for the commands that use neither a backend, nor modules, nor providers.
func (c UserCommand) NeedsInit() bool {
	return !slices.Contains([]string{"fmt", "version", "login", "logout", "get", "metadata functions"}, c.Name)
}

// TakesVariables reports whether the command accepts -var and -var-file. OpenTofu adds them to each command that reads
// the configuration, for a root that it evaluates early.
func (c UserCommand) TakesVariables(evaluatesEarly bool) bool {
	return slices.Contains([]string{"plan", "import", "console", "refresh", "query", "test"}, c.Name) ||
		evaluatesEarly && (c.NeedsInit() || c.Name == "get")
}

// EditsState reports whether the command changes a state, or its lock, by what the user names in it.
func (c UserCommand) EditsState() bool {
	return c.MovesState() || slices.Contains([]string{
		"import", "force-unlock", "taint", "untaint", "state mv", "state rm", "state push", "workspace delete",
	}, c.Name)
}

// MovesState reports whether the command is an init that copies a state to another backend.
func (c UserCommand) MovesState() bool {
	return c.Name == "init" && (c.Flags().IsOn("-migrate-state") || c.Flags().IsOn("-force-copy"))
}

// SkipsBackend reports whether the command is an init that leaves the backend alone.
func (c UserCommand) SkipsBackend() bool {
	return c.Flags().Values("-backend") != nil && !c.Flags().IsOn("-backend")
}

// Attach runs a command on our own streams. As with [CLI.Run], it gets one interrupt and is never killed.
func (c CLI) Attach(ctx context.Context, workdir Workdir, streams process.Streams, args []string) (process.Exit, error) {
	command := process.Command{Args: append([]string{c.Path}, args...), Dir: workdir.Dir, Env: workdir.Env}
	return process.Attach(ctx, command, streams, workdir.Claim)
}
