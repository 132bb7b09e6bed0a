package pipeline

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"sync"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/parallel"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/check"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/store"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/workdir"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/review"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project/roots"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/progress"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan/secrets"
)

// run is one command at work on its selection of roots.
type run struct {
	opts      Options
	selection *roots.Selection
	// planFlags go to each plan, also in a run that only applies.
	planFlags cli.Flags
	// jobs are in the order of the selection's roots.
	jobs     []*job
	progress *progress.Progress

	// preflights holds a finding for each one that did not pass.
	preflights []result.Finding
	// review holds the findings that belong to no single root.
	review result.Review
}

func newRun(opts Options, selection *roots.Selection, planFlags cli.Flags) *run {
	r := &run{opts: opts, selection: selection, planFlags: planFlags}
	jobOf := make(map[*roots.Root]*job, len(selection.Roots))
	for _, root := range selection.Roots {
		slot := opts.Folder.Slot(root.ID)
		outcome := result.Root{Name: root.Name, Path: root.Path}
		jobOf[root] = &job{run: r, root: root, slot: slot, file: slot.Plan(), outcome: outcome}
		r.jobs = append(r.jobs, jobOf[root])
	}
	for _, j := range r.jobs {
		for _, before := range j.root.After {
			j.after = append(j.after, jobOf[before])
			jobOf[before].dependents = append(jobOf[before].dependents, j)
		}
	}
	return r
}

// findTerraform chooses the program for each of the roots that have work to do, and claims them, before any starts.
// Call the returned function when the run has ended.
func (r *run) findTerraform(active []*roots.Root) (closer func(), _ error) {
	if r.opts.open != nil {
		return func() {}, nil
	}
	shared, specs, err := claim(r.opts, active, r.selection.Known)
	if err != nil {
		return nil, err
	}
	shared.PlanFlags = r.planFlags
	r.opts.open = func(root *roots.Root, slot store.Slot, observer workdir.Observer) Workdir {
		return shared.Open(specs[root], slot, observer)
	}
	return shared.Close, nil
}

// execute runs the preflights of the given phases, and then work for each job.
func (r *run) execute(work jobWork, phases ...string) {
	total := 0
	for _, j := range r.jobs {
		if !j.root.IsLeftOut {
			total++
		}
	}
	r.progress = progress.New(r.opts.Log, cli.Workdir{Env: r.opts.Env}.Getenv, total)
	defer r.progress.Close()
	ctx, stopWatching := r.watchInterrupts()
	defer stopWatching()

	if !r.stops(r.preflights) {
		r.runPreflights(ctx, phases)
	}
	schedule(r.jobs, r.opts.Jobs, func(j *job) {
		if j.root.IsLeftOut {
			j.perform(ctx, work)
			return
		}
		j.watch = &stopwatch{Root: r.progress.Start(j.root.Name), seconds: &j.outcome.Seconds}
		j.perform(ctx, work)
		j.watch.stop()
		r.progress.Finish(j.outcome)
	})
}

// runPreflights runs the preflights that are due in any of the phases, side by side.
// A preflight's new findings replace those that the plan run stored for it.
func (r *run) runPreflights(ctx context.Context, phases []string) {
	due := slices.DeleteFunc(slices.Clone(r.selection.Preflights), func(p project.Preflight) bool {
		return !slices.ContainsFunc(phases, func(phase string) bool { return slices.Contains(p.When, phase) })
	})
	runner := check.NewRunner(r.opts.Env, check.DefaultConcurrency)
	findings := make([][]result.Finding, len(due))
	parallel.Each(len(due), check.DefaultConcurrency, func(i int) {
		findings[i] = preflightFindings(due[i], runner.RunCommands(ctx, due[i].Spec), r.progress)
	})
	r.preflights = slices.DeleteFunc(r.preflights, func(earlier result.Finding) bool {
		return slices.ContainsFunc(due, func(p project.Preflight) bool { return p.Name == earlier.Rule })
	})
	found := slices.Concat(findings...)
	if found != nil {
		var known []*secrets.Set
		for _, root := range r.selection.Roots {
			known = append(known, variableSecrets(root))
		}
		secrets.Join(known...).Publish(&found)
	}
	r.preflights = append(r.preflights, found...)
}

