package config

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/graph"
)

// Dependencies says which blocks wait for which, by their references and depends_on. No address has instance keys.
type Dependencies struct {
	// direct maps an address to those that directly wait for it. Beside those of resources, variables, locals and
	// outputs, a module has two: all in it waits for its start, and its end waits for all in it.
	direct graph.Graph[string]
}

const (
	moduleStart = "<start>"
	moduleEnd   = "<end>"
)

// Dependencies reads every reference of the tree.
func (t *Tree) Dependencies() *Dependencies {
	d := &Dependencies{direct: graph.Graph[string]{}}
	for node := range t.All() {
		if node.Module != nil {
			d.addModule(node)
		}
	}
	return d
}

// Dependents returns the addresses of all that waits for some blocks, however indirectly.
func (d *Dependencies) Dependents(blocks ...string) map[string]bool {
	return graph.Set(graph.Reach(d.direct.Next, blocks...))
}

func (d *Dependencies) addModule(node *Tree) {
	prefix := node.prefix()
	declare := func(address string) func(hclsyntax.Expression) {
		d.direct.Add(prefix+moduleStart, prefix+address)
		return func(expr hclsyntax.Expression) { d.addReferences(node, prefix+address, expr) }
	}
	for name, local := range node.Module.Locals {
		declare("local." + name)(local.Expr)
	}
	for name, variable := range node.Module.Variables {
		visit := declare("var." + name)
		for _, validation := range variable.Body.Blocks {
			eachExpression(validation.Body, visit)
		}
	}
	for name, output := range node.Module.Outputs {
		eachExpression(output.Body, declare("output."+name))
		d.addDependsOn(node, prefix+"output."+name, output.Block)
		d.direct.Add(prefix+"output."+name, prefix+moduleEnd)
	}
	for address, resource := range node.Module.Resources {
		eachExpression(resource.Body, declare(address))
		d.addDependsOn(node, prefix+address, resource.Block)
		d.direct.Add(prefix+address, prefix+moduleEnd)
	}
	for name, call := range node.Module.Calls {
		inner := "module." + name + "."
		atStart := declare(inner + moduleStart)
		d.addDependsOn(node, prefix+inner+moduleStart, call.Block)
		d.direct.Add(prefix+inner+moduleStart, prefix+inner+moduleEnd)
		d.direct.Add(prefix+inner+moduleEnd, prefix+moduleEnd)
		for _, lifecycle := range call.Body.Blocks {
			eachExpression(lifecycle.Body, atStart)
		}
		for argument, attribute := range call.Body.Attributes {
			if slices.Contains(callMeta, argument) {
				atStart(attribute.Expr)
			} else {
				d.addReferences(node, prefix+inner+"var."+strings.TrimPrefix(argument, escaped), attribute.Expr)
			}
		}
	}
}

// addDependsOn adds that to name a module there is to wait for all of it, and not only for its outputs.
func (d *Dependencies) addDependsOn(node *Tree, dependent string, block Block) {
	for _, address := range block.DependsOn() {
		if strings.HasPrefix(address, "module.") && strings.Count(address, ".") == 1 {
			address += "." + moduleEnd
		}
		d.direct.Add(node.prefix()+address, dependent)
	}
}

func (d *Dependencies) addReferences(node *Tree, dependent string, expr hclsyntax.Expression) {
	for _, traversal := range expr.Variables() {
		address, _ := SplitReference(traversal)
		if traversal.RootName() != "module" {
			d.direct.Add(node.prefix()+address, dependent)
			continue
		}
		// Terraform reads a reference only up to its first computed key, and then waits for the whole module.
		if names := namesOf(traversal); len(names) > 2 {
			d.direct.Add(node.prefix()+address+".output."+names[2], dependent)
		} else {
			d.direct.Add(node.prefix()+address+"."+moduleEnd, dependent)
		}
	}
}
