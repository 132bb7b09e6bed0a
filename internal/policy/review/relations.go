package review

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/expr"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/review/links"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/functions"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// binding gives one expression its relations, and keeps what it has worked out that holds for the whole plan.
// What was seen with secrets is never reused without, so each has a binding of its own.
type binding struct {
	in         *input
	expression *expr.Expression
	view       secrecy
	context    *hcl.EvalContext
	state      *expr.State
	outcomes   outcomeCache

	instances      map[*plan.Resource]cty.Value
	validArguments map[argumentKey]bool
	sharedEvidence map[*expr.SharedExpr][]evidence

	// subject is the one that is being judged.
	subject *subject
	// undecided says why the last link that was not complete is so.
	undecided string
}

type bindingKey struct {
	expression *expr.Expression
	view       secrecy
}

type argumentKey struct{ mode, resourceType, argument string }

func newBinding(in *input, e *expr.Expression, view secrecy) *binding {
	b := &binding{in: in, expression: e, view: view, state: expr.NewState(), outcomes: outcomeCache{}}
	b.context = b.state.Attach(e.Context)
	if e.Calls == nil {
		return b
	}
	b.instances = map[*plan.Resource]cty.Value{}
	b.validArguments = map[argumentKey]bool{}
	b.sharedEvidence = map[*expr.SharedExpr][]evidence{}
	b.context.Functions = map[string]function.Function{
		expr.Resources: function.New(&function.Spec{
			Params: []function.Parameter{{Name: "type", Type: cty.String}},
			Type:   function.StaticReturnType(cty.DynamicPseudoType),
			Impl:   func(args []cty.Value, _ cty.Type) (cty.Value, error) { return b.resources(args[0].AsString()), nil },
		}),
		expr.UsedBy:     b.ofInstance(b.usedBy),
		expr.Uses:       b.ofArgument(b.uses),
		expr.Configured: b.ofArgument(b.configured),
		expr.Document:   b.ofArgument(b.valueOf((*links.Finder).Document)),
		expr.Argument:   b.ofArgument(b.valueOf((*links.Finder).NestedArgument)),
		expr.Statements: b.ofArgument(b.valueOf((*links.Finder).Statements)),
	}
	if view == withSecrets {
		b.context.Functions["endswith"] = functions.EndsWith(func(unknown cty.Value) string {
			return in.source.finder().Ending(unknown)
		})
	}
	return b
}

// start begins an evaluation, and returns the context that has all but the subject's variables.
func (b *binding) start(s *subject) *hcl.EvalContext {
	b.subject = s
	b.state.ResetSteps()
	return b.context
}

type relationFunc func(resource *plan.Resource, lastArgument string) (cty.Value, error)

// ofInstance makes a function whose first argument is an instance.
func (b *binding) ofInstance(relation relationFunc) function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{
			{Name: "resource", Type: cty.DynamicPseudoType, AllowMarked: true}, {Name: "argument", Type: cty.String},
		},
		Type: function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			instance, _ := args[0].Unmark()
			if !expr.Field(instance, "address").IsKnown() {
				return cty.DynamicVal, nil
			}
			resource := b.subject.instanceOf(instance)
			if resource == nil {
				return cty.NilVal, &functions.FatalError{
					Summary: "Invalid function argument",
					Detail: "The first argument must be a resource or a data source: " +
						"resource itself, or an element of resources, uses or used_by.",
				}
			}
			return relation(resource, args[1].AsString())
		},
	})
}

// ofArgument makes a function that takes an instance, and an argument which its type must have.
func (b *binding) ofArgument(relation relationFunc) function.Function {
	return b.ofInstance(func(resource *plan.Resource, argument string) (cty.Value, error) {
		if key := (argumentKey{resource.Mode, resource.Type, argument}); !b.validArguments[key] {
			isValid, err := checkArgument(resource, argument, b.in)
			if err != nil {
				return cty.NilVal, err
			}
			b.validArguments[key] = isValid
		}
		return relation(resource, argument)
	})
}

func (b *binding) resources(types string) cty.Value {
	mode, pattern := expr.CutMode(types)
	var found []*plan.Resource
	for _, resource := range b.in.plan.Resources {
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
	return b.list(b.in.source.finder().Uses(resource, argument)), nil
}

func (b *binding) usedBy(resource *plan.Resource, user string) (cty.Value, error) {
	userType, argument := expr.CutUser(user)
	mode, userType := expr.CutMode(userType)
	users, undecided := b.in.source.finder().UsedBy(resource, userType, argument)
	users = slices.DeleteFunc(slices.Clone(users), func(found *plan.Resource) bool { return found.Mode != mode })
	return b.list(users, undecided), nil
}

func (b *binding) configured(resource *plan.Resource, argument string) (cty.Value, error) {
	set, undecided := b.in.source.finder().Configured(resource, argument)
	if undecided != "" {
		b.undecided = undecided
		return cty.UnknownVal(cty.Bool), nil
	}
	return cty.BoolVal(set), nil
}

// valueOf makes a relation that gives what an argument holds.
func (b *binding) valueOf(ask func(*links.Finder, *plan.Resource, string) (cty.Value, error)) relationFunc {
	return func(resource *plan.Resource, argument string) (cty.Value, error) {
		b.undecided = ""
		value, err := ask(b.in.source.finder(), resource, argument)
		if err != nil {
			return cty.NilVal, err
		}
		return b.view.visible(b.in.plan, value), nil
	}
}

// list is unknown unless it is complete, since a rule could pass on what it lacks.
func (b *binding) list(resources []*plan.Resource, undecided string) cty.Value {
	if undecided != "" {
		b.undecided = undecided
		return cty.DynamicVal
	}
	elements := make([]cty.Value, len(resources))
	for i, resource := range resources {
		if _, isDecoded := b.instances[resource]; !isDecoded {
			b.instances[resource] = b.decode(resource)
		}
		elements[i] = b.instances[resource]
	}
	return cty.TupleVal(elements)
}

func (b *binding) decode(resource *plan.Resource) cty.Value {
	read, sides := b.expression.Related, sideDecoder{resource: resource}
	values := b.view.resourceAttributes(read, object{resource: resource}, b.in)
	for _, name := range []string{expr.Before, expr.After} {
		if read.Has(name) {
			values[name] = b.view.visible(b.in.plan, sides.value(sideOf(name, plan.After), read.Attribute(name)))
		}
	}
	return cty.ObjectVal(values)
}
