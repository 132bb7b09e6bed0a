package review

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/once"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/expr"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/review/links"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/eval"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// source answers from a plan's .tf files where they are at hand, and else from its JSON. What neither tells is unknown.
// It reads the files when they are first needed, and is safe for concurrent use.
type source struct {
	plan *plan.Plan
	// read and sketch are [Facts.Source] and [Facts.Sketch].
	read   func() (*config.Tree, error)
	sketch *eval.Sketch

	loaded        once.Value[*config.Tree]
	linkFinder    once.Value[*links.Finder]
	rootVariables once.Value[cty.Value]
	providers     once.Map[*plan.ProviderConfig, cty.Value]
	workingDir    once.Value[string]
}

func newSource(p *plan.Plan, facts Facts) *source {
	return &source{plan: p, read: facts.Source, sketch: facts.Sketch}
}

// isSketch reports whether the plan was written by hand for a test, so that its resources may lack attributes.
func (s *source) isSketch() bool {
	return s.sketch != nil
}

// lacks returns which of the needed parts the plan does not have. A sketch leaves out only what is empty.
func (s *source) lacks(needed plan.Parts) plan.Parts {
	if s.isSketch() {
		needed &^= plan.PartConfiguration | plan.PartVariables
	}
	return s.plan.Lacks(needed)
}

// tree returns nil if there are no files, or they cannot be read.
func (s *source) tree() *config.Tree {
	if s.read == nil {
		return nil
	}
	tree, err := s.loaded.Try(s.read)
	if err != nil {
		return nil
	}
	return tree
}

// readError says why files that should be there cannot be read.
func (s *source) readError() (err error) {
	if s.read != nil {
		_, err = s.loaded.Try(s.read)
	}
	return err
}

func (s *source) finder() *links.Finder {
	return s.linkFinder.Get(func() *links.Finder {
		if s.isSketch() {
			return links.OfSketch(s.plan, s.sketch)
		}
		return links.New(s.plan, s.tree())
	})
}

// module returns nil if the files of that module are not at hand, or not all of them are understood.
func (s *source) module(address string) *config.Tree {
	node, _ := s.tree().Find(address)
	if node == nil || node.Module == nil || len(node.Module.Problems) > 0 {
		return nil
	}
	return node
}

// variables returns what the root's variables hold, where a plan has only what they were given.
func (s *source) variables() cty.Value {
	if s.isSketch() {
		return s.plan.Variables()
	}
	return s.rootVariables.Get(func() cty.Value {
		values, root := s.plan.Variables().AsValueMap(), s.module("")
		for name, value := range values {
			given, marks := value.Unmark()
			if root != nil && root.Module.Variables[name] != nil {
				values[name] = eval.Variable(root.Module.Variables[name], given).WithMarks(marks)
			} else {
				values[name] = s.plan.CertainVariable(name, given).WithMarks(marks)
			}
		}
		return cty.ObjectVal(values)
	})
}

// credentialsInSource matches the places in a module's address where Terraform takes a password, a token or a key.
var credentialsInSource = regexp.MustCompile(
	`(?i)https?://[^/]*@|://[^/]*:[^/]*@|[?&][\w-]*(key|token|secret|sig|password)[\w-]*=`)

func (s *source) moduleSource(module *plan.Module) cty.Value {
	address := module.Source
	if address == "" {
		if node := s.module(module.Address); node != nil {
			address, _ = s.finder().Source(node)
		}
	}
	if credentialsInSource.MatchString(address) {
		return cty.StringVal(address).Mark(plan.Sensitive)
	}
	return stringOr(address, unknownString)
}

func (s *source) moduleVersion(module *plan.Module) cty.Value {
	if !module.IsDynamic || module.VersionConstraint != "" {
		return stringOr(module.VersionConstraint, expr.Null)
	}
	if node := s.module(module.Address); node != nil {
		if address, version := s.finder().Source(node); address != "" {
			return stringOr(version, expr.Null)
		}
	}
	return cty.DynamicVal
}

// providerVersion is the one in the lock file, and null for the provider that is built into Terraform.
func (s *source) providerVersion(provider *plan.ProviderConfig) cty.Value {
	if strings.HasPrefix(string(provider.Source), "terraform.io/builtin/") {
		return expr.Null
	}
	if tree := s.tree(); tree != nil {
		for address, version := range tree.LockedVersions() {
			if addrs.ParseProvider(address) == provider.Source {
				return cty.StringVal(version)
			}
		}
	}
	return stringOr(provider.Version, unknownString)
}

// A plan does not say which arguments of a block are secrets, so all of them count as sensitive.

func (s *source) moduleArguments(module *plan.Module) cty.Value {
	if node := s.module(module.Address); node != nil {
		return s.evaluatedArguments(node.Parent, node.Call.Block, module.Arguments)
	}
	return module.Arguments.Value().Mark(plan.Sensitive)
}

func (s *source) provisionerArguments(module string, p *provisioner) cty.Value {
	if p.declared != nil {
		return s.evaluatedArguments(s.module(module), p.declared.Block, p.planned.Arguments)
	}
	return p.planned.Arguments.Value().Mark(plan.Sensitive)
}

// providerArguments takes nil for a configuration that has been removed.
func (s *source) providerArguments(provider *plan.ProviderConfig, read *expr.Selection) cty.Value {
	if provider == nil {
		return cty.DynamicVal.Mark(plan.Sensitive)
	}
	if arguments, isAtHand := s.declaredProviderArguments(provider); isAtHand {
		return arguments
	}
	if s.isSketch() {
		return provider.Arguments.Value().Mark(plan.Sensitive)
	}
	// The JSON leaves out dynamic blocks, so whatever it does not list may still be set.
	if read.Whole {
		return cty.DynamicVal.Mark(plan.Sensitive)
	}
	values := map[string]cty.Value{}
	for name := range read.Named {
		values[name] = cty.DynamicVal
		if listed := provider.Arguments[name]; listed != nil {
			values[name] = listed.Value()
		}
	}
	return cty.ObjectVal(values).Mark(plan.Sensitive)
}

