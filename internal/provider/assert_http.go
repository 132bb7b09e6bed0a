package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
)

func httpKind() *kind {
	return &kind{
		name: gate.HTTP,
		purpose: "Sends an HTTP request, and checks the status, the body and the certificate. It needs no program. " +
			"See [checking endpoints](../guides/endpoints.md).",
		isProbe:    true,
		decode:     decodeHTTP,
		attributes: withProbeAttributes(httpAttributes(), check.DefaultNetworkTimeout),
	}
}

func decodeHTTP(arguments check.Arguments) (judge, []check.Problem) {
	spec, problems := check.DecodeHTTP(arguments)
	return func(ctx context.Context, runner *check.Runner) verdict {
		if unknown := unknownArguments(arguments); unknown != nil {
			return verdict{waiting: unknown}
		}
		outcome := runner.RunHTTP(ctx, spec)
		outputs := map[string]any{}
		if code := codeOf(outcome); code != nil {
			outputs["status_code"] = code
			outputs["response_body"] = storedOutput(outcome.Body, spec.Settings)
		}
		if outcome.Headers != nil {
			headers := map[string]any{}
			for name, value := range outcome.Headers {
				headers[name] = value
			}
			outputs["response_headers"] = headers
		}
		return loneVerdict(outcome, arguments, outputs)
	}, problems
}

func httpAttributes() map[string]schema.Attribute {
	return map[string]schema.Attribute{
		"url": schema.StringAttribute{
			MarkdownDescription: "An `http` or `https` URL. Messages show only its host. " +
				"It is kept in state, so put credentials in `sensitive_headers`.",
			Required: true,
		},
		"method": schema.StringAttribute{
			MarkdownDescription: "Defaults to `\"GET\"`. " +
				"The request is sent in every plan, so it should change nothing.",
			Optional: true,
		},
		"headers": schema.MapAttribute{
			MarkdownDescription: "The request's headers. `Host` also names the server that TLS verifies. " +
				"A credential such as `Authorization` is masked, and follows no redirect to another host or port.",
			ElementType: types.StringType,
			Optional:    true,
		},
		"sensitive_headers": schema.MapAttribute{
			MarkdownDescription: "Like `headers`, but the values are masked, are not kept in state, " +
				"and do not follow a redirect to another host or port.",
			ElementType: types.StringType,
			Optional:    true,
			Sensitive:   true,
		},
		"body": schema.StringAttribute{
			MarkdownDescription: "The request's body.",
			Optional:            true,
		},
		"status_codes": schema.ListAttribute{
			MarkdownDescription: "The statuses that pass. Defaults to 200 to 299. " +
				"A redirect is followed unless its status is listed.",
			ElementType: types.Int64Type,
			Optional:    true,
		},
		"expect_body": expectPatternAttribute("the response's body"),
		"expect_json": expectJSONAttribute("the response's body"),
		"expect_headers": schema.MapAttribute{
			MarkdownDescription: "Headers that the response must have, each with a regular expression that must " +
				"match somewhere in its value. Letter case makes no difference in a name.",
			ElementType: types.StringType,
			Optional:    true,
		},
		"client_cert_pem": schema.StringAttribute{
			MarkdownDescription: "A client certificate in PEM form, followed by any intermediate ones. " +
				"It is not presented after a redirect to another host or port.",
			Optional: true,
		},
		"client_key_pem": schema.StringAttribute{
			MarkdownDescription: "The private key of `client_cert_pem`, in PEM form and not encrypted. " +
				"It is masked, and is not kept in state.",
			Optional:  true,
			Sensitive: true,
		},
		"ca_cert_pem": schema.StringAttribute{
			MarkdownDescription: "The certificates of the authorities to trust in place of the system's, " +
				"in PEM form. TLS is always verified.",
			Optional: true,
		},
		"min_certificate_validity": schema.StringAttribute{
			MarkdownDescription: "For how much longer the server's certificate, and those that signed it, " +
				"must be valid, such as `\"720h\"` for 30 days.",
			Optional: true,
		},
		"sensitive_output": schema.BoolAttribute{
			MarkdownDescription: "Keeps the response's body and headers out of diagnostics and state.",
			Optional:            true,
		},
		"max_output_bytes": maxOutputAttribute("How long the response's body may be, once decompressed. " +
			"A longer one fails."),
		"status_code": schema.Int64Attribute{MarkdownDescription: "The response's status, or null if none came.", Computed: true},
		"response_headers": schema.MapAttribute{
			MarkdownDescription: "The response's headers, by names such as `Content-Type`. The values of a repeated " +
				"one are joined by commas, and credentials such as `Set-Cookie` are masked. " +
				"It is null if no response came, and under `sensitive_output`.",
			ElementType: types.StringType,
			Computed:    true,
		},
		"response_body": schema.StringAttribute{
			MarkdownDescription: "The response's body as decoded text. " +
				"It is null if no response came, and under `sensitive_output`.",
			Computed: true,
		},
	}
}
