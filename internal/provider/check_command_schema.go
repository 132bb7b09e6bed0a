package provider

import (
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check"
)

func commandAttributes() map[string]schema.Attribute {
	attributes := map[string]schema.Attribute{
		"command": schema.ListAttribute{
			MarkdownDescription: "The program and its arguments. There is no shell: write `[\"sh\", \"-ec\", " +
				"\"...\"]` for one. Empty arguments are kept, and a null one is an error. " +
				"Set either this or `commands`.",
			ElementType: types.StringType,
			Optional:    true,
		},
		"commands": schema.MapAttribute{
			MarkdownDescription: "Commands by name. They run concurrently under the block's settings, " +
				"and every failure is reported. An empty map passes.",
			ElementType: types.ListType{ElemType: types.StringType},
			Optional:    true,
		},
		"working_dir": schema.StringAttribute{
			MarkdownDescription: "Where the command runs, and where a relative program path starts. " +
				"Defaults to Terraform's working directory.",
			Optional: true,
		},
		"environment": schema.MapAttribute{
			MarkdownDescription: "Variables added to those that Terraform runs with. " +
				"A `PATH` here is also where the program is looked up. The value of a variable, given or inherited, " +
				"is masked if its name says that it is a secret.",
			ElementType: types.StringType,
			Optional:    true,
		},
		"sensitive_environment": schema.MapAttribute{
			MarkdownDescription: "Like `environment`, " +
				"but the values are masked in diagnostics and read-only attributes, and are not kept in state.",
			ElementType: types.StringType,
			Optional:    true,
			Sensitive:   true,
		},
		"stdin": schema.StringAttribute{
			MarkdownDescription: "Text for the command's input, which is otherwise closed at once.",
			Optional:            true,
		},
		"max_output_bytes": maxOutputAttribute("How much the whole block may print, on both streams. " +
			"A command that passes it is ended, and fails."),
		"exit_codes": schema.ListAttribute{
			MarkdownDescription: "The exit codes that pass. Defaults to `[0]`. Death by a signal never passes.",
			ElementType:         types.Int64Type,
			Optional:            true,
		},
		"expect_stdout": expectPatternAttribute("stdout"),
		"expect_stderr": expectPatternAttribute("stderr"),
		"expect_json":   expectJSONAttribute("stdout"),
		"sensitive_output": schema.BoolAttribute{
			MarkdownDescription: "Keeps both streams out of diagnostics and state.",
			Optional:            true,
		},
		"results": schema.MapNestedAttribute{
			MarkdownDescription: "The result of each of `commands`, by name.",
			Computed:            true,
			NestedObject:        schema.NestedAttributeObject{Attributes: resultAttributes()},
		},
		"failed": schema.ListAttribute{
			MarkdownDescription: "The sorted names of those of `commands` that did not pass.",
			ElementType:         types.StringType,
			Computed:            true,
		},
	}
	maps.Copy(attributes, resultAttributes())
	attributes["passed"] = schema.BoolAttribute{MarkdownDescription: "Whether every command passed.", Computed: true}
	return withProbeAttributes(attributes, check.DefaultCommandTimeout)
}

func resultAttributes() map[string]schema.Attribute {
	return map[string]schema.Attribute{
		"passed": schema.BoolAttribute{MarkdownDescription: "Whether the command passed.", Computed: true},
		"exit_code": schema.Int64Attribute{MarkdownDescription: "The command's exit code, " +
			"or null if it did not end by itself.", Computed: true},
		"stdout": schema.StringAttribute{MarkdownDescription: "The command's output as decoded text, " +
			"ready for `jsondecode`. Null under `sensitive_output`.", Computed: true},
		"stderr": schema.StringAttribute{MarkdownDescription: "The command's error output as decoded text. " +
			"Null under `sensitive_output`.", Computed: true},
	}
}
