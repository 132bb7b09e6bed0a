package project

import (
	"github.com/hashicorp/hcl/v2"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/check"
)

// decodeCommands reads the arguments that a preflight has in common with check_command, with the provider's decoder.
func decodeCommands(block *hcl.Block, args *hclfile.Arguments) check.Commands {
	arguments := check.Arguments{}
	for _, name := range check.CommandArguments() {
		arguments[name] = plainArgument(args, name)
	}
	commands, problems := check.DecodeCommands(arguments)
	for _, problem := range problems {
		if args.Attributes[problem.Argument] == nil {
			args.Diags = append(args.Diags, hclfile.BlockProblem(block, "Invalid preflight", "%v", problem))
		} else {
			reject(args, problem)
		}
	}
	return commands
}

// decodeEnvironment reads the environment argument of a block that starts programs.
func decodeEnvironment(args *hclfile.Arguments, name string) map[string]string {
	variables, problems := check.DecodeVariables(name, plainArgument(args, name))
	for _, problem := range problems {
		reject(args, problem)
	}
	return variables
}

// plainArgument gives an unknown for an argument that has an error, so that the error is not followed by a second.
func plainArgument(args *hclfile.Arguments, name string) any {
	earlier := len(args.Diags)
	value, isSet := args.Value(name)
	switch {
	case args.Diags[earlier:].HasErrors():
		return check.Unknown{}
	case !isSet:
		return nil
	}
	var plain any
	text, err := ctyjson.SimpleJSONValue{Value: value}.MarshalJSON()
	if err == nil {
		plain, err = check.ArgumentFromJSON(text)
	}
	if err != nil {
		args.Reject(name, "must be a value that JSON can hold")
		return check.Unknown{}
	}
	return plain
}

func reject(args *hclfile.Arguments, problem check.Problem) {
	args.Diags = append(args.Diags, &hcl.Diagnostic{
		Severity: hcl.DiagError,
		Summary:  "Invalid " + problem.Argument,
		Detail:   problem.Error(),
		Subject:  args.Attributes[problem.Argument].Expr.Range().Ptr(),
	})
}
