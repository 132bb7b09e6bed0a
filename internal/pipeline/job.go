package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/parallel"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/store"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/workdir"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project/roots"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

// job is the work on one root. Only jobs that come after it may read it, once it has ended.
//
// A step of a job returns nil if the root has reached the status that the step aims at.
// Any error ends the job, and [job.conclude] turns it into a status.
type job struct {
	run          *run
	root         *roots.Root
	after, later []*job
	slot         store.Slot
	watch        *stopwatch
	// workdir is nil until the root may start.
	workdir Workdir

	outcome     result.Root
	review      result.Review
	wasReviewed bool
	// file names, and reviewed describes, the plan that the outcome is about.
	file     store.PlanFile
	reviewed store.PlanRecord
	binding  store.Binding
	// pending is set for a plan that has passed, and is kept for another run to apply.
	pending pendingApply
	// followsApply is whether a root before this one, however far, has been applied since the plan.
	followsApply bool
}

// mayStart returns why the root must be left alone, if it must.
func (j *job) mayStart(ctx context.Context) error {
	if j.run.stops(j.run.preflights) {
		return halted(result.Skipped, "A preflight did not pass.")
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	for _, upstream := range j.after {
		if earlier := upstream.outcome; earlier.Status.Stopped() {
			j.outcome.SkippedBecause = cmp.Or(earlier.SkippedBecause, earlier.Name)
			return halted(result.Skipped, "It comes after %s, which did not succeed (%s).", earlier.Name, earlier.Status)
		}
	}
	return nil
}

// mayChangeAnything is [job.mayStart] for a command that applies.
func (j *job) mayChangeAnything(ctx context.Context) error {
	if j.run.stops(j.run.review.Findings) {
		return halted(result.Skipped, "A finding about the whole run stops it.")
	}
	return j.mayStart(ctx)
}

func (j *job) openWorkdir() {
	j.workdir = j.run.open(j.root, j.slot, j.watch)
}

// halt ends a job with a status other than the one that it was working towards. Its message is fit to publish.
type halt struct {
	status  result.RootStatus
	message string
}

func (h *halt) Error() string { return h.message }

func halted(status result.RootStatus, format string, args ...any) error {
	return &halt{status: status, message: fmt.Sprintf(format, args...)}
}

// perform turns a panic into the failure of one root, so that the applies beside it are seen to their end.
func (j *job) perform(ctx context.Context, work func(*job, context.Context) error) {
	defer func() {
		if cause := recover(); cause != nil {
			fmt.Fprintln(j.watch, parallel.Describe(cause))
			j.conclude(halted(result.Failed, "tfassert has a bug. Please report it with the trace in the log."))
		}
	}()
	j.conclude(work(j, ctx))
}

func (j *job) conclude(err error) {
	if err == nil {
		return
	}
	stop, isHalt := errors.AsType[*halt](err)
	reason, isOutdated := errors.AsType[workdir.Outdated](err)
	switch {
	case isHalt:
	case isOutdated:
		stop = &halt{result.Outdated, string(reason) + " Run tfassert plan again."}
	case errors.Is(err, context.Canceled):
		stop = &halt{result.Skipped, "The run was interrupted first."}
	default:
		stop = &halt{result.Failed, strings.TrimSuffix(err.Error(), ".") + "."}
	}
	j.outcome.Status = stop.status
	j.outcome.Message = stop.message
}
