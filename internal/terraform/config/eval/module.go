package eval

import (
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
)

// module is one instance of a module, with what has been evaluated in it.
type module struct {
	evaluation *Evaluation
	tree       *config.Tree
	// parent is nil for the root module.
	parent *module
	key    addrs.Key

	children map[childKey]*module
	// instances holds the plan's instances of each block.
	instances map[*config.Resource][]*instance
	// declared holds the value of each variable, local, output, resource and call.
	declared   map[declaration]cty.Value
	expansions map[*hclsyntax.Body]*expansion
	shared     map[hclsyntax.Expression]sharedResult
}

type childKey struct {
	tree *config.Tree
	key  addrs.Key
}

// declaration is a pointer to a block, and the one attribute or output that is read of it, if only one is.
type declaration struct {
	block any
	only  string
}

func (m *module) child(node *config.Tree, key addrs.Key) *module {
	child := m.children[childKey{node, key}]
	if child == nil {
		child = &module{evaluation: m.evaluation, tree: node, parent: m, key: key}
		put(&m.children, childKey{node, key}, child)
	}
	return child
}

func (m *module) address() string {
	if m.parent == nil {
		return ""
	}
	return addrs.Within(m.parent.address(), "module."+m.tree.Call.Name+m.key.String())
}

// standsForMany reports whether the module has an unknown key at any level.
func (m *module) standsForMany() bool {
	return m != nil && (m.key == addrs.AnyKey || m.parent.standsForMany())
}

func (m *module) scope() scope {
	return scope{module: m, work: &m.evaluation.work}
}

// once evaluates a declaration, apart from the expression that asks for it.
func (m *module) once(key declaration, evaluate func() outcome) cty.Value {
	if value, found := m.declared[key]; found {
		return value
	}
	// This is what a cycle sees.
	put(&m.declared, key, unknownFromAny)
	m.declared[key] = m.evaluation.work.apart(func() outcome { return m.scope().checked(evaluate()) })
	return m.declared[key]
}

// resolve returns what a reference names, and the steps that are left to take from that.
// The steps next will be taken after those.
func (m *module) resolve(reference, next hcl.Traversal) (cty.Value, hcl.Traversal) {
	if sketch := m.evaluation.plan.Sketch; sketch != nil {
		if value, isDefined := m.evaluation.sketchVariables()[reference.RootName()]; isDefined {
			return value, reference[1:]
		}
	}
	address, rest := config.SplitReference(reference)
	source, name := m.tree.Module, config.StepName(reference, 1)
	switch first := reference.RootName(); {
	case first == "var" && source.Variables[name] != nil:
		return m.variable(source.Variables[name]), rest
	case first == "local" && source.Locals[name] != nil:
		return m.local(source.Locals[name]), rest
	case first == "module" && m.tree.Children[name] != nil:
		node := m.tree.Children[name]
		return m.call(node, node.Call.FirstAttribute(slices.Concat(rest, next))), rest
	case first == "path":
		return m.path(name), rest
	case (first == "terraform" || first == "tofu") && name == "workspace" && m.tree.Root.Workspace != "":
		return cty.StringVal(m.tree.Root.Workspace), rest
	case first == "terraform" || first == "tofu":
		return unknownUnlinked, rest
	case source.Resources[address] != nil:
		block := source.Resources[address]
		return m.resource(block, block.FirstAttribute(slices.Concat(rest, next))), rest
	}
	return unknownFromAny, rest
}

func (m *module) path(name string) cty.Value {
	root, path := m.tree.Root.Dir, "."
	switch name {
	case "cwd":
		path = root
	case "module":
		var err error
		if path, err = filepath.Rel(root, m.tree.Module.Dir); err != nil {
			path = m.tree.Module.Dir
		}
	}
	return cty.StringVal(filepath.ToSlash(path)).Mark(&origin{isPath: true})
}

func (m *module) local(local *hclsyntax.Attribute) cty.Value {
	return m.once(declaration{block: local}, func() outcome { return m.scope().evaluate(local.Expr) })
}

func (m *module) variable(variable *config.Variable) cty.Value {
	if variable.Sensitive && m.evaluation.plan.HideSecrets {
		return unknownUnlinked
	}
	if m.parent == nil {
		return m.once(declaration{block: variable}, func() outcome { return m.rootVariable(variable) })
	}
	call := m.tree.Call
	expr := call.Argument(variable.Name)
	evaluate := func() outcome {
		if expr == nil {
			return typed(variable, cty.NilVal)
		}
		return typed(variable, m.parent.scopeOf(call.Block, m.key).argument(expr))
	}
	// Many instances of a module are often given the same large value, which is then converted once.
	readsKey := func(reference hcl.Traversal) bool {
		return reference.RootName() == "each" || reference.RootName() == "count"
	}
	return m.once(declaration{block: variable}, func() outcome {
		if !call.IsRepeated() || expr != nil && slices.ContainsFunc(expr.Variables(), readsKey) {
			return evaluate()
		}
		return outcome{value: m.parent.once(declaration{block: call, only: variable.Name}, evaluate)}
	})
}

