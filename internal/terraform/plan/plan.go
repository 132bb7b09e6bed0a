// Package plan reads the JSON form of a Terraform or OpenTofu plan into one inventory of resources.
//
// [Parse] validates a plan in one pass, and refuses one in which a rule could miss something. Attribute values stay
// undecoded until a rule asks for them, and come with their [Sensitive] marks. HashiCorp's terraform-json is not used,
// because it decodes every value, and accepts a state as a plan.
//
// No error of this package quotes its input. [Plan.Secrets] makes any other text fit to show.
package plan

import (
	"bytes"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/graph"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/once"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan/secrets"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/planfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/rawjson"
)

// Plan is one plan that did not fail. It is safe for concurrent use, and must not be copied.
type Plan struct {
	// Parts says which of the fields and methods are filled in. The others are empty.
	Parts            Parts
	TerraformVersion string
	// Incomplete is set if Terraform says that it left something out, as after -target.
	// OpenTofu, and Terraform before 1.8, never say so.
	Incomplete bool
	// Options is nil unless [Plan.CheckSaved] has read them.
	Options *planfile.Options
	// Origin must be set before the secrets are first used.
	Origin secrets.Origin
	// Resources holds each entry of resource_changes, and then each object that only the prior state has.
	Resources []*Resource
	// Drift holds the changes that were made outside Terraform since the last apply.
	Drift []*Resource
	// ActionInvocations holds each run of an action block that an apply would make.
	ActionInvocations []*Resource
	// Outputs holds the root module's outputs by name, unchanged ones too.
	Outputs map[string]*Change
	Checks  []Check

	// sections holds the members of the JSON's top object.
	sections     map[string]rawjson.Value
	variables    map[string]variableJSON
	priorOutputs map[string]planfile.Output

	// Few reviews need these.
	configuration once.Value[*Configuration]
	dependents    once.Value[graph.Graph[string]]
	secrets       once.Value[*secrets.Set]
}

// Lacks returns those of the needed parts that the plan does not have. A configuration that cannot be decoded is
// lacking.
func (p *Plan) Lacks(needed Parts) Parts {
	lacking := needed &^ p.Parts
	if needed&p.Parts&PartConfiguration != 0 && len(p.Configuration().Modules) == 0 {
		lacking |= PartConfiguration
	}
	return lacking
}

// Summary returns the counts and both lists, which hold no value.
func (p *Plan) Summary() result.PlanChanges {
	return result.PlanChanges{
		Changes:          p.Changes(),
		ChangedResources: p.ChangedResources(),
		DriftedResources: p.DriftedResources(),
	}
}

// Changes counts what the plan does. An action that we do not know counts as an update.
func (p *Plan) Changes() result.Changes {
	changes := result.Changes{Invoke: len(p.ActionInvocations)}
	for _, resource := range p.Resources {
		resource.count(&changes)
	}
	for _, output := range p.Outputs {
		if output.Does != 0 {
			changes.Outputs++
		}
	}
	return changes
}

// ChangedResources lists the resources and invocations that are a reason to apply the plan.
func (p *Plan) ChangedResources() (changed []result.ResourceChange) {
	for _, resource := range p.Resources {
		if resource.NeedsApply() {
			changed = append(changed, resource.summary())
		}
	}
	for _, invocation := range p.ActionInvocations {
		changed = append(changed, invocation.summary())
	}
	return changed
}

// DriftedResources lists the resources that changed outside Terraform.
func (p *Plan) DriftedResources() (drifted []result.ResourceChange) {
	for _, resource := range p.Drift {
		summary := resource.summary()
		summary.Attributes = resource.changedAttributes()
		drifted = append(drifted, summary)
	}
	return drifted
}

// Configuration is empty if the plan lacks it. See [Plan.Lacks].
func (p *Plan) Configuration() *Configuration {
	return p.configuration.Get(func() *Configuration {
		c := &Configuration{modules: map[string]*Module{}, blocks: map[string]*Block{}}
		var encoded configurationJSON
		if p.sections["configuration"].Decode(&encoded) && encoded.Root != nil {
			c.addModule(&Module{}, encoded.Root, c.addProviders(encoded.Providers))
		}
		return c
	})
}

