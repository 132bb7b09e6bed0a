package config

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
)

// decodeModule parses those of a folder's files that the product reads.
func decodeModule(dir string, files []file, product Product) *Module {
	d := decoder{module: &Module{Dir: dir}}
	names := make([]string, len(files))
	for i, file := range files {
		names[i] = file.name
	}
	for _, file := range files {
		if !product.reads(file.name, names) {
			d.module.Ignored = append(d.module.Ignored, file.name)
			continue
		}
		d.module.Files = append(d.module.Files, file.name)
		if file.err != nil {
			d.module.Problems = append(d.module.Problems, Unreadable(filepath.Join(dir, file.name)))
			continue
		}
		body, problems := parseConfig(filepath.Join(dir, file.name), file.content)
		d.module.Problems = append(d.module.Problems, problems...)
		d.overriding = isOverrideFile(file.name)
		for _, block := range body.Blocks {
			d.add(block)
		}
	}
	return d.module
}

// decoder adds the blocks of files to a module.
type decoder struct {
	module *Module
	// overriding is set while the blocks come from an override file.
	overriding bool
}

func (d *decoder) problem(block *hclsyntax.Block, summary string) {
	where := PositionOf(block.TypeRange)
	if len(d.module.Problems) == 0 || d.module.Problems[len(d.module.Problems)-1].Position.File != where.File {
		d.module.Problems = append(d.module.Problems, Problem{Position: where, Summary: summary})
	}
}

func (d *decoder) add(block *hclsyntax.Block) {
	if labels, known := nestedBlocks[""][block.Type]; known && len(block.Labels) != labels || block.Body == nil {
		d.problem(block, "Invalid "+block.Type+" block")
		return
	}
	switch block.Type {
	case "terraform":
		d.addSettings(block.Body)
	case "locals":
		for name, local := range block.Body.Attributes {
			if d.module.Locals[name] != nil && !d.overriding {
				d.problem(block, "Duplicate local value")
			}
			put(&d.module.Locals, name, local)
		}
	case "variable":
		d.addVariable(block)
	case "output":
		declare(d, &d.module.Outputs, block.Labels[0], block, decodeOutput)
	case "module":
		declare(d, &d.module.Calls, block.Labels[0], block,
			func(declared Block, name string) *Call { return &Call{Block: declared, Name: name} })
	case "provider":
		key := block.Labels[0]
		if alias := constantString(expressionOf(block.Body, "alias")); alias != "" {
			key += "." + alias
		}
		declare(d, &d.module.Providers, key, block, func(declared Block, _ string) *Block { return &declared })
	case "resource":
		declare(d, &d.module.Resources, block.Labels[0]+"."+block.Labels[1], block, decodeResource)
	case addrs.Data, addrs.Ephemeral, addrs.Action:
		declare(d, &d.module.Resources, block.Type+"."+block.Labels[0]+"."+block.Labels[1], block, decodeResource)
	case "moved":
	default:
		d.addOther(block)
	}
}

func (d *decoder) addVariable(block *hclsyntax.Block) {
	name := block.Labels[0]
	earlier := d.module.Variables[name]
	declare(d, &d.module.Variables, name, block, decodeVariable)
	if earlier != nil {
		// An override replaces the type, but leaves the defaults of its optional attributes as they were.
		d.module.Variables[name].Defaults = earlier.Defaults
	}
}

func (d *decoder) addOther(block *hclsyntax.Block) {
	d.module.Others = append(d.module.Others, block)
	for _, nested := range block.Body.Blocks {
		if block.Type == "check" && nested.Type == addrs.Data {
			d.add(nested)
		}
	}
	if provisioners := decodeProvisioners(block.Body); block.Type == "removed" && len(provisioners) > 0 {
		d.module.Removed = append(d.module.Removed,
			&Removed{Block: blockOf(block), From: DottedName(expressionOf(block.Body, "from")), Provisioners: provisioners})
	}
}

