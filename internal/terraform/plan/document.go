package plan

import (
	"bytes"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/rawjson"
)

// document is what we use of https://developer.hashicorp.com/terraform/internals/json-format.
type document struct {
	// sections holds every member of the top object, decoded or not.
	sections         map[string]rawjson.Value
	formatVersion    string
	terraformVersion string
	complete         *bool
	variables        map[string]variableJSON
	planned          plannedJSON
	changes          []*resourceJSON
	drift            []*resourceJSON
	prior            priorJSON
	outputs          map[string]changeJSON
	checks           []checkJSON
	invocations      []invocationJSON
}

// readDocument validates the object at the start of data, and returns its length. It decodes the large sections in the
// same pass. The small ones wait for [document.plan], so that JSON which is no plan at all is not called damaged.
func readDocument(data []byte) (*document, int, error) {
	d := &document{sections: map[string]rawjson.Value{}}
	large := map[string]any{"planned_values": &d.planned, "resource_changes": &d.changes, "prior_state": &d.prior}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data), rawjson.WithoutCopying(data))
	_, err := decoder.ReadToken()
	for err == nil && decoder.PeekKind() != '}' {
		var token jsontext.Token
		if token, err = decoder.ReadToken(); err != nil {
			break
		}
		name, start := token.String(), decoder.InputOffset()
		if large[name] == nil {
			_, err = decoder.ReadValue()
		} else if err = json.UnmarshalDecode(decoder, large[name]); err != nil && !isSyntaxError(err) {
			return nil, 0, errDamaged(name)
		}
		d.sections[name] = bytes.TrimLeft(data[start:decoder.InputOffset()], ":"+whitespace)
	}
	if err == nil {
		_, err = decoder.ReadToken()
	}
	if err != nil {
		return nil, 0, explainSyntax(err, data)
	}
	return d, int(decoder.InputOffset()), nil
}

// checkIsPlan says what else the document is, if it is not a plan that succeeded.
func (d *document) checkIsPlan() error {
	has := func(name string) bool { return d.sections[name] != nil }
	// Of an empty state, "show" prints little but the format's version.
	isEmptyState := len(d.sections) <= 2 && !has("provider_schemas")
	switch {
	case string(d.sections["errored"]) == "true":
		return ErrErrored
	case has("format_version") && bytes.HasPrefix(d.sections["planned_values"], []byte("{")):
		return nil
	case has("encrypted_data") && has("encryption_version"): // OpenTofu's plan encryption
		return ErrSavedPlan
	case has("remote_plan_format"):
		return errRemotePlan
	case has("@level") && has("@message"):
		return notAPlan(`the stream of events that "terraform plan -json" prints`)
	case has("lineage") || has("serial") && has("version"):
		return notAPlan("a state file")
	case has("format_version") && (has("values") || isEmptyState):
		return notAPlan(`state, which "terraform show -json" prints when it is given no plan file`)
	}
	return notAPlan("other JSON, without both format_version and planned_values")
}

func (d *document) decodeSmallSections() error {
	for _, small := range []struct {
		name   string
		target any
	}{
		{"format_version", &d.formatVersion},
		{"terraform_version", &d.terraformVersion},
		{"errored", new(bool)},
		{"complete", &d.complete},
		{"variables", &d.variables},
		{"resource_drift", &d.drift},
		{"output_changes", &d.outputs},
		{"checks", &d.checks},
		{"action_invocations", &d.invocations},
	} {
		if !d.sections[small.name].Decode(small.target) {
			return errDamaged(small.name)
		}
	}
	return nil
}

func (d *document) plan() (*Plan, error) {
	if err := d.decodeSmallSections(); err != nil {
		return nil, err
	}
	p := &Plan{
		Parts:            Whole,
		TerraformVersion: d.terraformVersion,
		Incomplete:       d.complete != nil && !*d.complete,
		Outputs:          make(map[string]*Change, len(d.outputs)),
		Checks:           flattenChecks(d.checks),
		sections:         d.sections,
		variables:        d.variables,
		priorOutputs:     d.prior.Values.Outputs,
	}
	if p.sections["configuration"].IsNull() {
		p.Parts &^= PartConfiguration
	}
	providers := new(providerNames)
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

// inventory joins the changes with the prior state, which together say what exists after apply.
// planned_values would not do: it keeps forgotten resources, and omits those outside -target,
// and all of a refresh-only plan.
func (d *document) inventory(providers *providerNames) ([]*Resource, error) {
	resources, err := resourcesOf(d.changes, "resource_changes", providers)
	if err != nil {
		return nil, err
	}
	changed := make(map[objectKey]*Resource, len(resources))
	for _, resource := range resources {
		changed[objectKey{resource.Address, resource.Deposed}] = resource
	}
	for queue := []stateModuleJSON{d.prior.Values.Root}; len(queue) > 0; {
		module := queue[0]
		queue = append(queue[1:], module.Children...)
		for _, entry := range module.Resources {
			if !entry.isComplete() {
				return nil, errDamaged("prior_state")
			}
			resource := changed[objectKey{entry.Address, entry.Deposed}]
			if resource == nil {
				resource = entry.untouched(module.Address, providers)
				resource.Unplanned = true
				resources = append(resources, resource)
			}
			resource.sensitive[2] = entry.Sensitive
			// Only a deletion has a use for dependencies, and a large state lists millions of them.
			if resource.Does.Any(Delete) && !entry.DependsOn.Decode(&resource.DependsOn) {
				return nil, errDamaged("prior_state")
			}
		}
	}
	return resources, nil
}

func resourcesOf(entries []*resourceJSON, section string, providers *providerNames) ([]*Resource, error) {
	resources := make([]*Resource, 0, len(entries))
	for _, entry := range entries {
		if !entry.isComplete() {
			return nil, errDamaged(section)
		}
		resources = append(resources, entry.resource(providers))
	}
	return resources, nil
}

// checkReviewable refuses a plan that may do something that no rule would see.
func (d *document) checkReviewable(resources []*Resource) error {
	if d.formatVersion == "0.1" {
		return errOlderFormat
	}
	if major, _, _ := strings.Cut(d.formatVersion, "."); major != "0" && major != "1" {
		return errNewerFormat
	}
	for name, section := range d.sections {
		if strings.HasPrefix(name, "deferred_") && !section.IsNull() && string(section) != "[]" {
			return errDeferred
		}
	}
	planned := 0
	for i, resource := range resources {
		if resource.Mode != addrs.Managed && resource.Mode != addrs.Data && resource.Mode != addrs.Ephemeral {
			return errNewerMode
		}
		if i < len(d.changes) && resource.Mode == addrs.Managed && resource.Does&^Move != Delete {
			planned++
		}
	}
	if d.planned.Root.countManaged() > planned {
		return errFiltered
	}
	return nil
}
