package pipeline

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/project/roots"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// pendingApply is what applying a plan would do for the roots after it.
type pendingApply struct {
	// isFirst is whether the root has no state yet.
	isFirst bool
	// addedOutputs is a part of changedOutputs.
	addedOutputs, changedOutputs []string
	created                      []createdResource
}

// createdResource holds secrets, and keeps no plan in memory.
type createdResource struct {
	Address, Type string
	values        cty.Value
}

func pendingApplyOf(p *plan.Plan) pendingApply {
	pending := pendingApply{isFirst: true}
	for _, resource := range p.Resources {
		if resource.Mode == addrs.Managed && resource.Does == plan.Create {
			values, _ := resource.Value(plan.After).UnmarkDeep()
			pending.created = append(pending.created, createdResource{Address: resource.Address, Type: resource.Type, values: values})
		} else if resource.Mode == addrs.Managed && !resource.Does.Any(plan.Import) {
			pending.isFirst = false
		}
	}
	for name, output := range p.Outputs {
		if output.Does != 0 {
			pending.changedOutputs = append(pending.changedOutputs, name)
		}
		if output.Does == plan.Create {
			pending.addedOutputs = append(pending.addedOutputs, name)
		} else if output.HasValue(plan.Before) {
			pending.isFirst = false
		}
	}
	return pending
}

// upstreamRead is a terraform_remote_state that reads the state of a root which comes earlier in the run.
type upstreamRead struct {
	config.RemoteState
	owner *job
}

func (j *job) upstreamReads() (reads []upstreamRead) {
	if len(j.root.Reads) == 0 {
		return nil
	}
	earlier := j.earlier()
	for _, read := range j.root.Reads {
		if owner := earlier[read.Owner]; owner != nil {
			reads = append(reads, upstreamRead{RemoteState: read.RemoteState, owner: owner})
		}
	}
	return reads
}

// earlier returns the jobs that have ended before this one may start, however far back.
func (j *job) earlier() map[*roots.Root]*job {
	earlier := map[*roots.Root]*job{}
	for queue := slices.Clone(j.after); len(queue) > 0; queue = queue[1:] {
		if upstream := queue[0]; earlier[upstream.root] == nil {
			earlier[upstream.root] = upstream
			queue = append(queue, upstream.after...)
		}
	}
	return earlier
}

func (read upstreamRead) includes(output string) bool {
	return read.AllOutputs || slices.Contains(read.Outputs, output)
}

// mayChangeAfter names the roots whose plans change an output that this one reads.
func (j *job) mayChangeAfter() (names []string) {
	for _, read := range j.upstreamReads() {
		if read.owner.outcome.Status == result.Waiting || slices.ContainsFunc(read.owner.pending.changedOutputs, read.includes) {
			names = append(names, read.owner.root.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
