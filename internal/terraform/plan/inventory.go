package plan

import (
	"strconv"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
)

func (d *document) plan() (*Plan, error) {
	p := &Plan{
		Parts:            Whole,
		TerraformVersion: d.terraformVersion,
		Incomplete:       d.complete != nil && !*d.complete,
		Outputs:          make(map[string]*Change, len(d.outputs)),
		Checks:           flattenChecks(d.checks),
		sections:         make(map[string]raw, len(d.sections)),
		variables:        d.variables,
		priorOutputs:     d.prior.Values.Outputs,
		lacksMasks:       d.formatVersion == "0.1",
	}
	for name, section := range d.sections {
		p.sections[name] = section.raw
	}
	if p.sections["configuration"].isNull() {
		p.Parts &^= PartConfiguration
	}
	providers := providerNames{}
	var err error
	if p.Resources, err = d.inventory(providers); err != nil {
		return nil, err
	}
	if p.Drift, err = resourcesOf(d.drift, "resource_drift", providers); err != nil {
		return nil, err
	}
	for name, output := range d.outputs {
		p.Outputs[name] = new(output.change())
	}
	for _, invocation := range d.invocations {
		if invocation.Address == "" {
			return nil, errDamaged("action_invocations")
		}
		p.ActionInvocations = append(p.ActionInvocations, invocation.resource(providers))
	}
	return p, nil
}

type objectKey struct{ address, deposed string }

// inventory joins the changes with the prior state. planned_values would not do: it keeps forgotten
// resources, and omits those outside -target and all of a refresh-only plan.
func (d *document) inventory(providers providerNames) ([]*Resource, error) {
	resources, err := resourcesOf(d.changes, "resource_changes", providers)
	if err != nil {
		return nil, err
	}
	changed := make(map[objectKey]*Resource, len(resources))
	for _, resource := range resources {
		changed[objectKey{resource.Address, resource.Deposed}] = resource
	}
	for modules := []stateModuleJSON{d.prior.Values.Root}; len(modules) > 0; modules = append(modules[1:], modules[0].Children...) {
		for _, entry := range modules[0].Resources {
			if entry == nil || entry.Address == "" || entry.Mode == "" || entry.Type == "" {
				return nil, errDamaged("prior_state")
			}
			key := objectKey{entry.fullAddress(modules[0].Address), entry.Deposed}
			resource := changed[key]
			if resource == nil {
				resource = entry.untouched(key.address, modules[0].Address, providers)
				resource.Unplanned = true
				resources = append(resources, resource)
			}
			resource.sensitive[2] = entry.Sensitive
			// Only a deletion has a use for dependencies, and a large state lists millions of them.
			if resource.Does.Any(Delete) && !entry.DependsOn.decode(&resource.DependsOn) {
				return nil, errDamaged("prior_state")
			}
		}
	}
	return resources, nil
}

func resourcesOf(entries []*resourceJSON, section string, providers providerNames) ([]*Resource, error) {
	resources := make([]*Resource, 0, len(entries))
	for _, entry := range entries {
		if entry == nil || entry.Address == "" || entry.Mode == "" || entry.Type == "" {
			return nil, errDamaged(section)
		}
		resources = append(resources, entry.resource(providers))
	}
	return resources, nil
}

func (r *resourceJSON) resource(providers providerNames) *Resource {
	resource := &Resource{
		Address: r.Address, Deposed: r.Deposed, Module: r.Module, Mode: r.Mode, Type: r.Type, Name: r.Name,
		Provider: providers.parse(r.Provider), Reason: r.Reason, Change: r.Change.change(),
	}
	if r.PreviousAddress != "" && r.PreviousAddress != r.Address {
		resource.PreviousAddress = r.PreviousAddress
		resource.Does |= Move
	}
	return resource
}

func (c *changeJSON) change() Change {
	change := Change{
		Actions: c.Actions, Does: parseActions(c.Actions),
		before: c.Before, after: c.After, afterUnknown: c.AfterUnknown,
		sensitive: [3]raw{c.BeforeSensitive, c.AfterSensitive},
	}
	if !c.Importing.isNull() {
		change.Does |= Import
	}
	return change
}

func (i *invocationJSON) resource(providers providerNames) *Resource {
	return &Resource{
		Address: i.Address, Module: addrs.Parse(i.Address).Module.String(), Mode: addrs.Action, Type: i.Type, Name: i.Name,
		Provider: providers.parse(i.Provider), TriggeredBy: i.Trigger.Resource,
		Change: Change{Actions: []string{"invoke"}, Does: Invoke, after: i.Values, afterUnknown: i.Unknown, sensitive: [3]raw{i.Sensitive}},
	}
}

func (s *stateJSON) untouched(address, module string, providers providerNames) *Resource {
	return &Resource{
		Address: address, Deposed: s.Deposed, Module: module, Mode: s.Mode, Type: s.Type, Name: s.Name,
		Provider: providers.parse(s.Provider),
		Change:   Change{Actions: []string{"no-op"}, before: s.Values, after: s.Values},
	}
}

// fullAddress adds the module and the index, which Terraform 0.12 leaves out.
func (s *stateJSON) fullAddress(module string) string {
	address := s.Address
	if module != "" && !strings.HasPrefix(address, "module.") {
		address = module + "." + address
	}
	switch {
	case s.Index.isNull() || strings.HasSuffix(address, "]"):
		return address
	case s.Index[0] == '"':
		return address + "[" + strconv.Quote(s.Index.text()) + "]"
	}
	return address + "[" + string(s.Index) + "]"
}
