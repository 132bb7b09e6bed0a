package provider

import (
	"context"
	"reflect"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
)

// A resource needs no update for a new message, or for other checks that still pass. Terraform lets a provider plan the
// stored value of an argument in place of the new one, if neither is null. But it takes sensitivity from the
// configuration, so a secret that was taken out of a message would stay in the state, unmarked. So the stored value is
// first made blank.
//
// A create must still store these arguments. Write-only ones would need version 1.11, and would hide checks from the
// rules.

// blankCheck is the one entry of blank checks. It has no condition, so it can never pass, as an empty map would.
const blankCheck = "(not kept)"

func isBlankChecks(checks any) bool {
	entries, _ := checks.(map[string]any)
	entry, isMap := entries[blankCheck].(map[string]any)
	return isMap && len(entry) == 0
}

// stateBlanker blanks those arguments as Terraform loads a state. A refresh could too, but that would show as drift.
// The framework has no hook here unless the schema's version has changed.
type stateBlanker struct{ tfprotov6.ProviderServer }

func (s stateBlanker) UpgradeResourceState(
	ctx context.Context, req *tfprotov6.UpgradeResourceStateRequest,
) (*tfprotov6.UpgradeResourceStateResponse, error) {
	var stored map[string]jsontext.Value
	// The framework reports a state that cannot be read.
	if req.RawState == nil || json.Unmarshal(req.RawState.JSON, &stored) != nil {
		return s.ProviderServer.UpgradeResourceState(ctx, req)
	}
	blank := func(name, value string) {
		if stored[name] != nil && string(stored[name]) != "null" {
			stored[name] = jsontext.Value(value)
		}
	}
	blank("error_message", `""`)
	if string(stored["passed"]) == "true" && string(stored["on_unknown"]) != `"warning"` {
		blank("checks", `{"type": ["object", {"`+blankCheck+`": ["object", {}]}], "value": {"`+blankCheck+`": {}}}`)
	}
	text, err := json.Marshal(stored, json.Deterministic(true))
	if err != nil {
		return nil, err
	}
	blanked := *req
	blanked.RawState = &tfprotov6.RawState{JSON: text}
	return s.ProviderServer.UpgradeResourceState(ctx, &blanked)
}

// staysBlank reports whether to plan an argument's stored blank. Both blocks hold plain values, and the planned one has
// its verdict.
func staysBlank(name string, planned, stored map[string]any) bool {
	if planned[name] == nil {
		return false
	}
	switch name {
	case "error_message":
		return stored[name] == ""
	case "checks":
		// The rules read the checks of a gate that fails or waits. One that may wait cannot be told from one that has
		// waited.
		return isBlankChecks(stored[name]) && planned["passed"] == true && severityOf(planned["on_unknown"]) != gate.Warning
	}
	return false
}

// isUnchanged reports whether the stored block can be planned as it is.
func isUnchanged(planned, stored map[string]any) bool {
	for name := range stored {
		if !staysBlank(name, planned, stored) && !reflect.DeepEqual(planned[name], stored[name]) {
			return false
		}
	}
	return stored != nil
}
