package config

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// stepsPerInstance is what a module instance costs, mostly in memory, against maxSteps.
const stepsPerInstance = 50

// maxCount is the largest count whose instances are told apart.
const maxCount = 1_000_000

// moduleInstance holds what has been evaluated in one instance of a module.
type moduleInstance struct {
	*Evaluation
	tree   *Tree
	parent *moduleInstance
	key    instanceKey

	children map[childKey]*moduleInstance
	// planned holds the plan's instances of each block.
	planned map[*Resource][]*resourceInstance
	// declared holds the value of each variable, local, output, resource and call, by the pointer to its declaration.
	declared   map[any]*value
	expansions map[*hclsyntax.Body]*expansion
	// shared holds the costly expressions that are the same for every instance of a block.
	shared map[hclsyntax.Expression]sharedResult
}

type childKey struct {
	tree *Tree
	key  instanceKey
}

func (m *moduleInstance) child(node *Tree, key instanceKey) *moduleInstance {
	child := m.children[childKey{node, key}]
	if child == nil {
		child = &moduleInstance{Evaluation: m.Evaluation, tree: node, parent: m, key: key}
		put(&m.children, childKey{node, key}, child)
	}
	return child
}

// prefix is what stands before the address of anything in this instance.
func (m *moduleInstance) prefix() string {
	if m.parent == nil {
		return ""
	}
	return m.parent.prefix() + "module." + m.tree.Call.Name + m.key.String() + "."
}

func (m *moduleInstance) scope() scope {
	return scope{moduleInstance: m}
}

// once evaluates a declaration, apart from the expression that asks for it.
func (m *moduleInstance) once(declaration any, evaluate func() *value) *value {
	if v := m.declared[declaration]; v != nil {
		return v
	}
	// This is what a cycle sees.
	put(&m.declared, declaration, anything)
	v := m.apart(evaluate)
	m.declared[declaration] = v
	return v
}

// apart evaluates something whose errors are its own, so that no try around the current expression catches them.
// Terraform would have stopped at such an error, so it shows only that we do not know the value.
func (e *Evaluation) apart(evaluate func() *value) *value {
	risks, outermost := e.risks, e.outermost
	v := evaluate()
	e.risks, e.outermost = risks, outermost
	if v.kind == errorKind {
		return anything
	}
	return v
}

func (m *moduleInstance) names() []string {
	return slices.Sorted(maps.Keys(m.tree.Module.Outputs))
}

// member returns an output.
func (m *moduleInstance) member(name string) *value {
	output := m.tree.Module.Outputs[name]
	if output == nil {
		return nil
	}
	if output.Sensitive && m.hidesSecrets() {
		return unknown
	}
	return m.once(output, func() *value { return m.scope().evaluate(expressionOf(output.Body, "value")) })
}

// call returns the value of module.NAME.
func (m *moduleInstance) call(node *Tree) *value {
	return m.once(node, func() *value {
		if node.Module == nil {
			return anything
		}
		instance := func(key instanceKey) *value { return &value{kind: objectKind, members: m.child(node, key)} }
		repetition := m.expand(node.Call.Body)
		if !repetition.isKnown() {
			return derived(instance(instanceKey{kind: anyKey}))
		}
		if !m.spend(len(repetition.keys) * stepsPerInstance) {
			return anything
		}
		return gather(node.Call.Body, repetition.keys, instance)
	})
}

// gather returns the instances of a block as an expression sees them: a tuple, an object, the only one, or null.
func gather(body *hclsyntax.Body, keys []instanceKey, instance func(instanceKey) *value) *value {
	switch {
	case body.Attributes["count"] != nil:
		elements := make([]*value, len(keys))
		for i, key := range keys {
			elements[i] = instance(key)
		}
		return collection(tupleKind, elements)
	case body.Attributes["for_each"] != nil:
		entries := make([]entry, len(keys))
		for i, key := range keys {
			entries[i] = entry{stringValue(key.name), instance(key)}
		}
		return object(entries)
	case len(keys) == 0:
		return null
	}
	return instance(instanceKey{})
}

