package secrets

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/rawjson"
)

// Plan is what the secrets of a plan are collected from.
type Plan struct {
	// Resources also holds the invocations of actions.
	Resources []Resource
	Drift     []Resource
	Outputs   map[string]Change
	// Messages holds those of the failed check blocks, by the block's address without instance keys.
	Messages map[string][]string
	// Declared holds what sensitive variables and outputs are known to hold, in any module.
	Declared []cty.Value
	// Given holds the values of the sensitive variables of the root.
	Given []cty.Value
	// Public holds the values of its other variables.
	Public []cty.Value
	// References returns the references of each argument in a resource's block, or nil if the block is gone.
	References func(address string) map[string][]string
	Origin     Origin
}

// Change is a value before and after apply.
type Change struct {
	Before, After rawjson.Value
	// Sensitive applies to both sides.
	Sensitive *rawjson.Mask
}

// Resource is the change to one object.
type Resource struct {
	Address, Module, Type, Name string
	Change                      Change
	// AfterUnknown is Terraform's after_unknown.
	AfterUnknown rawjson.Value
	// Deleted is also set by most replacements.
	Updated, Replaced, Deleted bool
	// DependsOn is needed only if Deleted is set.
	DependsOn []string
}

func (p Plan) collect(c *collection) {
	resources := slices.Concat(p.Resources, p.Drift)
	for _, r := range resources {
		c.addChange(r.Change)
		if r.Type == "terraform_data" && r.Change.Sensitive.Part("input") != nil {
			c.copiers[r.Address] = true
		}
	}
	for _, output := range p.Outputs {
		c.addChange(output)
	}
	c.addValues(p.Declared)
	for text := range Of(p.Given...).content().values {
		c.addTraced(text)
	}
	outdated := p.Origin.collect(c, p.Resources).outdated()
	if len(c.values)+len(outdated.values)+len(outdated.maps) == 0 {
		return
	}
	for _, r := range resources {
		c.addAddress(r.Address)
		c.addresses[r.Type+"."+r.Name] = true
	}

	p.addTransformed(c, resources)
	c.addPrintedParts(resources)

	// What replaces an outdated output is public, so the search for rotations must not know of those.
	rotated := newRotations(c)
	c.addAll(outdated)
	maps.Copy(c.traced, outdated.traced)
	p.findUnrelated(c, resources)

	for _, r := range resources {
		if r.Updated || r.Replaced {
			rotated.compare(r.Change.Before, r.Change.After)
		}
		if (r.Updated || r.Deleted) && len(c.copiers) > 0 {
			rotated.addOldCopies(r, p.References(r.Address))
		}
	}
	for _, output := range p.Outputs {
		rotated.compare(output.Before, output.After)
	}
	changes := slices.Collect(maps.Values(p.Outputs))
	for _, r := range resources {
		changes = append(changes, r.Change)
	}
	c.addOutgoingLikenesses(changes)
}
