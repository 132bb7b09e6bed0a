package config

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Feeders is what the values of some blocks may be computed from. No address has instance keys.
type Feeders struct {
	// Variables names those of the root module.
	Variables map[string]bool
	// HasSensitiveVariable is set if a variable of any module among them is sensitive.
	HasSensitiveVariable bool
	// Reads holds the steps that follow a resource's address in each reference to it. A computed step is "".
	Reads map[string][][]string
	// Incomplete is set if a block or a module could not be read.
	Incomplete bool

	throughResources bool
	followed         map[string]bool
}

// FeedersOf follows the references of resources and of "output.NAME" through locals, variables and modules, and
// if asked through the arguments of other resources. Unlike [Dependencies], it leaves out what only sets an order.
func (t *Tree) FeedersOf(addresses []string, throughResources bool) *Feeders {
	f := &Feeders{
		Variables:        map[string]bool{},
		Reads:            map[string][][]string{},
		throughResources: throughResources,
		followed:         map[string]bool{},
	}
	for _, address := range addresses {
		node, block := t.Find(address)
		f.Incomplete = !f.follow(node, block) || f.Incomplete
	}
	return f
}

// follow reports whether the module declares the address.
func (f *Feeders) follow(node *Tree, address string) bool {
	if node == nil || node.Module == nil {
		return false
	}
	if f.followed[node.prefix()+address] {
		return true
	}
	f.followed[node.prefix()+address] = true
	module := node.Module
	switch kind, name, _ := strings.Cut(address, "."); {
	case kind == "local" && module.Locals[name] != nil:
		f.addExpression(node, module.Locals[name].Expr)
	case kind == "output" && module.Outputs[name] != nil:
		f.addExpression(node, expressionOf(module.Outputs[name].Body, "value"))
	case kind == "var" && module.Variables[name] != nil:
		f.HasSensitiveVariable = f.HasSensitiveVariable || module.Variables[name].Sensitive
		if node.Parent == nil {
			f.Variables[name] = true
		} else {
			f.addExpression(node.Parent, node.Call.Argument(name))
			f.addExpression(node.Parent, expressionOf(node.Call.Body, "for_each"))
		}
	case module.Resources[address] != nil:
		body := module.Resources[address].Body
		for name, attribute := range body.Attributes {
			if name != "depends_on" && name != "provider" {
				f.addExpression(node, attribute.Expr)
			}
		}
		for _, block := range body.Blocks {
			if block.Type != "lifecycle" {
				eachExpression(block.Body, func(expr hclsyntax.Expression) { f.addExpression(node, expr) })
			}
		}
	default:
		return false
	}
	return true
}

func (f *Feeders) addExpression(node *Tree, expr hclsyntax.Expression) {
	if expr == nil {
		return
	}
	eachReference(expr, func(traversal hcl.Traversal) {
		address, steps := SplitReference(traversal)
		switch resource := node.Module.Resources[address]; {
		case traversal.RootName() == "module":
			f.addOutputs(node.Children[StepName(traversal, 1)], traversal)
		case resource != nil:
			f.Reads[node.prefix()+address] = append(f.Reads[node.prefix()+address], resource.AttributePath(steps))
			if f.throughResources {
				f.follow(node, address)
			}
		default:
			f.follow(node, address)
		}
	})
}

func (f *Feeders) addOutputs(child *Tree, reference hcl.Traversal) {
	if child == nil || child.Module == nil {
		f.Incomplete = true
		if child != nil {
			eachExpression(child.Call.Body, func(expr hclsyntax.Expression) { f.addArgumentOf(child, expr) })
		}
		return
	}
	steps := child.Call.AttributePath(reference[2:])
	for name := range child.Module.Outputs {
		if len(steps) == 0 || steps[0] == "" || steps[0] == name {
			f.follow(child, "output."+name)
		}
	}
}

// addArgumentOf takes an argument of a module that cannot be read, which any of its outputs may repeat.
func (f *Feeders) addArgumentOf(child *Tree, expr hclsyntax.Expression) {
	if key := child.prefix() + expr.Range().String(); !f.followed[key] {
		f.followed[key] = true
		f.addExpression(child.Parent, expr)
	}
}
