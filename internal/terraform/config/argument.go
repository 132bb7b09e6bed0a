package config

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// Origins are the instances from which an argument takes its value, by the source alone.
type Origins struct {
	// Certain may name an instance more than once.
	Certain []Origin
	// Possible holds the addresses of further instances or blocks that it may come from, or only [Anywhere].
	Possible []string
	// MayBeIgnored is set if ignore_changes names the argument or a part of it, so that an update keeps what was there.
	MayBeIgnored bool
}

// Origin is an instance, and a part of it that stands whole in an argument.
type Origin struct {
	Instance Planned
	// Value is a primitive or unknown, or cty.NilVal if it is anything else. It may be a secret.
	Value cty.Value
}

// argumentOf returns false if the source lacks the instance's block.
func (e *Evaluation) argumentOf(address, argument string) ([]*value, bool) {
	e.steps = 0
	module, block, key := e.locate(address)
	if block == nil || len(module.tree.Module.Problems) > 0 {
		return nil, false
	}
	return module.scopeOf(block.Body, key).at(block.Body, strings.Split(argument, ".")), true
}

// Origins follows an argument of an instance, given as a path with dots through its nested blocks.
// It returns false if the source lacks the instance's block.
func (e *Evaluation) Origins(address, argument string) (Origins, bool) {
	values, found := e.argumentOf(address, argument)
	collector := originCollector{}
	for _, v := range values {
		collector.add(v)
	}
	collector.Possible = fewAddresses(collector.Possible)
	collector.MayBeIgnored = found && e.tree.Resource(address).ignoresChanges(argument)
	return collector.Origins, found
}

// ignoresChanges reports whether ignore_changes names the argument's top-level name, or any part of that.
func (r *Resource) ignoresChanges(argument string) bool {
	name, _, _ := strings.Cut(argument, ".")
	return r.ignores(func(path string) bool { return strings.HasPrefix(path+".", name+".") })
}

// IgnoresWhole reports whether ignore_changes names the argument, or a block that holds it.
func (r *Resource) IgnoresWhole(argument string) bool {
	return r.ignores(func(path string) bool { return strings.HasPrefix(argument+".", path+".") })
}

func (r *Resource) ignores(matches func(path string) bool) bool {
	ignored := lifecycleArgument(r.Body, "ignore_changes")
	list, isList := ignored.(*hclsyntax.TupleConsExpr)
	if !isList {
		// It is the keyword all, or absent.
		return ignored != nil
	}
	return slices.ContainsFunc(list.Exprs, func(expr hclsyntax.Expression) bool { return matches(dottedName(expr)) })
}

type originCollector struct {
	Origins
	seen map[*value]bool
}

func (c *originCollector) add(v *value) {
	if len(v.elements)+len(v.embeds)+len(v.inputs) > 0 || v.members != nil {
		if c.seen[v] {
			return
		}
		put(&c.seen, v, true)
	}
	if v.reading != nil && v.reading.instance != nil && len(v.elements) == 0 && !v.isSequence() {
		read := v.primitive
		if v.kind == unknownKind {
			read = cty.DynamicVal
		}
		c.Certain = append(c.Certain, Origin{Instance: v.reading.instance.Planned, Value: read})
	}
	if v.block != "" {
		c.Possible = append(c.Possible, v.block)
	}
	for _, input := range v.inputs {
		c.Possible = append(c.Possible, input.possibleOrigins()...)
	}
	if v.members != nil && v.reading == nil {
		for _, output := range v.entries() {
			c.add(output.value)
		}
	}
	for _, parts := range [][]*value{v.elements, v.keys, v.embeds} {
		for _, part := range parts {
			c.add(part)
		}
	}
}

// Configured reports whether the source gives an argument of an instance a value other than null, or has a nested block
// of that name. It is not known if the source lacks the instance's block.
func (e *Evaluation) Configured(address, argument string) (configured, known bool) {
	values, known := e.argumentOf(address, argument)
	for _, v := range values {
		switch {
		case v.kind == unknownKind && !v.notNull && v.reading == nil:
			known = false
		case v.kind != nullKind:
			return true, true
		}
	}
	return false, known
}

// Argument returns the value that the source gives a top-level argument of an instance, without the types and defaults of
// its provider. Nested blocks are a tuple of objects, and what is not configured is null.
func (e *Evaluation) Argument(address, name string) cty.Value {
	e.steps = 0
	module, block, key := e.locate(address)
	if block == nil || len(module.tree.Module.Problems) > 0 {
		return cty.DynamicVal
	}
	inner := module.scopeOf(block.Body, key)
	if expr := expressionOf(block.Body, name); expr != nil {
		return asDecoded(inner.argument(expr).toCty())
	}
	blocks := inner.blocks(block.Body, name)
	if blocks.isSequence() && len(blocks.elements) == 0 {
		blocks = null
	}
	return asDecoded(blocks.toCty())
}

// Documents returns what jsondecode would make of each value that the source gives an argument, less those that are null.
// Of the result of jsonencode, only the parts that were unknown to it are unknown.
func (e *Evaluation) Documents(address, argument string) (documents []cty.Value) {
	values, _ := e.argumentOf(address, argument)
	for _, v := range values {
		switch {
		case v.encodes != nil:
			documents = append(documents, asDecoded(v.encodes.toCty()))
		case v.kind != nullKind:
			documents = append(documents, asDecoded(e.callLibrary("jsondecode", []*value{v}).toCty()))
		}
	}
	return documents
}

// asDecoded leaves only objects, tuples and nulls without a type, as a trip through JSON does, that of a plan too.
func asDecoded(document cty.Value) cty.Value {
	switch {
	case !document.IsKnown():
	case document.IsNull():
		return cty.NullVal(cty.DynamicPseudoType)
	case document.Type().IsMapType() || document.Type().IsObjectType():
		attributes := document.AsValueMap()
		for name, attribute := range attributes {
			attributes[name] = asDecoded(attribute)
		}
		return cty.ObjectVal(attributes)
	case document.CanIterateElements():
		elements := document.AsValueSlice()
		for i, element := range elements {
			elements[i] = asDecoded(element)
		}
		return cty.TupleVal(elements)
	}
	return document
}
