package plan

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
)

// What a data source has read can reach an apply without showing in the changes: through a value that is known only
// after apply, or through a provisioner. Comparing all that was read would make a root outdated by every output of
// its upstream roots, so the references are followed as far as the plan shows them.

// inputs finds what such values may be computed from.
type inputs struct {
	comparison
	// read holds the data sources that were read during the plan, by block.
	read map[string][]*Resource
	// followed holds the references that were added, with their modules.
	followed map[string]bool
}

func (c comparison) addInputs() {
	in := inputs{c, map[string][]*Resource{}, map[string]bool{}}
	for _, r := range c.Resources {
		if r.Mode == addrs.Data && r.Does == 0 {
			in.read[addrs.WithoutKeys(r.Address)] = append(in.read[addrs.WithoutKeys(r.Address)], r)
		}
	}
	switch {
	case len(in.read) == 0:
	case !in.followProvisioners() || slices.ContainsFunc(c.ActionInvocations, (*Resource).hasUnknowns):
		for block := range in.read {
			in.addRead(block, nil)
		}
	case !in.followUnknowns():
		// Terraform lists the attributes that feed its changes, though 1.15 stops at one without a fixed type, such as outputs.
		for _, relevant := range c.sections["relevant_attributes"].elements() {
			in.addRead(addrs.WithoutKeys(relevant.member("resource").text()), relevant.member("attribute").elements())
		}
	}
}

// followProvisioners reports whether it could follow every reference. One that runs at a deletion reads only its own resource.
func (in inputs) followProvisioners() (complete bool) {
	complete = true
	for _, r := range in.Resources {
		if block := in.Configuration().Block(r.Address); block != nil && r.Does.Any(Create) {
			for _, provisioner := range block.Provisioners {
				for _, argument := range provisioner.Arguments {
					complete = in.follow(block.Module, argument) && complete
				}
			}
		}
	}
	return complete
}

// followUnknowns reports whether it could follow every reference.
func (in inputs) followUnknowns() (complete bool) {
	configuration := in.Configuration()
	if len(configuration.Modules) == 0 {
		return false
	}
	complete = true
	for _, output := range configuration.Modules[0].Outputs {
		if change := in.Outputs[output.Name]; change != nil && change.hasUnknowns() {
			complete = in.follow(output.Module, output.Expression) && complete
		}
	}
	for _, r := range in.Resources {
		block, unknown := configuration.Block(r.Address), parseMasks(r.afterUnknown)
		if unknown == nil || !r.NeedsApply() {
			continue
		}
		if block == nil || unknown.covers() {
			complete = false
			continue
		}
		for name, part := range unknown.parts {
			// The configuration leaves out dynamic blocks, so they may be behind any attribute that is partly known.
			argument := block.Arguments[name]
			complete = in.follow(block.Module, argument) && (part.covers() || argument != nil && len(argument.Blocks) == 0) && complete
		}
	}
	return complete
}

// follow adds the data that an expression names, and reports whether it can reach no other.
func (in inputs) follow(m *Module, e *Expression) (complete bool) {
	complete = true
	previous := ""
	for _, reference := range e.AllReferences() {
		isShorterForm := strings.HasPrefix(previous, reference+".") || strings.HasPrefix(previous, reference+"[")
		previous = reference
		switch first, _, _ := strings.Cut(reference, "."); {
		case first == "local" || first == "module" || first == "each" && reference != "each.key" || first == "var" && m.Parent != nil:
			complete = false
		case first == "data" && !isShorterForm:
			block, path := splitDataReference(reference)
			in.addRead(m.Prefix()+block, path)
		}
	}
	return complete
}

// splitDataReference returns the block that a reference names, and the path within each of its instances.
func splitDataReference(reference string) (block string, path []raw) {
	const stepsOfABlock = 3 // data, the type and the name
	count := 0
	for step, end := range addrs.Steps(reference) {
		switch count++; {
		case count <= stepsOfABlock:
			block = reference[:end]
		case !strings.HasPrefix(step, "["):
			path = append(path, raw(strconv.Quote(step)))
		case path != nil:
			path = append(path, raw(strings.Trim(step, "[]")))
		}
	}
	return block, path
}

func (in inputs) addRead(block string, path []raw) {
	key := fmt.Sprintf("%s %s", block, path)
	if in.followed[key] {
		return
	}
	in.followed[key] = true
	for _, r := range in.read[block] {
		in.add("what "+r.Address+" has read", append([]byte(key), r.after.at(path)...), r.sensitiveMask() != nil)
	}
}

func (c *Change) hasUnknowns() bool {
	return parseMasks(c.afterUnknown) != nil
}

// at follows a path of keys and indexes as far as it leads.
func (r raw) at(path []raw) raw {
	for _, step := range path {
		var next raw
		if index, err := strconv.Atoi(string(step)); err != nil {
			next = r.member(step.text())
		} else if elements := r.elements(); index >= 0 && index < len(elements) {
			next = elements[index]
		}
		if next == nil {
			break
		}
		r = next
	}
	return r
}