func isRepeated(body *hclsyntax.Body) bool {
	return body.Attributes["count"] != nil || body.Attributes["for_each"] != nil
}

// expansion is what count, for_each or enabled makes of a block.
type expansion struct {
	// keys holds a single anyKey if they are not known.
	keys []instanceKey
	// each is the value of for_each, as an object if it is known.
	each *value
}

var (
	single           = &expansion{keys: []instanceKey{{}}}
	unknownExpansion = &expansion{keys: []instanceKey{{kind: anyKey}}, each: anything}
)

func (x *expansion) isKnown() bool {
	return len(x.keys) == 0 || x.keys[0].kind != anyKey
}

func (m *moduleInstance) expand(body *hclsyntax.Body) *expansion {
	enabled := lifecycleArgument(body, "enabled")
	if !isRepeated(body) && enabled == nil {
		return single
	}
	if m.expansions[body] == nil {
		put(&m.expansions, body, unknownExpansion)
		switch {
		case body.Attributes["count"] != nil:
			m.expansions[body] = m.expandCount(m.scope().argument(expressionOf(body, "count")))
		case body.Attributes["for_each"] != nil:
			m.expansions[body] = expandEach(m.scope().argument(expressionOf(body, "for_each")))
		default:
			m.expansions[body] = expandEnabled(m.scope().argument(enabled))
		}
	}
	return m.expansions[body]
}

func (e *Evaluation) expandCount(count *value) *expansion {
	n, ok := count.wholeNumber()
	if !ok || n < 0 || n > maxCount || !e.spend(n) {
		return unknownExpansion
	}
	keys := make([]instanceKey, n)
	for i := range keys {
		keys[i] = instanceKey{kind: indexKey, index: i}
	}
	return &expansion{keys: keys}
}

// expandEnabled serves OpenTofu's enabled argument.
func expandEnabled(enabled *value) *expansion {
	switch {
	case enabled.is(true):
		return single
	case enabled.is(false):
		return &expansion{}
	}
	return unknownExpansion
}

func expandEach(each *value) *expansion {
	if each.isSequence() && !slices.ContainsFunc(each.elements, func(v *value) bool { return v.kind != primitiveKind }) {
		entries := make([]entry, len(each.elements))
		for i, element := range each.elements {
			name := element.withPrimitive(stringValue(element.textOrEmpty()))
			entries[i] = entry{name, name}
		}
		each = object(entries)
	}
	if each.kind != objectKind {
		return &expansion{keys: unknownExpansion.keys, each: each}
	}
	entries := each.entries()
	keys := make([]instanceKey, len(entries))
	for i, entry := range entries {
		keys[i] = instanceKey{kind: nameKey, name: entry.name()}
	}
	return &expansion{keys: keys, each: object(entries)}
}

// scopeOf returns the scope of one instance of a block in this module, in which count or each is set.
func (m *moduleInstance) scopeOf(body *hclsyntax.Body, key instanceKey) scope {
	switch {
	case body.Attributes["count"] != nil && key.kind == indexKey:
		return m.scope().bind("count", &value{kind: objectKind, keys: indexName, elements: []*value{numberValue(key.index)}})
	case body.Attributes["count"] != nil:
		return m.scope().bind("count", unknown)
	case body.Attributes["for_each"] == nil:
		return m.scope()
	}
	each := m.expand(body).each
	if i, found := each.findKey(key.name); found && key.kind == nameKey {
		return m.scope().bind("each", keyAndValue(each.keys[i], each.elements[i]))
	}
	name := derived(each)
	if key.kind == nameKey {
		name = name.withPrimitive(stringValue(key.name))
	}
	return m.scope().bind("each", keyAndValue(name, derived(each)))
}

var (
	indexName        = []*value{stringValue("index")}
	keyAndValueNames = []*value{stringValue("key"), stringValue("value")}
)

// keyAndValue returns the object that each, or the iterator of a dynamic block, stands for.
func keyAndValue(key, element *value) *value {
	v := collection(objectKind, []*value{key, element})
	if v.kind == objectKind {
		v.keys = keyAndValueNames
	}
	return v
}
