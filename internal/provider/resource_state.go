package provider

import (
	"context"
	"fmt"
	"reflect"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/once"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
)

// A resource whose verdict stays the same needs no update, whatever its arguments. An update would defer the data
// sources that depend on it, and would run it again during apply, after its dependents have been deleted.
//
// Terraform lets a provider plan the stored value of an argument in place of the new one, if the stored one is not
// null, and if the new one is not null either or the argument is computed. So every argument is computed, and as a
// state is loaded, each gets a blank that is not null. That also takes an old secret out of the state.
//
// A create must still store the arguments. Write-only ones would need version 1.11, and would hide them from the rules.

// stateBlanker blanks the arguments as Terraform loads a state. A refresh could too, but that would show as drift.
// The framework has no hook here unless the schema's version has changed.
type stateBlanker struct {
	tfprotov6.ProviderServer
	// blanks holds the JSON of each argument's blank, by the type of gate.
	blanks map[string]map[string]jsontext.Value
	// loaded holds the framework's answers by type and state, since most states are equal once they are blank.
	loaded *once.Map[[2]string, *tfprotov6.UpgradeResourceStateResponse]
}

func newStateBlanker(ctx context.Context, inner tfprotov6.ProviderServer, kinds []*kind) stateBlanker {
	s := stateBlanker{
		inner, map[string]map[string]jsontext.Value{}, new(once.Map[[2]string, *tfprotov6.UpgradeResourceStateResponse]),
	}
	for _, k := range kinds {
		s.blanks[k.name] = map[string]jsontext.Value{}
		for name, attribute := range resourceAttributes(k) {
			if isStoredArgument(name, attribute) {
				s.blanks[k.name][name] = jsontext.Value(blankOf(attribute.GetType().TerraformType(ctx)))
			}
		}
	}
	return s
}

func blankOf(t tftypes.Type) string {
	switch {
	case t.Is(tftypes.String):
		return fmt.Sprintf("%q", gate.NotKept)
	case t.Is(tftypes.Bool):
		return "true"
	case t.Is(tftypes.Number):
		return "0"
	case t.Is(tftypes.List{}):
		return "[]"
	case t.Is(tftypes.Map{}):
		return "{}"
	}
	return fmt.Sprintf(`{"type": "string", "value": %q}`, gate.NotKept)
}

func (s stateBlanker) UpgradeResourceState(
	ctx context.Context, req *tfprotov6.UpgradeResourceStateRequest,
) (*tfprotov6.UpgradeResourceStateResponse, error) {
	var stored map[string]jsontext.Value
	// The framework reports a state that cannot be read.
	if req.RawState == nil || json.Unmarshal(req.RawState.JSON, &stored) != nil || stored == nil {
		return s.ProviderServer.UpgradeResourceState(ctx, req)
	}
	delete(stored, formerAttribute)
	runsAtApply := string(stored["when"]) == fmt.Sprintf("%q", gate.AtApply)
	// The rules read the arguments of a gate that fails.
	keepsArguments := string(stored["passed"]) == "false" && !runsAtApply
	for name, blank := range s.blanks[req.TypeName] {
		if name == "error_message" || !keepsArguments && (name != "when" || !runsAtApply) {
			stored[name] = blank
		}
	}
	text, err := json.Marshal(stored, json.Deterministic(true))
	if err != nil {
		return nil, err
	}
	blanked := *req
	blanked.RawState = &tfprotov6.RawState{JSON: text}
	load := func() (*tfprotov6.UpgradeResourceStateResponse, error) {
		return s.ProviderServer.UpgradeResourceState(ctx, &blanked)
	}
	if req.Version != 0 {
		return load()
	}
	return s.loaded.Try([2]string{req.TypeName, string(text)}, load)
}

// MoveResourceState takes a terraform_data for a gate that has passed. The plan that moves it also judges it.
func (s stateBlanker) MoveResourceState(
	ctx context.Context, req *tfprotov6.MoveResourceStateRequest,
) (*tfprotov6.MoveResourceStateResponse, error) {
	if req.SourceTypeName != "terraform_data" {
		return s.ProviderServer.MoveResourceState(ctx, req)
	}
	// The framework passes over an attribute that the type of gate lacks.
	passed := &tfprotov6.RawState{JSON: []byte(`{"passed": true, "failed": []}`)}
	loaded, err := s.UpgradeResourceState(ctx, &tfprotov6.UpgradeResourceStateRequest{
		TypeName: req.TargetTypeName, RawState: passed,
	})
	if err != nil {
		return nil, err
	}
	return &tfprotov6.MoveResourceStateResponse{TargetState: loaded.UpgradedState, Diagnostics: loaded.Diagnostics}, nil
}

// isBlank reports whether a stored block, of plain values, has none of its arguments.
func isBlank(stored map[string]any) bool {
	return stored[gate.BlankMarker] == gate.NotKept
}

// hasSameVerdict compares two blocks of plain values.
func hasSameVerdict(planned, stored map[string]any) bool {
	return planned["passed"] == stored["passed"] && reflect.DeepEqual(planned["failed"], stored["failed"])
}
