package config

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/once"
)

// Module is what one product reads in one folder, with override files merged in.
type Module struct {
	Dir string
	// Files names the files that the product reads, in order. Ignored names those that only the other product reads.
	Files, Ignored []string
	// Problems holds the first error of each file that has one. The other fields may then be incomplete.
	Problems []Problem

	// Backend is the backend or cloud block, or nil.
	Backend *Backend
	// Encrypted is whether it configures OpenTofu's encryption.
	Encrypted bool
	// RequiredProviders is keyed by local name.
	RequiredProviders map[string]*ProviderRequirement
	// Providers is keyed by local name, followed by a dot and the alias if there is one.
	Providers map[string]*Block
	Variables map[string]*Variable
	Outputs   map[string]*Output
	Locals    map[string]*hclsyntax.Attribute
	Calls     map[string]*Call
	// Resources is keyed by [Resource.Address]. It includes the data sources of check blocks.
	Resources map[string]*Resource
	// Removed holds the removed blocks that have provisioners.
	Removed []*Removed
	// Others holds the check, import and removed blocks, and those of kinds that we do not know.
	Others []*hclsyntax.Block

	// All the roots that call the module share these.
	remoteStates once.Value[[]*RemoteState]
	owners       once.Value[map[*hclsyntax.Body]owner]
}

// NeedsInit reports whether the module has a backend, a module call or a provider to install. In doubt, it has.
func (m *Module) NeedsInit() bool {
	if m.Backend != nil || len(m.Calls)+len(m.RequiredProviders)+len(m.Providers)+len(m.Problems) > 0 {
		return true
	}
	for _, resource := range m.Resources {
		if !strings.HasPrefix(resource.Type, "terraform_") {
			return true
		}
	}
	return false
}

// RunsRemotely reports whether plans may be made in HCP Terraform, or in a service like it.
func (m *Module) RunsRemotely() bool {
	return m.Backend != nil && (m.Backend.Type == "cloud" || m.Backend.Type == "remote")
}

// EphemeralVariables returns the sorted names of the variables that a saved plan does not keep.
func (m *Module) EphemeralVariables() (names []string) {
	for name, variable := range InOrder(m.Variables) {
		if variable.Ephemeral {
			names = append(names, name)
		}
	}
	return names
}

// RemoteStates returns the module's blocks that read a state, in the order of their names.
func (m *Module) RemoteStates() []*RemoteState {
	return m.remoteStates.Get(func() []*RemoteState { return findRemoteStates(m) })
}

type owner struct {
	address string
	block   Block
}

// OwnerOf returns a provisioner's resource, and any other provider, resource or module block itself.
// The address is within the module, and empty for any other block.
func (m *Module) OwnerOf(block Block) (address string, _ Block) {
	found := m.owners.Get(func() map[*hclsyntax.Body]owner {
		owners := map[*hclsyntax.Body]owner{}
		add := func(address string, block Block, provisioners []*Provisioner) {
			owners[block.Body] = owner{address, block}
			for _, provisioner := range provisioners {
				owners[provisioner.Body] = owner{address, block}
			}
		}
		for key, provider := range m.Providers {
			add("provider."+key, *provider, nil)
		}
		for name, call := range m.Calls {
			add("module."+name, call.Block, nil)
		}
		for address, resource := range m.Resources {
			add(address, resource.Block, resource.Provisioners)
		}
		for _, removed := range m.Removed {
			add(removed.From, removed.Block, removed.Provisioners)
		}
		return owners
	})[block.Body]
	return found.address, found.block
}

// eachExpression visits every expression of the module.
func (m *Module) eachExpression(visit func(hclsyntax.Expression)) {
	for _, local := range m.Locals {
		visit(local.Expr)
	}
	bodies := slices.Concat(bodiesOf(m.Variables), bodiesOf(m.Outputs), bodiesOf(m.Calls), bodiesOf(m.Providers),
		bodiesOf(m.Resources))
	for _, block := range m.Others {
		bodies = append(bodies, block.Body)
	}
	for _, body := range bodies {
		eachExpression(body, visit)
	}
}

func bodiesOf[T declared](blocks map[string]T) (bodies []*hclsyntax.Body) {
	for _, block := range blocks {
		bodies = append(bodies, block.declaration().Body)
	}
	return bodies
}

// ReadsWorkspace reports whether any expression refers to the name of the workspace.
func (m *Module) ReadsWorkspace() (found bool) {
	m.eachExpression(func(expr hclsyntax.Expression) {
		eachReference(expr, func(reference hcl.Traversal) {
			isProduct := reference.RootName() == "terraform" || reference.RootName() == "tofu"
			found = found || isProduct && StepName(reference, 1) == "workspace"
		})
	})
	return found
}

// HasSyntax reports whether any node of any expression matches. It leaves out the sources of module calls.
func (m *Module) HasSyntax(matches func(hclsyntax.Node) bool) (found bool) {
	sources := map[hclsyntax.Expression]bool{}
	for _, call := range m.Calls {
		if source := call.Expression("source"); constantString(source) != "" {
			sources[source] = true
		}
	}
	search := func(expr hclsyntax.Expression) {
		if !found && !sources[expr] {
			_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
				found = found || matches(node)
				return nil
			})
		}
	}
	if m.eachExpression(search); m.Backend != nil {
		eachExpression(m.Backend.Body, search)
	}
	return found
}
