// Package workdir runs init, plan, show and apply in one root, and guards that root's state.
//
// A [Run] holds what the roots of one command share, and opens a [Runner] for each. A runner starts no Terraform whose
// answer it does not need. It never lets init move a state, applies only the file that was reviewed, and stops a root
// while a state that could not be saved lies in its folder. A [claim] keeps two runs out of one root.
package workdir

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/process"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/regularfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/store"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/lockfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/relay"
)

// Runner runs Terraform in one root. It is not safe for concurrent use.
type Runner struct {
	spec     Spec
	run      *Run
	slot     store.Slot
	observer Observer

	// version is that of the program which made the last plan.
	version string
	// initialised is whether this run has run init, and initIsDue whether it must.
	initialised, initIsDue bool
	// adopted is whether the root carries on from a plan that an earlier run saved.
	adopted bool
	// adoptedFirstDigest is whether that run identified the state by a [backend.Record.FirstDigest].
	adoptedFirstDigest bool
}

// Plan saves a plan in file, after an init if one is needed. Its error is a [*Failure] if Terraform failed,
// and the file may then hold a partial plan.
func (r *Runner) Plan(ctx context.Context, file store.PlanFile) (Planned, error) {
	if err := r.checkNoUnsavedState(); err != nil {
		return Planned{}, err
	}
	if err := r.initIfNeeded(ctx); err != nil {
		return Planned{}, err
	}
	transcript, planned, err := r.runPlan(ctx, file)
	// Terraform is the better judge of the other cases that need an init.
	if err == nil && !r.initialised && transcript.Diagnostics.NeedsInit() {
		if err := r.init(ctx); err != nil {
			return Planned{}, err
		}
		transcript, planned, err = r.runPlan(ctx, file)
	}
	if err != nil {
		return Planned{}, err
	}

	r.version = transcript.Version
	for _, diagnostic := range transcript.Diagnostics {
		r.log("\n" + diagnostic.Text())
	}
	r.log(transcript.Stderr)
	// An interrupted plan may have left things out.
	if !transcript.Succeeded() || ctx.Err() != nil || !regularfile.PathExists(string(file)) {
		return Planned{}, r.failure(ctx, "plan", transcript.Exit, transcript.Diagnostics)
	}
	return planned, nil
}

func (r *Runner) runPlan(ctx context.Context, file store.PlanFile) (*cli.Transcript, Planned, error) {
	r.observer.Phase("plan")
	// A function cannot warn, so one that was lowered leaves this file.
	loweredCall := string(file) + ".lowered"
	var planned Planned
	workdir := r.spec.Workdir.With(gate.LoweredCallVariable + "=" + loweredCall)
	flags := slices.Concat(r.spec.Variables, r.run.PlanFlags)
	// A mistake in these has stopped the run before any root started.
	fromEnv, _ := cli.EnvFlags(workdir, "plan")
	request := relay.PlanRequest{
		CLI: r.spec.CLI, Workdir: workdir, Source: r.spec.Source,
		IsTargeted: slices.Concat(fromEnv, flags).AreTargeting() || flags.Values("-invoke") != nil,
	}
	request.Run = func(ctx context.Context, workdir cli.Workdir) (*cli.Transcript, error) {
		if err := errors.Join(file.Reset(), os.RemoveAll(loweredCall)); err != nil {
			return nil, fmt.Errorf("there is no place for the plan: %w", err)
		}
		planned = Planned{}
		return r.spec.CLI.Plan(ctx, workdir, string(file), flags, func(event cli.Event) {
			r.follow(event)
			planned.note(event)
			if (event.Type == "" || event.Type == "log") && ctx.Err() == nil {
				r.log(event.Text())
			}
		})
	}
	transcript, err := r.run.relay.Plan(ctx, request)
	if err != nil {
		return nil, Planned{}, err
	}
	if regularfile.PathExists(loweredCall) {
		planned.LoweredCall = true
	}
	planned.MayChange = transcript.MayChange()
	planned.ExitedWithChanges = transcript.Exit.Code == 2
	planned.Warns = len(transcript.Diagnostics) > 0 || planned.LoweredCall
	locked, _ := lockfile.Read(workdir.Dir)
	planned.MayHaveGates = r.spec.CLI.HasDevOverrides(workdir) ||
		slices.ContainsFunc(locked, func(provider lockfile.Provider) bool { return gate.IsProvider(provider.Address) })
	return transcript, planned, nil
}

