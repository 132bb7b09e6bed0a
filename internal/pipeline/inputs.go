package pipeline

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/store"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/eval"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan/compare"
)

// An apply evaluates the blocks that it changes once more. A file or a sensitive variable can then reach a provisioner,
// or a value that was known only after apply, without having shown in any plan. So the manifest has digests of those.
// What only a provider, a backend or an unchanged resource reads is left out, since credentials differ from job to job.

// evaluatedByApply returns the addresses of the resources and outputs whose configuration an apply evaluates.
func evaluatedByApply(p *plan.Plan) (addresses []string) {
	for _, r := range p.Resources {
		if r.NeedsApply() && r.Does.Any(plan.Create|plan.Update|plan.Read|plan.Unrecognized) {
			addresses = append(addresses, r.Address)
		}
	}
	for _, invocation := range p.ActionInvocations {
		addresses = append(addresses, invocation.Address)
	}
	for name, output := range p.Outputs {
		if output.Does.Any(plan.Create | plan.Update) {
			addresses = append(addresses, "output."+name)
		}
	}
	return addresses
}

// fingerprint identifies a plan, with the sensitive variables and the data that its changes read.
func fingerprint(p *plan.Plan, tree *config.Tree, refreshOnly bool) *compare.Fingerprint {
	options := compare.Options{RefreshOnly: refreshOnly, IgnoredVariables: tree.Module.EphemeralVariables()}
	feeders := tree.FeedersOf(evaluatedByApply(p))
	for _, name := range slices.Sorted(maps.Keys(tree.Module.Variables)) {
		if tree.Module.Variables[name].Sensitive && (feeders.Variables[name] || feeders.Incomplete) {
			options.AppliedSecrets = append(options.AppliedSecrets, name)
		}
	}
	if !feeders.Incomplete && len(tree.Problems()) == 0 {
		options.DataReads = compare.DataReads(feeders.Reads)
	}
	return new(compare.Take(p, options))
}

// inputDifference says how the state or the code of a second plan differs from the reviewed one, or returns "".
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

// applyOf shows an evaluation what the apply of a plan works on.
func applyOf(p *plan.Plan) eval.Apply {
	apply := eval.Apply{Blocks: evaluatedByApply(p)}
	for _, r := range p.Resources {
		if r.Exists() {
			apply.Instances = append(apply.Instances, publicObject{plan: p, resource: r, side: plan.After})
		}
		if r.Does.Any(plan.Delete) {
			apply.Deleted = append(apply.Deleted, publicObject{plan: p, resource: r, side: plan.Before})
		}
	}
	return apply
}

// publicObject is a resource with its secrets made unknown, since a message names the paths that are made from it.
type publicObject struct {
	plan     *plan.Plan
	resource *plan.Resource
	side     plan.Side
}

func (o publicObject) Address() string { return o.resource.Address }

func (o publicObject) Attributes(only string) (attributes cty.Value) {
	if only == "" {
		attributes = o.resource.Value(o.side)
	} else {
		attributes = o.resource.Select(o.side, map[string]bool{only: true})
	}
	attributes, _ = o.plan.Redact(attributes).UnmarkDeep()
	return attributes
}
