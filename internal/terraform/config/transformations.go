package config

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
)

// Transformation is an argument, a root output or the message of a check block that may hold a secret in another form, such as compressed, in
// capitals or cut in parts, and without its sensitive mark.
type Transformation struct {
	// Block is the address of a resource or a check block, without instance keys. It is empty for an output.
	Block string
	// Path names the nested blocks and then the argument, or else the output.
	Path []string
	// Sources holds what goes into the functions that transform, and has lost its mark or never had one.
	Sources SecretSources
	// OnlyTemplates is set if all of those functions render a template, which mostly copies a value as it is.
	OnlyTemplates bool
}

// copyingFunctions leave a string as it is, escape it in a way that a search sees through, or give nothing of it.
var copyingFunctions = []string{
	"alltrue", "anytrue", "can", "chomp", "chunklist", "coalesce", "coalescelist", "compact", "concat", "contains",
	"distinct", "element", "endswith", "ephemeralasnull", "flatten", "indent", "index",
	"issensitive", "join", "jsondecode", "jsonencode", "keys", "length", "lookup", "matchkeys", "max", "merge", "min",
	"nonsensitive", "one", "range", "reverse", "sensitive", "setintersection", "setproduct", "setsubtract", "setunion",
	"slice", "sort", "startswith", "strcontains", "tobool", "tolist", "tomap", "tonumber", "toset", "tostring",
	"transpose", "trimspace", "try", "urlencode", "values", "yamlencode", "zipmap",
}

// plainFormat matches a format whose verbs print a whole value as it is.
var plainFormat = regexp.MustCompile(`^([^%]|%[-+# 0-9]*(\[\d+])?[%sdqtv])*$`)

func onlyCopies(call *hclsyntax.FunctionCallExpr) bool {
	name := strings.TrimPrefix(call.Name, "core::")
	if (name == "format" || name == "formatlist") && len(call.Args) > 0 {
		format := constantName(call.Args[0])
		return format != "" && plainFormat.MatchString(format)
	}
	return slices.Contains(copyingFunctions, name)
}

// Transformations returns those of every module that could be read.
func (t *Tree) Transformations() (found []Transformation) {
	add := func(block string, path []string, scope secretScope, exprs []hclsyntax.Expression) {
		if transformation := searchTransformed(scope, exprs); !transformation.Sources.IsEmpty() {
			transformation.Block, transformation.Path = block, path
			found = append(found, transformation)
		}
	}
	for name, output := range t.Module.Outputs {
		add("", []string{name}, secretScope{node: t, keepsMarks: true}, []hclsyntax.Expression{output.Expression("value")})
	}
	for node := range t.All() {
		if node.Module == nil {
			continue
		}
		for address, resource := range node.Module.Resources {
			// A gate repeats the keys of its arguments without their marks, in failed and in results.
			scope := secretScope{node: node, forEach: resource.Expression("for_each"), keepsMarks: !gate.IsType(resource.Type)}
			eachArgumentAt(resource.Arguments(), nil, nil, func(path []string, exprs []hclsyntax.Expression) {
				add(node.prefix()+address, path, scope, exprs)
			})
		}
		for _, block := range node.Module.Others {
			eachArgumentAt(block.Body, nil, nil, func(path []string, exprs []hclsyntax.Expression) {
				if slices.Equal(path, []string{"assert", "error_message"}) {
					scope := secretScope{node: node, keepsMarks: true}
					add(node.prefix()+block.Type+"."+strings.Join(block.Labels, "."), path, scope, exprs)
				}
			})
		}
	}
	return found
}

// TransformedFor returns what a provider may be given in another form, with or without a sensitive mark, through a
// resource or through the blocks that [Tree.SecretsInProviders] takes.
func (t *Tree) TransformedFor(address string) (found []SecretSources) {
	add := func(node *Tree, block Block) {
		scope := secretScope{node: node, forEach: block.Expression("for_each")}
		eachArgumentAt(block.Arguments(), nil, nil, func(_ []string, exprs []hclsyntax.Expression) {
			found = append(found, searchTransformed(scope, exprs).Sources)
		})
	}
	t.eachProviderBlock(address, add)
	if resource := t.Resource(address); resource != nil {
		node, _ := t.Find(address)
		add(node, resource.Block)
	}
	return found
}

