// Package links finds the resource instances from which an argument of another takes its value, and answers the other
// questions that need both a plan and its source: whether an argument is configured, and what is known of one that
// waits.
//
// A link is exact by instance, or undecided. There is one where the source hands on an attribute of the other instance
// whole, whether or not its value is known yet, and where a known value equals the other's known id or ARN.
// Package eval follows the source. The plan has the last word, so ignore_changes and -target give no wrong link.
//
// A question gives the certain instances, each once, in a slice that must not be changed. If there may be others, it
// also gives a clause that says why, without any value.
package links

import (
	"slices"
	"strings"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/once"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/eval"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan/secrets"
)

// Finder answers for one plan, and does no work until it is asked. It is safe for concurrent use.
type Finder struct {
	plan *plan.Plan
	// Only one of tree and sketch is set, and neither if there is only the plan's JSON.
	tree   *config.Tree
	sketch *eval.Sketch

	dependencies          once.Value[*config.Dependencies]
	existing              once.Value[[]*plan.Resource]
	byAddress             once.Value[map[string][]*plan.Resource]
	names                 once.Map[plan.Side, *names]
	arguments, statements once.Map[usesKey, cty.Value]

	// mutex guards the evaluations. The public one has no secrets.
	mutex                     sync.Mutex
	private, public, unmarked once.Value[*eval.Evaluation]
	uses                      once.Map[usesKey, *argumentLinks]
	users                     once.Map[usersKey, *users]
}

type usesKey struct {
	resource *plan.Resource
	argument string
}

type usersKey struct{ resourceType, argument string }

// New takes the source from which the plan was made, or nil.
func New(p *plan.Plan, tree *config.Tree) *Finder {
	return &Finder{plan: p, tree: tree}
}

// OfSketch is [New] for the plan that a test of rules describes.
func OfSketch(p *plan.Plan, sketch *eval.Sketch) *Finder {
	return &Finder{plan: p, sketch: sketch}
}

// Uses returns the instances from which an argument takes its value after apply, or took it if the plan deletes r.
// The argument is a name, or a path with dots through nested blocks, such as "vpc_config.subnet_ids".
func (f *Finder) Uses(r *plan.Resource, argument string) (used []*plan.Resource, undecided string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	found := f.uses.Get(usesKey{r, argument}, func() *argumentLinks { return f.linksOf(r, argument) })
	return found.certain, found.undecided()
}

// UsedBy returns the instances of a type, data sources included, whose argument takes its value from r after apply.
func (f *Finder) UsedBy(r *plan.Resource, resourceType, argument string) (_ []*plan.Resource, undecided string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.users.Get(usersKey{resourceType, argument}, func() *users {
		found := newUsers()
		for _, user := range f.instances() {
			if user.Type == resourceType {
				found.add(f.linksOf(user, argument))
			}
		}
		return found
	}).of(r)
}

func (f *Finder) linksOf(r *plan.Resource, argument string) *argumentLinks {
	found := &argumentLinks{user: r, argument: argument, value: valueOf(r, argument)}
	if isGone(r) {
		// The source no longer says anything of it, and all that it held is known.
		found.matchPriorIDs(f.namesOn(plan.Before))
		return found
	}
	if source := f.source(); source != nil {
		found.followSource(source)
	} else {
		f.json().follow(found)
	}
	found.matchValues(f.namesOn(plan.After))
	return found
}

// Configured reports whether the configuration gives an argument a value other than null, or has such a nested block.
// Where that is not known, or the plan does not apply that configuration, undecided is a clause that says why.
func (f *Finder) Configured(r *plan.Resource, argument string) (configured bool, undecided string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	configured, reason := f.configured(r, argument)
	if reason != "" {
		return false, r.Address + "." + argument + " " + reason
	}
	return configured, ""
}

func (f *Finder) configured(r *plan.Resource, argument string) (configured bool, reason string) {
	// A provider may fill in what is not configured, but only drops what is write-only.
	lacksValue := func() bool { return !isWriteOnly(argument) && !valueOf(r, argument).isPresent }
	switch {
	case isGone(r) && lacksValue():
		return false, ""
	case isGone(r):
		return false, noLongerThere
	}
	configured, reason = f.configuredInSource(r, argument)
	switch {
	case isMadeAnew(r):
		if reason != "" && r.Does.Any(plan.Create) && lacksValue() && !valueOf(r, argument).hasEmptyList {
			return false, ""
		}
	case r.Unplanned || f.ignores(r, argument):
		if !configured && lacksValue() {
			return false, ""
		}
		if !configured || !f.hasValueOfSource(r, argument) {
			return false, notPlanned
		}
	case f.source() == nil && configured:
		// The JSON does not show ignore_changes.
		if value, _ := attribute(r, argument); lacksValue() || value != cty.NilVal && value.RawEquals(cty.StringVal("")) {
			return false, notPlanned
		}
	}
	return configured, reason
}

func (f *Finder) configuredInSource(r *plan.Resource, argument string) (configured bool, reason string) {
	known := false
	switch source := f.source(); {
	case source == nil:
		configured, known = f.json().configured(r, argument)
		reason = needsSource
	case source.Block(r.Address) == nil:
		reason = notDeclared
	default:
		configured, known = source.Configured(r.Address, argument)
		reason = mayBeNull
	}
	if known {
		return configured, ""
	}
	return false, reason
}

func (f *Finder) ignores(r *plan.Resource, argument string) bool {
	block := f.tree.Resource(r.Address)
	return block != nil && block.Ignores(argument)
}