func (s *source) declaredProviderArguments(provider *plan.ProviderConfig) (_ cty.Value, isAtHand bool) {
	node := s.module(provider.Module)
	if node == nil {
		return cty.NilVal, false
	}
	return s.providers.Get(provider, func() cty.Value {
		if declared := node.Module.Providers[providerKey(provider)]; declared != nil {
			return s.evaluatedArguments(node, *declared, provider.Arguments)
		}
		return provider.Arguments.Value().Mark(plan.Sensitive)
	}), true
}

// providerKey returns the key in [config.Module.Providers].
func providerKey(provider *plan.ProviderConfig) string {
	if provider.Alias == "" {
		return provider.Name
	}
	return provider.Name + "." + provider.Alias
}

// evaluatedArguments returns what all instances of a block agree on. A block without instances has only its constants.
func (s *source) evaluatedArguments(node *config.Tree, block config.Block, constants plan.Arguments) cty.Value {
	common := constants.Value()
	for i, instance := range s.finder().Arguments(node, block) {
		if i == 0 {
			common = instance.Arguments
		} else {
			common = agreement(common, instance.Arguments)
		}
	}
	return common.Mark(plan.Sensitive)
}

// agreement is unknown wherever two values differ.
func agreement(a, b cty.Value) cty.Value {
	if a.RawEquals(b) {
		return a
	}
	if !expr.IsObject(a) || !expr.IsObject(b) || a.LengthInt() != b.LengthInt() {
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

// provisioner is what the JSON and the files say of one. Either may lack it.
type provisioner struct {
	resourceType string
	planned      plan.Provisioner
	declared     *config.Provisioner
}

func (p *provisioner) when() cty.Value {
	if p.declared != nil {
		return cty.StringVal(p.declared.When)
	}
	return stringOr(p.planned.When, unknownString)
}

// provisioners gives each the address of its resource block.
func (s *source) provisioners() (objects []object) {
	for _, module := range s.plan.Configuration().Modules {
		for _, block := range module.Blocks {
			for i, planned := range block.Provisioners {
				found := &provisioner{resourceType: block.Type, planned: planned}
				if r := s.tree().Resource(block.Address); r != nil && len(r.Provisioners) == len(block.Provisioners) {
					found.declared = r.Provisioners[i]
				}
				resource := blockResource(policy.ProvisionerMode, module.Address, block.Address, block.Name)
				resource.Type = planned.Type
				if block.Provider != nil {
					resource.Provider = block.Provider.Source
				}
				objects = append(objects, object{resource: resource, provisioner: found})
			}
		}
	}
	return append(objects, s.removedProvisioners()...)
}

// removedProvisioners returns those of removed blocks, which the JSON leaves out.
func (s *source) removedProvisioners() (objects []object) {
	if s.tree() == nil {
		return nil
	}
	providers := map[string]addrs.Provider{}
	for _, resource := range s.plan.Resources {
		providers[resource.Type] = resource.Provider
	}
	for node := range s.tree().All() {
		if node.Module == nil {
			continue
		}
		for _, removed := range node.Module.Removed {
			from, address := addrs.ParseResource(addrs.Parse(removed.From).Block), addrs.Within(node.Address, removed.From)
			for _, declared := range removed.Provisioners {
				resource := blockResource(policy.ProvisionerMode, node.Address, address, from.Name)
				resource.Type, resource.Provider = declared.Type, providers[from.Type]
				found := &provisioner{resourceType: from.Type, declared: declared}
				objects = append(objects, object{resource: resource, provisioner: found})
			}
		}
	}
	return objects
}

// locate gives a finding the file and line of the object that it is about, if they are known.
func (s *source) locate(finding *result.Finding, o object) {
	position := s.position(o)
	if position.File == "" {
		return
	}
	// The folders of roots are free of symlinks.
	dir := s.workingDir.Get(func() string {
		dir, _ := os.Getwd()
		dir, _ = filepath.EvalSymlinks(dir)
		return dir
	})
	if relative, err := filepath.Rel(dir, position.File); err == nil && filepath.IsAbs(position.File) {
		position.File = relative
	}
	finding.ResourceFile, finding.ResourceLine = filepath.ToSlash(position.File), position.Line
}

// position returns where the user can change an object, or the zero position. For one in a module that init installs,
// that is the call in their own files.
func (s *source) position(o object) config.Position {
	node, rest := s.tree().Find(o.resource.Address)
	switch {
	case node == nil || o.resource.Mode == policy.PlanMode:
		return config.Position{}
	case o.resource.Address == policy.ThatFunction:
		if calls := s.tree().FunctionCalls(policy.ThatFunction); len(calls) == 1 {
			return calls[0]
		}
	case isInstalled(node) || rest == "" && node.Parent != nil:
		for isInstalled(node.Parent) {
			node = node.Parent
		}
		return node.Call.Position
	case o.provisioner != nil && o.provisioner.declared != nil:
		return o.provisioner.declared.Position
	case o.provider != nil && node.Module != nil:
		if declared := node.Module.Providers[providerKey(o.provider)]; declared != nil {
			return declared.Position
		}
		if required := node.Module.RequiredProviders[o.provider.Name]; required != nil {
			return required.Position
		}
	}
	position, _ := s.tree().Position(o.resource.Address)
	return position
}

func isInstalled(node *config.Tree) bool {
	return node.Parent != nil && node.LocalDir == ""
}
