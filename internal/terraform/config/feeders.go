package config

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
)

// Feeders is what the values of some blocks may be computed from. No address has instance keys.
type Feeders struct {
	// Variables names those of the root module.
	Variables map[string]bool
	// Reads holds the steps that follow a resource's address in each reference to it. A computed step is "".
	Reads map[string][][]string
	// Incomplete is set if a block or a module could not be read.
	Incomplete bool

	followed map[string]bool
	added    map[placedExpression]bool
}

type placedExpression struct {
	node *Tree
	expr hclsyntax.Expression
}

// FeedersOf follows the references of resources and of "output.NAME" through locals, variables, modules and
// ephemeral resources. Unlike [Dependencies], it leaves out what only sets an order.
func (t *Tree) FeedersOf(addresses []string) *Feeders {
	f := &Feeders{
		Variables: map[string]bool{},
		Reads:     map[string][][]string{},
		followed:  map[string]bool{},
		added:     map[placedExpression]bool{},
	}
	for _, address := range addresses {
		node, block := t.Find(address)
		f.Incomplete = !f.follow(node, block) || f.Incomplete
	}
	return f
}

// AllFeedersOf takes the block at an address and the expressions on a line, either of which may be absent. It follows
// their references to the end: through resources too, and to what decides how many instances there are.
func (t *Tree) AllFeedersOf(address string, at Position) *Feeders {
	f := t.FeedersOf([]string{address})
	for node, _ := t.Find(address); node != nil && node.Call != nil; node = node.Parent {
		f.addExpression(node.Parent, node.Call.Expression("count"))
		f.addExpression(node.Parent, node.Call.Expression("for_each"))
	}
	for node := range t.All() {
		if node.Module == nil {
			continue
		}
		node.Module.eachExpression(func(expr hclsyntax.Expression) {
			if where := expr.Range(); where.Filename == at.File && where.Start.Line <= at.Line && at.Line <= where.End.Line {
				f.addExpression(node, expr)
			}
		})
	}
	for known := 0; known < len(f.Reads); {
		known = len(f.Reads)
		for _, read := range slices.Collect(maps.Keys(f.Reads)) {
			f.follow(t.Find(read))
		}
	}
	return f
}

// maxSteps limits the steps that are carried from one reference to the next. Fewer steps only read more.
const maxSteps = 8

// follow reports whether the module declares the address. Only the part of its value that the steps lead to is read.
func (f *Feeders) follow(node *Tree, address string, steps ...hcl.Traverser) bool {
	if node == nil || node.Module == nil {
		return false
	}
	steps = steps[:min(len(steps), maxSteps)]
	names := []string{node.prefix() + address}
	for i := range steps {
		names = append(names, StepName(steps, i))
	}
	key := strings.Join(names, "\x00")
	if f.followed[key] {
		return true
	}
	f.followed[key] = true
	module := node.Module
	switch kind, name, _ := strings.Cut(address, "."); {
	case kind == "local" && module.Locals[name] != nil:
		f.addPart(node, module.Locals[name].Expr, steps)
	case kind == "output" && module.Outputs[name] != nil:
		f.addPart(node, expressionOf(module.Outputs[name].Body, "value"), steps)
	case kind == "var" && module.Variables[name] != nil:
		if node.Parent == nil {
			f.Variables[name] = true
		} else {
			f.addPart(node.Parent, node.Call.Argument(name), steps)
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

// addExpression takes an expression of which any part may be read.
func (f *Feeders) addExpression(node *Tree, expr hclsyntax.Expression) {
	f.addPart(node, expr, nil)
}

// addPart takes an expression, and the steps that are taken from its value.
func (f *Feeders) addPart(node *Tree, expr hclsyntax.Expression, steps hcl.Traversal) {
	add := func(reference hcl.Traversal) { f.addReference(node, reference) }
	picker{reference: add, whole: func(expr hclsyntax.Expression) {
		if place := (placedExpression{node, expr}); !f.added[place] {
			f.added[place] = true
			eachReference(expr, add)
		}
	}}.pick(expr, steps)
}

// constantName returns the string that an expression is, or "".
func constantName(expr hclsyntax.Expression) string {
	if key, isKey := expr.(*hclsyntax.ObjectConsKeyExpr); isKey {
		if name := hcl.ExprAsKeyword(key); name != "" && !key.ForceNonLiteral {
			return name
		}
		expr = key.Wrapped
	}
	if text, isText := expr.(*hclsyntax.TemplateExpr); isText && text.IsStringLiteral() {
		value, _ := text.Value(nil)
		return StepName(hcl.Traversal{hcl.TraverseIndex{Key: value}}, 0)
	}
	return ""
}

func (f *Feeders) addReference(node *Tree, reference hcl.Traversal) {
	address, steps := SplitReference(reference)
	switch resource := node.Module.Resources[address]; {
	case reference.RootName() == "module":
		f.addOutputs(node.Children[StepName(reference, 1)], reference)
	case resource != nil:
		f.Reads[node.prefix()+address] = append(f.Reads[node.prefix()+address], resource.AttributePath(steps))
		// An ephemeral resource is in no plan, and is opened again by the apply.
		if resource.Mode == addrs.Ephemeral {
			f.follow(node, address)
		}
	default:
		f.follow(node, address, steps...)
	}
}

func (f *Feeders) addOutputs(child *Tree, reference hcl.Traversal) {
	if child == nil || child.Module == nil {
		f.Incomplete = true
		if child != nil {
			eachExpression(child.Call.Body, func(expr hclsyntax.Expression) { f.addArgumentOf(child, expr) })
		}
		return
	}
	if steps := child.Call.AttributePath(reference[2:]); len(steps) > 0 && steps[0] != "" {
		f.follow(child, "output."+steps[0], reference[len(reference)-len(steps)+1:]...)
		return
	}
	for name := range child.Module.Outputs {
		f.follow(child, "output."+name)
	}
}

// addArgumentOf takes an argument of a module that cannot be read, which any of its outputs may repeat.
func (f *Feeders) addArgumentOf(child *Tree, expr hclsyntax.Expression) {
	if key := child.prefix() + expr.Range().String(); !f.followed[key] {
		f.followed[key] = true
		f.addExpression(child.Parent, expr)
	}
}
