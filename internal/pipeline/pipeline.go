// Package pipeline runs tfassert plan, apply and deploy. Start at [Plan], [Apply] and [Deploy].
//
// Its promise is that no change is applied that was not reviewed. A run has one job for each root, and starts it
// once the jobs of the roots before it have ended. A job sees Terraform only through [Workdir], so tests reach every
// status without Terraform. The statuses of a root are:
//
//	plan, deploy:  start ─┬─ skipped     a preflight or an earlier root did not succeed, or an interrupt
//	                      ├─ failed      init, plan or show failed
//	                      ├─ waiting     each error is about what an earlier root is about to create or change
//	                      └─ reviewed ─┬─ blocked, or waiting if that is for an output which is about to change
//	                                   ├─ unchanged
//	                                   └─ changed ── (deploy) applied | failed | outdated
//
//	apply:  blocked, failed, skipped ── as before
//	        waiting ── outdated
//	        changed, unchanged ─┬─ skipped, or blocked by a stricter --fail-on
//	                            ├─ outdated    another file, root, commit or program
//	                            ├─ after an applied root: planned and reviewed again, and the two plans compared
//	                            └─ unchanged | applied | failed | outdated
//
// This is a thin driver, and not a build system. It starts no Terraform whose answer it does not need, and leaves work
// beyond one machine to the CI system's parallel jobs.
package pipeline

import (
	"context"
	"io"
	"os"
	"slices"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/store"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/workdir"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project/roots"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/relay"
)

// Options are what every command needs.
type Options struct {
	Finder *cli.Finder
	Env    []string
	Folder *store.Folder
	// Jobs is how many roots may be in flight, and at least 1.
	Jobs int
	// Flags go to the command that the user asked for.
	Flags  cli.Flags
	FailOn result.FailOn
	// Log receives the progress.
	Log io.Writer
	// Interrupts stops the run at its first signal.
	Interrupts <-chan os.Signal

	// Answers, unless nil, is the terminal on which a deploy asks before each apply.
	Answers io.Reader

	// open stands in for Terraform in tests.
	open opener
}

// Workdir is Terraform in one root. [workdir.Workdir] says what each method does.
type Workdir interface {
	Plan(ctx context.Context, file store.PlanFile) (workdir.Planned, error)
	Show(ctx context.Context, file store.PlanFile, wantText bool) (relay.Shown, error)
	Apply(ctx context.Context, file store.PlanFile, reviewed store.PlanRecord, flags cli.Flags) error

	Keep() (store.Binding, error)
	Adopt(ctx context.Context, record *store.Record) error
	Inputs() store.Inputs
	EffectiveWorkspace() string
}

// opener gives a root its workdir.
type opener func(*roots.Root, store.Slot, workdir.Observer) Workdir

// Plan plans and reviews each root, and saves what [Apply] needs. Like the other commands, it returns
// no result if it could not start, and both a result and an error if it could not save what it did.
func Plan(opts Options, selection *roots.Selection) (*result.Result, error) {
	r, err := planEach(opts, selection, (*job).planAndSave, "plan")
	if err != nil {
		return nil, err
	}
	// The manifest goes first, so that results which say "changed" have plans that can be applied.
	if err := r.opts.Folder.WriteManifest(r.manifest()); err != nil {
		return r.result("plan"), err
	}
	return r.finish("plan")
}

// Deploy plans, reviews and applies each root before it turns to those that come after it.
func Deploy(opts Options, selection *roots.Selection) (*result.Result, error) {
	for _, root := range selection.Roots {
		// TF_CLI_ARGS also reaches the plan, so a planning flag there has its effect.
		if err := rejectPlanningFlags(root.Workdir.With("TF_CLI_ARGS="), nil); err != nil {
			return nil, err
		}
	}
	r, err := planEach(opts, selection, (*job).deploy, "plan", "apply")
	if err != nil {
		return nil, err
	}
	return r.finish("deploy")
}

// planEach does work for each root, after the preflights of the given phases.
func planEach(opts Options, selection *roots.Selection, work jobWork, phases ...string) (*run, error) {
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

// Apply applies the plans of a manifest that passed review and are not applied yet.
// movedRules, unless nil, is where the files of the plan's --rules are now.
func Apply(opts Options, manifest *store.Manifest, movedRules []string, filter roots.Filter) (*result.Result, error) {
	request := roots.RecallRequest{
		Record: manifest.Rules, MovedRules: movedRules, Filter: filter,
		Invocation: roots.Invocation{Env: opts.Env, Flags: replanFlags(manifest, opts.Flags), Finder: opts.Finder},
	}
	for _, record := range manifest.Roots {
		saved := roots.SavedRoot{Name: record.Name, Path: record.Path, Declared: record.Declared, After: record.After}
		request.Roots = append(request.Roots, saved)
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
		if err := rejectPlanningFlags(j.root.Workdir, opts.Flags); err != nil {
			return nil, err
		}
		mayPlanAgain := records[j].Status == result.Unchanged && len(j.after) > 0 && hasChanges
		mayRun := records[j].Status == result.Changed || mayPlanAgain
		if mayRun && !j.root.IsLeftOut && j.root.Tree != nil && !j.slot.IsFinished(manifest.Run) {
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
	r.execute(func(j *job, ctx context.Context) error { return j.applySaved(ctx, manifest.Run, records[j]) }, "apply")
	return r.finish("apply")
}
