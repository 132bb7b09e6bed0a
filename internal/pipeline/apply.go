package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/store"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/workdir"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project/roots"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// Apply applies the plans of a manifest that passed review and are not applied yet.
// MovedRules, unless nil, is where the files of the plan's --rules are now.
func Apply(opts Options, manifest *store.Manifest, movedRules []string) (*result.Result, error) {
	request := roots.RecallRequest{Record: manifest.Rules, MovedRules: movedRules, Env: opts.Env, Flags: replanFlags(manifest, opts.Flags), Finder: opts.Finder}
	for _, record := range manifest.Roots {
		request.Roots = append(request.Roots, roots.SavedRoot{Name: record.Name, Path: record.Path, Declared: record.Declared, After: record.After})
	}
	selection, err := roots.Recall(request)
	if err != nil {
		return nil, err
	}
	return applyEach(opts, manifest, selection)
}

// applyEach takes a selection with one root for each record, in their order.
func applyEach(opts Options, manifest *store.Manifest, selection *roots.Selection) (*result.Result, error) {
	opts.FailOn.Warning = opts.FailOn.Warning || manifest.FailOn.Warning
	selection.Shard = manifest.Shard
	selection.Digest = manifest.Selection
	selection.Destroy = manifest.Destroy
	selection.RefreshOnly = manifest.RefreshOnly
	r := newRun(opts, selection, replanFlags(manifest, opts.Flags))
	r.preflights = manifest.Preflights
	r.review = manifest.Review

	records := make(map[*job]*store.Record, len(r.jobs))
	hasChanges := manifest.HasChanges()
	var active []*roots.Root
	for i, j := range r.jobs {
		records[j] = &manifest.Roots[i]
		if err := refusePlanningFlags(j.root.Place, opts.Flags); err != nil {
			return nil, err
		}
		mayRun := records[j].Status == result.Changed || records[j].Status == result.Unchanged && len(j.after) > 0 && hasChanges
		if mayRun && j.root.Tree != nil && !j.slot.IsFinished(manifest.Run) {
			active = append(active, j.root)
		}
	}
	closeWorkdirs, err := r.findTerraform(active)
	if err != nil {
		return nil, err
	}
	defer closeWorkdirs()
	if err := opts.Folder.ClearResults(); err != nil {
		return nil, err
	}
	r.execute(func(j *job, ctx context.Context) error { return j.applyRecord(ctx, manifest.Run, records[j]) }, "apply")
	return r.finish("apply")
}

func (j *job) applyRecord(ctx context.Context, runID string, record *store.Record) error {
	j.recall(record)
	if j.slot.IsFinished(runID) {
		if record.Status == result.Changed {
			j.outcome.Status = result.Applied
		}
		return nil
	}
	if err := j.mayApply(ctx, record); err != nil || record.Status == result.Unchanged && !j.followsApply {
		return err
	}
	j.openWorkdir()
	if err := j.workdir.Adopt(ctx, record); err != nil {
		return err
	}

	var p *plan.Plan
	if j.followsApply {
		defer j.slot.Replan().Remove()
		var err error
		if p, err = j.planAgain(ctx, record); err != nil {
			return err
		}
	}
	if err := j.requireReviewedFiles(record); err != nil {
		return err
	}
	if err := j.slot.MarkStarted(runID); err != nil {
		return fmt.Errorf("the apply was not started, because it could not be recorded: %w", err)
	}
	if record.Status == result.Changed {
		if err := j.apply(ctx, p, j.run.Flags); err != nil {
			return err
		}
	}
	if err := j.slot.MarkFinished(); err != nil {
		j.outcome.Message = fmt.Sprintf("It is done, but that could not be recorded, so another apply would call it outdated: %v.", err)
	}
	j.slot.Plan().Remove()
	return nil
}

// recall starts the job where the plan run left the root.
func (j *job) recall(record *store.Record) {
	j.outcome.Status = record.Status
	j.outcome.Changes = record.Changes
	j.outcome.ChangedResources = record.ChangedResources
	j.outcome.DriftedResources = record.DriftedResources
	j.review = record.Review
	j.reviewed = record.Plan
	j.followsApply = slices.ContainsFunc(j.after, func(upstream *job) bool {
		return upstream.followsApply || upstream.outcome.Status == result.Applied
	})
}

// mayApply lets through only a root that passed review, and whose plan is still the reviewed file.
func (j *job) mayApply(ctx context.Context, record *store.Record) error {
	if record.Status.Stopped() {
		j.outcome.SkippedBecause = record.SkippedBecause
		return &halt{status: record.Status, message: record.Message}
	}
	// This run may fail on warnings where the plan run did not.
	if err := j.verdict(); err != nil {
		return err
	}
	if err := j.mayChangeAnything(ctx); err != nil {
		return err
	}
	switch {
	case record.Status != result.Changed && record.Status != result.Unchanged:
		return workdir.Outdated("It could not be planned before the roots that it depends on were applied.")
	case j.root.Tree == nil:
		return workdir.Outdated("The rules files no longer declare this root.")
	case record.Status == result.Changed:
		return workdir.Verify(j.file, j.reviewed)
	}
	return nil
}

// planAgain makes the plan that is applied in place of one that read its upstream roots before they changed.
func (j *job) planAgain(ctx context.Context, record *store.Record) (*plan.Plan, error) {
	reviewed := record.Plan
	if record.Status == result.Changed && reviewed.Fingerprint == nil {
		// A manifest of version 1 has none, but the reviewed plan is still here.
		first, _, err := j.show(ctx, j.file, false)
		if err != nil {
			return nil, err
		}
		reviewed.Fingerprint = j.fingerprint(first, j.root.Tree)
	}

	j.file = j.slot.Replan()
	p, err := j.planAndReview(ctx)
	if err != nil {
		return nil, err
	}
	var difference string
	switch {
	case j.outcome.Status != record.Status:
		difference = "its changes are not the reviewed ones"
	case record.Status == result.Changed:
		difference = cmp.Or(inputDifference(reviewed.Inputs, j.workdir.Inputs()), reviewed.Fingerprint.Difference(p))
	}
	if difference != "" {
		return nil, workdir.Outdated("It was planned again after the roots before it were applied, and " + difference + ".")
	}
	return p, nil
}

func inputDifference(reviewed, later store.Inputs) string {
	if reviewed.State != later.State {
		return "its backend is not the one that it was reviewed with"
	}
	// A data directory can still list a module that is no longer called. A new call shows in the caller's files.
	for key, files := range later.Modules {
		if was, ok := reviewed.Modules[key]; ok && was != files {
			return "its .tf files, or those of a module, are not the reviewed ones"
		}
	}
	return ""
}

// apply applies the job's plan, which p is if it has been read in this run.
func (j *job) apply(ctx context.Context, p *plan.Plan, flags cli.Flags) error {
	err := j.workdir.Apply(ctx, j.file, j.reviewed, flags)
	if failure, isFailure := errors.AsType[*workdir.Failure](err); isFailure {
		return j.failed(ctx, failure, p)
	}
	if err == nil {
		j.outcome.Status = result.Applied
	}
	return err
}
