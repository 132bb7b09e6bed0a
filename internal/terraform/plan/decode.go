package plan

import (
	"strconv"

	"github.com/zclconf/go-cty/cty"
)

// decodeValue merges a value, which may be omitted, with its masks.
func decodeValue(value raw, unknown, sensitive *mask) cty.Value {
	t := value.tokens()
	defer t.close()
	return nextValue(t, unknown, sensitive)
}

func nextValue(t *tokens, unknown, sensitive *mask) cty.Value {
	value := cty.NullVal(cty.DynamicPseudoType)
	switch t.peek() {
	case '{':
		value = nextObject(t, unknown, sensitive)
	case '[':
		var elements []cty.Value
		for index := range t.parts() {
			elements = append(elements, nextValue(t, unknown.part(index), sensitive.part(index)))
		}
		value = cty.TupleVal(elements)
	case '"':
		value = cty.StringVal(t.next().text())
	case 't', 'f':
		value = cty.BoolVal(t.next()[0] == 't')
	case '0':
		value = parseNumber(string(t.next()))
	default:
		t.next()
	}
	// A null with unknown parts is not null, and its shape is not known.
	if unknown.covers() || unknown != nil && value.IsNull() {
		value = cty.DynamicVal
	}
	return markIf(value, sensitive)
}

func nextObject(t *tokens, unknown, sensitive *mask) cty.Value {
	attributes := map[string]cty.Value{}
	for name := range t.parts() {
		attributes[cty.NormalizeString(name)] = nextValue(t, unknown.part(name), sensitive.part(name))
	}
	if unknown != nil {
		for name := range unknown.parts {
			if _, present := attributes[cty.NormalizeString(name)]; !present {
				attributes[cty.NormalizeString(name)] = markIf(cty.DynamicVal, sensitive.part(name))
			}
		}
	}
	return cty.ObjectVal(attributes)
}

// markIf also marks a plain value whose mask expects parts, as when a secret changes its shape.
func markIf(value cty.Value, sensitive *mask) cty.Value {
	if sensitive.covers() || sensitive != nil && !value.CanIterateElements() {
		return value.Mark(Sensitive)
	}
	return value
}

// maxDigits is far above those of a float64. Reading and comparing numbers takes quadratic time.
const maxDigits = 4096

// parseNumber returns an unknown value for a number that is too long to write out.
func parseNumber(text string) cty.Value {
	if whole, err := strconv.ParseInt(text, 10, 32); err == nil {
		return cty.NumberIntVal(whole)
	}
	if len(text) > maxDigits {
		return cty.DynamicVal
	}
	number, err := cty.ParseNumberVal(text)
	if err != nil {
		return cty.DynamicVal
	}
	const bitsPerDigit = 4
	if exponent := number.AsBigFloat().MantExp(nil); max(exponent, -exponent) > maxDigits*bitsPerDigit {
		return cty.DynamicVal
	}
	return number
}
