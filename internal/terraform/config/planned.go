package config

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
)

// Plan is what an evaluation takes from a plan.
type Plan struct {
	// Variables is an object with the values of the root's variables.
	Variables cty.Value
	// Instances holds those that exist after apply, data sources included.
	Instances []Planned
	// HideSecrets makes unknown what the source calls sensitive. The caller hides what the plan does.
	HideSecrets bool
}

// Planned is a resource instance as a plan leaves it.
type Planned interface {
	Address() string
	AttributeNames() []string
	// Attribute returns false if there is none of that name.
	Attribute(name string) (cty.Value, bool)
}

// EvaluatePlan starts an evaluation of the root in which resources have their planned values.
func (t *Tree) EvaluatePlan(plan Plan) *Evaluation {
	e := t.Evaluate()
	e.plan = &plan
	for _, planned := range plan.Instances {
		if module, block, key := e.locate(planned.Address()); block != nil {
			instance := &resourceInstance{Planned: planned, module: module, block: block, key: key}
			instance.reading.instance = instance
			put(&module.planned, block, append(module.planned[block], instance))
		}
	}
	return e
}

func (e *Evaluation) hidesSecrets() bool {
	return e.plan != nil && e.plan.HideSecrets
}

// locate returns no block if the source lacks it.
func (e *Evaluation) locate(address string) (*moduleInstance, *Resource, instanceKey) {
	module := e.top
	for {
		name, key, rest, found := cutCall(address)
		if !found {
			break
		}
		node := module.tree.Children[name]
		if node == nil || node.Module == nil {
			return nil, nil, instanceKey{}
		}
		module, address = module.child(node, decodeKey(key)), rest
	}
	block, key := cutKey(address)
	return module, module.tree.Module.Resources[block], decodeKey(key)
}

// resource returns the value of a reference to a block.
func (m *moduleInstance) resource(block *Resource) *value {
	if m.plan == nil {
		return unknown
	}
	return m.once(block, func() *value {
		if block.Mode == addrs.Ephemeral {
			return &value{origin: origin{reading: &reading{}}}
		}
		planned := slices.Clone(m.planned[block])
		slices.SortFunc(planned, func(a, b *resourceInstance) int {
			return cmp.Or(cmp.Compare(a.key.index, b.key.index), cmp.Compare(a.key.name, b.key.name))
		})
		keys := make([]instanceKey, len(planned))
		byKey := make(map[instanceKey]*value, len(planned))
		for i, instance := range planned {
			keys[i], byKey[instance.key] = instance.key, instance.value()
		}
		if !m.isComplete(block, keys) {
			return &value{origin: origin{block: m.tree.prefix() + block.Address}}
		}
		return gather(block.Body, keys, func(key instanceKey) *value { return byKey[key] })
	})
}

// isComplete reports whether a plan's sorted keys are those that the source gives a block. After -target they may not be.
func (m *moduleInstance) isComplete(block *Resource, keys []instanceKey) bool {
	if declared := m.expand(block.Body); declared.isKnown() {
		return slices.Equal(declared.keys, keys) && !m.standsForMany()
	}
	for i, key := range keys {
		expected := instanceKey{}
		if block.Body.Attributes["count"] != nil {
			expected = instanceKey{kind: indexKey, index: i}
		} else if block.Body.Attributes["for_each"] != nil {
			expected = instanceKey{kind: nameKey, name: key.name}
		}
		if key != expected {
			return false
		}
	}
	return !m.standsForMany()
}

// standsForMany reports whether the module has an unknown key at any level.
func (m *moduleInstance) standsForMany() bool {
	return m != nil && (m.key.kind == anyKey || m.parent.standsForMany())
}

// resourceInstance is a planned instance with its place in the source.
type resourceInstance struct {
	Planned
	module     *moduleInstance
	block      *Resource
	key        instanceKey
	reading    reading
	attributes map[string]*value
}

func (r *resourceInstance) value() *value {
	return &value{kind: objectKind, members: r, origin: origin{reading: &r.reading}}
}

func (r *resourceInstance) names() []string {
	return slices.Sorted(slices.Values(r.AttributeNames()))
}

func (r *resourceInstance) member(name string) *value {
	if v := r.attributes[name]; v != nil {
		return v
	}
	planned, found := r.Attribute(name)
	if !found {
		return nil
	}
	v := fromCty(planned, listOrSetKind, origin{reading: &r.reading})
	put(&r.attributes, name, v)
	if v.kind == unknownKind && r.block.Mode == addrs.Managed && (name == "id" || name == "arn") {
		v.notNull = true
		if v.isText = strings.HasPrefix(r.block.Type, "aws_"); v.isText && name == "arn" {
			v.patterns = []string{"arn:" + gap}
		}
	}
	if handed := r.handedOn(name, v); handed != nil {
		v.embeds = []*value{handed}
	}
	return v
}

// ArgumentBehind returns the argument whose value an attribute has, if that is configured.
func ArgumentBehind(resourceType, attribute string) string {
	if resourceType == "terraform_data" && attribute == "output" {
		return "input"
	}
	return attribute
}

// handedOn returns the attribute of another instance that this one's attribute only repeats, or nil.
// So aws_s3_bucket_versioning.a.bucket comes from the bucket too.
func (r *resourceInstance) handedOn(name string, planned *value) *value {
	expr := expressionOf(r.block.Body, ArgumentBehind(r.block.Type, name))
	if expr == nil || planned.kind != unknownKind && planned.kind != primitiveKind {
		return nil
	}
	given := r.module.scopeOf(r.block.Body, r.key).argument(expr)
	if same, _ := equal(given, planned); given.reading != nil && (same || planned.kind == unknownKind && given.members == nil) {
		return given
	}
	return nil
}
