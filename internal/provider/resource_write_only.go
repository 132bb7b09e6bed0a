package provider

import (
	"context"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check"
)

// writeOnlyNegotiator leaves it to the resources to refuse a secret that Terraform would store. The framework would
// also refuse one that is unknown during validation, as any variable is, although it may turn out to be null.
type writeOnlyNegotiator struct {
	tfprotov6.ProviderServer
	isUnsupported *atomic.Bool
}

func (n writeOnlyNegotiator) ValidateResourceConfig(
	ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest,
) (*tfprotov6.ValidateResourceConfigResponse, error) {
	n.isUnsupported.Store(req.ClientCapabilities == nil || !req.ClientCapabilities.WriteOnlyAttributesAllowed)
	allowed := *req
	allowed.ClientCapabilities = &tfprotov6.ValidateResourceConfigClientCapabilities{WriteOnlyAttributesAllowed: true}
	return n.ProviderServer.ValidateResourceConfig(ctx, &allowed)
}

// refuseStoredSecrets reports the secrets that are given, if this Terraform has no write-only arguments.
func (k servedKind) refuseStoredSecrets(
	arguments check.Arguments, isGiven func(value any) bool,
) (problems []check.Problem) {
	if !k.provider.lacksWriteOnly.Load() {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		if attribute := k.kind.attributes[name]; attribute != nil && attribute.IsSensitive() && isGiven(arguments[name]) {
			problems = append(problems, check.Problem{Argument: name, Complaint: "must be null in a resource before " +
				"Terraform 1.11 and OpenTofu 1.11, which would keep it in state. Upgrade, or use the data source"})
		}
	}
	return problems
}