func (m *module) rootVariable(variable *config.Variable) outcome {
	given := m.evaluation.givenTo(variable)
	result := typed(variable, given)
	if m.evaluation.paths != nil && m.tree.Module.RunsRemotely() {
		// The workspace may give it another value.
		result.value = unknownFrom(result.value)
	}
	return result
}

// typed returns what a variable holds. The given value is cty.NilVal if there is none.
func typed(variable *config.Variable, given cty.Value) outcome {
	fallback := unknownUnlinked
	if variable.Default != cty.NilVal {
		fallback = attachUnknown(variable.Default)
	}
	switch {
	case given == cty.NilVal || given.IsNull() && !variable.Nullable:
		given = fallback
	case !given.IsKnown() && !variable.Nullable && mayBeNull(given):
		given = amend(given, func(o *origin) { o.forms, o.notNull = nil, true })
	}
	return converted(given, variable.Type, variable.Defaults)
}

// attachUnknown gives an origin to each unknown part of a value that comes from outside the configuration.
func attachUnknown(value cty.Value) cty.Value {
	if value.IsWhollyKnown() {
		return value
	}
	return attach(value, &origin{})
}

func converted(value cty.Value, target cty.Type, defaults *typeexpr.Defaults) outcome {
	result, err := convertTo(value, target, defaults)
	if err != nil {
		// Terraform has accepted the value, or will stop.
		return outcome{value: unknownFrom(value)}
	}
	return outcome{value: result}
}

func (m *module) output(output *config.Output) cty.Value {
	if output.Sensitive && m.evaluation.plan.HideSecrets {
		return unknownUnlinked
	}
	return m.once(declaration{block: output}, func() outcome {
		return converted(m.scope().argument(output.Expression("value")), output.Type, output.Defaults)
	})
}

// call returns the value of module.NAME, with only one output if one is named.
func (m *module) call(node *config.Tree, only string) cty.Value {
	return m.once(declaration{node, only}, func() outcome {
		if node.Module == nil || len(node.Module.Problems) > 0 && m.evaluation.hasPlan {
			return outcome{value: unknownFromAny}
		}
		outputs := func(key addrs.Key) cty.Value {
			values := map[string]cty.Value{}
			for name, output := range node.Module.Outputs {
				if only == "" || only == name {
					values[name] = m.child(node, key).output(output)
				}
			}
			return cty.ObjectVal(values)
		}
		expanded := m.expand(node.Call.Block)
		switch {
		case !expanded.isKnown():
			return outcome{value: chosenBy(unknownFrom(outputs(addrs.AnyKey)), expanded.over)}
		case !m.evaluation.work.spend(len(expanded.keys) * stepsPerInstance):
			return outcome{value: unknownFromAny}
		}
		return outcome{value: gather(node.Call.Block, expanded.keys, outputs)}
	})
}

// resource returns the value of a reference to a block, with only one attribute if one is named.
func (m *module) resource(block *config.Resource, only string) cty.Value {
	switch {
	case !m.evaluation.hasPlan && m.evaluation.paths != nil && block.Argument(only) != nil:
		return m.once(declaration{block, only}, func() outcome { return outcome{value: m.configuredOnly(block, only)} })
	case !m.evaluation.hasPlan:
		return unknownUnlinked
	case block.Mode == addrs.Ephemeral:
		return m.once(declaration{block: block}, func() outcome { return outcome{value: m.ephemeral(block)} })
	}
	return m.once(declaration{block, only}, func() outcome {
		instances := m.instances[block]
		slices.SortFunc(instances, func(a, b *instance) int { return a.key.Compare(b.key) })
		keys, byKey := make([]addrs.Key, len(instances)), make(map[addrs.Key]*instance, len(instances))
		for i, instance := range instances {
			keys[i], byKey[instance.key] = instance.key, instance
		}
		if !m.hasAllInstances(block, keys) {
			from := &origin{block: addrs.Within(m.tree.Address, block.Address), readiness: CannotTell}
			return outcome{value: cty.DynamicVal.Mark(from)}
		}
		return outcome{value: gather(block.Block, keys, func(key addrs.Key) cty.Value { return byKey[key].value(only) })}
	})
}