// Show returns a saved plan as JSON and, if wanted, as text for people. Both hold secrets.
func (r *Runner) Show(ctx context.Context, file store.PlanFile, wantText bool) (relay.Shown, error) {
	if err := r.initIfNeeded(ctx); err != nil {
		return relay.Shown{}, err
	}
	r.observer.Phase("review")
	request := relay.ShowRequest{CLI: r.spec.CLI, Workdir: r.spec.Workdir, PlanFile: string(file), WantText: wantText}
	if r.spec.Module.EvaluatesEarly {
		request.Variables = r.variables()
	}
	shown, err := r.run.relay.Show(ctx, request)
	switch {
	case ctx.Err() != nil:
		return relay.Shown{}, ctx.Err()
	case err != nil:
		r.log(err.Error())
		return relay.Shown{}, &Failure{Ending: r.spec.CLI.Name() + " show could not read the plan"}
	}
	return shown, nil
}

// Apply applies a saved plan, provided that the file is still the reviewed one. It makes one attempt.
func (r *Runner) Apply(ctx context.Context, file store.PlanFile, reviewed store.PlanRecord, flags cli.Flags) error {
	if err := r.checkNoUnsavedState(); err != nil {
		return err
	}
	if err := r.initIfNeeded(ctx); err != nil {
		return err
	}
	r.observer.Phase("apply")
	if err := cmp.Or(r.divertErroredState(), Verify(file, reviewed)); err != nil {
		return err
	}

	workdir := r.spec.Workdir
	if !reviewed.LowersGates {
		// A gate that is judged only now would otherwise be lowered with nobody to see it.
		workdir = workdir.With(gate.MaxSeverityVariable + "=")
	} else if reviewed.MaxSeverity != "" {
		// A gate is judged again during the apply, and would fail only after the deletions.
		workdir = workdir.With(gate.MaxSeverityVariable + "=" + reviewed.MaxSeverity)
	}
	// A saved plan holds its variables, but for these two cases.
	if r.spec.Module.HasEphemeralVariables || r.spec.Module.EvaluatesEarly {
		flags = slices.Concat(r.variables(), flags)
	}
	if r.spec.Module.EvaluatesEarly && takesVariablesFromEnv.MatchString(r.version) {
		workdir = workdir.With(r.asEnvironment(flags)...)
		flags = slices.DeleteFunc(flags, func(flag string) bool { return strings.HasPrefix(flag, "-var") })
	}

	files := cli.ApplyFiles{Plan: string(file), Log: r.slot.ApplyLog(), Rescue: r.rescueFiles()}
	r.noteRescueFiles()
	hasStarted := false
	transcript, err := r.spec.CLI.Apply(ctx, workdir, files, flags, func(event cli.Event) {
		hasStarted = hasStarted || event.Type == cli.ApplyStart
		r.follow(event)
		r.log(event.Text())
	})
	if err != nil {
		return err
	}
	if c := r.run.claims[r.spec.ID]; c != nil {
		c.unattended = transcript.MayStillRun
	}
	if !transcript.MayStillRun && transcript.RescuedState == "" {
		_ = os.Remove(r.rescueNote())
	}
	r.log(transcript.Stderr)
	switch {
	case transcript.Succeeded() && transcript.Exit.Code == 0:
		return nil
	case transcript.IsStalePlan():
		return outdated("The saved plan is stale: the state or the provider versions changed after it was made, " +
			"perhaps by an apply that did not finish.")
	}
	failure := r.failure(ctx, "apply", transcript.Exit, transcript.Diagnostics)
	if hasStarted {
		failure.Advice = "It had started on its changes, so the root may be applied in part: " +
			"plan again to see what is left."
	}
	return cmp.Or(r.reportUnsavedState(transcript), error(failure))
}