// ConfiguredProviders returns those that the configuration names, without decoding the rest of it.
func (p *Plan) ConfiguredProviders() (providers []addrs.Provider) {
	for _, config := range p.sections["configuration"].Member("provider_config").Members() {
		providers = append(providers, addrs.ParseProvider(config.Member("full_name").Text()))
	}
	return providers
}

// Dependents returns the blocks that the configuration shows to wait for a block, however indirectly.
// It adds to [Resource.DependsOn], which after -refresh=false is that of the last apply. It cannot replace it:
// the JSON leaves out locals, and variables and outputs are not followed.
func (p *Plan) Dependents(blocks ...string) map[string]bool {
	dependents := p.dependents.Get(p.Configuration().dependents)
	return graph.Set(graph.Reach(dependents.Next, blocks...))
}

// Variables returns an object with the root module's variables as they were given, before their types applied. One that
// the plan declares but does not hold is unknown. Without the declarations, every value counts as sensitive.
func (p *Plan) Variables() cty.Value {
	values, declared := map[string]cty.Value{}, p.declaredVariables()
	for name := range declared {
		values[name] = cty.DynamicVal
	}
	for name, variable := range p.variables {
		values[name] = variable.Value.Cty(nil, nil)
		if declared[name].Sensitive || declared == nil {
			values[name] = values[name].Mark(Sensitive)
		}
	}
	return cty.ObjectVal(values)
}

// declaredVariables decodes the root module's variable blocks, and no more of the configuration.
func (p *Plan) declaredVariables() (declared map[string]declarationJSON) {
	if !p.sections["configuration"].Member("root_module").Member("variables").Decode(&declared) {
		return nil
	}
	return declared
}

// CertainVariable takes an unmarked value from [Plan.Variables]. It returns that value if no declaration could change
// it, and otherwise an unknown one. The JSON does not have a variable's type, nor its nullable or ephemeral.
func (p *Plan) CertainVariable(name string, given cty.Value) cty.Value {
	fallback := cty.NullVal(cty.DynamicPseudoType)
	if declared := p.declaredVariables()[name].Default; declared != nil {
		fallback = declared.Cty(nil, nil)
	}
	switch {
	case !given.IsWhollyKnown() || given.IsNull() || given.RawEquals(fallback):
		// For an ephemeral variable a plan holds the default, whatever the run gave it.
	case given.Type().IsPrimitiveType() && given.Type() == fallback.Type():
		// The default has been converted to the variable's type.
		return given
	case isPlainText(given) || given.Type().IsTupleType() && isSetOfPlainTexts(given.AsValueSlice()):
		return given
	}
	return cty.DynamicVal
}

// isPlainText reports whether a value is a string that no type can turn into something else.
func isPlainText(value cty.Value) bool {
	_, notNumber := convert.Convert(value, cty.Number)
	_, notBool := convert.Convert(value, cty.Bool)
	return value.Type() == cty.String && notNumber != nil && notBool != nil
}

// isSetOfPlainTexts reports whether a set would keep the elements as they are.
func isSetOfPlainTexts(elements []cty.Value) bool {
	for i, element := range elements {
		if !isPlainText(element) || i > 0 && elements[i-1].AsString() >= element.AsString() {
			return false
		}
	}
	return true
}

// SensitiveVariables returns the names of the root module's variables that are declared sensitive.
func (p *Plan) SensitiveVariables() map[string]bool {
	names := map[string]bool{}
	for name, variable := range p.declaredVariables() {
		if variable.Sensitive {
			names[name] = true
		}
	}
	return names
}

// Sections returns the members of the JSON's top object, or nil if the plan was not read from JSON.
// The values have no marks, and the caller must not change the map.
func (p *Plan) Sections() map[string]rawjson.Value {
	return p.sections
}

// CheckSaved takes the file of which p is the JSON form, and sets p.Options if it can. It returns [ErrErrored] for
// a plan that failed, which Terraform 1.5 saves without saying so in the JSON.
func (p *Plan) CheckSaved(path string) (err error) {
	p.Origin.File = path
	p.Options, err = planfile.Read(path, (*planfile.File).Options)
	switch {
	case p.sections["errored"] != nil:
		return nil
	case err == nil && p.Options.Errored:
		return ErrErrored
	}
	return err
}