// configuredOnly returns a block with one attribute, which repeats its argument, as output_path does in an archive_file.
func (m *module) configuredOnly(block *config.Resource, name string) cty.Value {
	instance := func(key addrs.Key) cty.Value {
		value := m.scopeOf(block.Block, key).argument(block.Argument(name))
		// A provider fills in what is null, and has its own types for what is more than a string.
		if len(formsOf(value)) == 0 || value.IsKnown() && value.Type() != cty.String || mayBeNull(value) {
			value = unknownUnlinked
		}
		return cty.ObjectVal(map[string]cty.Value{name: value})
	}
	expanded := m.expand(block.Block)
	if !expanded.isKnown() || len(expanded.keys) == 0 || !m.evaluation.work.spend(len(expanded.keys)*stepsPerInstance) {
		return unknownUnlinked
	}
	return gather(block.Block, expanded.keys, instance)
}

// ephemeral stands for what an ephemeral resource gives. Terraform opens it during the plan if it knows its arguments.
func (m *module) ephemeral(block *config.Resource) cty.Value {
	from := &origin{read: &attributeRead{}}
	if m.evaluation.plan.AsPlanned || m.evaluation.paths != nil {
		expanded := m.expand(block.Block)
		from.readiness = traitsOf(expanded.over).readiness
		for _, key := range expanded.keys {
			from.readiness = max(from.readiness, traitsOf(evaluateBody(m.scopeOf(block.Block, key), block.Arguments())).readiness)
		}
		if isDeferred := m.evaluation.plan.IsDeferred; isDeferred != nil &&
			isDeferred(addrs.Within(m.tree.Address, block.Address)) {
			from.readiness = KnownAfterApply
		}
	}
	return cty.DynamicVal.Mark(from)
}

// hasAllInstances reports whether a plan's sorted keys are those that the source gives a block. After -target they may
// not be.
func (m *module) hasAllInstances(block *config.Resource, keys []addrs.Key) bool {
	if m.standsForMany() {
		return false
	}
	if expanded := m.expand(block.Block); expanded.isKnown() {
		return slices.Equal(expanded.keys, keys)
	}
	for i, key := range keys {
		expected := addrs.Key{}
		if name, _ := key.Name(); block.Expression("for_each") != nil {
			expected = addrs.NameKey(name)
		} else if block.Expression("count") != nil {
			expected = addrs.IndexKey(i)
		}
		if key != expected {
			return false
		}
	}
	return true
}

// gather returns the instances of a block as an expression sees them: a tuple, an object, the only one, or null.
func gather(block config.Block, keys []addrs.Key, instance func(addrs.Key) cty.Value) cty.Value {
	switch {
	case block.Expression("count") != nil:
		elements := make([]cty.Value, len(keys))
		for i, key := range keys {
			elements[i] = instance(key)
		}
		return cty.TupleVal(elements)
	case block.Expression("for_each") != nil:
		attributes := make(map[string]cty.Value, len(keys))
		for _, key := range keys {
			name, _ := key.Name()
			attributes[name] = instance(key)
		}
		return cty.ObjectVal(attributes)
	case len(keys) == 0:
		return roughly(null, roughType)
	}
	return instance(addrs.Key{})
}

func (m *module) expand(block config.Block) *expansion {
	enabled := block.Lifecycle("enabled")
	if !block.IsRepeated() && enabled == nil {
		return single
	}
	if m.expansions[block.Body] == nil {
		// This is what a cycle sees.
		put(&m.expansions, block.Body, unknownExpansion(unknownFromAny))
		switch count, forEach := block.Expression("count"), block.Expression("for_each"); {
		case count != nil:
			m.expansions[block.Body] = expandCount(m.scope().argument(count), &m.evaluation.work)
		case forEach != nil:
			m.expansions[block.Body] = expandForEach(m.scope().argument(forEach))
		default:
			m.expansions[block.Body] = expandEnabled(m.scope().argument(enabled))
		}
	}
	return m.expansions[block.Body]
}

// scopeOf returns the scope of one instance of a block, in which count or each is set.
func (m *module) scopeOf(block config.Block, key addrs.Key) scope {
	switch index, isIndex := key.Index(); {
	case block.Expression("count") != nil && isIndex:
		return m.scope().bind("count", cty.ObjectVal(map[string]cty.Value{"index": cty.NumberIntVal(int64(index))}))
	case block.Expression("count") != nil:
		return m.scope().bind("count", chosenBy(unknownUnlinked, m.expand(block).over))
	case block.Expression("for_each") != nil:
		return m.scope().bind("each", m.expand(block).entryOf(key).asObject())
	}
	return m.scope()
}

// sketched returns the arguments of an instance in a sketch.
func (m *module) sketched(i *instance) cty.Value {
	expr := m.evaluation.plan.Sketch.Arguments[i.planned.Address()]
	if expr == nil {
		return cty.EmptyObjectVal
	}
	return m.once(declaration{block: expr}, func() outcome { return m.scope().evaluate(expr) })
}
