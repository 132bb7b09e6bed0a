package provider

import (
	"context"
	"crypto/sha256"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// ignoreChangesGuard fails the plan of a resource whose arguments ignore_changes has replaced by the stored ones. The
// gate would judge those for ever, and a provider is not told.
//
// Terraform validates each instance just before it plans it, with the arguments as they are written. So a plan must
// come with arguments that have been validated. They are counted, since a sibling may have the same.
type ignoreChangesGuard struct {
	tfprotov6.ProviderServer
	provider *assertProvider

	mu sync.Mutex
	// unplanned counts the instances that have been validated and not yet planned.
	unplanned map[configDigest]int
}

type configDigest struct {
	typeName string
	sum      [sha256.Size]byte
}

func digestOf(typeName string, config *tfprotov6.DynamicValue) configDigest {
	return configDigest{typeName, sha256.Sum256(config.MsgPack)}
}

// ConfigureProvider forgets the validation of the whole configuration, which comes first and plans nothing.
func (g *ignoreChangesGuard) ConfigureProvider(
	ctx context.Context, req *tfprotov6.ConfigureProviderRequest,
) (*tfprotov6.ConfigureProviderResponse, error) {
	g.mu.Lock()
	clear(g.unplanned)
	g.mu.Unlock()
	return g.ProviderServer.ConfigureProvider(ctx, req)
}

func (g *ignoreChangesGuard) ValidateResourceConfig(
	ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest,
) (*tfprotov6.ValidateResourceConfigResponse, error) {
	if !isNull(req.Config) {
		digest := digestOf(req.TypeName, req.Config)
		g.mu.Lock()
		g.unplanned[digest]++
		g.mu.Unlock()
	}
	return g.ProviderServer.ValidateResourceConfig(ctx, req)
}

func (g *ignoreChangesGuard) PlanResourceChange(
	ctx context.Context, req *tfprotov6.PlanResourceChangeRequest,
) (*tfprotov6.PlanResourceChangeResponse, error) {
	// For a replacement Terraform plans an update and then a create, which gets the private data of the update and is
	// not validated again.
	isCreate := isNull(req.PriorState)
	if isNull(req.ProposedNewState) || isNull(req.Config) || isCreate && len(req.PriorPrivate) > 0 {
		return g.ProviderServer.PlanResourceChange(ctx, req)
	}
	if !g.take(digestOf(req.TypeName, req.Config)) && !isCreate {
		return g.refuse(req), nil
	}
	resp, err := g.ProviderServer.PlanResourceChange(ctx, req)
	if resp != nil && !isCreate {
		resp.PlannedPrivate = []byte("{}")
	}
	return resp, err
}

func (g *ignoreChangesGuard) take(digest configDigest) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.unplanned[digest] == 0 {
		return false
	}
	g.unplanned[digest]--
	return true
}

// refuse obeys max_severity, which is the way to destroy past any gate.
func (g *ignoreChangesGuard) refuse(req *tfprotov6.PlanResourceChangeRequest) *tfprotov6.PlanResourceChangeResponse {
	const summary = "Check is turned off by ignore_changes"
	detail := "Terraform gave this gate, or another of its type, stored arguments in place of those in the " +
		"configuration. Remove ignore_changes from its lifecycle block. A gate that passes is no change without it."
	severity := tfprotov6.DiagnosticSeverityError
	if settings := g.provider.settings.Load(); settings != nil && settings.loweredBy != "" {
		severity, detail = tfprotov6.DiagnosticSeverityWarning, settings.markLowered(detail)
	}
	detail = g.provider.repeats.distinguish(diag.Diagnostics{diag.NewErrorDiagnostic(summary, detail)})[0].Detail()
	return &tfprotov6.PlanResourceChangeResponse{
		PlannedState: req.PriorState,
		Diagnostics:  []*tfprotov6.Diagnostic{{Severity: severity, Summary: summary, Detail: detail}},
	}
}
