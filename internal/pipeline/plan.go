package pipeline

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/store"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project/roots"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

// Plan plans and reviews each root, and saves what [Apply] needs. Like the other commands, it returns
// no result if it could not start, and both a result and an error if it could not save what it did.
func Plan(opts Options, selection *roots.Selection) (*result.Result, error) {
	r, err := planEach(opts, selection, (*job).planToKeep, "plan")
	if err != nil {
		return nil, err
	}
	// The manifest goes first, so that results which say "changed" have plans that can be applied.
	if err := r.Folder.WriteManifest(r.manifest()); err != nil {
		return r.result("plan"), err
	}
	return r.finish("plan")
}

// Deploy plans, reviews and applies each root before it turns to those that come after it.
func Deploy(opts Options, selection *roots.Selection) (*result.Result, error) {
	for _, root := range selection.Roots {
		// What is for both commands has its effect through the plan.
		if err := refusePlanningFlags(root.Place.With("TF_CLI_ARGS="), nil); err != nil {
			return nil, err
		}
	}
	r, err := planEach(opts, selection, (*job).deploy, "plan", "apply")
	if err != nil {
		return nil, err
	}
	return r.finish("deploy")
}

func planEach(opts Options, selection *roots.Selection, work func(*job, context.Context) error, phases ...string) (*run, error) {
	r := newRun(opts, selection, opts.Flags)
	r.review.Findings = slices.Clone(selection.Findings)
	closeWorkdirs, err := r.findTerraform(selection.Roots)
	if err != nil {
		return nil, err
	}
	defer closeWorkdirs()
	r.execute(work, phases...)
	r.settle()
	return r, nil
}

func (j *job) planToKeep(ctx context.Context) (err error) {
	if err := j.mayStart(ctx); err != nil {
		return err
	}
	j.openWorkdir()
	j.outcome.MayChangeAfter = j.mayChangeAfter()
	p, err := j.planAndReview(ctx)
	isChanged, mayBePlannedAgain := j.outcome.Status == result.Changed, len(j.after) > 0
	if err != nil || !isChanged && !mayBePlannedAgain {
		return err
	}
	if isChanged && len(j.later) > 0 {
		j.pending = pendingApplyOf(p)
	}
	if isChanged {
		if err := j.recordInputs(p); err != nil {
			j.file.Remove()
			return err
		}
	}
	j.binding, err = j.workdir.Keep()
	return err
}

func (j *job) deploy(ctx context.Context) error {
	if err := j.mayChangeAnything(ctx); err != nil {
		return err
	}
	j.openWorkdir()
	defer j.file.Remove()
	p, err := j.planAndReview(ctx)
	if err != nil || j.outcome.Status != result.Changed {
		return err
	}
	return j.apply(ctx, p, forBothCommands(j.run.planFlags))
}

func (r *run) manifest() *store.Manifest {
	manifest := &store.Manifest{
		Run: rand.Text(), Rules: r.selection.Record, FailOn: r.FailOn, Flags: r.flagsToStore(),
		RefreshOnly: r.selection.RefreshOnly, Destroy: r.selection.Destroy, Shard: r.selection.Shard, Selection: r.selection.Digest,
		Preflights: r.preflights, Review: r.review,
	}
	for _, j := range r.jobs {
		manifest.Roots = append(manifest.Roots, store.Record{
			Root: j.outcome, Declared: j.root.IsDeclared(), After: roots.Names(j.root.After), Review: j.review, Binding: j.binding, Plan: j.reviewed,
		})
	}
	return manifest
}

// flagsToStore leaves out the values that a saved plan would not show either.
func (r *run) flagsToStore() []string {
	flags := r.planFlags
	for _, root := range r.selection.Roots {
		flags = flags.WithoutVariables(root.Tree.Module.EphemeralVariables())
		if encrypts(root) {
			flags = slices.DeleteFunc(flags, func(flag string) bool { return strings.HasPrefix(flag, "-var=") })
		}
	}
	return flags
}
