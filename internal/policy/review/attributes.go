package review

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/expr"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// reading is an attribute of ours that an expression reads of an object.
type reading struct {
	in     *input
	object object
	read   *expr.Selection
}

// attributeValues gives each attribute that package policy defines its value: those of the variable resource, and
// those of self in each mode that is not an instance's.
var attributeValues = map[string]map[string]func(reading) cty.Value{
	expr.Resource: {
		"address":            func(r reading) cty.Value { return cty.StringVal(r.object.resource.Address) },
		"type":               func(r reading) cty.Value { return cty.StringVal(r.object.resource.Type) },
		"name":               func(r reading) cty.Value { return cty.StringVal(r.object.resource.Name) },
		"module":             func(r reading) cty.Value { return cty.StringVal(r.object.resource.Module) },
		"mode":               func(r reading) cty.Value { return cty.StringVal(r.object.resource.Mode) },
		"provider":           reading.providerSource,
		"actions":            reading.actions,
		"module_source":      reading.enclosingSource,
		"module_sources":     reading.enclosingSources,
		"provider_alias":     reading.providerAlias,
		"provider_arguments": reading.providerArguments,
	},
	policy.ModuleMode: {
		"source":    func(r reading) cty.Value { return r.in.source.moduleSource(r.object.module) },
		"version":   func(r reading) cty.Value { return r.in.source.moduleVersion(r.object.module) },
		"arguments": func(r reading) cty.Value { return r.in.source.moduleArguments(r.object.module) },
	},
	policy.ProviderMode: {
		"source":             reading.providerSource,
		"alias":              reading.providerAlias,
		"arguments":          reading.providerArguments,
		"version":            func(r reading) cty.Value { return r.in.source.providerVersion(r.object.provider) },
		"version_constraint": func(r reading) cty.Value { return stringOr(r.object.provider.VersionConstraint, expr.Null) },
	},
	policy.ProvisionerMode: {
		"when":          func(r reading) cty.Value { return r.object.provisioner.when() },
		"instances":     func(r reading) cty.Value { return cty.NumberIntVal(r.in.instancesOf(r.object.resource.Address)) },
		"resource_type": func(r reading) cty.Value { return cty.StringVal(r.object.provisioner.resourceType) },
		"arguments": func(r reading) cty.Value {
			return r.in.source.provisionerArguments(r.object.resource.Module, r.object.provisioner)
		},
	},
	policy.VariableMode: declarationValues,
	policy.OutputMode:   declarationValues,
	policy.PlanMode: {
		"terraform_version": func(r reading) cty.Value { return stringOr(r.in.plan.TerraformVersion, unknownString) },
		"root":              func(r reading) cty.Value { return stringOr(r.in.facts.Root, unknownString) },
		"workspace":         func(r reading) cty.Value { return stringOr(r.in.facts.Workspace, unknownString) },
		"destroy":           func(r reading) cty.Value { return r.in.facts.Destroy.value() },
		"variables":         func(r reading) cty.Value { return r.in.source.variables() },
	},
}

var declarationValues = map[string]func(reading) cty.Value{
	"description": func(r reading) cty.Value { return cty.StringVal(r.object.declaration.Description) },
	"sensitive":   func(r reading) cty.Value { return cty.BoolVal(r.object.declaration.Sensitive) },
}

// readAttributes returns the selected ones of an entry in [attributeValues].
func readAttributes(owner string, read *expr.Selection, o object, in *input) map[string]cty.Value {
	values := map[string]cty.Value{}
	for name, value := range attributeValues[owner] {
		if read.Has(name) {
			values[name] = value(reading{in, o, read.Attribute(name)})
		}
	}
	return values
}

func (r reading) providerSource() cty.Value {
	return cty.StringVal(string(r.object.resource.Provider))
}

func (r reading) actions() cty.Value {
	var values []cty.Value
	for _, name := range r.object.resource.ActionNames() {
		values = append(values, cty.StringVal(name))
	}
	return cty.TupleVal(values)
}

// enclosingSource is unknown for a resource whose module call has been removed.
func (r reading) enclosingSource() cty.Value {
	if r.object.resource.Module == "" {
		return cty.StringVal("")
	}
	if module := r.in.plan.Configuration().Module(r.object.resource.Module); module != nil {
		return r.in.source.moduleSource(module)
	}
	return unknownString
}

// enclosingSources starts with the outermost. It is unknown where enclosingSource is.
func (r reading) enclosingSources() cty.Value {
	module := r.in.plan.Configuration().Module(r.object.resource.Module)
	if module == nil && r.object.resource.Module != "" {
		return cty.DynamicVal
	}
	var sources []cty.Value
	for ; module != nil && module.Parent != nil; module = module.Parent {
		sources = slices.Insert(sources, 0, r.in.source.moduleSource(module))
	}
	return cty.TupleVal(sources)
}

// providerConfig returns nil for what has no provider, and for a resource whose block has been removed.
func (r reading) providerConfig() *plan.ProviderConfig {
	if r.object.provider != nil {
		return r.object.provider
	}
	if block := r.in.plan.Configuration().Block(r.object.resource.Address); block != nil {
		return block.Provider
	}
	return nil
}

func (r reading) providerAlias() cty.Value {
	if provider := r.providerConfig(); provider != nil {
		return stringOr(provider.Alias, expr.Null)
	}
	return cty.DynamicVal
}

func (r reading) providerArguments() cty.Value {
	return r.in.source.providerArguments(r.providerConfig(), r.read)
}

var unknownString = cty.UnknownVal(cty.String)

func stringOr(text string, ifEmpty cty.Value) cty.Value {
	if text == "" {
		return ifEmpty
	}
	return cty.StringVal(text)
}
