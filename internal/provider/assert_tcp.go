package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
)

func tcpKind() *kind {
	return &kind{
		name: gate.TCP,
		purpose: "Checks that a port accepts a TCP connection. It sends nothing, and uses no proxy. " +
			"See [checking endpoints](../guides/endpoints.md).",
		isProbe: true,
		decode:  decodeTCP,
		attributes: withProbeAttributes(map[string]schema.Attribute{
			"address": schema.StringAttribute{
				MarkdownDescription: "The host and the port, as in `\"db.example.com:5432\"` or `\"[::1]:5432\"`.",
				Required:            true,
			},
		}, check.DefaultNetworkTimeout),
	}
}

func decodeTCP(arguments check.Arguments) (judge, []check.Problem) {
	spec, problems := check.DecodeTCP(arguments)
	return func(ctx context.Context, runner *check.Runner) verdict {
		if unknown := unknownArguments(arguments); unknown != nil {
			return verdict{waiting: unknown}
		}
		return loneVerdict(runner.RunTCP(ctx, spec), arguments, nil)
	}, problems
}
