package rules

import (
	"regexp"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// This file gives the attributes that come from the configuration. What neither the JSON nor the source tells is unknown.

// rootVariables returns what the variables hold, where a plan has only what they were given.
func (r *review) rootVariables() cty.Value {
	if r.facts.Links != nil {
		return r.plan.Variables()
	}
	values, root := r.plan.Variables().AsValueMap(), r.sourceModule("")
	for name, value := range values {
		given, marks := value.Unmark()
		if root != nil && root.Module.Variables[name] != nil {
			values[name] = root.Module.Variables[name].FromPlan(given).WithMarks(marks)
		} else {
			values[name] = r.plan.CertainVariable(name, given).WithMarks(marks)
		}
	}
	return cty.ObjectVal(values)
}

// enclosingSource is unknown for a resource whose module call has been removed.
func (s *subject) enclosingSource() cty.Value {
	if s.Module == "" {
		return emptyString
	}
	if module := s.plan.Configuration().Module(s.Module); module != nil {
		return s.moduleSource(module)
	}
	return cty.UnknownVal(cty.String)
}

// credentialsInSource matches the places in a module's address where Terraform takes a password, a token or a key.
var credentialsInSource = regexp.MustCompile(`(?i)https?://[^/]*@|://[^/]*:[^/]*@|[?&][\w-]*(key|token|secret|sig|password)[\w-]*=`)

func (s *subject) moduleSource(module *plan.Module) cty.Value {
	address := module.Source
	if address == "" {
		if node := s.sourceModule(module.Address); node != nil {
			address, _ = s.finder().Source(node)
		}
	}
	if credentialsInSource.MatchString(address) {
		return cty.StringVal(address).Mark(plan.Sensitive)
	}
	return stringOr(address, cty.UnknownVal(cty.String))
}

func (s *subject) moduleVersion() cty.Value {
	if module := s.block.module; !module.IsDynamic || module.VersionConstraint != "" {
		return stringOr(module.VersionConstraint, null)
	}
	if node := s.sourceModule(s.Address); node != nil {
		if address, version := s.finder().Source(node); address != "" {
			return stringOr(version, null)
		}
	}
	return cty.DynamicVal
}

// providerConfig returns nil for what has no provider, and for a resource whose block has been removed.
func (s *subject) providerConfig() *plan.ProviderConfig {
	if s.Mode == providerMode {
		return s.block.provider
	}
	if block := s.plan.Configuration().Block(s.Address); block != nil {
		return block.Provider
	}
	return nil
}

func (s *subject) providerAlias() cty.Value {
	if provider := s.providerConfig(); provider != nil {
		return stringOr(provider.Alias, null)
	}
	return cty.DynamicVal
}

// providerVersion is the one in the lock file, and null for the provider that is built into Terraform.
func (s *subject) providerVersion() cty.Value {
	if strings.HasPrefix(string(s.Provider), "terraform.io/builtin/") {
		return null
	}
	if tree := s.source(); tree != nil {
		for address, version := range tree.LockedVersions() {
			if plan.ParseProvider(address) == s.Provider {
				return cty.StringVal(version)
			}
		}
	}
	return stringOr(s.block.provider.Version, cty.UnknownVal(cty.String))
}

func (s *subject) provisionerWhen() cty.Value {
	if declared := s.block.provisioner.inSource; declared != nil {
		return cty.StringVal(declared.When)
	}
	return stringOr(s.block.provisioner.When, cty.UnknownVal(cty.String))
}

// A plan does not say which arguments of a block are secrets, so all of them count as sensitive.

func (s *subject) moduleArguments() cty.Value {
	if node := s.sourceModule(s.Address); node != nil {
		return s.evaluatedArguments(node.Parent, node.Call.Block, s.block.module.Arguments)
	}
	return s.block.module.Arguments.Value().Mark(plan.Sensitive)
}

func (s *subject) provisionerArguments() cty.Value {
	declared := s.block.provisioner
	if declared.inSource != nil {
		return s.evaluatedArguments(s.sourceModule(s.Module), declared.inSource.Block, declared.Arguments)
	}
	return declared.Arguments.Value().Mark(plan.Sensitive)
}

func (s *subject) providerArguments() cty.Value {
	provider := s.providerConfig()
	if provider == nil {
		return cty.DynamicVal.Mark(plan.Sensitive)
	}
	if arguments, isInSource := s.providerArgumentsInSource(provider); isInSource {
		return arguments
	}
	if s.facts.Links != nil {
		return provider.Arguments.Value().Mark(plan.Sensitive)
	}
	// The JSON leaves out dynamic blocks, so whatever it does not list may still be set.
	if s.read.whole {
		return cty.DynamicVal.Mark(plan.Sensitive)
	}
	values := map[string]cty.Value{}
	for name := range s.read.parts {
		values[name] = cty.DynamicVal
		if listed := provider.Arguments[name]; listed != nil {
			values[name] = listed.Value()
		}
	}
	return cty.ObjectVal(values).Mark(plan.Sensitive)
}

func (r *review) providerArgumentsInSource(provider *plan.ProviderConfig) (cty.Value, bool) {
	if arguments, isKept := r.argumentsByProvider.Load(provider); isKept {
		return arguments.(cty.Value), true
	}
	node := r.sourceModule(provider.Module)
	if node == nil {
		return cty.NilVal, false
	}
	arguments := provider.Arguments.Value().Mark(plan.Sensitive)
	if declared := node.Module.Providers[providerKey(provider)]; declared != nil {
		arguments = r.evaluatedArguments(node, declared.Block, provider.Arguments)
	}
	r.argumentsByProvider.Store(provider, arguments)
	return arguments, true
}

// evaluatedArguments returns what all instances of a block agree on. A block without instances has only its constants.
func (r *review) evaluatedArguments(node *config.Tree, block config.Block, constants plan.Arguments) cty.Value {
	common := constants.Value()
	for i, instance := range r.finder().Arguments(node, block) {
		arguments, _ := instance.Arguments.UnmarkDeep()
		if i == 0 {
			common = arguments
		} else {
			common = agreement(common, arguments)
		}
	}
	return common.Mark(plan.Sensitive)
}

// agreement is unknown wherever two values differ.
func agreement(a, b cty.Value) cty.Value {
	if a.RawEquals(b) {
		return a
	}
	isObject := func(value cty.Value) bool { return value.IsKnown() && !value.IsNull() && value.Type().IsObjectType() }
	if !isObject(a) || !isObject(b) || a.LengthInt() != b.LengthInt() {
		return cty.DynamicVal
	}
	values := a.AsValueMap()
	for name, value := range values {
		if !b.Type().HasAttribute(name) {
			return cty.DynamicVal
		}
		values[name] = agreement(value, b.GetAttr(name))
	}
	return cty.ObjectVal(values)
}
