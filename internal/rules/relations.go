package rules

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/functions"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// binding gives one expression its relations, and keeps what they have decoded for it.
type binding struct {
	bindingKey
	context *hcl.EvalContext
	loops   loopState
	// subject is the one that is being judged.
	subject     *subject
	instances   map[*plan.Resource]cty.Value
	sharedClues map[*sharedExpr][]clue
	// undecided says why the last link that was not complete is so.
	undecided string
}

type bindingKey struct {
	expression *expression
	secrets    secrecy
}

// bind starts an evaluation.
func (s *subject) bind(e *expression, secrets secrecy) *binding {
	key := bindingKey{e, secrets}
	b := s.bindings[key]
	if b == nil {
		b = &binding{bindingKey: key, context: e.context.NewChild(), instances: map[*plan.Resource]cty.Value{}, sharedClues: map[*sharedExpr][]clue{}}
		b.context.Variables = map[string]cty.Value{loopStateVariable: b.loops.value()}
		b.context.Functions = map[string]function.Function{
			resourcesFunction: function.New(&function.Spec{
				Params: []function.Parameter{{Name: "type", Type: cty.String}},
				Type:   function.StaticReturnType(cty.DynamicPseudoType),
				Impl:   func(args []cty.Value, _ cty.Type) (cty.Value, error) { return b.resources(args[0].AsString()), nil },
			}),
			usesFunction:       b.overInstance(b.uses),
			usedByFunction:     b.overInstance(b.usedBy),
			configuredFunction: b.overInstance(b.configured),
			documentFunction:   b.overInstance(b.document),
			argumentFunction:   b.overInstance(b.argument),
		}
		s.bindings[key] = b
	}
	b.subject = s
	b.loops.steps = 0
	return b
}

func (b *binding) overInstance(impl func(*plan.Resource, string) (cty.Value, error)) function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{{Name: "resource", Type: cty.DynamicPseudoType, AllowMarked: true}, {Name: "argument", Type: cty.String}},
		Type:   function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			instance, _ := args[0].Unmark()
			if !field(instance, "address").IsKnown() {
				return cty.DynamicVal, nil
			}
			resource := b.subject.instanceOf(instance)
			if resource == nil {
				return cty.NilVal, &functions.FatalError{
					Summary: "Invalid function argument",
					Detail:  "The first argument must be a resource or a data source: resource itself, or an element of resources, uses or used_by.",
				}
			}
			return impl(resource, args[1].AsString())
		},
	})
}

// instanceOf returns the resource that a value describes, or nil.
func (s *subject) instanceOf(value cty.Value) *plan.Resource {
	address := textOf(field(value, "address"))
	if s.Address == address && s.block == nil {
		return s.Resource
	}
	return s.inventory().byAddress[address]
}

// cutType splits the "data." from the start of a type.
func cutType(text string) (mode, rest string) {
	if rest, isData := strings.CutPrefix(text, "data."); isData {
		return addrs.Data, rest
	}
	return addrs.Managed, text
}

// cutUser splits the last argument of used_by. The type keeps its "data.".
func cutUser(text string) (userType, argument string) {
	_, rest := cutType(text)
	_, argument, _ = strings.Cut(rest, ".")
	return strings.TrimSuffix(text, "."+argument), argument
}

func (b *binding) resources(types string) cty.Value {
	mode, pattern := cutType(types)
	var found []*plan.Resource
	for _, resource := range b.subject.plan.Resources {
		if resource.Mode != mode || !hclfile.Pattern(pattern).Match(resource.Type) {
			continue
		}
		if resource.Does.Any(plan.Unrecognized) {
			return b.list(nil, resource.Address+" has actions that this version of tfassert does not know")
		}
		if resource.Exists() {
			found = append(found, resource)
		}
	}
	return b.list(found, "")
}

func (b *binding) uses(resource *plan.Resource, argument string) (cty.Value, error) {
	if err := b.subject.checkArgument(resource, argument); err != nil {
		return cty.NilVal, err
	}
	return b.list(b.subject.links().Uses(resource, argument)), nil
}

func (b *binding) usedBy(resource *plan.Resource, user string) (cty.Value, error) {
	userType, argument := cutUser(user)
	mode, userType := cutType(userType)
	users, undecided := b.subject.links().UsedBy(resource, userType, argument)
	return b.list(slices.DeleteFunc(slices.Clone(users), func(found *plan.Resource) bool { return found.Mode != mode }), undecided), nil
}

func (b *binding) configured(resource *plan.Resource, argument string) (cty.Value, error) {
	if err := b.subject.checkArgument(resource, argument); err != nil {
		return cty.NilVal, err
	}
	set, undecided := b.subject.links().Configured(resource, argument)
	if undecided != "" {
		b.undecided = undecided
		return cty.UnknownVal(cty.Bool), nil
	}
	return cty.BoolVal(set), nil
}

func (b *binding) document(resource *plan.Resource, argument string) (cty.Value, error) {
	if err := b.subject.checkArgument(resource, argument); err != nil {
		return cty.NilVal, err
	}
	b.undecided = ""
	document, err := b.subject.links().Document(resource, argument)
	if err != nil {
		return cty.NilVal, err
	}
	return b.visible(document), nil
}

func (b *binding) argument(resource *plan.Resource, name string) (cty.Value, error) {
	if err := b.subject.checkArgument(resource, name); err != nil {
		return cty.NilVal, err
	}
	b.undecided = ""
	if b.subject.facts.Links == nil {
		return b.visible(b.subject.finder().Argument(resource, name)), nil
	}
	// A plan that was written by hand has no source to tell more, but its links know what is left to the provider.
	value := field(resource.Select(currentSide(resource), map[string]bool{name: true}), name)
	if set, undecided := b.subject.links().Configured(resource, name); undecided == "" && !set && !value.IsKnown() {
		return null, nil
	}
	return b.visible(value), nil
}

// visible hides the secrets in a value, if this evaluation is not to see them.
func (b *binding) visible(value cty.Value) cty.Value {
	if b.secrets == withSecrets {
		return value
	}
	return b.subject.plan.Redact(value)
}

// list is unknown unless it is complete, since a rule could pass on what it lacks.
func (b *binding) list(resources []*plan.Resource, undecided string) cty.Value {
	if undecided != "" {
		b.undecided = undecided
		return cty.DynamicVal
	}
	elements := make([]cty.Value, len(resources))
	for i, resource := range resources {
		if _, decoded := b.instances[resource]; !decoded {
			b.instances[resource] = b.decode(resource)
		}
		elements[i] = b.instances[resource]
	}
	return cty.TupleVal(elements)
}

func (b *binding) decode(resource *plan.Resource) cty.Value {
	read := b.expression.related
	values := resourceAttributes.values(&subject{object: object{Resource: resource}, worker: b.subject.worker}, read)
	for _, side := range []string{beforeVariable, afterVariable} {
		if read.has(side) {
			values[side] = decodeSide(resource, sideOf(side, plan.After), read.part(side))
		}
	}
	for name, value := range values {
		if name == beforeVariable || name == afterVariable || value.IsMarked() {
			values[name] = b.visible(value)
		}
	}
	return cty.ObjectVal(values)
}
