// Package eval evaluates a root module's expressions without Terraform, and says where each value came from.
//
// It has no operator, conversion or function of its own: every known value is one that hcl or cty has returned. Our
// part is the scope, which is variables, locals, modules, instances and the values in a plan, and two things beside
// hcl:
//
//   - Each value carries its [origin] as a cty mark. That gives links between resources, and the paths of files.
//   - A result is withheld, and so unknown, where Terraform may have another at apply. That is the order of a set with
//     unknown elements, and whatever depends on a type that a plan does not hold (see [unification]).
//
// Start at [scope.evaluate] for expressions, at [module.resolve] for references, and at [call] for functions.
package eval

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"golang.org/x/mod/semver"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/once"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/pathpattern"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
)

// Plan is what an evaluation takes from a plan.
type Plan struct {
	// Variables is an object with the values of the root's variables.
	Variables cty.Value
	// Instances holds those that exist after apply, data sources included.
	Instances []Planned
	// HideSecrets makes unknown what the source calls sensitive. The caller hides what the plan does.
	HideSecrets bool

	// AsPlanned asks what Terraform knew while it planned, and not what it will know at apply. The two differ, as for
	// try around an id. Only then is [Instance.Readiness] right.
	AsPlanned bool
	// TerraformVersion and IsDeferred matter only then. IsDeferred reports whether an ephemeral block waits for apply
	// although its arguments are known, and may be nil.
	TerraformVersion string
	IsDeferred       func(block string) bool

	// Sketch is set by [OfSketch].
	Sketch *Sketch
}

// Evaluation answers questions about one root, and evaluates only what they need. It is not safe for concurrent use.
type Evaluation struct {
	tree *config.Tree
	root *module
	// hasPlan is false before there is one, when all that comes from a provider is unknown.
	hasPlan bool
	plan    Plan
	// instances holds those of the plan that the source declares, by address.
	instances map[string]*instance

	work     work
	problems []config.Problem
	// paths is set while the paths of files are being collected.
	paths *pathFinder
	// endings is for [Evaluation.Ending]. openDocuments holds the policy documents that are being merged.
	endings       map[cty.Value]string
	openDocuments map[*instance]bool

	given      once.Value[map[string]cty.Value]
	references once.Value[map[string]cty.Value]
	files      once.Map[string, string]
	templates  once.Map[string, hclsyntax.Expression]
}

// New starts an evaluation before any plan, with the variables of the tree's [config.Root].
func New(tree *config.Tree) *Evaluation {
	e := &Evaluation{tree: tree}
	e.root = &module{evaluation: e, tree: tree}
	e.work.startQuestion()
	return e
}

// WithPlan starts an evaluation in which resources have their planned values.
func WithPlan(tree *config.Tree, plan Plan) *Evaluation {
	e := New(tree)
	e.hasPlan, e.plan, e.instances = true, plan, make(map[string]*instance, len(plan.Instances))
	for _, planned := range plan.Instances {
		if found := e.locate(planned.Address()); found != nil {
			found.planned = planned
			e.instances[planned.Address()] = found
			put(&found.module.instances, found.block, append(found.module.instances[found.block], found))
		}
	}
	return e
}

// locate returns the place of an instance in the source, or nil if the source lacks its block.
func (e *Evaluation) locate(text string) *instance {
	if found := e.instances[text]; found != nil {
		return found
	}
	address, module := addrs.Parse(text), e.root
	for _, call := range address.Module {
		node := module.tree.Children[call.Name]
		if node == nil || node.Module == nil {
			return nil
		}
		module = module.child(node, call.Key)
	}
	if block := module.tree.Module.Resources[address.Block]; block != nil {
		return &instance{module: module, block: block, key: address.Key}
	}
	return nil
}

// Problems returns what could not be read or evaluated so far, the problems of the tree included.
// If there are any, the answers may be incomplete.
func (e *Evaluation) Problems() []config.Problem {
	problems := slices.Concat(e.tree.Problems(), e.problems)
	if e.work.everExceeded {
		problems = append(problems, config.Problem{Position: config.Position{File: e.tree.Module.Dir}, Summary: stepLimit.Text})
	}
	return problems
}

func (e *Evaluation) report(problems ...config.Problem) {
	for _, problem := range problems {
		if !slices.Contains(e.problems, problem) {
			e.problems = append(e.problems, problem)
		}
	}
}

// mayReadFiles is false for a plan that was made elsewhere, or earlier. A saved plan does not hold the files.
func (e *Evaluation) mayReadFiles() bool {
	return !e.hasPlan || e.tree.Root.JustPlanned || e.paths != nil
}

// lacksShortCircuit reports whether false && unknown was unknown during the plan, as it is before Terraform 1.12.
func (e *Evaluation) lacksShortCircuit() bool {
	return e.plan.AsPlanned && semver.Compare("v"+e.plan.TerraformVersion, "v1.12.0") < 0
}

