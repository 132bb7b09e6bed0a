package config

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// nestedBlocks gives, for each kind of block, the blocks that the language allows in it, with their number of labels.
// The empty kind is a file. JSON does not tell a provider's own nested blocks from attributes, so those become
// attributes.
var nestedBlocks = map[string]map[string]int{
	"": {
		"terraform": 0, "variable": 1, "output": 1, "locals": 0, "module": 1, "provider": 1, "check": 1,
		"resource": 2, "data": 2, "ephemeral": 2, "action": 2, "import": 0, "moved": 0, "removed": 0,
	},
	"terraform":   {"backend": 1, "cloud": 0, "required_providers": 0, "encryption": 0, "provider_meta": 1, "state_store": 1},
	"backend":     {"workspaces": 0},
	"cloud":       {"workspaces": 0},
	"variable":    {"validation": 0},
	"output":      {"precondition": 0},
	"provider":    {"dynamic": 1, "_": 0},
	"module":      {"lifecycle": 0, "_": 0},
	"check":       {"data": 2, "assert": 0},
	"resource":    {"lifecycle": 0, "provisioner": 1, "connection": 0, "dynamic": 1, "_": 0},
	"data":        {"lifecycle": 0, "dynamic": 1, "_": 0},
	"ephemeral":   {"lifecycle": 0, "dynamic": 1, "_": 0},
	"action":      {"config": 0},
	"removed":     {"lifecycle": 0, "provisioner": 1, "connection": 0},
	"lifecycle":   {"precondition": 0, "postcondition": 0, "action_trigger": 0},
	"provisioner": {"connection": 0, "_": 0},
	"_":           {"dynamic": 1},
	"dynamic":     {"content": 0},
	"content":     {"dynamic": 1},
}

// stringSyntax says how a JSON string is read.
type stringSyntax int

const (
	asTemplate stringSyntax = iota
	asLiteral
	asExpression
)

func stringSyntaxOf(kind, attribute string) stringSyntax {
	switch kind + "." + attribute {
	case "variable.default", "variable.description", "output.description":
		return asLiteral
	case "variable.type", "dynamic.iterator", "provisioner.when", "provisioner.on_failure", "removed.from",
		"resource.provider", "data.provider", "ephemeral.provider", "action.provider", "module.providers",
		"resource.depends_on", "data.depends_on", "ephemeral.depends_on", "module.depends_on", "output.depends_on",
		"lifecycle.replace_triggered_by", "lifecycle.ignore_changes":
		return asExpression
	}
	return asTemplate
}

// jsonTranslator turns the JSON syntax into the native one, so that nothing else has to know both.
type jsonTranslator struct{ diags hcl.Diagnostics }

func (t *jsonTranslator) body(body hcl.Body, kind string) *hclsyntax.Body {
	schema := &hcl.BodySchema{}
	for blockType, labels := range nestedBlocks[kind] {
		schema.Blocks = append(schema.Blocks, hcl.BlockHeaderSchema{Type: blockType, LabelNames: make([]string, labels)})
	}
	content, rest, diags := body.PartialContent(schema)
	t.diags = append(t.diags, diags...)
	native := &hclsyntax.Body{Attributes: hclsyntax.Attributes{}}
	for _, block := range content.Blocks {
		where := block.DefRange
		if len(block.LabelRanges) > 0 {
			where = block.LabelRanges[len(block.LabelRanges)-1]
		}
		native.Blocks = append(native.Blocks,
			&hclsyntax.Block{Type: block.Type, Labels: block.Labels, TypeRange: where, Body: t.body(block.Body, block.Type)})
	}
	if kind == "" {
		// A file has only blocks, and may be an array of objects, which hcl refuses to search for attributes.
		return native
	}
	attributes, diags := rest.JustAttributes()
	t.diags = append(t.diags, diags...)
	for name, attribute := range attributes {
		native.Attributes[name] = &hclsyntax.Attribute{
			Name:     name,
			Expr:     t.expression(attribute.Expr, stringSyntaxOf(kind, name)),
			SrcRange: attribute.Range,
		}
	}
	return native
}

func (t *jsonTranslator) expression(expr hcl.Expression, syntax stringSyntax) hclsyntax.Expression {
	where := expr.Range()
	if elements, diags := hcl.ExprList(expr); !diags.HasErrors() {
		tuple := &hclsyntax.TupleConsExpr{SrcRange: where}
		for _, element := range elements {
			tuple.Exprs = append(tuple.Exprs, t.expression(element, syntax))
		}
		return tuple
	}
	if pairs, diags := hcl.ExprMap(expr); !diags.HasErrors() {
		object := &hclsyntax.ObjectConsExpr{SrcRange: where}
		for _, pair := range pairs {
			key := &hclsyntax.ObjectConsKeyExpr{Wrapped: t.expression(pair.Key, syntax)}
			object.Items = append(object.Items,
				hclsyntax.ObjectConsItem{KeyExpr: key, ValueExpr: t.expression(pair.Value, syntax)})
		}
		return object
	}
	// Without a context, a string is taken as it stands.
	literal, _ := expr.Value(nil)
	if literal.Type() != cty.String || syntax == asLiteral || syntax == asTemplate && !strings.Contains(literal.AsString(), "{") {
		return &hclsyntax.LiteralValueExpr{Val: literal, SrcRange: where}
	}
	parse := parseTemplate
	if syntax == asExpression {
		parse = parseExpression
	}
	parsed, diags := parse([]byte(literal.AsString()), where.Filename, where.Start)
	if diags.HasErrors() {
		t.diags = append(t.diags, diags...)
		return &hclsyntax.ExprSyntaxError{Placeholder: cty.DynamicVal, SrcRange: where}
	}
	return parsed
}
