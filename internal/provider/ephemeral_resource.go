package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral/schema"
)

var _ ephemeral.EphemeralResourceWithValidateConfig = ephemeralResource{}

// ephemeralResource is a gate that is judged each time Terraform opens it.
type ephemeralResource struct{ served servedKind }

func (e ephemeralResource) Metadata(_ context.Context, _ ephemeral.MetadataRequest, resp *ephemeral.MetadataResponse) {
	resp.TypeName = e.served.kind.name
}

func (e ephemeralResource) Schema(_ context.Context, _ ephemeral.SchemaRequest, resp *ephemeral.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: e.served.kind.purpose + "\n\nUnlike the data source, it accepts ephemeral values, " +
			"stores nothing, and runs again when a saved plan is applied. " +
			"That second run does not hold back deletions. Needs Terraform 1.10 or OpenTofu 1.11.",
		Attributes: map[string]schema.Attribute{},
	}
	for name, attribute := range e.served.kind.attributes {
		resp.Schema.Attributes[name] = attribute
	}
}

func (e ephemeralResource) ValidateConfig(
	_ context.Context, req ephemeral.ValidateConfigRequest, resp *ephemeral.ValidateConfigResponse,
) {
	resp.Diagnostics = e.served.validate(argumentsOf(req.Config))
}

func (e ephemeralResource) Open(ctx context.Context, req ephemeral.OpenRequest, resp *ephemeral.OpenResponse) {
	results, diags := e.served.judgeKnown(ctx, argumentsOf(req.Config))
	if resp.Diagnostics = diags; !diags.HasError() {
		resp.Result.Raw = withAttributes(req.Config.Raw, results)
	}
}