// template returns nil for a template with an error, and reports it.
func (e *Evaluation) template(path, content string) hclsyntax.Expression {
	return e.templates.Get(content, func() hclsyntax.Expression {
		template, problems := config.ParseTemplate(path, []byte(content))
		e.report(problems...)
		return template
	})
}

// givenTo returns the value that the run gives a variable of the root, or cty.NilVal.
func (e *Evaluation) givenTo(variable *config.Variable) cty.Value {
	// Paths are only sought in the run that plans, which also knows the ephemeral variables.
	if !e.hasPlan || e.paths != nil {
		given, isGiven := e.given.Get(func() map[string]cty.Value {
			given, problems := e.tree.Root.GivenVariables(e.tree.Module)
			e.report(problems...)
			return given
		})[variable.Name]
		if !isGiven {
			return cty.NilVal
		}
		return attachUnknown(given)
	}
	// For an ephemeral variable a plan holds the default, whatever the run gave it.
	values := e.plan.Variables
	isInPlan := values != cty.NilVal && values.Type().IsObjectType() && values.Type().HasAttribute(variable.Name)
	if isInPlan && !variable.Ephemeral {
		if given := values.GetAttr(variable.Name); given.IsKnown() {
			return attachUnknown(given)
		}
	}
	if variable.Default != cty.NilVal && variable.Default.IsNull() {
		return unknownUnlinked
	}
	return cty.DynamicVal.Mark(&origin{read: &attributeRead{}})
}

// MissingVariables returns the sorted names of the root's variables that have no default, and get no value.
// It leaves out those that seem to be secrets, which are rightly given only to a plan.
func (e *Evaluation) MissingVariables() (names []string) {
	for name, variable := range config.InOrder(e.tree.Module.Variables) {
		if variable.Default == cty.NilVal && !variable.SeemsSecret() && e.givenTo(variable) == cty.NilVal {
			names = append(names, name)
		}
	}
	return names
}

// SecretVariables returns the values that the run gives the root's sensitive and ephemeral variables, or else their
// defaults.
func (e *Evaluation) SecretVariables() (values []cty.Value) {
	for _, name := range slices.Sorted(maps.Keys(e.tree.Module.Variables)) {
		variable := e.tree.Module.Variables[name]
		if !variable.Sensitive && !variable.Ephemeral {
			continue
		}
		// A value that does not fit the type is a secret all the same.
		if given := e.givenTo(variable); given != cty.NilVal {
			values = append(values, withoutAnyOrigin(given))
		} else if variable.Default != cty.NilVal {
			values = append(values, variable.Default)
		}
	}
	return values
}

// Variable returns what a variable of the root holds, given the value in a plan, which is as the user gave it.
// Maps are objects, and lists and sets are tuples, as elsewhere in a plan.
func Variable(variable *config.Variable, given cty.Value) cty.Value {
	if variable.Ephemeral {
		return cty.DynamicVal
	}
	return asPlanned(typed(variable, attachUnknown(given)).value)
}

// Backend returns the settings in the root's backend or cloud block. Nested blocks are tuples of objects.
func (e *Evaluation) Backend() map[string]cty.Value {
	if e.tree.Module.Backend == nil {
		return nil
	}
	e.work.startQuestion()
	return asPlanned(evaluateBody(e.root.scope(), e.tree.Module.Backend.Body)).AsValueMap()
}

// Source evaluates the source and the version of a module's call, which may use variables and locals in OpenTofu and
// from Terraform 1.15 on. The version is empty if there is none, and both are if either is not known.
func (e *Evaluation) Source(node *config.Tree) (source, version string) {
	e.work.startQuestion()
	caller := e.anyInstance(node.Parent).scope()
	source, _ = textOf(caller.argument(node.Call.Expression("source")))
	if expr := node.Call.Expression("version"); expr != nil && source != "" {
		constraint, err := convert.Convert(withoutAnyOrigin(caller.argument(expr)), cty.String)
		if err != nil || !constraint.IsKnown() {
			return "", ""
		}
		version, _ = textOf(constraint)
	}
	return source, version
}

// anyInstance returns the module with unknown keys at every level that has keys.
func (e *Evaluation) anyInstance(node *config.Tree) *module {
	if node.Parent == nil {
		return e.root
	}
	key := addrs.Key{}
	if node.Call.IsRepeated() {
		key = addrs.AnyKey
	}
	return e.anyInstance(node.Parent).child(node, key)
}

// instancesOf returns the instances of a module. One with an unknown key stands for those that are not known.
func (e *Evaluation) instancesOf(node *config.Tree) []*module {
	if node.Parent == nil {
		return []*module{e.root}
	}
	var instances []*module
	for _, parent := range e.instancesOf(node.Parent) {
		keys := parent.expand(node.Call.Block).keys
		if !e.work.spend(len(keys) * stepsPerInstance) {
			return []*module{e.anyInstance(node)}
		}
		for _, key := range keys {
			instances = append(instances, parent.child(node, key))
		}
	}
	return instances
}

