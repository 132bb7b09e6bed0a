package provider

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	dataschema "github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
)

func (r managedResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: r.served.kind.purpose + "\n\nUnlike the data source, it is judged in every plan, " +
			"whatever it depends on, so Terraform [cannot defer " +
			"it](../guides/when-does-a-gate-run.md#the-resource-form). It creates nothing but an entry in the state, " +
			"and is no change while it passes. Refer only to its read-only attributes, since its arguments are not kept.",
		Attributes: resourceAttributes(r.served.kind),
	}
}

// formerAttribute is in the states of an earlier release. Terraform shows a state, and plans with -target, without
// letting the provider upgrade it, and then refuses an attribute that the schema lacks.
const formerAttribute = "ignore_changes_guard"

func resourceAttributes(k *kind) map[string]schema.Attribute {
	attributes := map[string]schema.Attribute{
		"on_unknown": schema.StringAttribute{
			MarkdownDescription: "What happens if the verdict depends on a value that is known only after apply: " +
				"`\"error\"`, the default, stops the plan; " +
				"`\"warning\"` lets it pass, and judges the gate during apply.",
			Optional:   true,
			Computed:   true,
			Validators: []validator.String{stringvalidator.OneOf(string(gate.Error), string(gate.Warning))},
		},
		formerAttribute: schema.BoolAttribute{
			MarkdownDescription: "Always null. Without it, `terraform show` could not read older states.",
			Computed:            true,
		},
	}
	for name, attribute := range k.attributes {
		switch {
		case attribute.IsSensitive():
			attributes[name] = asWriteOnly(attribute)
		case attribute.IsOptional():
			attributes[name] = asComputed(attribute)
		// Output differs from run to run, and so cannot be planned.
		case attribute.IsRequired() || name == "passed" || name == "failed":
			attributes[name] = attribute
		}
	}
	if !k.isProbe {
		return attributes
	}
	severity := severityAttribute()
	severity.MarkdownDescription = "What a failure does: `\"error\"`, the default, stops the plan; `\"warning\"` " +
		"is only shown, and leaves `passed` null unless `when` is `\"apply\"`. To [act on the " +
		"answer](../guides/when-does-a-gate-run.md#acting-on-the-answer-of-a-probe), use the data source."
	attributes["severity"] = asComputed(severity)
	attributes["when"] = schema.StringAttribute{
		MarkdownDescription: "`\"plan\"`, the default, runs the check in every plan. `\"apply\"` makes it a " +
			"[check after a deploy](../guides/endpoints.md#after-a-deploy): it runs during the apply that creates it or " +
			"changes `triggers`, and in each later apply until it passes. It never runs in a plan or a destroy.",
		Optional:   true,
		Computed:   true,
		Validators: []validator.String{stringvalidator.OneOf(gate.AtPlan, gate.AtApply)},
	}
	attributes["triggers"] = schema.DynamicAttribute{
		MarkdownDescription: "Any value. With `when = \"apply\"`, the check runs again whenever this changes. " +
			"It is kept in state.",
		Optional: true,
	}
	return attributes
}

// isStoredArgument reports whether an attribute is one that [stateBlanker] blanks.
func isStoredArgument(name string, attribute schema.Attribute) bool {
	return (attribute.IsOptional() || attribute.IsRequired()) && !attribute.IsWriteOnly() && name != "triggers"
}

func asComputed(attribute dataschema.Attribute) schema.Attribute {
	switch a := attribute.(type) {
	case dataschema.StringAttribute:
		a.Computed = true
		return a
	case dataschema.BoolAttribute:
		a.Computed = true
		return a
	case dataschema.Int64Attribute:
		a.Computed = true
		return a
	case dataschema.ListAttribute:
		a.Computed = true
		return a
	case dataschema.MapAttribute:
		a.Computed = true
		return a
	case dataschema.DynamicAttribute:
		a.Computed = true
		return a
	}
	panic(fmt.Sprintf("a %T cannot be made computed", attribute))
}

func asWriteOnly(attribute dataschema.Attribute) schema.Attribute {
	description := attribute.GetMarkdownDescription() +
		" Needs Terraform 1.11 or OpenTofu 1.11, since older versions would store it. With those, use the data source."
	if attribute.GetType() == types.StringType {
		return schema.StringAttribute{MarkdownDescription: description, Optional: true, Sensitive: true, WriteOnly: true}
	}
	return schema.MapAttribute{
		MarkdownDescription: description, ElementType: types.StringType, Optional: true, Sensitive: true, WriteOnly: true,
	}
}
