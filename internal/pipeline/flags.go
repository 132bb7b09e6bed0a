package pipeline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/store"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
)

// forBothCommands returns the flags that say how to work, and not what to do.
func forBothCommands(flags cli.Flags) cli.Flags {
	return slices.DeleteFunc(slices.Clone(flags), func(flag string) bool {
		name, _, _ := strings.Cut(flag, "=")
		return !slices.Contains([]string{"-parallelism", "-lock", "-lock-timeout", "-compact-warnings"}, name)
	})
}

// replanFlags returns those for a plan that apply makes.
func replanFlags(manifest *store.Manifest, applyFlags cli.Flags) cli.Flags {
	return slices.Concat(manifest.Flags, forBothCommands(applyFlags), applyFlags.Variables())
}

// planFlags includes those from the root's environment.
func (j *job) planFlags() cli.Flags {
	// A mistake in these has stopped the run before any root started.
	flags, _ := cli.EnvFlags(j.root.Place, "plan")
	return append(flags, j.run.planFlags...)
}

// modeNotes names the flags that change what a plan means, since one may be left over in the environment.
func (r *run) modeNotes() (notes []string) {
	if r.selection.Destroy {
		notes = append(notes, "Planned with -destroy.")
	}
	if r.selection.RefreshOnly {
		notes = append(notes, "Planned with -refresh-only, so changes to the configuration are left out.")
	}
	if slices.ContainsFunc(r.jobs, func(j *job) bool {
		flags := j.planFlags()
		return flags.Values("-refresh") != nil && !flags.IsOn("-refresh")
	}) {
		notes = append(notes, "Planned with -refresh=false, so changes made outside Terraform are not seen.")
	}
	return notes
}

// refusePlanningFlags refuses those that Terraform passes over beside a saved plan, which it then applies in full.
func refusePlanningFlags(place cli.Place, flags cli.Flags) error {
	fromEnv, err := cli.EnvFlags(place, "apply")
	if err != nil {
		return err
	}
	for _, name := range []string{"-target", "-target-file", "-exclude", "-exclude-file", "-replace", "-destroy", "-refresh-only", "-refresh", "-invoke"} {
		if flags.Values(name) != nil {
			return fmt.Errorf("%s cannot change a saved plan\nGive it to tfassert plan", name)
		}
		if fromEnv.Values(name) != nil {
			return fmt.Errorf("%s cannot change a saved plan, and is in TF_CLI_ARGS_apply or TF_CLI_ARGS\nPut it in TF_CLI_ARGS_plan", name)
		}
	}
	return nil
}