// watchInterrupts returns a context that the first interrupt ends. Later ones reach no Terraform.
func (r *run) watchInterrupts() (ctx context.Context, stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	var watching sync.WaitGroup
	watching.Go(func() {
		for notice := "Interrupted. Waiting for Terraform to stop and save its state."; ; {
			select {
			case <-r.opts.Interrupts:
				cancel()
				r.progress.Notice(notice)
				notice = "Still waiting for Terraform. A second interrupt could cost it the state, so it gets none."
			case <-done:
				return
			}
		}
	})
	return ctx, func() {
		close(done)
		watching.Wait()
		cancel()
	}
}

// stops reports whether any of the findings stops a plan, under this run's --fail-on.
func (r *run) stops(findings []result.Finding) bool {
	return slices.ContainsFunc(findings, func(f result.Finding) bool { return f.Stops(r.opts.FailOn.Warning) })
}

// hasOneRoot reports whether the run has one root, and no other shard adds to it.
func (r *run) hasOneRoot() bool {
	return len(r.jobs) == 1 && r.selection.Shard == nil
}

// settle makes the findings that take every root to tell, such as a selector that matches nothing anywhere.
// Those of a shard are made when the shards are merged.
func (r *run) settle() {
	for _, j := range r.jobs {
		if !j.wasReviewed {
			r.review.Add(review.NotReviewed(j.root.Policy))
		}
		r.review.Add(result.Review{Selectors: j.review.Selectors})
		j.review.Selectors = nil
	}
	// The review of a lone root is settled before its verdict.
	if !r.hasOneRoot() || !r.jobs[0].wasReviewed {
		r.review.Add(review.NotSelected(r.selection.Unselected))
	}
	if r.selection.Shard == nil {
		r.review.Settle()
	}
}

// manifest returns what a plan run saves for apply.
func (r *run) manifest() *store.Manifest {
	manifest := &store.Manifest{
		Run:         rand.Text(),
		Rules:       r.selection.Record,
		FailOn:      r.opts.FailOn,
		Flags:       r.flagsToStore(),
		RefreshOnly: r.selection.RefreshOnly,
		Destroy:     r.selection.Destroy,
		Shard:       r.selection.Shard,
		Selection:   r.selection.Digest,
		Preflights:  r.preflights,
		Review:      r.review,
	}
	for _, j := range r.jobs {
		manifest.Roots = append(manifest.Roots, store.Record{
			Root:     j.outcome,
			Declared: j.root.IsDeclared(),
			After:    roots.Names(j.root.After),
			Review:   j.review,
			Binding:  j.binding,
			Plan:     j.reviewed,
		})
	}
	return manifest
}

// flagsToStore returns the plan's flags, without the variables that a saved plan would not show either.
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

// finish returns the result, and saves it.
func (r *run) finish(command string) (*result.Result, error) {
	res := r.result(command)
	return res, r.opts.Folder.WriteResult(res, r.selection.Digest)
}

// maxPlanTextBytes is shared by the plans of all roots in one result. A longer one is cut short.
const maxPlanTextBytes = 8 << 20

func (r *run) result(command string) *result.Result {
	res := &result.Result{Command: command, FailOn: r.opts.FailOn, Shard: r.selection.Shard, Scope: r.selection.Scope}
	res.Notes = slices.Concat(res.Notes, r.modeNotes(), r.leftOutNotes())
	res.Findings = slices.Clone(r.preflights)
	changed := 0
	jobs := slices.DeleteFunc(slices.Clone(r.jobs), func(j *job) bool { return j.root.IsLeftOut })
	for _, j := range jobs {
		if j.outcome.Changes.Any() {
			changed++
		}
	}
	for _, j := range jobs {
		outcome, found := j.outcome, j.review
		if outcome.Changes.Any() {
			outcome.PlanText = j.file.Text(maxPlanTextBytes / changed)
		}
		res.Roots = append(res.Roots, outcome)
		// The selectors of the first plans are settled already, and those of second plans do not count.
		found.Selectors = nil
		res.Add(found)
	}
	res.Add(r.review)
	return res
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

// leftOutNotes names the roots that --only or --except has left for a later apply.
func (r *run) leftOutNotes() []string {
	var names []string
	for _, j := range r.jobs {
		if j.isPending {
			names = append(names, j.root.Name)
		}
	}
	if names == nil {
		return nil
	}
	slices.Sort(names)
	return []string{"Left out, and not applied yet: " + strings.Join(names, ", ") + "."}
}
