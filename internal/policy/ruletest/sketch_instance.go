package ruletest

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
)

// instance is a resource, data or action block of a test.
type instance struct {
	block           *hcl.Block
	address, module string
	mode            string
	// provider is a local name, perhaps with an alias.
	provider      string
	actions       []string
	before, after cty.Value
	writeOnly     []string
	// config is the block in the configuration, which the instances of a block share.
	config object
	// attributes are the arguments, of which after is evaluated once every instance is known.
	attributes hcl.Attributes
}

// arguments returns the one expression that stands for all of the instance's configuration.
func (i *instance) arguments() hclsyntax.Expression {
	writeOnly := map[string]cty.Value{}
	for _, name := range i.writeOnly {
		writeOnly[name] = cty.True
	}
	all := &hclsyntax.FunctionCallExpr{
		Name: "merge",
		Args: []hclsyntax.Expression{&hclsyntax.LiteralValueExpr{Val: cty.ObjectVal(writeOnly)}},
	}
	given := cmp.Or(i.attributes["after"], i.attributes["before"])
	switch {
	case given == nil:
		return all
	case len(writeOnly) == 0:
		return given.Expr.(hclsyntax.Expression)
	}
	all.Args = slices.Insert(all.Args, 0, given.Expr.(hclsyntax.Expression))
	return all
}

// actionLists are those that Terraform gives a resource, by the word that a test may use for each.
var actionLists = map[string][]string{
	"create": {"create"}, "update": {"update"}, "delete": {"delete"}, "forget": {"forget"}, "read": {"read"}, "no-op": {"no-op"},
	"replace": {"delete", "create"},
}

func (s *sketcher) addInstance(block *hcl.Block) {
	schema, kind := hclfile.Schema("key", "provider", "after"), block.Labels[0]
	i := &instance{block: block, address: kind + "." + block.Labels[1], mode: block.Type}
	switch block.Type {
	case "resource":
		i.mode = addrs.Managed
		schema = hclfile.Schema("key", "provider", "before", "after", "actions", "write_only")
		schema.Blocks = []hcl.BlockHeaderSchema{{Type: "provisioner", LabelNames: []string{"type"}}}
	default:
		i.address = block.Type + "." + i.address
	}
	s.decode(block, schema, func(args *hclfile.Arguments, module string, provisioners hcl.Blocks) {
		i.config = s.blockIn(s.module(module), i)
		for _, provisioner := range provisioners {
			appendTo(i.config, "provisioners", s.provisioner(provisioner))
		}
		i.module = module
		i.address = addrs.Within(module, i.address) + readKey(args)
		s.claim(block, i.address)
		i.provider, _, _ = strings.Cut(kind, "_")
		args.Read("provider", `a string, such as "aws.east"`, &i.provider)
		args.Read("write_only", "a list of strings", &i.writeOnly)
		i.before = readObject(args, "before")
		if !i.before.IsWhollyKnown() {
			args.Reject("before", "must be known, as a state is")
		}
		i.actions = readActions(args)
		i.attributes = args.Attributes
	})
	s.instances = append(s.instances, i)
}

func (s *sketcher) blockIn(module object, i *instance) object {
	member := "resources"
	if i.mode == addrs.Action {
		member = "actions"
	}
	blocks, _ := module[member].([]object)
	if at := slices.IndexFunc(blocks, func(block object) bool { return block["address"] == i.address }); at >= 0 {
		return blocks[at]
	}
	block := object{"address": i.address, "mode": i.mode, "type": i.block.Labels[0], "name": i.block.Labels[1]}
	appendTo(module, member, block)
	return block
}

func readKey(args *hclfile.Arguments) string {
	key, isSet := args.Value("key")
	if index := uint(0); isSet && key.Type() != cty.String && (key.Type() != cty.Number || !hclfile.StoreValue(key, &index)) {
		args.Reject("key", "must be a string or a whole number")
	} else if isSet {
		return "[" + string(hclwrite.TokensForValue(key).Bytes()) + "]"
	}
	return ""
}

// readActions returns nil if the values are to decide.
func readActions(args *hclfile.Arguments) []string {
	names := hclfile.Strings[string](args, "actions", func(name string) error {
		if actionLists[name] == nil {
			return errors.New(
				"is not " + hclfile.Alternatives(name, []string{"create", "update", "delete", "replace", "forget", "no-op"}))
		}
		return nil
	})
	switch joined := strings.Join(names, " "); {
	case len(names) == 1:
		return actionLists[joined]
	case len(names) > 1 && joined != "delete create" && joined != "create delete":
		args.Reject("actions", "must be one action, or create and delete in either order")
	}
	return names
}

// inferActions fills in what the test leaves to be inferred. An object that stays has the same value on both sides,
// unless both are given.
func (i *instance) inferActions() {
	switch hasBefore, hasAfter := !i.before.IsNull(), !i.after.IsNull(); {
	case len(i.actions) > 0:
	case i.mode == addrs.Data && i.after.IsWhollyKnown():
		i.actions = actionLists["no-op"]
	case i.mode == addrs.Data:
		i.actions = actionLists["read"]
	case hasBefore && hasAfter:
		i.actions = actionLists["update"]
	case hasBefore:
		i.actions = actionLists["delete"]
	default:
		i.actions = actionLists["create"]
	}
	given := cty.EmptyObjectVal
	for _, value := range []cty.Value{i.before, i.after} {
		if !value.IsNull() {
			given = value
		}
	}
	side := func(value cty.Value, exists bool) cty.Value {
		switch {
		case !exists:
			return cty.NullVal(cty.DynamicPseudoType)
		case value.IsNull():
			return given
		}
		return value
	}
	only := strings.Join(i.actions, " ")
	i.before = side(i.before, only != "create" && only != "read")
	i.after = side(i.after, only != "delete" && only != "forget")
}

// changes returns the entries of resource_changes and of action_invocations.
func (s *sketcher) changes() (changes, invocations []object) {
	for _, i := range s.instances {
		entry := object{
			"address":       i.address,
			"type":          i.block.Labels[0],
			"name":          i.block.Labels[1],
			"provider_name": s.providerOf(i),
		}
		before, _, beforeSensitive := encode(i.before)
		after, unknown, sensitive := encode(i.after)
		if i.mode == addrs.Action {
			entry["config_values"], entry["config_unknown"], entry["config_sensitive"] = after, unknown, sensitive
			invocations = append(invocations, entry)
			continue
		}
		entry["mode"], entry["module_address"] = i.mode, i.module
		entry["change"] = object{
			"actions": i.actions, "before": before, "after": after,
			"after_unknown": unknown, "before_sensitive": beforeSensitive, "after_sensitive": sensitive,
		}
		changes = append(changes, entry)
	}
	return changes, invocations
}

// providerOf ties an instance to the provider block of its module or else of the root module, and returns the
// provider's source.
func (s *sketcher) providerOf(i *instance) any {
	key := addrs.Within(addrs.WithoutKeys(i.module), i.provider)
	if s.providers[key] == nil {
		key = i.provider
	}
	provider, isDeclared := s.providers[key].(object)
	if !isDeclared && strings.Contains(i.provider, ".") {
		s.diags = append(s.diags,
			hclfile.BlockProblem(i.block, "Unknown provider", "The test has no provider block for %q.", i.provider))
	}
	i.config["provider_config_key"] = key
	return cmp.Or[any](provider["full_name"], impliedSource(i.provider))
}