func (d *decoder) addSettings(settings *hclsyntax.Body) {
	for _, block := range settings.Blocks {
		switch {
		case block.Body == nil:
		case block.Type == "cloud":
			d.setBackend(block, "cloud")
		case (block.Type == "backend" || block.Type == "state_store") && len(block.Labels) == 1:
			d.setBackend(block, block.Labels[0])
		case block.Type == "encryption":
			d.module.Encrypted = true
			d.module.Others = append(d.module.Others, block)
		case block.Type == "required_providers":
			for name, entry := range block.Body.Attributes {
				put(&d.module.RequiredProviders, name, decodeRequirement(entry))
			}
		}
	}
}

func (d *decoder) setBackend(block *hclsyntax.Block, backendType string) {
	if d.module.Backend != nil && !d.overriding {
		d.problem(block, "Duplicate backend configuration")
	}
	d.module.Backend = &Backend{Block: blockOf(block), Type: backendType}
}

func put[K comparable, V any](entries *map[K]V, key K, entry V) {
	if *entries == nil {
		*entries = map[K]V{}
	}
	(*entries)[key] = entry
}

// blockOf takes the names of the block's meta-arguments. A block that has any may also have an escaping block,
// whose content is moved up.
func blockOf(block *hclsyntax.Block, meta ...string) Block {
	found := Block{Position: PositionOf(block.TypeRange), Body: block.Body, meta: meta}
	for _, escaping := range block.Body.Blocks {
		if escaping.Type != "_" || meta == nil || escaping.Body == nil {
			continue
		}
		nameOf := func(name string) string {
			if slices.Contains(meta, name) {
				return escaped + name
			}
			return name
		}
		found.Body = Without(found.Body, "_")
		for name, attribute := range escaping.Body.Attributes {
			put((*map[string]*hclsyntax.Attribute)(&found.Body.Attributes), nameOf(name), attribute)
		}
		for _, nested := range escaping.Body.Blocks {
			found.Body.Blocks = append(found.Body.Blocks,
				&hclsyntax.Block{Type: nameOf(nested.Type), Labels: nested.Labels, Body: nested.Body})
		}
	}
	return found
}

var metaArguments = map[string][]string{
	"module": callMeta, "provider": providerMeta,
	"resource": resourceMeta, addrs.Data: resourceMeta, addrs.Ephemeral: resourceMeta, addrs.Action: resourceMeta,
}

// declare adds a block under its key, or merges it into the one that it overrides.
func declare[T declared](d *decoder, blocks *map[string]T, key string, block *hclsyntax.Block, decode func(Block, string) T) {
	merged := blockOf(block, metaArguments[block.Type]...)
	if earlier, found := (*blocks)[key]; found {
		if !d.overriding {
			d.problem(block, "Duplicate "+block.Type+" block")
			return
		}
		overriding := merged.Body
		merged = earlier.declaration()
		merged.Body = override(merged.Body, overriding)
	}
	put(blocks, key, decode(merged, key))
}

// override replaces attributes by name, and nested blocks by type. Only lifecycle is merged argument by argument.
func override(base, overriding *hclsyntax.Body) *hclsyntax.Body {
	merged := &hclsyntax.Body{
		Attributes: hclsyntax.Attributes{},
		Blocks:     slices.Clone(overriding.Blocks),
		SrcRange:   base.SrcRange,
	}
	maps.Copy(merged.Attributes, base.Attributes)
	for _, block := range overriding.Blocks {
		// In JSON, a nested block looks like an attribute.
		delete(merged.Attributes, GeneratedType(block))
	}
	maps.Copy(merged.Attributes, overriding.Attributes)
	for _, block := range base.Blocks {
		i := slices.IndexFunc(overriding.Blocks,
			func(other *hclsyntax.Block) bool { return GeneratedType(other) == GeneratedType(block) })
		switch {
		case i < 0 && overriding.Attributes[GeneratedType(block)] == nil:
			merged.Blocks = append(merged.Blocks, block)
		case i >= 0 && block.Type == "lifecycle":
			lifecycle := *block
			lifecycle.Body = overrideLifecycle(block.Body, overriding.Blocks[i].Body)
			merged.Blocks[i] = &lifecycle
		}
	}
	return merged
}

