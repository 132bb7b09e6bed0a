package eval

import (
	"cmp"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
)

// evaluateBody returns the arguments and nested blocks of a block as an object. Nested blocks are tuples of objects.
func evaluateBody(s scope, body *hclsyntax.Body) cty.Value {
	return cty.ObjectVal(evaluateArguments(s, body))
}

func evaluateArguments(s scope, body *hclsyntax.Body) map[string]cty.Value {
	values := map[string]cty.Value{}
	for name, attribute := range body.Attributes {
		values[name] = s.argument(attribute.Expr)
	}
	for _, block := range body.Blocks {
		if blockType := config.GeneratedType(block); values[blockType] == cty.NilVal {
			values[blockType] = evaluateBlocks(s, body, blockType)
		}
	}
	return values
}

// evaluateBlocks returns the nested blocks of a type as a tuple of objects.
func evaluateBlocks(s scope, body *hclsyntax.Body, blockType string) cty.Value {
	blocks, isComplete := eachNested(s, body, blockType, func(inner scope, body *hclsyntax.Body) []cty.Value {
		return []cty.Value{evaluateBody(inner, body)}
	})
	if !isComplete {
		return unknownFrom(blocks...)
	}
	return cty.TupleVal(blocks)
}

// eachNested evaluates each block of a type in a body, those that dynamic blocks generate included.
// The list is not complete if we do not know which those are, or their order.
func eachNested(
	s scope, body *hclsyntax.Body, blockType string, evaluate func(scope, *hclsyntax.Body) []cty.Value,
) (values []cty.Value, isComplete bool) {
	isComplete = true
	for _, block := range body.Blocks {
		if config.GeneratedType(block) != blockType {
			continue
		}
		if block.Type != "dynamic" {
			values = append(values, evaluate(s, block.Body)...)
			continue
		}
		dynamic := config.Block{Body: block.Body}
		over, iterator := s.argument(
			dynamic.Expression("for_each")), cmp.Or(
			config.DottedName(dynamic.Expression("iterator")),
			blockType,
		)
		entries, isIterable := entriesOf(over)
		if !isIterable {
			// One block stands for any.
			entries = []entry{{unknownFrom(over), anyElement(over)}}
		}
		if !s.work.spend(len(entries) * stepsPerRound) {
			return []cty.Value{unknownFromAny}, false
		}
		var generated []cty.Value
		for _, entry := range entries {
			for _, content := range block.Body.Blocks {
				generated = append(generated, evaluate(s.bind(iterator, entry.asObject()), content.Body)...)
			}
		}
		if !isIterable {
			generated = []cty.Value{chosenBy(unknownFrom(generated...), over)}
		} else if isUnordered(over) {
			generated = append(generated, chosenBy(unknownUnlinked, over))
		}
		values, isComplete = append(values, generated...), isComplete && isIterable && !isUnordered(over)
	}
	return values, isComplete
}

// valuesAt returns the values that a body gives an argument, whose path leads through nested blocks, objects and lists
// of them.
func valuesAt(s scope, body *hclsyntax.Body, path []string) []cty.Value {
	if len(path) == 0 {
		return []cty.Value{evaluateBody(s, body)}
	}
	if attribute := body.Attributes[path[0]]; attribute != nil {
		return within(s.argument(attribute.Expr), path[1:])
	}
	values, _ := eachNested(s, body, path[0],
		func(inner scope, body *hclsyntax.Body) []cty.Value { return valuesAt(inner, body, path[1:]) })
	return values
}

func within(value cty.Value, path []string) (values []cty.Value) {
	plain, from := unwrap(value)
	switch {
	case len(path) == 0:
		return []cty.Value{value}
	case from.members != nil || isKnownSequence(plain):
		for _, element := range elementsOf(value) {
			values = append(values, within(element, path)...)
		}
	case !plain.IsKnown():
		return []cty.Value{anyElement(value)}
	case isCollection(plain):
		attributes := plain.AsValueMap()
		if attribute, found := attributes[path[0]]; found {
			return within(attribute, path[1:])
		}
		if _, found := attributes["dynamic"]; found {
			// In JSON, a dynamic block inside another nested block looks like an attribute.
			return []cty.Value{unknownFromAny}
		}
	}
	return values
}
