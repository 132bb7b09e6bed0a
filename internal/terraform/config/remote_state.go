package config

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
)

// RemoteState is an instance of a terraform_remote_state data source.
type RemoteState struct {
	// Address has the key [*] where count or for_each is not known.
	Address string
	Position
	// Backend and Workspace are strings, and Config is an object. Any part may be unknown, and may be a secret.
	// A workspace that is not set is "default".
	Backend, Workspace, Config cty.Value
	// Outputs holds the sorted names of the outputs that are read, unless AllOutputs is set.
	Outputs    []string
	AllOutputs bool
}

// RemoteStates returns those of every module that could be read.
func (e *Evaluation) RemoteStates() (states []RemoteState) {
	e.steps = 0
	for node := range e.tree.All() {
		if node.Module == nil {
			continue
		}
		for _, block := range node.Module.remoteStates() {
			for _, module := range e.instancesOf(node) {
				for _, key := range module.expand(block.Body).keys {
					states = append(states, block.evaluate(module, key))
				}
			}
		}
	}
	return states
}

// remoteStateBlock is a data block, with the outputs that its module reads of it.
type remoteStateBlock struct {
	*Resource
	outputs    []string
	allOutputs bool
}

func (b *remoteStateBlock) evaluate(module *moduleInstance, key instanceKey) RemoteState {
	argument := func(name string, fallback cty.Value) cty.Value {
		values := module.scopeOf(b.Body, key).at(b.Body, []string{name})
		if len(values) == 0 || values[0].kind == nullKind {
			return fallback
		}
		v := values[0]
		if fallback.Type() == cty.String {
			v = v.convertTo(cty.String, nil)
		} else if v.kind != objectKind {
			v = unknown
		}
		return v.toCty()
	}
	return RemoteState{
		Address:    module.prefix() + b.Address + key.String(),
		Position:   b.Position,
		Backend:    argument("backend", cty.UnknownVal(cty.String)),
		Workspace:  argument("workspace", cty.StringVal("default")),
		Config:     argument("config", cty.EmptyObjectVal),
		Outputs:    b.outputs,
		AllOutputs: b.allOutputs,
	}
}

func (m *Module) findRemoteStates() (blocks []*remoteStateBlock) {
	byAddress := map[string]*remoteStateBlock{}
	for address, resource := range m.Resources {
		if resource.Mode == addrs.Data && resource.Type == "terraform_remote_state" {
			byAddress[address] = &remoteStateBlock{Resource: resource, allOutputs: len(m.Problems) > 0}
		}
	}
	if len(byAddress) == 0 {
		return nil
	}
	m.eachExpression(func(expr hclsyntax.Expression) {
		eachReference(expr, func(traversal hcl.Traversal) {
			if address, length := resourceAddress(traversal); byAddress[address] != nil {
				byAddress[address].noteReading(traversal[length:])
			}
		})
	})
	for _, block := range inOrder(byAddress) {
		slices.Sort(block.outputs)
		block.outputs = slices.Compact(block.outputs)
		blocks = append(blocks, block)
	}
	return blocks
}

// noteReading takes the steps that follow the block's address in a reference.
func (b *remoteStateBlock) noteReading(steps hcl.Traversal) {
	if isRepeated(b.Body) && len(steps) > 0 {
		steps = steps[1:]
	}
	switch attribute, output := nameAt(steps, 0), nameAt(steps, 1); {
	case attribute == "outputs" && output != "":
		b.outputs = append(b.outputs, output)
	case attribute == "outputs" || attribute == "":
		b.allOutputs = true
	}
}
