package config

import (
	"path/filepath"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
)

// scope is where an expression stands: in a module instance, and perhaps in an instance of a block or in loops.
type scope struct {
	*moduleInstance
	innermost *binding
}

// binding is count, each, self, or the variable of a loop or a template.
type binding struct {
	name string
	// symbol is set instead of name for the element of a splat.
	symbol *hclsyntax.AnonSymbolExpr
	value  *value
	outer  *binding
	// level is 1 for the outermost.
	level int
}

func (s scope) level() int {
	if s.innermost == nil {
		return 0
	}
	return s.innermost.level
}

func (s scope) bind(name string, v *value) scope {
	s.innermost = &binding{name: name, value: v, outer: s.innermost, level: s.level() + 1}
	return s
}

// bound returns nil if nothing binds the name or symbol.
func (s scope) bound(name string, symbol *hclsyntax.AnonSymbolExpr) *value {
	for b := s.innermost; b != nil; b = b.outer {
		if b.name == name && b.symbol == symbol {
			s.outermost = min(s.outermost, b.level)
			return b.value
		}
	}
	return nil
}

func (s scope) reference(traversal hcl.Traversal) *value {
	if v := s.bound(traversal.RootName(), nil); v != nil {
		return s.traverse(v, traversal[1:])
	}
	first, second := traversal.RootName(), nameAt(traversal, 1)
	module := s.tree.Module
	v, length := anything, 2
	switch first {
	case "var":
		if variable := module.Variables[second]; variable != nil {
			v = s.variable(variable)
		}
	case "local":
		if local := module.Locals[second]; local != nil {
			v = s.once(local, func() *value { return s.scope().evaluate(local.Expr) })
		}
	case "module":
		if node := s.tree.Children[second]; node != nil {
			v = s.call(node)
		}
	case "path":
		v = s.pathValue(second)
	case "terraform", "tofu":
		if v = unknown; second == "workspace" && s.tree.root.Workspace != "" {
			v = stringValue(s.tree.root.Workspace)
		}
	default:
		var address string
		if address, length = resourceAddress(traversal); module.Resources[address] != nil {
			v = s.resource(module.Resources[address])
		}
	}
	return s.traverse(v, traversal[min(length, len(traversal)):])
}

// resourceAddress returns the block that a reference names, and how many of its steps that takes.
func resourceAddress(traversal hcl.Traversal) (string, int) {
	switch first := traversal.RootName(); first {
	case addrs.Data, addrs.Ephemeral, addrs.Action:
		return first + "." + nameAt(traversal, 1) + "." + nameAt(traversal, 2), 3
	case "resource":
		return nameAt(traversal, 1) + "." + nameAt(traversal, 2), 3
	default:
		return first + "." + nameAt(traversal, 1), 2
	}
}

// nameAt returns the attribute or string key at a step, or "".
func nameAt(traversal hcl.Traversal, step int) string {
	if step >= len(traversal) {
		return ""
	}
	switch step := traversal[step].(type) {
	case hcl.TraverseAttr:
		return step.Name
	case hcl.TraverseIndex:
		if step.Key.Type() == cty.String && step.Key.IsKnown() && !step.Key.IsNull() {
			return step.Key.AsString()
		}
	}
	return ""
}

func (m *moduleInstance) pathValue(name string) *value {
	root := m.tree.root.Dir
	path := "."
	switch name {
	case "cwd":
		path = root
	case "module":
		if relative, err := filepath.Rel(root, m.tree.Module.Dir); err == nil {
			path = relative
		} else {
			path = m.tree.Module.Dir
		}
	}
	v := stringValue(filepath.ToSlash(path))
	v.isPath = true
	return v
}

func (e *Evaluation) traverse(v *value, traversal hcl.Traversal) *value {
	for _, step := range traversal {
		switch step := step.(type) {
		case hcl.TraverseAttr:
			v = e.attributeOf(v, step.Name)
		case hcl.TraverseIndex:
			v = e.index(v, plainValue(step.Key))
		}
	}
	return v
}

func (e *Evaluation) attributeOf(v *value, name string) *value {
	switch v.kind {
	case unknownKind:
		return e.partOfUnknown(v)
	case objectKind:
		if attribute := v.attribute(name); attribute != nil {
			return attribute
		}
	}
	return failure
}

// partOfUnknown keeps the origin of what is read straight from an instance, since all of it has that origin.
func (e *Evaluation) partOfUnknown(v *value) *value {
	if v.reading != nil {
		return e.risky(&value{waits: v.waits, origin: origin{reading: v.reading}})
	}
	return e.risky(derived(v))
}

func (e *Evaluation) index(v, key *value) *value {
	switch {
	case v.kind == errorKind || key.kind != primitiveKind && key.kind != unknownKind:
		return failure
	case v.kind == unknownKind:
		return e.partOfUnknown(v)
	case v.kind != objectKind && !v.isSequence() || v.kind == setKind:
		return failure
	case key.kind == unknownKind || v.unordered:
		return e.anyElement(v, key)
	case v.kind == objectKind:
		return e.attributeOf(v, key.textOrEmpty())
	}
	if i, ok := key.wholeNumber(); ok && i >= 0 && i < len(v.elements) {
		return v.elements[i]
	}
	return failure
}

// anyElement returns the element of a collection that an unknown key or order chooses.
func (e *Evaluation) anyElement(v, key *value) *value {
	element := derived(v)
	if n := len(v.elements); n > 0 && n <= maxPatterns {
		element = either(v.elements...)
	}
	element.waits = element.waits || key.waits
	return e.risky(element)
}