// overrideLifecycle keeps ignore_changes = all, and any list that is overridden by an empty one.
func overrideLifecycle(base, overriding *hclsyntax.Body) *hclsyntax.Body {
	const name = "ignore_changes"
	before := expressionOf(base, name)
	list, isList := expressionOf(overriding, name).(*hclsyntax.TupleConsExpr)
	if before != nil && (hcl.ExprAsKeyword(before) == "all" || isList && len(list.Exprs) == 0) {
		overriding = Without(overriding, name)
	}
	return override(base, overriding)
}

func decodeRequirement(entry *hclsyntax.Attribute) *ProviderRequirement {
	requirement := &ProviderRequirement{Position: PositionOf(entry.SrcRange)}
	object, isObject := entry.Expr.(*hclsyntax.ObjectConsExpr)
	if !isObject {
		requirement.version = entry.Expr
		return requirement
	}
	for _, item := range object.Items {
		switch DottedName(item.KeyExpr) {
		case "source":
			requirement.Source = constantString(item.ValueExpr)
		case "version":
			requirement.version = item.ValueExpr
		}
	}
	return requirement
}

func decodeVariable(block Block, name string) *Variable {
	variable := &Variable{
		Block:     block,
		Name:      name,
		Sensitive: isSwitchedOn(block.Body, "sensitive"),
		Ephemeral: isSwitchedOn(block.Body, "ephemeral"),
		Nullable:  block.Expression("nullable") == nil || isSwitchedOn(block.Body, "nullable"),
	}
	if expr := block.Expression("default"); expr != nil {
		variable.Default = constant(expr)
	}
	variable.Type, variable.Defaults = decodeType(block.Expression("type"))
	return variable
}

// decodeType gives cty.DynamicPseudoType for an expression that is nil or no type.
func decodeType(expr hclsyntax.Expression) (cty.Type, *typeexpr.Defaults) {
	if expr == nil {
		return cty.DynamicPseudoType, nil
	}
	switch DottedName(expr) {
	case "list":
		return cty.List(cty.DynamicPseudoType), nil
	case "map":
		return cty.Map(cty.DynamicPseudoType), nil
	}
	ty, defaults, _ := typeexpr.TypeConstraintWithDefaults(expr)
	return ty, defaults
}

func decodeOutput(block Block, _ string) *Output {
	output := &Output{Block: block, Sensitive: isSwitchedOn(block.Body, "sensitive")}
	output.Type, output.Defaults = decodeType(block.Expression("type"))
	return output
}

func decodeResource(block Block, address string) *Resource {
	parts := addrs.ParseResource(address)
	resource := &Resource{Block: block, Address: address, Mode: parts.Mode, Type: parts.Type}
	resource.Provisioners = decodeProvisioners(block.Body)
	resource.ProviderName, _, _ = strings.Cut(resource.Type, "_")
	if expr := block.Expression("provider"); expr != nil {
		resource.ProviderName, _, _ = strings.Cut(DottedName(expr), ".")
	}
	return resource
}

func decodeProvisioners(body *hclsyntax.Body) (provisioners []*Provisioner) {
	for _, block := range body.Blocks {
		if block.Type != "provisioner" || len(block.Labels) != 1 {
			continue
		}
		provisioner := &Provisioner{Block: blockOf(block, provisionerMeta...), Type: block.Labels[0], When: "create"}
		if DottedName(expressionOf(block.Body, "when")) == "destroy" {
			provisioner.When = "destroy"
		}
		provisioners = append(provisioners, provisioner)
	}
	return provisioners
}