// showsError reports whether a plan of Terraform 1.5, whose JSON has no "errored", failed on a precondition or a
// postcondition. That is only a warning in a plan that refreshes or destroys, so it must also create or update
// something.
func (p *Plan) showsError() bool {
	return p.sections["errored"] == nil &&
		slices.ContainsFunc(p.Checks, func(check Check) bool { return check.Failed && check.Kind != CheckBlock }) &&
		slices.ContainsFunc(p.Resources, func(r *Resource) bool { return r.Does.Any(Create | Update) })
}

// Secrets returns every value that the plan calls sensitive anywhere: in a resource, an invocation, an output,
// or a variable of any module. It adds those that have lost their marks in another state, or in an earlier apply.
func (p *Plan) Secrets() *secrets.Set {
	return p.secrets.Get(func() *secrets.Set { return secrets.InPlan(p.forSecrets) })
}

// Redact is [secrets.Set.Redact] with the plan's own secrets.
func (p *Plan) Redact(value cty.Value) cty.Value {
	return p.Secrets().Redact(value)
}

func (p *Plan) forSecrets() secrets.Plan {
	described := secrets.Plan{
		Resources: make([]secrets.Resource, 0, len(p.Resources)+len(p.ActionInvocations)),
		Declared:  p.declaredSecrets(),
		Given:     p.sensitiveVariables(),
		Outputs:   map[string]secrets.Change{},
		Messages:  map[string][]string{},
		Origin:    p.Origin,
		References: func(address string) map[string][]string {
			if block := p.Configuration().Block(address); block != nil {
				return block.Arguments.referencesByName()
			}
			return nil
		},
	}
	for _, r := range slices.Concat(p.Resources, p.ActionInvocations) {
		described.Resources = append(described.Resources, r.forSecrets())
	}
	for _, r := range p.Drift {
		described.Drift = append(described.Drift, r.forSecrets())
	}
	for name, o := range p.Outputs {
		described.Outputs[name] = secrets.Change{Before: o.before, After: o.after, Sensitive: o.SensitiveMask()}
	}
	for _, check := range p.Checks {
		block := addrs.WithoutKeys(check.Address)
		described.Messages[block] = append(described.Messages[block], check.Problems...)
	}
	for _, value := range p.Variables().AsValueMap() {
		if !value.IsMarked() {
			described.Public = append(described.Public, value)
		}
	}
	return described
}

// declaredSecrets returns what the sensitive variables and outputs of every module are known to hold.
func (p *Plan) declaredSecrets() (values []cty.Value) {
	for _, output := range p.priorOutputs {
		if output.Sensitive {
			values = append(values, output.Value.Cty(nil, nil))
		}
	}
	if !p.mayDeclareSecrets() {
		return values
	}
	for _, m := range p.Configuration().Modules {
		for _, variable := range m.Variables {
			if variable.Sensitive {
				values = append(append(values, variable.Default), p.givenTo(m, variable.Name)...)
			}
		}
		for _, output := range m.Outputs {
			if output.Sensitive {
				values = append(values, p.constantsBehind(m, output.Expression)...)
			}
		}
	}
	return values
}

// sensitiveVariables returns the values of those of the root.
func (p *Plan) sensitiveVariables() (values []cty.Value) {
	if !p.mayDeclareSecrets() {
		return nil
	}
	for _, m := range p.Configuration().Modules {
		for _, variable := range m.Variables {
			if variable.Sensitive && m.Parent == nil {
				values = append(values, p.givenTo(m, variable.Name)...)
			}
		}
	}
	return values
}

// mayDeclareSecrets saves decoding the configuration, since most declare nothing sensitive.
func (p *Plan) mayDeclareSecrets() bool {
	return bytes.Contains(p.sections["configuration"], []byte(`"sensitive"`))
}

// givenTo returns the values that the plan shows to reach a module's variable.
func (p *Plan) givenTo(m *Module, variable string) []cty.Value {
	if m.Parent == nil {
		return []cty.Value{p.variables[variable].Value.Cty(nil, nil)}
	}
	return p.constantsBehind(m.Parent, m.Arguments[variable])
}

// constantsBehind returns the value of an expression in a module, and that of a variable if it refers to nothing else.
func (p *Plan) constantsBehind(m *Module, e *Expression) []cty.Value {
	if e == nil {
		return nil
	}
	if len(e.References) == 1 {
		if name, isVariable := strings.CutPrefix(e.References[0], "var."); isVariable {
			return append(p.givenTo(m, name), e.Value())
		}
	}
	return []cty.Value{e.Value()}
}
