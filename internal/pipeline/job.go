package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/graph"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/parallel"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/store"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/workdir"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/review"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project/roots"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/eval"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan/secrets"
)

// job is the work on one root. Only the jobs that come after it may read it, and only once it has ended.
//
// A step of a job returns nil if the root has reached the status that the step aims at.
// Any error ends the job, and [haltFor] turns it into a status.
type job struct {
	run  *run
	root *roots.Root
	// after holds the jobs that this one waits for directly, and dependents those that wait for it.
	after, dependents []*job
	slot              store.Slot
	watch             *stopwatch
	// workdir is nil until the root may start.
	workdir Workdir

	outcome     result.Root
	review      result.Review
	wasReviewed bool
	// file is the plan that the outcome is about, and reviewed is the manifest's record of it.
	file     store.PlanFile
	reviewed store.PlanRecord
	binding  store.Binding
	// pending is set for a plan that has passed, and is saved for another run to apply.
	pending pendingApply
	// followsApply is whether a root before this one, however far back, has been applied since the plan.
	followsApply bool
	// isPending is set for a root that this apply leaves out, if it or a root before it has work left.
	isPending bool
}

// jobWork is what one command does for each root.
type jobWork func(*job, context.Context) error

// perform does a job's work, and records how it ended. A panic fails this root alone, so that the applies beside it
// can finish.
func (j *job) perform(ctx context.Context, work jobWork) {
	var err error
	defer func() {
		if cause := recover(); cause != nil {
			fmt.Fprintln(j.watch, parallel.Describe(cause))
			err = halted(result.Failed, "tfassert has a bug. Please report it with the trace in the log.")
		}
		if err != nil {
			end := haltFor(err)
			j.outcome.Status, j.outcome.Message = end.status, end.message
		}
	}()
	err = work(j, ctx)
}

// planAndSave is the work of tfassert plan.
func (j *job) planAndSave(ctx context.Context) error {
	if err := j.mayStart(ctx); err != nil {
		return err
	}
	j.openWorkdir()
	j.outcome.MayChangeAfter = j.upstream().mayChangeOutputs()
	p, err := j.planAndReview(ctx)
	if j.wasReviewed && err != nil {
		return j.blocked(err)
	} else if err != nil {
		return err
	}
	if j.outcome.Status == result.Changed {
		if len(j.dependents) > 0 {
			j.pending = pendingApplyOf(p)
		}
		if err := j.recordInputs(p); err != nil {
			j.file.Remove()
			return err
		}
	} else if len(j.after) == 0 {
		// There is nothing to apply, and no earlier root after which to plan again.
		return nil
	}
	j.binding, err = j.workdir.Keep()
	return err
}

// deploy is the work of tfassert deploy.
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
	if answers := j.run.opts.Answers; answers != nil && !j.watch.confirm(ctx, answers, j.outcome, j.review.Findings) {
		return cmp.Or(ctx.Err(), halted(result.Skipped, "Its changes were not approved. Answer yes, or pass --auto-approve."))
	}
	return j.apply(ctx, p, forBothCommands(j.run.planFlags))
}