// eachArgumentAt visits each argument with its path. The first expression is its own, and the others are the for_each
// of the dynamic blocks whose iterators it reads.
func eachArgumentAt(
	body *hclsyntax.Body, path []string, loops []*hclsyntax.Block, visit func([]string, []hclsyntax.Expression),
) {
	for name, attribute := range body.Attributes {
		exprs := []hclsyntax.Expression{attribute.Expr}
		if slices.ContainsFunc(attribute.Expr.Variables(), isOfDynamicBlock(loops)) {
			for _, loop := range loops {
				exprs = append(exprs, Block{Body: loop.Body}.Expression("for_each"))
			}
		}
		visit(append(slices.Clip(path), name), exprs)
	}
	for _, block := range body.Blocks {
		inside := append(slices.Clip(path), GeneratedType(block))
		if block.Type != "dynamic" {
			eachArgumentAt(block.Body, inside, loops, visit)
			continue
		}
		for _, content := range block.Body.Blocks {
			eachArgumentAt(content.Body, inside, append(slices.Clip(loops), block), visit)
		}
	}
}

func isOfDynamicBlock(loops []*hclsyntax.Block) func(hcl.Traversal) bool {
	return func(reference hcl.Traversal) bool {
		return slices.ContainsFunc(loops, func(loop *hclsyntax.Block) bool {
			if iterator := loop.Body.Attributes["iterator"]; iterator != nil {
				return DottedName(iterator.Expr) == reference.RootName()
			}
			return GeneratedType(loop) == reference.RootName()
		})
	}
}

// searchTransformed first finds the calls that transform, on the way to the expressions, and then what goes into them.
// The first search stops at other resources, since what those were given is in the plan.
func searchTransformed(scope secretScope, exprs []hclsyntax.Expression) Transformation {
	way, inputs := newSecretSearch(), newSecretSearch()
	for _, expr := range exprs {
		way.add(scope, expr)
	}
	way.stopsAtResources = true
	way.run()

	found := Transformation{OnlyTemplates: true}
	for step := range way.seen {
		_ = hclsyntax.VisitAll(step.expr, func(node hclsyntax.Node) hcl.Diagnostics {
			call, isCall := node.(*hclsyntax.FunctionCallExpr)
			if !isCall || onlyCopies(call) {
				return nil
			}
			found.OnlyTemplates = found.OnlyTemplates && strings.HasPrefix(call.Name, "template")
			inner := step.scope
			inner.keepsMarks = inner.keepsMarks && callsIn(step.expr, "nonsensitive") == nil
			inputs.add(inner, call)
			if slices.ContainsFunc(call.Variables(), inner.node.Module.isLoopVariable) {
				inputs.add(inner, step.expr)
				for _, loop := range exprs[1:] {
					inputs.add(scope, loop)
				}
			}
			return nil
		})
	}
	found.Sources = inputs.run()
	return found
}

// isLoopVariable reports whether a reference can only be to the variable of a for expression or of a dynamic block.
func (m *Module) isLoopVariable(reference hcl.Traversal) bool {
	address, _ := SplitReference(reference)
	keywords := []string{"count", "data", "each", "ephemeral", "local", "module", "path", "self", "terraform", "var"}
	return m.Resources[address] == nil && !slices.Contains(keywords, reference.RootName())
}

// Literals returns the constants that the arguments, locals, outputs and defaults of every module spell out, and the
// keys of their objects. It leaves out the default of a sensitive variable.
func (t *Tree) Literals() (literals []cty.Value) {
	var collect hclsyntax.VisitFunc = func(node hclsyntax.Node) hcl.Diagnostics {
		switch node := node.(type) {
		case *hclsyntax.LiteralValueExpr:
			literals = append(literals, node.Val)
		case *hclsyntax.TemplateExpr, *hclsyntax.ObjectConsKeyExpr:
			// A heredoc has a literal for each line, and a bare key has none.
			if value, problems := node.(hcl.Expression).Value(nil); problems == nil {
				literals = append(literals, value)
			}
		}
		return nil
	}
	seen := map[*Module]bool{nil: true}
	for node := range t.All() {
		if seen[node.Module] {
			continue
		}
		seen[node.Module] = true
		for _, local := range node.Module.Locals {
			_ = hclsyntax.VisitAll(local, collect)
		}
		for _, block := range node.Module.blocksWithValues() {
			_ = hclsyntax.VisitAll(block.Body, collect)
		}
	}
	return literals
}

func (m *Module) blocksWithValues() (blocks []Block) {
	for _, resource := range m.Resources {
		blocks = append(blocks, resource.Block)
	}
	for _, call := range m.Calls {
		blocks = append(blocks, call.Block)
	}
	for _, output := range m.Outputs {
		blocks = append(blocks, output.Block)
	}
	for _, variable := range m.Variables {
		if !variable.Sensitive {
			blocks = append(blocks, variable.Block)
		}
	}
	return blocks
}
