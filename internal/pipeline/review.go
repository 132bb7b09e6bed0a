package pipeline

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/store"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/workdir"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/rules"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// planAndReview leaves the root changed or unchanged, or returns why not. Only a plan that passed and
// has changes stays on disk.
func (j *job) planAndReview(ctx context.Context) (_ *plan.Plan, err error) {
	defer func() {
		if err != nil || j.outcome.Status != result.Changed {
			j.file.Remove()
		}
	}()
	facts := j.facts()
	needed := rules.RequiredParts(j.root.Policy, facts)
	planned, err := j.workdir.Plan(ctx, j.file, needed&^plan.PartAddresses != 0)
	if err != nil {
		return nil, j.planFailed(ctx, err)
	}
	facts.LoweredGates = planned.LoweredGates
	if planned.LoweredCall {
		facts.LoweredGates = append(facts.LoweredGates, rules.ThatFunction)
	}

	j.reviewed = store.PlanRecord{LowersGates: len(facts.LoweredGates) > 0 || j.run.selection.Destroy}
	j.reviewed.MaxSeverity = j.root.Place.Getenv(gate.MaxSeverityVariable)
	j.outcome.Status = result.Unchanged
	j.outcome.Changes = result.Changes{}
	j.outcome.ChangedResources = nil
	j.outcome.DriftedResources = nil
	p := outline(j.file, planned, needed)
	if p == nil {
		if p, err = j.readPlan(ctx, planned); err != nil {
			return nil, err
		}
	}

	if j.review, err = rules.Review(j.root.Policy, p, facts); err != nil {
		return nil, err
	}
	j.wasReviewed = true
	if j.run.isAlone() {
		j.run.addUnselected(&j.review)
		j.review.Settle()
	}
	return p, j.verdict()
}

func (j *job) verdict() error {
	if j.run.stops(j.review.Findings) {
		return halted(result.Blocked, "")
	}
	return nil
}

func (j *job) facts() rules.Facts {
	flags := j.planFlags()
	targeted := slices.ContainsFunc([]string{"-target", "-target-file", "-exclude", "-exclude-file"}, func(name string) bool { return flags.Values(name) != nil })
	return rules.Facts{
		Root: j.root.Name, Workspace: j.workdir.EffectiveWorkspace(), Observed: true,
		Destroy: rules.FactOf(j.run.selection.Destroy), Targeted: rules.FactOf(targeted),
		Source: j.readSource,
	}
}

// readSource returns the configuration that has just been planned.
func (j *job) readSource() (*config.Tree, error) {
	root := config.Root{Dir: j.root.Dir, Workspace: j.workdir.EffectiveWorkspace(), JustPlanned: true}
	if !j.file.IsEncrypted() {
		return config.ReadSaved(string(j.file), root)
	}
	root.Product = config.OpenTofu
	root.DataDir = j.root.DataDir()
	return new(config.Loader).Tree(root)
}

// outline returns as much of a plan as the rules need, if that takes no Terraform. It returns nil for
// any plan with something to tell: a change, a warning or drift.
func outline(file store.PlanFile, planned workdir.Planned, needed plan.Parts) *plan.Plan {
	switch {
	case planned.MayChange || planned.Warns || planned.Drifted:
		return nil
	case needed == 0:
		return &plan.Plan{}
	}
	if p, ok := plan.ReadUnchanged(string(file)); ok && p.Lacks(needed) == 0 {
		return p
	}
	return nil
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
	j.outcome.Changes = j.countChanges(p, planned)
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
	text := strings.TrimSpace(shown.Text)
	p.Secrets().Publish(&text)
	return p, text, nil
}

func (j *job) originOf(file store.PlanFile) plan.Origin {
	return plan.Origin{File: string(file), Secrecy: j.root.Secrecy()}
}

func (j *job) countChanges(p *plan.Plan, planned workdir.Planned) result.Changes {
	changes := p.Changes()
	if j.run.selection.RefreshOnly {
		// Recording the drift is what the plan is for. Terraform 1.15 exits 2 from any such plan that has a data source.
		changes.Update += len(p.Drift)
		return changes
	}
	if planned.ExitedWithChanges && !changes.Any() && !slices.ContainsFunc(p.Resources, (*plan.Resource).ReadInCheckBlock) {
		changes.Update = 1 // Terraform sees a change of a kind that we do not know.
	}
	return changes
}
