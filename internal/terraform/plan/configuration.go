package plan

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/graph"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/rawjson"
)

// Configuration is what the JSON of a plan says of the .tf files. That leaves out locals, dynamic blocks, function
// calls, the text of templates, lifecycle blocks, ephemeral resources and all positions. No address has instance keys.
type Configuration struct {
	// Modules holds the root module and then the calls, each before those inside it.
	Modules   []*Module
	Providers []*ProviderConfig

	modules map[string]*Module
	blocks  map[string]*Block
}

// Module is the root module, or a module call and its module.
type Module struct {
	// Address is empty for the root module, which has only blocks, variables and outputs.
	Address string
	Name    string
	Parent  *Module
	// Source and VersionConstraint are as written. Either is empty if it is not set or not constant.
	Source            string
	VersionConstraint string
	// IsDynamic is set if the source or the version is an expression that the plan does not evaluate.
	IsDynamic bool
	Body

	Blocks    []*Block
	Variables []*Declaration
	Outputs   []*Declaration
}

// Body is what resources and module calls have in common. Its references are relative to the enclosing module.
type Body struct {
	Arguments      Arguments
	Count, ForEach *Expression
	DependsOn      []string
}

// Block is a resource, data or action block.
type Block struct {
	Address          string
	Mode, Type, Name string
	Module           *Module
	// Provider is nil if the plan does not say, as before Terraform 1.2 for a provider that a module inherits.
	Provider     *ProviderConfig
	Provisioners []Provisioner
	Body
}

// Provisioner is a provisioner block.
type Provisioner struct {
	Type string
	// When is empty but in a sketch, since Terraform's JSON does not say.
	When      string
	Arguments Arguments
}

// ProviderConfig is a provider block, or the empty configuration that Terraform implies without one.
type ProviderConfig struct {
	// Address is such as "provider.aws" or "module.m.provider.aws.east".
	Address           string
	Name, Alias       string
	Source            addrs.Provider
	VersionConstraint string
	// Version is empty but in a sketch, since Terraform's JSON does not say.
	Version string
	// Module is the address of the module that has the block.
	Module    string
	Arguments Arguments
}

// Declaration is a variable or an output.
type Declaration struct {
	// Address is such as "var.name" or "module.m.output.name".
	Address     string
	Name        string
	Description string
	Sensitive   bool
	Module      *Module
	// Default is a variable's, and null if it has none. It is marked if the variable is sensitive.
	Default cty.Value
	// Expression is an output's.
	Expression *Expression
}

// Block returns the block that declares an instance, or nil.
func (c *Configuration) Block(address string) *Block {
	return c.blocks[addrs.WithoutKeys(address)]
}

// Module returns the call that makes a module instance, or nil. The empty address gives the root module.
func (c *Configuration) Module(address string) *Module {
	return c.modules[addrs.WithoutKeys(address)]
}

// Prefix is what comes before the address of an object in the module.
func (m *Module) Prefix() string {
	return addrs.Within(m.Address, "")
}

// A module has two nodes in the graph of dependents: its prefix, followed by one of these.
const moduleStart, moduleEnd = "<start>", "<end>"

// dependents has an edge from each block to those that directly wait for it.
func (c *Configuration) dependents() graph.Graph[string] {
	g := graph.Graph[string]{}
	// place puts the nodes from first to last inside a module, and after all that their body names.
	// It relies on the plan listing each reference also without its attributes.
	place := func(m *Module, first, last string, body Body) {
		prefix := m.Prefix()
		g.Add(prefix+moduleStart, first)
		g.Add(last, prefix+moduleEnd)
		for _, address := range body.DependsOn {
			address = addrs.WithoutKeys(address)
			if parsed := addrs.Parse(address); len(parsed.Module) == 1 && parsed.Block == "" {
				address = addrs.Within(address, moduleEnd)
			}
			g.Add(prefix+address, first)
		}
		repetition := slices.Concat(body.Count.AllReferences(), body.ForEach.AllReferences())
		for _, reference := range append(repetition, body.Arguments.AllReferences()...) {
			g.Add(prefix+reference, first)
		}
	}
	for _, m := range c.Modules {
		if m.Parent != nil {
			// Only the resources that use an input wait for it, so the call's arguments are left out.
			call := Body{Count: m.Count, ForEach: m.ForEach, DependsOn: m.DependsOn}
			place(m.Parent, m.Prefix()+moduleStart, m.Prefix()+moduleEnd, call)
		}
		for _, block := range m.Blocks {
			place(m, block.Address, block.Address, block.Body)
		}
	}
	return g
}

