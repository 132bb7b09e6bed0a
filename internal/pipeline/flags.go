package pipeline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/store"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
)

// forBothCommands returns the flags that plan and apply both take. They say how to work, and not what to do.
func forBothCommands(flags cli.Flags) cli.Flags {
	return slices.DeleteFunc(slices.Clone(flags), func(flag string) bool {
		name, _, _ := strings.Cut(flag, "=")
		return !slices.Contains([]string{"-parallelism", "-lock", "-lock-timeout", "-compact-warnings"}, name)
	})
}

// replanFlags returns the flags for a second plan, which tfassert apply makes.
func replanFlags(manifest *store.Manifest, applyFlags cli.Flags) cli.Flags {
	return slices.Concat(manifest.Flags, forBothCommands(applyFlags), applyFlags.Variables())
}

// rejectPlanningFlags rejects the flags that Terraform silently ignores when it applies a saved plan.
func rejectPlanningFlags(place cli.Workdir, flags cli.Flags) error {
	fromEnv, err := cli.EnvFlags(place, "apply")
	if err != nil {
		return err
	}
	others := []string{"-replace", "-destroy", "-refresh-only", "-refresh", "-invoke"}
	for _, name := range slices.Concat(cli.TargetingFlags(), others) {
		if flags.Values(name) != nil {
			return fmt.Errorf("%s cannot change a saved plan\nGive it to tfassert plan", name)
		}
		if fromEnv.Values(name) != nil {
			return fmt.Errorf("%s cannot change a saved plan, and is in TF_CLI_ARGS_apply or TF_CLI_ARGS\n"+
				"Put it in TF_CLI_ARGS_plan", name)
		}
	}
	return nil
}
