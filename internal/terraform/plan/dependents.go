package plan

import (
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
)

// Dependents returns the blocks that the configuration shows to wait for a block, however indirectly.
// It adds to [Resource.DependsOn], which after -refresh=false is that of the last apply. It cannot replace it:
// the JSON leaves out locals, and variables and outputs are not followed.
func (p *Plan) Dependents(block string) map[string]bool {
	graph := p.dependents.get(func() dependents { return dependentsIn(p.Configuration()) })
	found := map[string]bool{}
	for queue := []string{block}; len(queue) > 0; queue = queue[1:] {
		for _, dependent := range graph[queue[0]] {
			if !found[dependent] {
				found[dependent] = true
				queue = append(queue, dependent)
			}
		}
	}
	return found
}

// dependents maps a block to those that directly wait for it. A module has two further nodes, which are its
// address followed by a dot and "<start>" or "<end>".
type dependents map[string][]string

func dependentsIn(c *Configuration) dependents {
	graph := dependents{}
	for _, m := range c.Modules {
		if m.Parent != nil {
			// Only the resources that use an input wait for it, so the call's arguments are left out.
			graph.add(m.Parent.Prefix(), m.Prefix()+"<start>", m.Prefix()+"<end>", Body{Count: m.Count, ForEach: m.ForEach, DependsOn: m.DependsOn})
		}
		for _, block := range m.Blocks {
			graph.add(m.Prefix(), block.Address, block.Address, block.Body)
		}
	}
	return graph
}

// add places the nodes from first to last inside a module, and after all that their body names.
// It relies on the plan listing each reference also without its attributes.
func (d dependents) add(prefix, first, last string, body Body) {
	d[prefix+"<start>"] = append(d[prefix+"<start>"], first)
	d[last] = append(d[last], prefix+"<end>")
	for _, address := range body.DependsOn {
		if address = addrs.WithoutKeys(address); strings.HasPrefix(address, "module.") && strings.Count(address, ".") == 1 {
			address += ".<end>"
		}
		d[prefix+address] = append(d[prefix+address], first)
	}
	for _, reference := range slices.Concat(body.Count.AllReferences(), body.ForEach.AllReferences(), body.Arguments.AllReferences()) {
		d[prefix+reference] = append(d[prefix+reference], first)
	}
}
