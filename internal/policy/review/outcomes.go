package review

import (
	"encoding/binary"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/expr"
)

// outcomeCache holds the outcomes of one condition by all that it reads of an object. Most conditions read values that
// thousands of resources share, such as a flag or a tag, and evaluating one costs several times more than looking at those.
type outcomeCache map[string]truth

// These bound what is kept for a condition whose inputs do not repeat.
const (
	maxOutcomes = 256
	maxKeyBytes = 256
)

func (c outcomeCache) keep(key []byte, outcome truth) {
	if key != nil && outcome != broken {
		c[string(key)] = outcome
	}
}

// key encodes what an expression reads, so that different values never give the same bytes.
// It returns nil if a reference cannot be followed, or leads to something unknown or large.
func (c outcomeCache) key(e *expr.Expression, variables map[string]cty.Value) []byte {
	// The inputs have turned out not to repeat, or a relation reads the address, which no two resources share.
	if len(c) == maxOutcomes || e.Calls != nil && e.Variables[expr.Resource] != nil {
		return nil
	}
	key := append(make([]byte, 0, 64), '(')
	for _, reference := range e.References {
		value, taken := expr.Follow(variables[reference.RootName()], reference[1:])
		if taken < len(reference)-1 {
			return nil
		}
		if key = appendValue(key, value); key == nil {
			return nil
		}
	}
	return key
}

func appendValue(key []byte, value cty.Value) []byte {
	if value.IsMarked() {
		value, _ = value.Unmark()
		key = append(key, '!')
	}
	switch ty := value.Type(); {
	case len(key) > maxKeyBytes || !value.IsKnown():
		return nil
	case value.IsNull():
		return append(key, '_')
	case ty == cty.Bool:
		if value.RawEquals(cty.True) {
			return append(key, 't')
		}
		return append(key, 'f')
	case ty == cty.Number:
		return append(value.AsBigFloat().Append(append(key, '#'), 'p', 0), ';')
	case ty == cty.String:
		if len(value.AsString()) > maxKeyBytes {
			return nil
		}
		return append(binary.AppendUvarint(append(key, '"'), uint64(len(value.AsString()))), value.AsString()...)
	case ty.IsObjectType():
		key = append(key, '{')
	case ty.IsTupleType():
		key = append(key, '[')
	default:
		return nil // A list, a set or a map has a type that matters too. Only the source gives one.
	}
	for name, element := range value.Elements() {
		if value.Type().IsObjectType() {
			if key = appendValue(key, name); key == nil {
				return nil
			}
		}
		if key = appendValue(key, element); key == nil {
			return nil
		}
	}
	return append(key, ')')
}