func (c *Configuration) addProviders(encoded map[string]providerJSON) map[string]*ProviderConfig {
	byKey := map[string]*ProviderConfig{}
	for _, key := range slices.Sorted(maps.Keys(encoded)) {
		provider := encoded[key]
		block := strings.TrimSuffix("provider."+provider.Name+"."+provider.Alias, ".")
		byKey[key] = &ProviderConfig{
			Address:           addrs.Within(provider.Module, block),
			Name:              provider.Name,
			Alias:             provider.Alias,
			Source:            addrs.ParseProvider(cmp.Or(provider.FullName, provider.Name)),
			VersionConstraint: provider.VersionConstraint,
			Version:           provider.Version,
			Module:            provider.Module,
			Arguments:         readArguments(provider.Expressions),
		}
		c.Providers = append(c.Providers, byKey[key])
	}
	return byKey
}

func (c *Configuration) addModule(m *Module, encoded *moduleJSON, providers map[string]*ProviderConfig) {
	c.Modules = append(c.Modules, m)
	c.modules[m.Address] = m
	for _, entry := range slices.Concat(encoded.Resources, encoded.Actions) {
		block := &Block{
			Address: m.Prefix() + entry.Address,
			Mode:    cmp.Or(entry.Mode, addrs.Action), Type: entry.Type, Name: entry.Name,
			Module: m, Provider: providers[entry.ProviderKey], Body: entry.body(),
		}
		if block.Mode == addrs.Action {
			block.Address = m.Prefix() + addrs.Resource{Mode: addrs.Action, Type: entry.Type, Name: entry.Name}.String()
		}
		for _, provisioner := range entry.Provisioners {
			block.Provisioners = append(block.Provisioners, Provisioner{
				Type: provisioner.Type, When: provisioner.When, Arguments: readArguments(provisioner.Expressions),
			})
		}
		m.Blocks = append(m.Blocks, block)
		c.blocks[block.Address] = block
	}
	m.Variables = declarations(m, "var.", encoded.Variables)
	m.Outputs = declarations(m, "output.", encoded.Outputs)
	for _, name := range slices.Sorted(maps.Keys(encoded.Calls)) {
		call := encoded.Calls[name]
		child := &Module{Address: m.Prefix() + "module." + name, Name: name, Parent: m, Body: call.body()}
		child.Source = constantText(call.Source)
		child.VersionConstraint = constantText(call.Version)
		child.IsDynamic = child.Source == "" || child.VersionConstraint == "" && call.Version.Member("references") != nil
		c.addModule(child, &call.Module, providers)
	}
}

// constantText reads a module's source or version, which is a string in most versions and an expression in some.
func constantText(encoded rawjson.Value) string {
	return cmp.Or(encoded.Text(), encoded.Member("constant_value").Text())
}

func declarations(m *Module, kind string, encoded map[string]declarationJSON) (all []*Declaration) {
	for _, name := range slices.Sorted(maps.Keys(encoded)) {
		entry := encoded[name]
		declaration := &Declaration{
			Address: m.Prefix() + kind + name, Name: name, Module: m,
			Description: entry.Description, Sensitive: entry.Sensitive,
			Default: entry.Default.Cty(nil, nil), Expression: readExpression(entry.Expression),
		}
		if entry.Sensitive {
			declaration.Default = declaration.Default.Mark(Sensitive)
		}
		all = append(all, declaration)
	}
	return all
}
