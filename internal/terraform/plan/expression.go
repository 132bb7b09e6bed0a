package plan

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/rawjson"
)

// Arguments holds the arguments and nested blocks of a block by name. A plan does not say which of their constants
// are secrets, so none may be printed.
type Arguments map[string]*Expression

// Expression is what a plan says of an argument, or of the nested blocks of one type.
type Expression struct {
	// Constant is unknown unless the expression has no reference and calls no function.
	Constant cty.Value
	// References lists each reference, and then each shorter form of it down to the object that it names.
	References []string
	// Blocks holds the nested blocks. Those with labels appear as one block, whose arguments are the labels.
	Blocks []Arguments
	// isList tells a list of one block from a block of which there can be only one.
	isList bool
}

// Value returns an object in which whatever is not constant is unknown.
func (a Arguments) Value() cty.Value {
	attributes := make(map[string]cty.Value, len(a))
	for name, expression := range a {
		attributes[name] = expression.Value()
	}
	return cty.ObjectVal(attributes)
}

// Value returns the constant, or the nested blocks in the shape that a resource's value has them.
func (e *Expression) Value() cty.Value {
	blocks := make([]cty.Value, len(e.Blocks))
	for i, block := range e.Blocks {
		blocks[i] = block.Value()
	}
	switch {
	case e.isList:
		return cty.TupleVal(blocks)
	case len(blocks) == 1:
		return blocks[0]
	}
	return e.Constant
}

// AllReferences returns the references of the expression, which may be nil, and of its nested blocks.
func (e *Expression) AllReferences() []string {
	if e == nil {
		return nil
	}
	references := e.References[:len(e.References):len(e.References)]
	for _, block := range e.Blocks {
		references = append(references, block.AllReferences()...)
	}
	return references
}

// AllReferences returns the references of every argument, in no fixed order.
func (a Arguments) AllReferences() (references []string) {
	for _, expression := range a {
		references = append(references, expression.AllReferences()...)
	}
	return references
}

func (a Arguments) referencesByName() map[string][]string {
	references := make(map[string][]string, len(a))
	for name, expression := range a {
		references[name] = expression.AllReferences()
	}
	return references
}

func readArguments(encoded rawjson.Value) Arguments {
	arguments := Arguments{}
	for name, value := range encoded.Members() {
		arguments[string(name)] = readExpression(value)
	}
	return arguments
}

// readExpression returns nil for one that is omitted.
func readExpression(encoded rawjson.Value) *Expression {
	if encoded == nil {
		return nil
	}
	e := &Expression{Constant: cty.DynamicVal, isList: encoded[0] == '['}
	for _, block := range encoded.Elements() {
		e.Blocks = append(e.Blocks, readArguments(block))
	}
	for name, value := range encoded.Members() {
		switch {
		case string(name) == "constant_value":
			e.Constant = value.Cty(nil, nil)
		case string(name) == "references" && value[0] == '[':
			for _, reference := range value.Elements() {
				e.References = append(e.References, reference.Text())
			}
		default:
			return &Expression{Constant: cty.DynamicVal, Blocks: []Arguments{readArguments(encoded)}}
		}
	}
	return e
}
