package config

import (
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// Module is what one product reads in one folder, with override files merged in.
type Module struct {
	Dir string
	// Files names the files that the product reads, in order. Ignored names those that only the other product reads.
	Files, Ignored []string
	// Digest is that of the function [Digest], when the folder was read. A module from a saved plan has none.
	Digest string
	// Problems holds the first error of each file that has one. The other fields may then be incomplete.
	Problems []Problem

	// Backend is the backend or cloud block, or nil.
	Backend *Backend
	// Encrypted is whether it configures OpenTofu's encryption.
	Encrypted bool
	// RequiredProviders is keyed by local name.
	RequiredProviders map[string]*ProviderRequirement
	// Providers is keyed by local name, followed by a dot and the alias if there is one.
	Providers map[string]*Provider
	Variables map[string]*Variable
	Outputs   map[string]*Output
	Locals    map[string]*hclsyntax.Attribute
	Calls     map[string]*Call
	// Resources is keyed by [Resource.Address]. It includes the data sources of check blocks.
	Resources map[string]*Resource
	// Removed holds the removed blocks that have provisioners.
	Removed []*Removed

	// others holds the check, import and removed blocks, and those of kinds that we do not know.
	others []*hclsyntax.Block
	// searched holds the result of findRemoteStates, which all the roots that call the module share.
	searched struct {
		sync.Once
		remoteStates []*remoteStateBlock
	}
}

func (m *Module) remoteStates() []*remoteStateBlock {
	m.searched.Do(func() { m.searched.remoteStates = m.findRemoteStates() })
	return m.searched.remoteStates
}

// Block is what all declarations have.
type Block struct {
	Position
	Body *hclsyntax.Body
}

// Backend is a backend block, or a cloud block, whose Type is "cloud".
type Backend struct {
	Block
	Type string
}

// UsesVariables reports whether a setting refers to anything, as OpenTofu allows.
func (b *Backend) UsesVariables() (found bool) {
	eachExpression(b.Body, func(expr hclsyntax.Expression) { found = found || len(expr.Variables()) > 0 })
	return found
}

// ProviderRequirement is an entry of required_providers. Source and Version are as written, or empty.
type ProviderRequirement struct {
	Position
	Source, Version string
}

// Provider is a provider block.
type Provider struct {
	Block
	// Version is the constraint that old configurations give here.
	Name, Alias, Version string
}

// Variable is a variable block.
type Variable struct {
	Block
	Name, Description string
	// Each of these is true unless it is absent or plainly false.
	Sensitive, Ephemeral, Const bool
	// Default is cty.NilVal if there is none.
	Default cty.Value
	// Type is cty.DynamicPseudoType if there is none.
	Type cty.Type

	optionalDefaults *typeexpr.Defaults
	refusesNull      bool
}

// Output is an output block.
type Output struct {
	Block
	Name, Description    string
	Sensitive, Ephemeral bool
}

// Call is a module block. Its source and version may be computed, so they are in [Tree].
type Call struct {
	Block
	Name string
}

// Resource is a resource, data, ephemeral or action block.
type Resource struct {
	Block
	Mode, Type, Name string
	// Address is as in "aws_vpc.main" or "data.aws_ami.base", without the module.
	Address string
	// ProviderName is the local name of its provider. ProviderAlias is empty for the default configuration.
	ProviderName, ProviderAlias string
	Provisioners                []*Provisioner
	// DependsOn holds the addresses in depends_on, without instance keys.
	DependsOn []string
}

// Provisioner is a provisioner block.
type Provisioner struct {
	Block
	// When is "create" or "destroy".
	Type, When string
}

// Removed is a removed block, whose provisioners run when the resource is destroyed.
type Removed struct {
	Block
	// From is the resource's address, from this module on.
	From         string
	Provisioners []*Provisioner
}

// NeedsInit reports whether the module has a backend, a module call or a provider to install. In doubt, it has.
func (m *Module) NeedsInit() bool {
	if m.Backend != nil || len(m.Calls) > 0 || len(m.RequiredProviders) > 0 || len(m.Providers) > 0 || len(m.Problems) > 0 {
		return true
	}
	for _, resource := range m.Resources {
		if !strings.HasPrefix(resource.Type, "terraform_") {
			return true
		}
	}
	return false
}

// runsRemotely reports whether plans may be made in HCP Terraform, or in a service like it.
func (m *Module) runsRemotely() bool {
	return m.Backend != nil && (m.Backend.Type == "cloud" || m.Backend.Type == "remote")
}

// EphemeralVariables returns the sorted names of the variables that a saved plan does not keep.
func (m *Module) EphemeralVariables() (names []string) {
	for name, variable := range inOrder(m.Variables) {
		if variable.Ephemeral {
			names = append(names, name)
		}
	}
	return names
}
