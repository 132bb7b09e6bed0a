package plan

import (
	"slices"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/once"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/planfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/rawjson"
)

type variableJSON struct {
	Value rawjson.Value `json:"value"`
}

type plannedJSON struct {
	Root plannedModuleJSON `json:"root_module"`
}

type plannedModuleJSON struct {
	Resources []struct {
		Mode string `json:"mode"`
		// These are not used, but the library reads a whole value faster than it skips one.
		Values    rawjson.Value `json:"values"`
		Sensitive rawjson.Value `json:"sensitive_values"`
	} `json:"resources"`
	Children []plannedModuleJSON `json:"child_modules"`
}

func (m *plannedModuleJSON) countManaged() (count int) {
	for _, resource := range m.Resources {
		if resource.Mode == addrs.Managed {
			count++
		}
	}
	for i := range m.Children {
		count += m.Children[i].countManaged()
	}
	return count
}

type resourceJSON struct {
	Address         string     `json:"address"`
	PreviousAddress string     `json:"previous_address"`
	Module          string     `json:"module_address"`
	Mode            string     `json:"mode"`
	Type            string     `json:"type"`
	Name            string     `json:"name"`
	Provider        string     `json:"provider_name"`
	Deposed         string     `json:"deposed"`
	Reason          string     `json:"action_reason"`
	Change          changeJSON `json:"change"`
}

func (r *resourceJSON) isComplete() bool {
	return r != nil && !slices.Contains([]string{r.Address, r.Mode, r.Type}, "")
}

func (r *resourceJSON) resource(providers *providerNames) *Resource {
	resource := &Resource{
		Address: r.Address, Deposed: r.Deposed, Module: r.Module, Mode: r.Mode, Type: r.Type, Name: r.Name,
		Provider: providers.parse(r.Provider), Reason: r.Reason, Change: r.Change.change(),
	}
	if r.PreviousAddress != "" && r.PreviousAddress != r.Address {
		resource.PreviousAddress = r.PreviousAddress
		resource.Does |= Move
	}
	return resource.withBlanksUnknown()
}

type changeJSON struct {
	Actions         []string      `json:"actions"`
	Before          rawjson.Value `json:"before"`
	After           rawjson.Value `json:"after"`
	AfterUnknown    rawjson.Value `json:"after_unknown"`
	BeforeSensitive rawjson.Value `json:"before_sensitive"`
	AfterSensitive  rawjson.Value `json:"after_sensitive"`
	Importing       rawjson.Value `json:"importing"`
}

func (c *changeJSON) change() Change {
	change := Change{
		Actions: c.Actions, Does: parseActions(c.Actions),
		before: c.Before, after: c.After, afterUnknown: c.AfterUnknown,
		sensitive: [3]rawjson.Value{c.BeforeSensitive, c.AfterSensitive},
	}
	if !c.Importing.IsNull() {
		change.Does |= Import
	}
	return change
}

type invocationJSON struct {
	Address   string        `json:"address"`
	Type      string        `json:"type"`
	Name      string        `json:"name"`
	Provider  string        `json:"provider_name"`
	Values    rawjson.Value `json:"config_values"`
	Sensitive rawjson.Value `json:"config_sensitive"`
	Unknown   rawjson.Value `json:"config_unknown"`
	Trigger   struct {
		Resource string `json:"triggering_resource_address"`
	} `json:"lifecycle_action_trigger"`
}

func (i *invocationJSON) resource(providers *providerNames) *Resource {
	return &Resource{
		Address: i.Address, Module: addrs.Parse(i.Address).Module.String(),
		Mode: addrs.Action, Type: i.Type, Name: i.Name,
		Provider: providers.parse(i.Provider), TriggeredBy: i.Trigger.Resource,
		Change: Change{
			Actions: []string{"invoke"}, Does: Invoke,
			after: i.Values, afterUnknown: i.Unknown, sensitive: [3]rawjson.Value{i.Sensitive},
		},
	}
}

type priorJSON struct {
	Values struct {
		Outputs map[string]planfile.Output `json:"outputs"`
		Root    stateModuleJSON            `json:"root_module"`
	} `json:"values"`
}

type stateModuleJSON struct {
	Address   string            `json:"address"`
	Resources []*stateJSON      `json:"resources"`
	Children  []stateModuleJSON `json:"child_modules"`
}

type stateJSON struct {
	Address   string        `json:"address"`
	Mode      string        `json:"mode"`
	Type      string        `json:"type"`
	Name      string        `json:"name"`
	Provider  string        `json:"provider_name"`
	Deposed   string        `json:"deposed_key"`
	DependsOn rawjson.Value `json:"depends_on"`
	Values    rawjson.Value `json:"values"`
	Sensitive rawjson.Value `json:"sensitive_values"`
}

func (s *stateJSON) isComplete() bool {
	return s != nil && !slices.Contains([]string{s.Address, s.Mode, s.Type}, "")
}

func (s *stateJSON) untouched(module string, providers *providerNames) *Resource {
	resource := &Resource{
		Address: s.Address, Deposed: s.Deposed, Module: module, Mode: s.Mode, Type: s.Type, Name: s.Name,
		Provider: providers.parse(s.Provider),
		Change:   Change{Actions: []string{"no-op"}, before: s.Values, after: s.Values},
	}
	return resource.withBlanksUnknown()
}

type checkJSON struct {
	Address struct {
		Kind    string `json:"kind"`
		Display string `json:"to_display"`
	} `json:"address"`
	Status    string      `json:"status"`
	Instances []checkJSON `json:"instances"`
	Problems  []struct {
		Message string `json:"message"`
	} `json:"problems"`
}

// providerNames holds the few providers that the many resources of a plan name, since parsing one is slow.
type providerNames struct {
	parsed once.Map[string, addrs.Provider]
}

func (n *providerNames) parse(source string) addrs.Provider {
	return n.parsed.Get(source, func() addrs.Provider { return addrs.ParseProvider(source) })
}
