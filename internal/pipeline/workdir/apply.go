package workdir

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/store"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
)

// Apply applies a saved plan, provided that the file is still the reviewed one. It makes one attempt.
func (w *Workdir) Apply(ctx context.Context, file store.PlanFile, reviewed store.PlanRecord, flags cli.Flags) error {
	if err := w.refuseUnsavedState(); err != nil {
		return err
	}
	if err := w.initIfNeeded(ctx); err != nil {
		return err
	}
	w.observer.Phase("apply")
	if err := cmp.Or(w.divertErroredState(), Verify(file, reviewed)); err != nil {
		return err
	}

	place := w.Place
	if !reviewed.LowersGates {
		// A gate that is judged only now would otherwise be lowered with nobody to see it.
		place = place.With(gate.MaxSeverityVariable + "=")
	} else if reviewed.MaxSeverity != "" {
		// A gate is judged again during the apply, and would fail only after the deletions.
		place = place.With(gate.MaxSeverityVariable + "=" + reviewed.MaxSeverity)
	}
	// A saved plan holds its variables, but for these two cases.
	if w.Module.HasEphemeralVariables || w.Module.EvaluatesEarly {
		flags = slices.Concat(w.variables(), flags)
	}
	if w.Module.EvaluatesEarly && refusesVariables.MatchString(w.version) {
		place = place.With(flags.AsEnvironment()...)
		flags = slices.DeleteFunc(flags, func(flag string) bool { return strings.HasPrefix(flag, "-var") })
	}

	files := cli.ApplyFiles{Plan: string(file), Log: w.slot.ApplyLog(), Rescue: w.rescueFiles()}
	hasStarted := false
	transcript, err := w.CLI.Apply(ctx, place, files, flags, func(event cli.Event) {
		hasStarted = hasStarted || event.Type == cli.ApplyStart
		w.follow(event)
		w.log(event.Text())
	})
	if err != nil {
		return err
	}
	w.log(transcript.Stderr)
	switch {
	case transcript.Succeeded() && transcript.Exit.Code == 0:
		return nil
	case transcript.IsStalePlan():
		return outdated("The saved plan is stale: the state or the provider versions changed after it was made, perhaps by an apply that did not finish.")
	}
	failure := w.failure(ctx, "apply", transcript.Exit, transcript.Diagnostics)
	if hasStarted {
		failure.Advice = "It had started on its changes, so the root may be applied in part: plan again to see what is left."
	}
	return cmp.Or(w.reportUnsavedState(transcript), error(failure))
}

// refusesVariables matches the versions that need variables to apply a saved plan, and take them only from the environment.
var refusesVariables = regexp.MustCompile(`^OpenTofu v1\.([6-9]|10)\.`)

// Verify returns [Outdated] unless the file is the plan that was reviewed.
func Verify(file store.PlanFile, reviewed store.PlanRecord) error {
	sum, err := file.Checksum()
	switch {
	case os.IsNotExist(err):
		return outdated("The saved plan is missing.")
	case err != nil:
		return fmt.Errorf("the saved plan cannot be read: %w", err)
	case sum != reviewed.Checksum:
		return outdated("The saved plan is not the file that was reviewed.")
	}
	return nil
}
