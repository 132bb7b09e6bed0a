package provider

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
)

// This file holds what check_command, assert_http and assert_tcp have in common.

// withProbeAttributes adds the shared attributes that a kind does not word for itself.
func withProbeAttributes(own map[string]schema.Attribute, defaultTimeout time.Duration) map[string]schema.Attribute {
	attributes := map[string]schema.Attribute{
		"timeout": schema.StringAttribute{
			MarkdownDescription: fmt.Sprintf("How long each attempt may take, from its start. Defaults to `%q`.",
				strings.Replace(defaultTimeout.String(), "m0s", "m", 1)),
			Optional: true,
		},
		// Terraform would drop a misspelt name from an object without a word, and a dynamic value could not read the
		// objects in older states.
		"retry": schema.MapAttribute{
			MarkdownDescription: fmt.Sprintf("Tries again after a failure, as in `{ attempts = 5, interval = "+
				"\"10s\", successes = 2 }`. `attempts` is how many to make at most, counting the first, "+
				"and `timeout` for how long to go on trying. One of the two is needed. `interval` is the pause between them, and defaults to `%q`. `successes` is how many must "+
				"pass in a row, and defaults to 1. Any other key is an error.", check.DefaultInterval),
			ElementType: types.StringType,
			Optional:    true,
		},
		"error_message": schema.StringAttribute{
			MarkdownDescription: "Shown first on failure. " +
				"It is printed even if it holds a sensitive value, unless the block masks that value.",
			Optional: true,
		},
		"severity": severityAttribute(),
		"passed":   schema.BoolAttribute{MarkdownDescription: "Whether the check passed.", Computed: true},
	}
	maps.Copy(attributes, own)
	return attributes
}

func maxOutputAttribute(description string) schema.Int64Attribute {
	return schema.Int64Attribute{
		MarkdownDescription: fmt.Sprintf("%s Defaults to %d MiB, and can be up to %d MiB.",
			description, check.DefaultMaxOutputBytes>>20, check.LargestMaxOutputBytes>>20),
		Optional: true,
	}
}

func expectPatternAttribute(stream string) schema.StringAttribute {
	return schema.StringAttribute{
		MarkdownDescription: "A regular expression that must match somewhere in " + stream + ". CRLF counts as LF, " +
			"and `$` also matches before a final newline.",
		Optional: true,
	}
}

func expectJSONAttribute(stream string) schema.DynamicAttribute {
	return schema.DynamicAttribute{
		MarkdownDescription: "A value that " + stream + ", as JSON, must contain: objects by subset, and lists " +
			"element by element at the same length. " +
			"`true` also matches `\"true\"` and `\"True\"`, and `5` matches `\"5\"`.",
		Optional: true,
	}
}

// unknownArguments names those that a probe must wait for, which are all but the message and the exceptions.
func unknownArguments(arguments check.Arguments, exceptions ...string) (names []string) {
	for name, value := range arguments {
		if !check.IsKnown(value) && name != "error_message" && !slices.Contains(exceptions, name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// loneVerdict is that of a block with one probe.
func loneVerdict(outcome check.Outcome, arguments check.Arguments, outputs map[string]any) verdict {
	v := verdict{outputs: outputs}
	if outcome.Status != check.Passed {
		f := failureOf(outcome.Subject, outcome, arguments)
		f.attribute = outcome.Unmet
		v.failures = []failure{f}
	}
	return v
}

// failureOf keeps the block's severity only for a probe that gave its answer.
func failureOf(name string, outcome check.Outcome, arguments check.Arguments) failure {
	f := failure{name: name, message: outcome.Message, detail: outcome.Detail, severity: gate.Error}
	if outcome.Status == check.Failed {
		f.severity = severityOf(arguments["severity"])
	}
	f.neverLowered = outcome.Status == check.Cancelled || outcome.Status == check.Forbidden
	return f
}

// codeOf returns the exit code or the status, as a plain value.
func codeOf(outcome check.Outcome) any {
	if outcome.Code == nil {
		return nil
	}
	return *outcome.Code
}

// storedOutput is null under sensitive_output.
func storedOutput(text string, settings check.Settings) any {
	if settings.SensitiveOutput {
		return nil
	}
	return text
}
