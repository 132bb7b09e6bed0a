// Package provider serves the gates and the functions to Terraform.
//
// Each type of gate is one [kind], which is served as a data source, an ephemeral resource and a resource. A kind
// decodes its arguments from plain Go values into a [judge], and leaves commands and requests to package check. No
// read-only attribute changes by itself, so a gate that passes leaves an empty plan.
//
// The validators module of this repository is not imported: that would need a replace directive, which "go install"
// refuses.
package provider

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"sync/atomic"

	"github.com/hashicorp/terraform-plugin-framework-validators/int32validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/provider/predicate"
)

var (
	_ provider.ProviderWithEphemeralResources = (*assertProvider)(nil)
	_ provider.ProviderWithFunctions          = (*assertProvider)(nil)
)

type assertProvider struct {
	lifetime context.Context
	version  string
	env      []string
	kinds    []*kind
	settings atomic.Pointer[settings]
	repeats  repeatCounter
	// lacksWriteOnly is set for a Terraform that would store a write-only argument.
	lacksWriteOnly atomic.Bool
}

func (p *assertProvider) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName, resp.Version = "assert", p.version
}

func (*assertProvider) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Stops a plan whose condition, command or endpoint check fails, " +
			"before anything is touched, and says why.",
		Attributes: map[string]schema.Attribute{
			"max_severity": schema.StringAttribute{
				MarkdownDescription: "`\"warning\"` lowers every failure to a warning that says so, which is the way " +
					"to destroy past a failing gate. Defaults to the environment variable `" + gate.MaxSeverityVariable + "`, else `\"error\"`. The function `that` honours only the variable.",
				Optional:   true,
				Validators: []validator.String{stringvalidator.OneOf(string(gate.Error), string(gate.Warning))},
			},
			"max_concurrency": schema.Int32Attribute{
				MarkdownDescription: fmt.Sprintf("How many commands, requests and connections run at once. "+
					"Defaults to %d.", check.DefaultConcurrency),
				Optional:   true,
				Validators: []validator.Int32{int32validator.AtLeast(1)},
			},
		},
	}
}

func (p *assertProvider) Configure(
	ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse,
) {
	var config struct {
		MaxSeverity    types.String `tfsdk:"max_severity"`
		MaxConcurrency types.Int32  `tfsdk:"max_concurrency"`
	}
	if resp.Diagnostics = req.Config.Get(ctx, &config); resp.Diagnostics.HasError() {
		return
	}
	fromEnv, err := gate.ParseMaxSeverity(os.Getenv(gate.MaxSeverityVariable))
	concurrency := cmp.Or(int(config.MaxConcurrency.ValueInt32()), check.DefaultConcurrency)
	s := &settings{runner: check.NewRunner(p.env, concurrency), invalidVariable: err}
	// An unknown max_severity lowers nothing.
	if config.MaxSeverity.ValueString() == string(gate.Warning) {
		s.loweredBy = `max_severity is "warning"`
	} else if config.MaxSeverity.IsNull() && fromEnv == gate.Warning {
		s.loweredBy = gate.MaxSeverityVariable + ` sets max_severity to "warning"`
		s.loweredByVariable = true
	}
	p.settings.Store(s)
}

func (p *assertProvider) DataSources(context.Context) (constructors []func() datasource.DataSource) {
	for _, k := range p.kinds {
		constructors = append(constructors, func() datasource.DataSource { return dataSource{servedKind{k, p}} })
	}
	return constructors
}

func (p *assertProvider) Resources(context.Context) (constructors []func() resource.Resource) {
	for _, k := range p.kinds {
		constructors = append(constructors, func() resource.Resource { return managedResource{servedKind{k, p}} })
	}
	return constructors
}

func (p *assertProvider) EphemeralResources(context.Context) (constructors []func() ephemeral.EphemeralResource) {
	for _, k := range p.kinds {
		constructors = append(constructors, func() ephemeral.EphemeralResource {
			return ephemeralResource{servedKind{k, p}}
		})
	}
	return constructors
}

func (*assertProvider) Functions(context.Context) []func() function.Function {
	constructors := []func() function.Function{func() function.Function { return thatFunction{} }}
	for _, row := range predicate.All() {
		constructors = append(constructors, func() function.Function { return predicateFunction{row} })
	}
	return constructors
}