// asEnvironment returns the values of some -var and -var-file flags as environment variables. It leaves out what those
// cannot hold, which OpenTofu then asks for if it needs it.
func (r *Runner) asEnvironment(flags cli.Flags) (entries []string) {
	tree, err := r.spec.Source()
	if err != nil {
		return nil
	}
	root := config.Root{Dir: r.spec.Workdir.Dir, Variables: flags.Assignments()}
	given, _ := root.GivenVariables(tree.Module)
	for name, value := range config.InOrder(given) {
		if !value.IsWhollyKnown() || value.IsNull() {
			continue
		}
		if text, err := tree.Module.VariableText(name, value); err == nil {
			entries = append(entries, "TF_VAR_"+name+"="+text)
		}
	}
	return entries
}

// takesVariablesFromEnv matches the versions that need variables to apply a saved plan, and reject them as flags.
var takesVariablesFromEnv = regexp.MustCompile(`^OpenTofu v1\.([6-9]|10)\.`)

// EffectiveWorkspace returns the workspace that commands run in.
func (r *Runner) EffectiveWorkspace() string {
	return cmp.Or(r.spec.Workdir.SelectedWorkspace(r.spec.OwnsDataDir), "default")
}

// variables returns the plan's variables, for a command that needs only a few of them.
// A file that only the planning job had is left out.
func (r *Runner) variables() cli.Flags {
	// A mistake in these has stopped the run before any root started.
	fromEnv, _ := cli.EnvFlags(r.spec.Workdir, "plan")
	all := slices.Concat(fromEnv.Variables(), r.spec.Variables, r.run.PlanFlags.Variables())
	return slices.DeleteFunc(all, func(flag string) bool {
		file, isFile := strings.CutPrefix(flag, "-var-file=")
		return isFile && !regularfile.PathExists(r.spec.Workdir.Path(file))
	})
}

// follow passes the progress of resources on to the observer.
func (r *Runner) follow(event cli.Event) {
	address := event.Hook.Resource.Address
	switch event.Type {
	case cli.ApplyStart:
		doing := map[string]string{
			"create": "creating", "read": "reading", "update": "updating", "replace": "replacing", "delete": "deleting",
		}
		if action, isText := event.Hook.Action.(string); isText && doing[action] != "" {
			r.observer.ResourceStarted(address, doing[action])
		}
	case cli.RefreshStart:
		r.observer.ResourceStarted(address, "refreshing")
	case cli.ApplyComplete, cli.ApplyErrored, cli.RefreshComplete:
		r.observer.ResourceEnded(address)
	}
}

func (r *Runner) log(text string) {
	if text != "" {
		_, _ = io.WriteString(r.observer, strings.TrimSuffix(text, "\n")+"\n")
	}
}

// shown returns the path of a file as a message gives it: from the current directory, if it is below that or the root.
func (r *Runner) shown(file string) string {
	current, _ := os.Getwd()
	if relative, err := filepath.Rel(r.spec.Workdir.Dir, file); err == nil && filepath.IsLocal(relative) {
		file = filepath.Join(r.spec.Path, relative)
	} else if relative, err := filepath.Rel(current, file); err == nil && filepath.IsLocal(relative) {
		file = relative
	}
	return filepath.ToSlash(file)
}

func (r *Runner) failure(ctx context.Context, command string, exit process.Exit, diagnostics cli.Diagnostics) *Failure {
	ending := cli.Ending(exit)
	if ctx.Err() != nil {
		ending = "was interrupted"
	} else if exit == (process.Exit{}) {
		ending = "failed" // A wrapper has hidden its exit code.
	}
	failure := &Failure{Ending: r.spec.CLI.Name() + " " + command + " " + ending, Errors: diagnostics.Errors()}
	if lock, held := diagnostics.HeldLock(); held {
		lock.UnlockCommand = r.commandLine("force-unlock", lock.ID)
		failure.Lock = &lock
	}
	return failure
}