// hasValueOfSource reports whether a top-level argument is planned to be what the configuration says.
func (f *Finder) hasValueOfSource(r *plan.Resource, argument string) bool {
	value, exists := attribute(r, argument)
	if !exists || !value.IsWhollyKnown() || strings.Contains(argument, ".") {
		return false
	}
	if source := f.source(); source != nil {
		return withoutMarks(value).RawEquals(source.Argument(r.Address, argument))
	}
	return withoutMarks(value).RawEquals(withoutMarks(f.plan.Configuration().Block(r.Address).Arguments[argument].Value()))
}

// askSource gives an unknown value if there is no source, or ignore_changes may keep the source's value from the
// argument. It finds secrets in the answer by asking again without them, since Terraform drops its marks from some
// unknown values.
func (f *Finder) askSource(
	r *plan.Resource, argument string, question func(*eval.Evaluation) cty.Value,
) (answer cty.Value, holdsSecret bool) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	source := f.source()
	if source == nil || mayKeepItsValue(source, r, argument) {
		return cty.DynamicVal, false
	}
	if answer = question(source); f.tree == nil {
		return answer, false
	}
	public := f.public.Get(func() *eval.Evaluation { return f.without(f.plan.Secrets()) })
	return answer, !answer.RawEquals(question(public))
}

// without starts an evaluation in which each sensitive value is unknown, and each that holds one of the secrets.
func (f *Finder) without(hidden *secrets.Set) *eval.Evaluation {
	variables := withoutMarks(hidden.Redact(f.plan.Variables()))
	return eval.WithPlan(f.tree, eval.Plan{Variables: variables, Instances: f.planned(hidden.Redact), HideSecrets: true})
}

// Dependents returns the addresses of what waits for some blocks, however indirectly, all without instance keys.
// Without the source, it cannot see through locals and dynamic blocks.
func (f *Finder) Dependents(blocks ...string) map[string]bool {
	if f.tree == nil {
		return f.plan.Dependents(blocks...)
	}
	return f.dependencies.Get(f.tree.Dependencies).Dependents(blocks...)
}

// Arguments is [eval.Evaluation.Arguments] with the plan's values. It needs the source.
func (f *Finder) Arguments(node *config.Tree, block config.Block) []eval.Instance {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.source().Arguments(node, block)
}

// ArgumentsWithoutMarked is [Finder.Arguments] with each value unknown that Terraform calls sensitive.
func (f *Finder) ArgumentsWithoutMarked(node *config.Tree, block config.Block) []eval.Instance {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.unmarked.Get(func() *eval.Evaluation { return f.without(secrets.Of()) }).Arguments(node, block)
}

// Source is [eval.Evaluation.Source] with the plan's variables. It needs the source.
func (f *Finder) Source(node *config.Tree) (address, version string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.source().Source(node)
}

// AsPlanned starts an evaluation of what Terraform knew while it planned. It needs the source. See
// [eval.Plan.AsPlanned].
func (f *Finder) AsPlanned(isDeferred func(block string) bool) *eval.Evaluation {
	return eval.WithPlan(f.tree, eval.Plan{
		Variables: withoutMarks(f.plan.Variables()), Instances: f.planned(nil),
		AsPlanned: true, TerraformVersion: f.plan.TerraformVersion, IsDeferred: isDeferred,
	})
}

// source returns nil if there is only the plan's JSON.
func (f *Finder) source() *eval.Evaluation {
	return f.private.Get(func() *eval.Evaluation {
		switch {
		case f.sketch != nil:
			return eval.OfSketch(f.sketch, f.planned(nil))
		case f.tree != nil:
			return eval.WithPlan(f.tree, eval.Plan{Variables: withoutMarks(f.plan.Variables()), Instances: f.planned(nil)})
		}
		return nil
	})
}

func (f *Finder) json() planJSON {
	return planJSON{plan: f.plan, instancesAt: f.instancesAt}
}

// instances returns those that exist after apply.
func (f *Finder) instances() []*plan.Resource {
	return f.existing.Get(func() []*plan.Resource {
		return slices.DeleteFunc(slices.Clone(f.plan.Resources), func(r *plan.Resource) bool { return !r.Exists() })
	})
}

// instancesAt returns an instance, or all that a block has in one instance of its module.
func (f *Finder) instancesAt(address string) []*plan.Resource {
	return f.byAddress.Get(func() map[string][]*plan.Resource {
		index := make(map[string][]*plan.Resource, len(f.instances()))
		for _, r := range f.instances() {
			index[r.Address] = []*plan.Resource{r}
			if parsed := addrs.Parse(r.Address); parsed.Key != (addrs.Key{}) {
				block := addrs.Within(r.Module, parsed.Block)
				index[block] = append(index[block], r)
			}
		}
		return index
	})[address]
}

// planned shows the instances and invocations to an evaluation. The function redact may be nil.
func (f *Finder) planned(redact func(cty.Value) cty.Value) (instances []eval.Planned) {
	for _, r := range slices.Concat(f.instances(), f.plan.ActionInvocations) {
		instances = append(instances, planned{resource: r, redact: redact})
	}
	return instances
}

func (f *Finder) namesOn(side plan.Side) *names {
	return f.names.Get(side, func() *names {
		if side == plan.Before {
			return indexNames(side, f.plan.Resources)
		}
		return indexNames(side, f.instances())
	})
}
