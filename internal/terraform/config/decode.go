package config

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
)

// decodeModule parses those of a folder's files that the product reads.
func decodeModule(dir string, files []file, product Product) *Module {
	d := decoder{Module: &Module{Dir: dir}}
	names := make([]string, len(files))
	for i, file := range files {
		names[i] = file.name
	}
	for _, file := range files {
		if !product.reads(file.name, names) {
			d.Ignored = append(d.Ignored, file.name)
			continue
		}
		d.Files = append(d.Files, file.name)
		if file.err != nil {
			d.Problems = append(d.Problems, unreadable(filepath.Join(dir, file.name)))
			continue
		}
		body, problems := parseConfig(filepath.Join(dir, file.name), file.content)
		d.Problems = append(d.Problems, problems...)
		d.overriding = isOverrideFile(file.name)
		for _, block := range body.Blocks {
			d.add(block)
		}
	}
	return d.Module
}

// decoder adds the blocks of files to a module.
type decoder struct {
	*Module
	// overriding is set while the blocks come from an override file.
	overriding bool
}

func (d *decoder) problem(block *hclsyntax.Block, summary string) {
	where := positionOf(block.TypeRange)
	if len(d.Problems) == 0 || d.Problems[len(d.Problems)-1].File != where.File {
		d.Problems = append(d.Problems, Problem{Position: where, Summary: summary})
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
			if d.Locals[name] != nil && !d.overriding {
				d.problem(block, "Duplicate local value")
			}
			put(&d.Locals, name, local)
		}
	case "variable":
		declare(d, &d.Variables, block.Labels[0], block, decodeVariable)
	case "output":
		declare(d, &d.Outputs, block.Labels[0], block, decodeOutput)
	case "module":
		declare(d, &d.Calls, block.Labels[0], block, func(declared Block, name string) *Call { return &Call{Block: declared, Name: name} })
	case "provider":
		key := block.Labels[0]
		if alias := constantString(expressionOf(block.Body, "alias")); alias != "" {
			key += "." + alias
		}
		declare(d, &d.Providers, key, block, decodeProvider)
	case "resource":
		declare(d, &d.Resources, block.Labels[0]+"."+block.Labels[1], block, decodeResource)
	case addrs.Data, addrs.Ephemeral, addrs.Action:
		declare(d, &d.Resources, block.Type+"."+block.Labels[0]+"."+block.Labels[1], block, decodeResource)
	case "moved":
	default:
		d.addOther(block)
	}
}

func (d *decoder) addOther(block *hclsyntax.Block) {
	d.others = append(d.others, block)
	for _, nested := range block.Body.Blocks {
		if block.Type == "check" && nested.Type == addrs.Data {
			d.add(nested)
		}
	}
	if provisioners := decodeProvisioners(block.Body); block.Type == "removed" && len(provisioners) > 0 {
		d.Removed = append(d.Removed, &Removed{Block: blockOf(block), From: dottedName(expressionOf(block.Body, "from")), Provisioners: provisioners})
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
			d.Encrypted = true
			d.others = append(d.others, block)
		case block.Type == "required_providers":
			for name, entry := range block.Body.Attributes {
				put(&d.RequiredProviders, name, decodeRequirement(entry))
			}
		}
	}
}

func (d *decoder) setBackend(block *hclsyntax.Block, backendType string) {
	if d.Backend != nil && !d.overriding {
		d.problem(block, "Duplicate backend configuration")
	}
	d.Backend = &Backend{Block: blockOf(block), Type: backendType}
}

func put[K comparable, V any](entries *map[K]V, key K, entry V) {
	if *entries == nil {
		*entries = map[K]V{}
	}
	(*entries)[key] = entry
}

func blockOf(block *hclsyntax.Block) Block {
	return Block{Position: positionOf(block.TypeRange), Body: block.Body}
}

func (b Block) declaration() Block { return b }

// declare adds a block under its key, or merges it into the one that it overrides.
func declare[T interface{ declaration() Block }](d *decoder, declared *map[string]T, key string, block *hclsyntax.Block, decode func(Block, string) T) {
	merged := blockOf(block)
	if earlier, found := (*declared)[key]; found {
		if !d.overriding {
			d.problem(block, "Duplicate "+block.Type+" block")
			return
		}
		merged = earlier.declaration()
		merged.Body = override(merged.Body, block.Body)
	}
	put(declared, key, decode(merged, key))
}

