package workdir

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/store"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/relay"
)

// Planned is what a plan told of itself while it was made.
type Planned struct {
	// MayChange is false only if its exit code and each of its events show that there is nothing to apply.
	MayChange bool
	// Warns is whether it gave a warning, or would have if a function could.
	Warns bool
	// ExitedWithChanges is whether Terraform's exit code says that there is something to apply.
	ExitedWithChanges bool
	// Drifted is whether it found a resource changed outside Terraform.
	Drifted bool
	// LoweredGates are those that failed, and only warned because of TF_ASSERT_MAX_SEVERITY.
	LoweredGates []string
	// LoweredCall is whether the same befell a call of the provider's function that.
	LoweredCall bool
}

// Plan saves a plan in file, after an init if one is needed. Its error is a [*Failure] if Terraform failed,
// and the file may then hold a partial plan.
func (w *Workdir) Plan(ctx context.Context, file store.PlanFile, willBeShown bool) (Planned, error) {
	if err := w.refuseUnsavedState(); err != nil {
		return Planned{}, err
	}
	if err := w.initIfNeeded(ctx); err != nil {
		return Planned{}, err
	}
	transcript, planned, err := w.runPlan(ctx, file, willBeShown)
	// Terraform is the better judge of the other cases that need an init.
	if err == nil && !w.initialised && transcript.Diagnostics.NeedsInit() {
		if err := w.init(ctx); err != nil {
			return Planned{}, err
		}
		transcript, planned, err = w.runPlan(ctx, file, willBeShown)
	}
	if err != nil {
		return Planned{}, err
	}

	w.version = transcript.Version
	for _, diagnostic := range transcript.Diagnostics {
		w.log("\n" + diagnostic.Text())
	}
	w.log(transcript.Stderr)
	// An interrupted plan may have left things out.
	if !transcript.Succeeded() || ctx.Err() != nil || !exists(string(file)) {
		return Planned{}, w.failure(ctx, "plan", transcript.Exit, transcript.Diagnostics)
	}
	return planned, nil
}

func (w *Workdir) runPlan(ctx context.Context, file store.PlanFile, willBeShown bool) (*cli.Transcript, Planned, error) {
	w.observer.Phase("plan")
	// A function cannot warn, so one that was lowered leaves this file.
	loweredCall := string(file) + ".lowered"
	if err := errors.Join(file.Reset(), os.RemoveAll(loweredCall)); err != nil {
		return nil, Planned{}, fmt.Errorf("there is no place for the plan: %w", err)
	}
	if willBeShown {
		w.run.shows.Prefetch(w.CLI, w.Place)
	}

	var planned Planned
	place, flags := w.Place.With(gate.LoweredCallVariable+"="+loweredCall), slices.Concat(w.VarFiles, w.run.PlanFlags)
	transcript, err := w.CLI.Plan(ctx, place, string(file), flags, func(event cli.Event) {
		w.follow(event)
		planned.note(event)
		if event.Type == "" || event.Type == "log" {
			w.log(event.Text())
		}
	})
	if err != nil {
		return nil, Planned{}, err
	}
	if exists(loweredCall) {
		planned.LoweredCall = true
	}
	planned.MayChange = transcript.MayChange()
	planned.ExitedWithChanges = transcript.Exit.Code == 2
	planned.Warns = len(transcript.Diagnostics) > 0 || planned.LoweredCall
	return transcript, planned, nil
}

func (p *Planned) note(event cli.Event) {
	switch {
	case event.Diagnostic != nil && gate.IsLowered(event.Diagnostic.Detail):
		p.LoweredGates = append(p.LoweredGates, event.Diagnostic.Address)
	case event.Type == cli.ResourceDrift:
		p.Drifted = true
	}
}

// Show returns a saved plan as JSON and, if wanted, as text for people. Both hold secrets.
func (w *Workdir) Show(ctx context.Context, file store.PlanFile, wantText bool) (relay.Shown, error) {
	if err := w.initIfNeeded(ctx); err != nil {
		return relay.Shown{}, err
	}
	w.observer.Phase("review")
	request := relay.Request{CLI: w.CLI, Place: w.Place, PlanFile: string(file), WantText: wantText}
	if w.Module.EvaluatesEarly {
		request.Variables = w.variables()
	}
	shown, err := w.run.shows.Show(ctx, request)
	switch {
	case ctx.Err() != nil:
		return relay.Shown{}, ctx.Err()
	case err != nil:
		w.log(err.Error())
		return relay.Shown{}, &Failure{Ending: w.CLI.Name() + " show could not read the plan"}
	}
	return shown, nil
}
