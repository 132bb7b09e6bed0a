// Package links finds the resource instances from which an argument of another takes its value.
//
// A link is exact by instance, or undecided. There is one where the source hands on an attribute of the other instance
// whole, whether or not its value is known yet, and where a known value equals the other's known id or ARN.
//
// A question gives the certain instances, each once, in a slice that must not be changed. If there may be others, it also
// gives a clause that says why, without any value.
package links

import (
	"slices"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// Finder answers for one plan, and does no work until it is asked. It is safe for concurrent use.
type Finder struct {
	plan *plan.Plan
	// tree is nil if there is only the plan's JSON.
	tree *config.Tree

	dependencies func() *config.Dependencies

	// mutex guards the rest, which is filled in as it is needed.
	mutex      sync.Mutex
	evaluation *config.Evaluation
	// public is an evaluation in which every secret is unknown.
	public    *config.Evaluation
	inventory *inventory
	names     map[plan.Side]*names
	uses      map[usesKey]*origins
	users     map[usersKey]*users
}

type usesKey struct {
	resource *plan.Resource
	argument string
}

type usersKey struct{ resourceType, argument string }

// New takes the source from which the plan was made, or nil.
func New(p *plan.Plan, tree *config.Tree) *Finder {
	return &Finder{
		plan:         p,
		tree:         tree,
		dependencies: sync.OnceValue(func() *config.Dependencies { return tree.Dependencies() }),
		names:        map[plan.Side]*names{},
		uses:         map[usesKey]*origins{},
		users:        map[usersKey]*users{},
	}
}

// Uses returns the instances from which an argument takes its value after apply, or took it if the plan deletes r.
// The argument is a name, or a path with dots through nested blocks, such as "vpc_config.subnet_ids".
func (f *Finder) Uses(r *plan.Resource, argument string) (used []*plan.Resource, undecided string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	key := usesKey{r, argument}
	if f.uses[key] == nil {
		f.uses[key] = f.originsOf(r, argument)
	}
	return f.uses[key].certain, f.uses[key].undecided()
}

// UsedBy returns the instances of a type, data sources included, whose argument takes its value from r after apply.
func (f *Finder) UsedBy(r *plan.Resource, resourceType, argument string) (users []*plan.Resource, undecided string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	key := usersKey{resourceType, argument}
	if f.users[key] == nil {
		f.users[key] = f.findUsers(resourceType, argument)
	}
	return f.users[key].of(r)
}

// Dependents returns the addresses of what waits for a block, however indirectly, all without instance keys.
// Without the source, it cannot see through locals and dynamic blocks.
func (f *Finder) Dependents(block string) map[string]bool {
	if f.tree == nil {
		return f.plan.Dependents(block)
	}
	return f.dependencies().Dependents(block)
}

// Arguments is [source.Evaluation.Arguments] with the plan's values. It needs the source.
func (f *Finder) Arguments(node *config.Tree, block config.Block) []config.Instance {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.evaluate().Arguments(node, block)
}

// Source is [source.Evaluation.Source] with the plan's variables. It needs the source.
func (f *Finder) Source(node *config.Tree) (address, version string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.evaluate().Source(node)
}

func (f *Finder) evaluate() *config.Evaluation {
	if f.evaluation == nil {
		f.evaluation = f.tree.EvaluatePlan(config.Plan{
			Variables: withoutMarks(f.plan.Variables()),
			Instances: f.show(func(r *plan.Resource) config.Planned { return planned{r} }),
		})
	}
	return f.evaluation
}

func (f *Finder) show(as func(*plan.Resource) config.Planned) []config.Planned {
	instances := make([]config.Planned, len(f.instances().all))
	for i, resource := range f.instances().all {
		instances[i] = as(resource)
	}
	return instances
}

// planned shows a resource to an evaluation.
type planned struct{ resource *plan.Resource }

func (p planned) Address() string { return p.resource.Address }

func (p planned) AttributeNames() []string {
	return slices.Collect(p.resource.AttributeNames(plan.After))
}

func (p planned) Attribute(name string) (cty.Value, bool) {
	return attribute(p.resource, name)
}