// override replaces attributes by name, and nested blocks by type. Only lifecycle is merged argument by argument.
func override(base, overriding *hclsyntax.Body) *hclsyntax.Body {
	merged := &hclsyntax.Body{Attributes: hclsyntax.Attributes{}, Blocks: slices.Clone(overriding.Blocks), SrcRange: base.SrcRange}
	maps.Copy(merged.Attributes, base.Attributes)
	for _, block := range overriding.Blocks {
		// In JSON, a nested block looks like an attribute.
		delete(merged.Attributes, generatedType(block))
	}
	maps.Copy(merged.Attributes, overriding.Attributes)
	for _, block := range base.Blocks {
		i := slices.IndexFunc(overriding.Blocks, func(other *hclsyntax.Block) bool { return generatedType(other) == generatedType(block) })
		switch {
		case i < 0 && overriding.Attributes[generatedType(block)] == nil:
			merged.Blocks = append(merged.Blocks, block)
		case i >= 0 && block.Type == "lifecycle":
			lifecycle := *block
			lifecycle.Body = override(block.Body, overriding.Blocks[i].Body)
			merged.Blocks[i] = &lifecycle
		}
	}
	return merged
}

func decodeRequirement(entry *hclsyntax.Attribute) *ProviderRequirement {
	requirement := &ProviderRequirement{Position: positionOf(entry.SrcRange)}
	object, isObject := entry.Expr.(*hclsyntax.ObjectConsExpr)
	if !isObject {
		requirement.Version = constantString(entry.Expr)
		return requirement
	}
	for _, item := range object.Items {
		switch dottedName(item.KeyExpr) {
		case "source":
			requirement.Source = constantString(item.ValueExpr)
		case "version":
			requirement.Version = constantString(item.ValueExpr)
		}
	}
	return requirement
}

func decodeProvider(block Block, key string) *Provider {
	name, alias, _ := strings.Cut(key, ".")
	return &Provider{Block: block, Name: name, Alias: alias, Version: constantString(expressionOf(block.Body, "version"))}
}

func decodeVariable(block Block, name string) *Variable {
	variable := &Variable{
		Block:       block,
		Name:        name,
		Description: constantString(expressionOf(block.Body, "description")),
		Sensitive:   isSwitchedOn(block.Body, "sensitive"),
		Ephemeral:   isSwitchedOn(block.Body, "ephemeral"),
		Const:       isSwitchedOn(block.Body, "const"),
		Type:        cty.DynamicPseudoType,
		refusesNull: block.Body.Attributes["nullable"] != nil && !isSwitchedOn(block.Body, "nullable"),
	}
	if expr := expressionOf(block.Body, "default"); expr != nil {
		variable.Default = constant(expr)
	}
	if expr := expressionOf(block.Body, "type"); expr != nil {
		switch dottedName(expr) {
		case "list":
			variable.Type = cty.List(cty.DynamicPseudoType)
		case "map":
			variable.Type = cty.Map(cty.DynamicPseudoType)
		default:
			variable.Type, variable.optionalDefaults, _ = typeexpr.TypeConstraintWithDefaults(expr)
		}
	}
	return variable
}

func decodeOutput(block Block, name string) *Output {
	return &Output{
		Block:       block,
		Name:        name,
		Description: constantString(expressionOf(block.Body, "description")),
		Sensitive:   isSwitchedOn(block.Body, "sensitive"),
		Ephemeral:   isSwitchedOn(block.Body, "ephemeral"),
	}
}

func decodeResource(block Block, address string) *Resource {
	resource := &Resource{Block: block, Mode: addrs.Managed, Address: address, Provisioners: decodeProvisioners(block.Body)}
	typeAndName := address
	if strings.Count(address, ".") > 1 {
		resource.Mode, typeAndName, _ = strings.Cut(address, ".")
	}
	resource.Type, resource.Name, _ = strings.Cut(typeAndName, ".")
	resource.ProviderName, _, _ = strings.Cut(resource.Type, "_")
	if expr := expressionOf(block.Body, "provider"); expr != nil {
		resource.ProviderName, resource.ProviderAlias, _ = strings.Cut(dottedName(expr), ".")
	}
	resource.DependsOn = dependsOn(block.Body)
	return resource
}

func dependsOn(body *hclsyntax.Body) (addresses []string) {
	if list, isList := expressionOf(body, "depends_on").(*hclsyntax.TupleConsExpr); isList {
		for _, expr := range list.Exprs {
			addresses = append(addresses, dottedName(expr))
		}
	}
	return addresses
}

func decodeProvisioners(body *hclsyntax.Body) (provisioners []*Provisioner) {
	for _, block := range body.Blocks {
		if block.Type != "provisioner" || len(block.Labels) != 1 {
			continue
		}
		provisioner := &Provisioner{Block: blockOf(block), Type: block.Labels[0], When: "create"}
		if dottedName(expressionOf(block.Body, "when")) == "destroy" {
			provisioner.When = "destroy"
		}
		provisioners = append(provisioners, provisioner)
	}
	return provisioners
}
