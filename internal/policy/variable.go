package policy

import (
	"fmt"
	"maps"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/suggest"
)

// Inputs are what a pack's variables are given.
type Inputs struct {
	Values map[string]cty.Value
	// Source is where they are given.
	Source hcl.Range
	// UseFiles is set if a value may come from a file, which could be a secret.
	UseFiles bool
}

// ReadInputs reads the argument inputs of a block.
func ReadInputs(args *hclfile.Arguments) Inputs {
	value, isSet := args.Value("inputs")
	if !isSet {
		return Inputs{}
	}
	if !value.Type().IsObjectType() && !value.Type().IsMapType() {
		args.Reject("inputs", "must be an object, such as { required_tags = [\"owner\"] }")
		return Inputs{}
	}
	return Inputs{Values: value.AsValueMap(), Source: args.Attributes["inputs"].Expr.Range()}
}

// decodeVariables gives each variable block its input, or else its default. One that has a mistake is unknown.
func (d *Declarations) decodeVariables(blocks hcl.Blocks, inputs Inputs) (diags hcl.Diagnostics) {
	for _, block := range blocks.OfType("variable") {
		name := block.Labels[0]
		if _, isDeclared := d.variables[name]; isDeclared {
			diags = append(diags, hclfile.BlockProblem(block, "Duplicate variable",
				"A variable named %q is already declared. Rename one of them.", name))
		}
		value, problems := decodeVariable(block, inputs)
		d.variables[name], diags = value, append(diags, problems...)
	}
	for name := range inputs.Values {
		if _, isDeclared := d.variables[name]; !isDeclared {
			diags = append(diags, hclfile.Problem(inputs.Source, "Unknown input",
				"The pack has no variable named %q.%s", name, suggest.Sentence(name, maps.Keys(d.variables))))
		}
	}
	return diags
}

func decodeVariable(block *hcl.Block, inputs Inputs) (cty.Value, hcl.Diagnostics) {
	content, diags := block.Body.Content(hclfile.Schema("default", "type", "description"))
	args := &hclfile.Arguments{Attributes: content.Attributes, Diags: diags}
	args.Read("description", "a string", new(string))
	wanted := cty.DynamicPseudoType
	var defaults *typeexpr.Defaults
	if attribute := content.Attributes["type"]; attribute != nil {
		wanted, defaults, diags = typeexpr.TypeConstraintWithDefaults(attribute.Expr)
		args.Diags = append(args.Diags, diags...)
	}

	name, source := block.Labels[0], block.DefRange
	value, _ := args.Value("default")
	if content.Attributes["type"] == nil && value != cty.NilVal && value.Type().IsPrimitiveType() {
		wanted = value.Type()
	}
	if given, isGiven := inputs.Values[name]; isGiven && !given.IsNull() {
		value, source = given, inputs.Source
	}
	if args.Diags.HasErrors() {
		return cty.DynamicVal, args.Diags
	}
	if value == cty.NilVal {
		return cty.DynamicVal, hcl.Diagnostics{hclfile.BlockProblem(block, "Missing input",
			"The variable %q has no default. Give it a value in the inputs of the pack block.", name)}
	}
	if defaults != nil {
		value = defaults.Apply(value)
	}
	converted, err := convert.Convert(value, wanted)
	if err == nil {
		err = checkNothingDropped(value, wanted)
	}
	if err != nil {
		return cty.DynamicVal, hcl.Diagnostics{hclfile.Problem(source, "Invalid input",
			"The variable %q must be of type %s: %v.", name, typeexpr.TypeString(wanted), err)}
	}
	// A plan has only tuples and objects, and no list or map equals one of those.
	converted, _ = cty.Transform(converted, func(_ cty.Path, part cty.Value) (cty.Value, error) {
		switch {
		case part.IsNull() || !part.IsKnown():
		case part.Type().IsListType():
			return cty.TupleVal(part.AsValueSlice()), nil
		case part.Type().IsMapType():
			return cty.ObjectVal(part.AsValueMap()), nil
		}
		return part, nil
	})
	return converted, nil
}

// checkNothingDropped finds a misspelt attribute of an object, which the conversion to a type drops in silence.
func checkNothingDropped(given cty.Value, wanted cty.Type) error {
	if given.IsNull() || !given.IsKnown() || !given.CanIterateElements() {
		return nil
	}
	for key, part := range given.Elements() {
		partType := cty.DynamicPseudoType
		switch {
		case wanted.IsObjectType() && !wanted.HasAttribute(key.AsString()):
			return fmt.Errorf("it has no attribute %q", key.AsString())
		case wanted.IsObjectType():
			partType = wanted.AttributeType(key.AsString())
		case wanted.IsCollectionType():
			partType = wanted.ElementType()
		}
		if err := checkNothingDropped(part, partType); err != nil {
			return err
		}
	}
	return nil
}
