package ruletest

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
)

func isModuleAddress(text string) bool {
	address := addrs.Parse(text)
	isInvalid := func(call addrs.Call) bool { return !hclsyntax.ValidIdentifier(call.Name) || call.Key == addrs.AnyKey }
	return address.Block == "" && address.String() == text && !slices.ContainsFunc(address.Module, isInvalid)
}

// child returns a member of an object, and makes it if need be.
func child(parent object, name string) object {
	if parent[name] == nil {
		parent[name] = object{}
	}
	return parent[name].(object)
}

func appendTo(parent object, name string, element object) {
	list, _ := parent[name].([]object)
	parent[name] = append(list, element)
}

// module returns the configuration of a module. One that has no block of its own is a local module.
func (s *sketcher) module(address string) object {
	module := s.root
	for _, call := range addrs.Parse(address).Module {
		module = child(callIn(module, call.Name), "module")
	}
	return module
}

func callIn(module object, name string) object {
	call := child(child(module, "module_calls"), name)
	call["source"] = cmp.Or[any](call["source"], "./"+name)
	return call
}

// readObject keeps the marks and unknown parts, which [hclfile.Arguments.Value] does not allow. It returns null if the
// argument is not set.
func readObject(args *hclfile.Arguments, name string) cty.Value {
	null := cty.NullVal(cty.DynamicPseudoType)
	if args.Attributes[name] == nil {
		return null
	}
	value, diags := args.Attributes[name].Expr.Value(args.Context)
	if args.Diags = append(args.Diags, diags...); diags.HasErrors() {
		return null
	}
	if !value.IsKnown() || !value.IsNull() && !isObject(value) {
		args.Reject(name, "must be an object whose attributes are named")
		return null
	}
	return value
}

// copyStrings copies the string arguments that are set, each to the member that names gives it.
func copyStrings(args *hclfile.Arguments, target object, names map[string]string) {
	for argument, member := range names {
		if text := ""; args.Read(argument, "a string", &text) {
			target[member] = text
		}
	}
}

func (s *sketcher) addModuleCall(block *hcl.Block) {
	s.decode(block, hclfile.Schema("source", "version", "arguments"), func(args *hclfile.Arguments, module string, _ hcl.Blocks) {
		s.claim(block, addrs.Within(module, "module."+block.Labels[0]))
		call := callIn(s.module(module), block.Labels[0])
		call["expressions"] = expressions(readObject(args, "arguments"))
		copyStrings(args, call, map[string]string{"source": "source", "version": "version_constraint"})
	})
}

func (s *sketcher) addProvider(block *hcl.Block) {
	s.decode(
		block,
		hclfile.Schema("source", "alias", "version", "version_constraint", "arguments"),
		func(args *hclfile.Arguments, module string, _ hcl.Blocks) {
			name := block.Labels[0]
			provider := object{
				"name": name, "full_name": impliedSource(name), "module_address": addrs.WithoutKeys(module),
				"expressions": expressions(readObject(args, "arguments")),
			}
			copyStrings(
				args,
				provider,
				map[string]string{
					"source":             "full_name",
					"alias":              "alias",
					"version":            "sketched_version",
					"version_constraint": "version_constraint",
				},
			)
			if alias, _ := provider["alias"].(string); alias != "" {
				name += "." + alias
			}
			s.claim(block, addrs.Within(module, "provider."+name))
			s.module(module)
			s.providers[addrs.Within(addrs.WithoutKeys(module), name)] = provider
		},
	)
}

// impliedSource is the source that Terraform gives a provider of which nothing else is said.
func impliedSource(name string) string {
	if name == "terraform" {
		return "terraform.io/builtin/terraform"
	}
	return "hashicorp/" + name
}

func (s *sketcher) addDeclaration(block *hcl.Block) {
	s.decode(block, hclfile.Schema("description", "sensitive"), func(args *hclfile.Arguments, module string, _ hcl.Blocks) {
		s.claim(block, addrs.Within(module, block.Type+"."+block.Labels[0]))
		declaration, sensitive := child(child(s.module(module), block.Type+"s"), block.Labels[0]), false
		args.Read("sensitive", "true or false", &sensitive)
		declaration["sensitive"] = sensitive
		copyStrings(args, declaration, map[string]string{"description": "description"})
	})
}

func (s *sketcher) provisioner(block *hcl.Block) object {
	content, diags := block.Body.Content(hclfile.Schema("when", "arguments"))
	args := &hclfile.Arguments{Attributes: content.Attributes, Context: s.context, Diags: diags}
	when := "create"
	hclfile.Choose(args, "when", &when, "create", "destroy")
	provisioner := object{
		"type":          block.Labels[0],
		"sketched_when": when,
		"expressions":   expressions(readObject(args, "arguments")),
	}
	s.diags = append(s.diags, args.Diags...)
	return provisioner
}
