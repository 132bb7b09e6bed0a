package config

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// The arguments and blocks that are Terraform's own, and that no provider, provisioner or module is given.
var (
	resourceSettings    = []string{"count", "for_each", "depends_on", "provider", "lifecycle", "provisioner", "connection"}
	callSettings        = []string{"count", "for_each", "depends_on", "providers", "source", "version", "lifecycle"}
	providerSettings    = []string{"for_each", "alias", "version"}
	provisionerSettings = []string{"when", "on_failure"}
)

// body returns the arguments and nested blocks as an object, less those that are named. Nested blocks are tuples.
func (s scope) body(body *hclsyntax.Body, except []string) *value {
	var entries []entry
	for name, attribute := range body.Attributes {
		if !slices.Contains(except, name) {
			entries = append(entries, entry{stringValue(name), s.argument(attribute.Expr)})
		}
	}
	done := slices.Clone(except)
	for _, block := range body.Blocks {
		blockType := generatedType(block)
		if slices.Contains(done, blockType) {
			continue
		}
		done = append(done, blockType)
		entries = append(entries, entry{stringValue(blockType), s.blocks(body, blockType)})
	}
	if all := object(entries); all.kind == objectKind {
		return all
	}
	// They are too large, and callers rely on an object.
	for i := range entries {
		entries[i].value = anything
	}
	return object(entries)
}

// blocks returns the nested blocks of a type as a tuple of objects.
func (s scope) blocks(body *hclsyntax.Body, blockType string) *value {
	blocks, complete := s.nested(body, blockType, func(inner scope, body *hclsyntax.Body) []*value { return []*value{inner.body(body, nil)} })
	if !complete {
		return derived(blocks...)
	}
	return collection(tupleKind, blocks)
}

func (s scope) argument(expr hclsyntax.Expression) *value {
	return s.apart(func() *value { return s.evaluate(expr) })
}

// nested evaluates each block of a type in a body, those that dynamic blocks generate included.
// Where it is not known which those are, their values are unknown and the list is not complete.
func (s scope) nested(body *hclsyntax.Body, blockType string, evaluate func(scope, *hclsyntax.Body) []*value) (values []*value, complete bool) {
	complete = true
	for _, block := range body.Blocks {
		switch {
		case generatedType(block) != blockType:
		case block.Type != "dynamic":
			values = append(values, evaluate(s, block.Body)...)
		default:
			over := s.argument(expressionOf(block.Body, "for_each"))
			generated, ok := s.generate(block, over, evaluate)
			if over.kind == unknownKind || !ok {
				some := derived(generated...)
				some.waits = some.waits || over.waits
				generated, complete = []*value{some}, false
			}
			values = append(values, generated...)
		}
	}
	return values, complete
}

func (s scope) generate(dynamic *hclsyntax.Block, over *value, evaluate func(scope, *hclsyntax.Body) []*value) (values []*value, ok bool) {
	iterator := cmp.Or(dottedName(expressionOf(dynamic.Body, "iterator")), generatedType(dynamic))
	rounds, ok := s.rounds(over)
	if !ok || !s.spend(len(rounds)) {
		return []*value{anything}, false
	}
	for _, round := range rounds {
		for _, content := range dynamic.Body.Blocks {
			values = append(values, evaluate(s.bind(iterator, keyAndValue(round.key, round.value)), content.Body)...)
		}
	}
	return values, true
}

// at returns the values that a body gives an argument, whose path leads through nested blocks, objects and lists of them.
func (s scope) at(body *hclsyntax.Body, path []string) []*value {
	if len(path) == 0 {
		return []*value{s.body(body, nil)}
	}
	if expr := expressionOf(body, path[0]); expr != nil {
		return s.within(s.argument(expr), path[1:])
	}
	values, _ := s.nested(body, path[0], func(inner scope, body *hclsyntax.Body) []*value { return inner.at(body, path[1:]) })
	return values
}

func (e *Evaluation) within(v *value, path []string) (values []*value) {
	switch {
	case len(path) == 0:
		return []*value{v}
	case v.kind == unknownKind:
		return []*value{e.partOfUnknown(v)}
	case v.isSequence():
		for _, element := range v.elements {
			values = append(values, e.within(element, path)...)
		}
	case v.kind == objectKind && v.attribute(path[0]) != nil:
		return e.within(v.attribute(path[0]), path[1:])
	case v.kind == objectKind && v.members == nil && v.attribute("dynamic") != nil:
		// In JSON, a dynamic block inside another nested block looks like an attribute.
		return []*value{anything}
	}
	return values
}
