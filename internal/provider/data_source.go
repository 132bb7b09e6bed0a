package provider

import (
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check"
)

var _ datasource.DataSourceWithValidateConfig = dataSource{}

// dataSource is a gate that is judged when Terraform reads it. Validation judges nothing, since it also visits blocks
// with count = 0.
type dataSource struct{ served servedKind }

func (d dataSource) Metadata(_ context.Context, _ datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = d.served.kind.name
}

func (d dataSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: d.served.kind.purpose + "\n\nA failure stops the plan, so nothing is changed. Terraform " +
			"can [defer](../guides/when-does-a-gate-run.md) a data source until apply; it cannot defer the " +
			"[resource](../resources/" + strings.TrimPrefix(d.served.kind.name, "assert_") + ".md).",
		Attributes: d.served.kind.attributes,
	}
}

func (d dataSource) ValidateConfig(
	_ context.Context, req datasource.ValidateConfigRequest, resp *datasource.ValidateConfigResponse,
) {
	resp.Diagnostics = d.served.validate(argumentsOf(req.Config))
}

func (d dataSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	arguments := argumentsOf(req.Config)
	results, diags := d.served.judgeKnown(ctx, arguments)
	if resp.Diagnostics = diags; diags.HasError() {
		return
	}
	// Terraform lets a data source store something else than its arguments.
	for _, name := range []string{"environment", "headers"} {
		if entries, isMap := arguments[name].(map[string]any); isMap {
			results[name] = check.MaskCredentials(entries)
		}
	}
	resp.State.Raw = withAttributes(req.Config.Raw, withoutSecrets(d.served.kind, results))
}
