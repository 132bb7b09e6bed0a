package pipeline

import (
	"context"
	"slices"
	"sync"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/project/roots"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/progress"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/rules"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
)

// run is one command at work.
type run struct {
	Options
	selection *roots.Selection
	// planFlags go to each plan, also in a run that only applies.
	planFlags cli.Flags
	jobs      []*job
	progress  *progress.Progress

	preflights []result.Finding
	// review holds what is found of the whole run, and of no one root.
	review result.Review
}

func newRun(opts Options, selection *roots.Selection, planFlags cli.Flags) *run {
	r := &run{Options: opts, selection: selection, planFlags: planFlags}
	jobOf := make(map[*roots.Root]*job, len(selection.Roots))
	for _, root := range selection.Roots {
		slot := opts.Folder.Slot(root.ID)
		jobOf[root] = &job{run: r, root: root, slot: slot, file: slot.Plan(), outcome: result.Root{Name: root.Name, Path: root.Path}}
		r.jobs = append(r.jobs, jobOf[root])
	}
	for _, j := range r.jobs {
		for _, upstream := range j.root.After {
			j.after = append(j.after, jobOf[upstream])
			jobOf[upstream].later = append(jobOf[upstream].later, j)
		}
	}
	return r
}

// execute runs the preflights of the given phases, and then work for each job.
func (r *run) execute(work func(*job, context.Context) error, phases ...string) {
	r.progress = progress.New(r.Log, cli.Place{Env: r.Env}.Getenv, len(r.jobs))
	defer r.progress.Close()
	ctx, stopWatching := r.watchInterrupts()
	defer stopWatching()

	if !r.stops(r.preflights) {
		r.runPreflights(ctx, phases)
	}
	schedule(r.jobs, r.Jobs, func(j *job) {
		j.watch = &stopwatch{Root: r.progress.Start(j.root.Name), seconds: &j.outcome.Seconds}
		j.perform(ctx, work)
		j.watch.stop()
		r.progress.Finish(j.outcome)
	})
}

func (r *run) stops(findings []result.Finding) bool {
	return slices.ContainsFunc(findings, func(f result.Finding) bool { return f.Stops(r.FailOn.Warning) })
}

// watchInterrupts returns a context that the first interrupt ends. Later ones reach no Terraform.
func (r *run) watchInterrupts() (ctx context.Context, stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	var watching sync.WaitGroup
	watching.Go(func() {
		for notice := "Interrupted. Waiting for Terraform to stop and save its state."; ; {
			select {
			case <-r.Interrupts:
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

// isAlone reports whether the run has one root, and no other shard adds to it.
func (r *run) isAlone() bool {
	return len(r.jobs) == 1 && r.selection.Shard == nil
}

// settle makes the findings that take every root to tell, such as a selector that matches nothing anywhere.
// Those of a shard are made when the shards are merged.
func (r *run) settle() {
	for _, j := range r.jobs {
		if !j.wasReviewed {
			r.review.Add(rules.NotReviewed(j.root.Policy))
		}
		r.review.Add(result.Review{Selectors: j.review.Selectors})
		j.review.Selectors = nil
	}
	// The review of a lone root is settled before its verdict.
	if !r.isAlone() || !r.jobs[0].wasReviewed {
		r.addUnselected(&r.review)
	}
	if r.selection.Shard == nil {
		r.review.Settle()
	}
}

func (r *run) addUnselected(review *result.Review) {
	for _, policy := range r.selection.Unselected {
		review.Add(rules.NotSelected(policy))
	}
}

// planTextBudget is the room for the plans of all roots in one result.
const planTextBudget = 8 << 20

// finish returns the result, and saves it.
func (r *run) finish(command string) (*result.Result, error) {
	res := r.result(command)
	return res, r.Folder.WriteResult(res, r.selection.Digest)
}

func (r *run) result(command string) *result.Result {
	res := &result.Result{Command: command, FailOn: r.FailOn, Shard: r.selection.Shard, Scope: r.selection.Scope}
	res.Notes = slices.Concat(res.Notes, r.modeNotes())
	res.Findings = slices.Clone(r.preflights)
	changed := 0
	for _, j := range r.jobs {
		if j.outcome.Changes.Any() {
			changed++
		}
	}
	for _, j := range r.jobs {
		outcome, review := j.outcome, j.review
		if outcome.Changes.Any() {
			outcome.PlanText = j.file.Text(planTextBudget / changed)
		}
		res.Roots = append(res.Roots, outcome)
		// What a second plan does not match is not held against the run.
		review.Selectors = nil
		res.Add(review)
	}
	res.Add(r.review)
	return res
}
