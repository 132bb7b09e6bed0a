package rules

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/logtext"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// render evaluates an error_message part by part, so that a secret or an unknown value hides only its own part.
func (s *subject) render(e *expression, self plan.Side) (message, problem string) {
	if e == nil {
		return "", ""
	}
	parts := []hclsyntax.Expression{e.syntax}
	if template, isTemplate := e.syntax.(*hclsyntax.TemplateExpr); isTemplate {
		parts = template.Parts
	}
	ctx := s.scope(e, self, withoutSecrets)
	var text strings.Builder
	for _, part := range parts {
		value, diags := evaluate(part, ctx)
		if diags.HasErrors() {
			s.noteFatal(diags)
			return "", s.explainPrintable(e, self, ctx, diags[0])
		}
		if !value.IsWhollyKnown() || value.ContainsMarked() {
			if actual, diags := evaluate(part, s.scope(e, self, withSecrets)); actual.IsWhollyKnown() || diags.HasErrors() {
				text.WriteString(plan.Hidden)
			} else if s.block != nil || e.variables[planVariable] != nil {
				text.WriteString("(unknown)")
			} else {
				text.WriteString("(known after apply)")
			}
			continue
		}
		if value.IsNull() {
			text.WriteString("null")
			continue
		}
		converted, err := convert.Convert(value, cty.String)
		if err != nil {
			return "", fmt.Sprintf("The rule's error_message needs a string in place of a value of type %s. Use jsonencode or join.", value.Type().FriendlyName())
		}
		text.WriteString(converted.AsString())
	}
	return s.shorten(strings.TrimSpace(text.String())), ""
}

// maxQuotedBytes bounds each text that may hold an attribute's value, of which a report can have thousands.
const maxQuotedBytes = 2000

// shorten publishes a text before it cuts it, or the start of a secret could stay.
func (r *review) shorten(text string) string {
	return logtext.Shorten(r.publish(text), maxQuotedBytes)
}

func (r *review) publish(text string) string {
	r.plan.Secrets().Publish(&text)
	return text
}

// sentences joins the texts that are not empty, with a full stop where one is missing between two.
func sentences(texts ...string) (joined string) {
	for _, text := range texts {
		switch {
		case text == "":
		case joined == "":
			joined = text
		case strings.ContainsAny(joined[len(joined)-1:], ".?!"):
			joined += " " + text
		default:
			joined += ". " + text
		}
	}
	return joined
}

const maxEnumerated = 5

// enumerate lists the first few names, as in "a, b and c".
func enumerate[T ~string](names []T, conjunction string) string {
	return logtext.List(names, conjunction, maxEnumerated)
}
