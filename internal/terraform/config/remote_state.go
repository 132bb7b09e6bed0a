package config

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
)

// RemoteState is a terraform_remote_state or tfe_outputs block, with the outputs that its module reads of it.
type RemoteState struct {
	Resource *Resource
	// Outputs holds the sorted names of those outputs, unless AllOutputs is set.
	Outputs    []string
	AllOutputs bool
}

func findRemoteStates(m *Module) (blocks []*RemoteState) {
	byAddress := map[string]*RemoteState{}
	for address, resource := range m.Resources {
		if resource.Mode == addrs.Data && (resource.Type == "terraform_remote_state" || resource.Type == "tfe_outputs") {
			byAddress[address] = &RemoteState{Resource: resource, AllOutputs: len(m.Problems) > 0}
		}
	}
	if len(byAddress) == 0 {
		return nil
	}
	m.eachExpression(func(expr hclsyntax.Expression) {
		eachReference(expr, func(reference hcl.Traversal) {
			if address, steps := SplitReference(reference); byAddress[address] != nil {
				byAddress[address].noteReading(steps)
			}
		})
	})
	for _, block := range InOrder(byAddress) {
		slices.Sort(block.Outputs)
		block.Outputs = slices.Compact(block.Outputs)
		blocks = append(blocks, block)
	}
	return blocks
}

// noteReading takes the steps that follow the block's address in a reference.
func (r *RemoteState) noteReading(steps hcl.Traversal) {
	path := append(r.Resource.AttributePath(steps), "", "")
	switch holdsOutputs := slices.Contains([]string{"outputs", "values", "nonsensitive_values"}, path[0]); {
	case holdsOutputs && path[1] != "":
		r.Outputs = append(r.Outputs, path[1])
	case holdsOutputs || path[0] == "":
		r.AllOutputs = true
	}
}