// applySaved is the work of tfassert apply. It passes over a root that an earlier apply of the same plans finished.
func (j *job) applySaved(ctx context.Context, runID string, record *store.Record) error {
	j.restore(record)
	if j.slot.IsFinished(runID) {
		if record.Status == result.Changed {
			j.outcome.Status = result.Applied
		}
		return nil
	}
	if j.root.IsLeftOut {
		j.isPending = record.Status != result.Unchanged || j.followsApply ||
			slices.ContainsFunc(j.after, func(before *job) bool { return before.isPending || before.outcome.Status.Stopped() })
		return nil
	}
	if err := j.mayApply(ctx, record); err != nil {
		return err
	}
	if record.Status == result.Unchanged && !j.followsApply {
		return nil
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
	// The files are checked this late because the apply of an earlier root may have written one.
	if err := j.fileDigester(record.Plan.Checksum).check(record); err != nil {
		return err
	}
	if err := j.slot.MarkStarted(runID); err != nil {
		return fmt.Errorf("the apply was not started, because it could not be recorded: %w", err)
	}
	if record.Status == result.Changed {
		if err := j.apply(ctx, p, j.run.opts.Flags); err != nil {
			return err
		}
	}
	if err := j.slot.MarkFinished(); err != nil {
		j.outcome.Message = fmt.Sprintf(
			"It is done, but that could not be recorded, so another apply would call it outdated: %v.", err)
	}
	j.slot.Plan().Remove()
	return nil
}

// restore starts the job where the plan run left the root.
func (j *job) restore(record *store.Record) {
	j.outcome.Status = record.Status
	j.outcome.Changes = record.Changes
	j.outcome.ChangedResources = record.ChangedResources
	j.outcome.DriftedResources = record.DriftedResources
	j.review = record.Review
	j.reviewed = record.Plan
	j.followsApply = slices.ContainsFunc(j.after, func(earlier *job) bool {
		return earlier.followsApply || earlier.outcome.Status == result.Applied
	})
}

// mayStart returns why the root must be left alone, if it must.
func (j *job) mayStart(ctx context.Context) error {
	if j.run.stops(j.run.preflights) {
		return halted(result.Skipped, "A preflight did not pass.")
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	for _, before := range j.after {
		if before.isPending {
			return halted(result.Skipped,
				"It comes after %s, which is not applied yet. Apply that first, or in the same run.", before.root.Name)
		}
		if earlier := before.outcome; earlier.Status.Stopped() {
			j.outcome.SkippedBecause = cmp.Or(earlier.SkippedBecause, earlier.Name)
			return halted(result.Skipped,
				"It comes after %s, which did not succeed (%s).", earlier.Name, earlier.Status)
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

func (j *job) openWorkdir() {
	j.workdir = j.run.opts.open(j.root, j.slot, j.watch)
}

// planAndReview leaves the root changed or unchanged, or returns why not. Only a plan that passed and
// has changes stays on disk.
func (j *job) planAndReview(ctx context.Context) (_ *plan.Plan, err error) {
	defer func() {
		if err != nil || j.outcome.Status != result.Changed {
			j.file.Remove()
		}
	}()
	facts := j.facts()
	needed := review.RequiredParts(j.root.Policy, facts)
	planned, err := j.workdir.Plan(ctx, j.file)
	if err != nil {
		return nil, j.planFailed(ctx, err)
	}
	facts.LoweredGates, facts.OpenedEphemerals = planned.LoweredGates, planned.OpenedEphemerals
	if planned.LoweredCall {
		facts.LoweredGates = append(facts.LoweredGates, policy.ThatFunction)
	}

	j.reviewed = store.PlanRecord{LowersGates: len(facts.LoweredGates) > 0 || j.run.selection.Destroy}
	j.reviewed.MaxSeverity = j.root.Workdir.Getenv(gate.MaxSeverityVariable)
	j.outcome.Status = result.Unchanged
	j.outcome.Changes = result.Changes{}
	j.outcome.ChangedResources = nil
	j.outcome.DriftedResources = nil
	p := readWithoutShow(j.file, planned, needed)
	if p == nil {
		if p, err = j.readPlan(ctx, planned); err != nil {
			return nil, err
		}
	}

	facts.WarnedGates, facts.Warnings = j.sortWarnings(ctx, planned.Warnings, p)
	if j.review, err = review.Review(j.root.Policy, p, facts); err != nil {
		return nil, err
	}
	j.wasReviewed = true
	if j.run.hasOneRoot() {
		j.review.Add(review.NotSelected(j.run.selection.Unselected))
		j.review.Settle()
	}
	return p, j.verdict()
}

// verdict blocks the root if a finding of its review stops it.
func (j *job) verdict() error {
	if j.run.stops(j.review.Findings) {
		return halted(result.Blocked, "")
	}
	return nil
}

// planFlags returns the flags of the root's plan, with those from the root's environment.
func (j *job) planFlags() cli.Flags {
	// A mistake in these has stopped the run before any root started.
	flags, _ := cli.EnvFlags(j.root.Workdir, "plan")
	return append(flags, j.run.planFlags...)
}

// facts returns what the rules need to know of the run, beside the plan.
func (j *job) facts() review.Facts {
	return review.Facts{
		Root: j.root.Name, Workspace: j.workdir.EffectiveWorkspace(), Observed: true,
		Destroy: review.FactOf(j.run.selection.Destroy), Targeted: review.FactOf(j.planFlags().AreTargeting()),
		Source: j.readSource,
	}
}

// readSource returns the configuration that has just been planned.
func (j *job) readSource() (*config.Tree, error) {
	root := config.Root{Dir: j.root.Dir, Workspace: j.workdir.EffectiveWorkspace(), JustPlanned: true}
	if !j.file.IsEncrypted() {
		return eval.LoadSaved(string(j.file), root)
	}
	root.Product = config.OpenTofu
	root.DataDir = j.root.DataDir()
	return eval.Load(new(config.Loader), root)
}

// readPlan reads the whole plan, and makes the outcome say what it does.
func (j *job) readPlan(ctx context.Context, planned workdir.Planned) (p *plan.Plan, err error) {
	// The checksum is taken first, so that it cannot be that of a file which replaced the reviewed one.
	if j.reviewed.Checksum, err = j.file.Checksum(); err != nil {
		return nil, err
	}
	p, text, err := j.show(ctx, j.file, planned.MayChange || j.run.selection.RefreshOnly)
	if err != nil {
		return nil, err
	}
	summary := p.Summary()
	j.outcome.Changes = countChanges(p, planned, j.run.selection.RefreshOnly)
	j.outcome.ChangedResources = summary.ChangedResources
	j.outcome.DriftedResources = summary.DriftedResources
	if !j.outcome.Changes.Any() {
		return p, nil
	}

	j.outcome.Status = result.Changed
	fmt.Fprintf(j.watch, "\n%s\n", text)
	if j.file.IsEncrypted() {
		text = "(The plan is encrypted, so its text is only in the log.)"
	}
	if err := j.file.Keep(text); err != nil {
		return nil, fmt.Errorf("the plan cannot be saved: %w", err)
	}
	return p, nil
}

// show returns a saved plan and, if wanted, its text for people, which is fit to publish.
func (j *job) show(ctx context.Context, file store.PlanFile, wantText bool) (*plan.Plan, string, error) {
	shown, err := j.workdir.Show(ctx, file, wantText)
	if err != nil {
		return nil, "", err
	}
	p, err := plan.ParseOne(shown.JSON)
	if err != nil {
		return nil, "", halted(result.Failed, "The plan cannot be reviewed: %v.", err)
	}
	p.Origin = j.originOf(file)
	return p, p.Secrets().PublishPlan(strings.TrimSpace(shown.Text)), nil
}

func (j *job) originOf(file store.PlanFile) secrets.Origin {
	return secrets.Origin{
		File: string(file), Secrecy: j.root.Secrecy(), IsFreeOfSecrets: j.root.FreeOfSecrets(),
		Source: j.readSource, Inherited: j.upstream().outgoingSecrets(),
	}
}

// recordInputs notes what the apply of a plan that has passed must find unchanged.
func (j *job) recordInputs(p *plan.Plan) error {
	tree, err := eval.WithInstalled(j.root.Tree, j.root.DataDir())
	if err != nil {
		return fmt.Errorf("its modules cannot be read: %w", err)
	}
	if len(j.after) > 0 {
		j.reviewed.Fingerprint = fingerprint(p, tree, j.run.selection.RefreshOnly)
		j.reviewed.Inputs = j.workdir.Inputs()
	}
	j.fileDigester(j.reviewed.Checksum).record(&j.reviewed, tree, applyOf(p))
	return nil
}

// planAgain makes and reviews a second plan, since the first read its upstream roots before they were applied.
// The second is applied in its place if it does the same.
func (j *job) planAgain(ctx context.Context, record *store.Record) (*plan.Plan, error) {
	reviewed := record.Plan
	if record.Status == result.Changed && reviewed.Fingerprint == nil {
		// A manifest of version 1 has none, but the reviewed plan is still here.
		first, _, err := j.show(ctx, j.file, false)
		if err != nil {
			return nil, err
		}
		reviewed.Fingerprint = fingerprint(first, j.root.Tree, j.run.selection.RefreshOnly)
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
		const when = "It was planned again after the roots before it were applied"
		return nil, workdir.Outdated(when + ", and " + difference + ".")
	}
	return p, nil
}

// apply applies the job's plan file. p is that plan, or nil if this run has not read it.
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

// blocked turns the verdict into the status waiting, if all that stops the root rests on outputs that are about to change.
func (j *job) blocked(verdict error) error {
	stopping := slices.DeleteFunc(slices.Clone(j.review.Findings), func(f result.Finding) bool {
		return !f.Stops(j.run.opts.FailOn.Warning)
	})
	reason := j.upstream().reasonToReviewLater(stopping)
	if reason == "" {
		return verdict
	}
	// That plan will never be applied, so it says nothing about this change.
	j.outcome = result.Root{Name: j.root.Name, Path: j.root.Path, Seconds: j.outcome.Seconds}
	j.review, j.wasReviewed = result.Review{}, false
	return halted(result.Waiting, "%s Plan again after that, or use tfassert deploy.", reason)
}

// planFailed turns the error of a plan into the status waiting or failed.
func (j *job) planFailed(ctx context.Context, err error) error {
	failure, isFailure := errors.AsType[*workdir.Failure](err)
	if !isFailure {
		return err
	}
	if reason := j.upstream().reasonToWait(failure.Errors); reason != "" && ctx.Err() == nil {
		return halted(result.Waiting, "%s Plan again after that, or use tfassert deploy.", reason)
	}
	return j.failed(ctx, failure, nil)
}

// failed words the failure of a Terraform command for the results. p is nil if the plan has not been read.
func (j *job) failed(ctx context.Context, failure *workdir.Failure, p *plan.Plan) error {
	j.outcome.Lock = failure.Lock
	if len(failure.Errors) == 0 {
		return failure
	}
	filter := j.diagnosticFilter(ctx, p)
	filter.known.Publish(j.outcome.Lock)
	return halted(result.Failed, "%v%s", failure, filter.list(failure.Errors))
}

// upstream returns what the roots before this one, however far back, are about to do.
func (j *job) upstream() upstream {
	isEarlier := graph.Set(graph.Reach(func(from *job) []*job { return from.after }, j))
	u := upstream{root: j.root}
	for _, other := range j.run.jobs {
		if isEarlier[other] {
			isWaiting := other.outcome.Status == result.Waiting
			u.earlier = append(u.earlier, earlierRoot{root: other.root, isWaiting: isWaiting, pending: &other.pending})
		}
	}
	return u
}
