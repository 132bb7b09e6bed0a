package eval

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/process"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
)

// RemoteState is an instance of a terraform_remote_state data source, or of a tfe_outputs in the same terms.
type RemoteState struct {
	// Address has the key [*] where count or for_each is not known.
	Address  string
	Position config.Position
	// Backend and Workspace are strings, and Config is an object. Any part may be unknown, and may be a secret.
	// A workspace that is not set is "default".
	Backend, Workspace, Config cty.Value
	// Outputs holds the sorted names of the outputs that are read, unless AllOutputs is set.
	Outputs    []string
	AllOutputs bool
}

// RemoteStates returns those of every module that could be read.
func (e *Evaluation) RemoteStates() (states []RemoteState) {
	for node := range e.tree.All() {
		if node.Module == nil {
			continue
		}
		for _, block := range node.Module.RemoteStates() {
			for _, instance := range e.Arguments(node, block.Resource.Block) {
				arguments := instance.Arguments.AsValueMap()
				if block.Resource.Type == "tfe_outputs" {
					arguments = e.asRemoteState(arguments)
				}
				states = append(states, RemoteState{
					Address:    instance.Address,
					Position:   block.Resource.Position,
					Outputs:    block.Outputs,
					AllOutputs: block.AllOutputs,
					Backend:    settingOr(arguments["backend"], cty.UnknownVal(cty.String)),
					Workspace:  settingOr(arguments["workspace"], cty.StringVal("default")),
					Config:     settingOr(arguments["config"], cty.EmptyObjectVal),
				})
			}
		}
	}
	return states
}

// asRemoteState turns the arguments of a tfe_outputs into those with which the backend remote reads the same state.
func (e *Evaluation) asRemoteState(arguments map[string]cty.Value) map[string]cty.Value {
	unknown := cty.UnknownVal(cty.String)
	return map[string]cty.Value{
		"backend": cty.StringVal("remote"),
		"config": cty.ObjectVal(map[string]cty.Value{
			"hostname":     e.tfeSetting("hostname", "TFE_HOSTNAME"),
			"organization": settingOr(arguments["organization"], e.tfeSetting("organization", "TFE_ORGANIZATION")),
			"workspaces":   cty.ObjectVal(map[string]cty.Value{"name": settingOr(arguments["workspace"], unknown)}),
		}),
	}
}

// tfeSetting returns a setting of the tfe provider, or else its environment variable. It is unknown if blocks differ.
func (e *Evaluation) tfeSetting(name, variable string) cty.Value {
	fromEnv := cty.StringVal(process.Getenv(e.tree.Root.Env, variable))
	var values []cty.Value
	for node := range e.tree.All() {
		if node.Module == nil {
			continue
		}
		for key, block := range node.Module.Providers {
			if key != "tfe" && !strings.HasPrefix(key, "tfe.") {
				continue
			}
			for _, instance := range e.Arguments(node, *block) {
				values = append(values, settingOr(instance.Arguments.AsValueMap()[name], fromEnv))
			}
		}
	}
	if e.tree.Module.Providers["tfe"] == nil {
		values = append(values, fromEnv)
	}
	if values = slices.CompactFunc(values, cty.Value.RawEquals); len(values) != 1 {
		return cty.UnknownVal(cty.String)
	}
	return values[0]
}

// settingOr returns a string or an object, as the fallback is. A value of another type is unknown.
func settingOr(value, fallback cty.Value) cty.Value {
	if value == cty.NilVal || value.IsNull() {
		return fallback
	}
	if fallback.Type().IsObjectType() && value.Type().IsObjectType() {
		return value
	}
	if text, err := convert.Convert(value, cty.String); err == nil && fallback.Type() == cty.String {
		return text
	}
	return cty.DynamicVal
}
