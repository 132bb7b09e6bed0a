package builtin

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/wording"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// A plan lists the error of a check block's data source among the messages of its assertions, and does not say which
// is which. That error can hold anything that a provider or a program printed, so it must stay in the log.

func failedCheckBlocks(in Input) (findings []result.Finding) {
	answered := map[string]bool{}
	for _, resource := range in.Plan.Resources {
		if resource.ReadInCheckBlock() && hasAnswered(in.Plan, resource) {
			answered[resource.Address] = true
		}
	}
	for _, check := range in.Plan.Checks {
		if check.Kind != plan.CheckBlock || !check.Failed {
			continue
		}
		reasons := check.Problems
		if len(reasons) > 0 && !onlyAssertionsFailed(in, check.Address, answered) {
			reasons = []string{"The reason is in Terraform's output."}
		}
		message := wording.Sentences(append([]string{check.Address + " failed."}, reasons...)...)
		findings = append(findings, warning(policy.CheckBlock, check.Address, wording.Quote(in.Plan, message)))
	}
	return findings
}

// hasAnswered reports whether a data source has a value that only its provider can have given. After an error it has
// its arguments, and the rest is unknown.
func hasAnswered(p *plan.Plan, data *plan.Resource) bool {
	block := p.Configuration().Block(data.Address)
	if block == nil || data.HasUnknowns() {
		return false
	}
	for name, value := range data.JSON(plan.After).Members() {
		// A list may be of nested blocks, of which the configuration leaves out the dynamic ones.
		if !value.IsNull() && value[0] != '[' && block.Arguments[string(name)] == nil {
			return true
		}
	}
	return false
}

// onlyAssertionsFailed reports whether a check block is known to have no data source, or one that has answered.
func onlyAssertionsFailed(in Input, check string, answered map[string]bool) bool {
	module := addrs.Parse(check).Module.String()
	if declared := in.Plan.Configuration().Module(module); declared != nil &&
		!slices.ContainsFunc(declared.Blocks, func(block *plan.Block) bool { return block.Mode == addrs.Data }) {
		return true
	}
	tree := in.Source()
	if tree == nil {
		return false
	}
	node, name := tree.Find(check)
	if node == nil || node.Module == nil || node.Module.Problems != nil {
		return false
	}
	mayHaveFailed := func(nested *hclsyntax.Block) bool {
		return nested.Type == addrs.Data && !answered[addrs.Within(module, "data."+strings.Join(nested.Labels, "."))]
	}
	for _, block := range node.Module.Others {
		if block.Type+"."+strings.Join(block.Labels, ".") == name {
			return !slices.ContainsFunc(block.Body.Blocks, mayHaveFailed)
		}
	}
	return false
}