// Instance is one instance of a block, with its arguments.
type Instance struct {
	// Address is that of the provider, module or resource. It has the key [*] where count or for_each is not known.
	Address string
	// Arguments is an object, in which nested blocks are tuples. Any part may be unknown, and may be a secret.
	Arguments cty.Value
	// Readiness is that of the least ready argument.
	Readiness Readiness
}

// Arguments evaluates a provider, resource, provisioner or module block of a module, in each of its instances.
// For a module block, node is the caller or the called module.
func (e *Evaluation) Arguments(node *config.Tree, block config.Block) (instances []Instance) {
	e.work.startQuestion()
	if node.Call != nil && node.Call.Body == block.Body {
		node = node.Parent
	}
	address, owner := node.Module.OwnerOf(block)
	if address == "" {
		return nil
	}
	body := block.Arguments()
	for _, module := range e.instancesOf(node) {
		expanded, prefix := module.expand(owner), addrs.Within(module.address(), address)
		for _, key := range expanded.keys {
			inner, found := module.scopeOf(owner, key), Instance{Address: prefix + key.String()}
			if self := e.instances[found.Address]; self != nil && owner.Body != block.Body {
				inner = inner.bind("self", self.value(""))
			}
			arguments := evaluateBody(inner, body)
			found.Arguments, found.Readiness = asPlanned(arguments), traitsOf(arguments, expanded.over).readiness
			instances = append(instances, found)
		}
	}
	return instances
}

// Block returns the block that declares an instance, or nil if the source lacks it or has a problem in its module.
func (e *Evaluation) Block(address string) *config.Resource {
	if found := e.locate(address); found != nil && len(found.module.tree.Module.Problems) == 0 {
		return found.block
	}
	return nil
}

// argumentOf returns the values that the source gives an argument of an instance, given as a path with dots through its
// nested blocks. Without a [Evaluation.Block], that may be anything.
func (e *Evaluation) argumentOf(address, argument string) []cty.Value {
	e.work.startQuestion()
	if e.Block(address) == nil {
		return []cty.Value{unknownFromAny}
	}
	return e.locate(address).arguments(strings.Split(argument, "."))
}

// Origins follows an argument of an instance back to other instances.
func (e *Evaluation) Origins(address, argument string) Origins {
	var c collector
	for _, value := range e.argumentOf(address, argument) {
		c.add(value)
	}
	if e.work.exceeded {
		c.found.Possible = []string{Anywhere}
	}
	c.found.Possible = fewAddresses(c.found.Possible)
	return c.found
}

// Configured reports whether the source gives an argument of an instance a value other than null, or has a nested block
// of that name.
func (e *Evaluation) Configured(address, argument string) (configured, known bool) {
	known = true
	for _, value := range e.argumentOf(address, argument) {
		if e.plan.Sketch != nil && withoutOrigin(value).RawEquals(cty.EmptyTupleVal) {
			// A test writes nested blocks that are left out as a plan has them.
			continue
		}
		isSet, isKnown := isConfigured(value)
		if isSet {
			return true, true
		}
		known = known && isKnown
	}
	return false, known
}

func (e *Evaluation) sketchVariables() map[string]cty.Value {
	return e.references.Get(func() map[string]cty.Value {
		variables := e.plan.Sketch.References(func(address string, attributes cty.Value) cty.Value {
			if instance := e.instances[address]; instance != nil {
				return instance.track(attributes)
			}
			return attachUnknown(attributes)
		})
		// A test writes unknown for a value that is set, and computed for one that is left to the provider.
		variables["unknown"] = amend(unknownFromAny, func(o *origin) { o.notNull = true })
		variables["computed"] = null
		return variables
	})
}

// Paths returns, sorted, what the root may read beside its modules: whatever file, templatefile, fileset and their kin
// can name, in templates too, and each argument that is built from path.module or its kin, or that leads out of the
// root's folder. It evaluates the whole configuration.
func (e *Evaluation) Paths() []Path {
	return e.findPaths(nil)
}

func (e *Evaluation) findPaths(cache *PathCache) []Path {
	// It starts afresh, since nothing was recorded of what earlier questions evaluated.
	finder := newPathFinder(e.tree, map[string]Path{})
	finder.validation = newPathFinder(e.tree, finder.found)
	finder.cache, finder.validation.cache = cache, cache
	for node := range e.tree.All() {
		if node.Module == nil {
			continue
		}
		instances := finder.evaluation.instancesOf(node)
		if len(instances) == 0 {
			finder.validation.searchModule(finder.validation.evaluation.anyInstance(node))
		}
		for _, module := range instances {
			finder.searchModule(module)
		}
	}
	e.report(finder.evaluation.problems...)
	if finder.evaluation.work.everExceeded {
		e.work.everExceeded = true
		finder.note(pathpattern.AnyText, config.Position{File: e.tree.Module.Dir})
	}
	return finder.sorted()
}
