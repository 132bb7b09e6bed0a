package rawjson

import (
	"bytes"
	"iter"
	"strconv"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/limit"
)

// reader goes through a [Value] once, from start to end.
type reader struct {
	input   Value
	buffer  bytes.Buffer
	decoder jsontext.Decoder
}

// A review reads several small values of each resource, and a decoder costs more to make than to use.
var idleReaders = sync.Pool{New: func() any { return new(reader) }}

// newReader reads an omitted value as null. The caller must close the result.
func newReader(input Value) *reader {
	if input == nil {
		input = Value("null")
	}
	r := idleReaders.Get().(*reader)
	r.input = input
	r.buffer = *bytes.NewBuffer(input)
	r.decoder.Reset(&r.buffer, jsontext.AllowDuplicateNames(true))
	return r
}

func (r *reader) close() {
	idleReaders.Put(r)
}

func (r *reader) peek() jsontext.Kind {
	return r.decoder.PeekKind()
}

func (r *reader) hasMore() bool {
	kind := r.peek()
	return kind != '}' && kind != ']' && kind != jsontext.KindInvalid
}

// next reads one whole value.
func (r *reader) next() Value {
	value, _ := r.decoder.ReadValue()
	end := int(r.decoder.InputOffset())
	return r.input[end-len(value) : end]
}

// parts reads a value, and yields its keys if it is an object or its indexes if it is an array.
// The body of the loop must read the value of each part.
func (r *reader) parts() iter.Seq[string] {
	return func(yield func(string) bool) {
		kind := r.peek()
		if _, _ = r.decoder.ReadToken(); kind != '{' && kind != '[' {
			return
		}
		for index := 0; r.hasMore(); index++ {
			var key string
			if kind == '{' {
				key = r.next().Text()
			} else {
				key = strconv.Itoa(index)
			}
			if !yield(key) {
				return
			}
		}
		_, _ = r.decoder.ReadToken()
	}
}

func (r *reader) appendMasked(found []cty.Value, mask *Mask) []cty.Value {
	switch kind := r.peek(); {
	case mask == nil:
		r.next()
	case mask.CoversAll() || kind != '{' && kind != '[':
		found = append(found, r.nextCty(nil, nil))
	default:
		for key := range r.parts() {
			found = r.appendMasked(found, mask.Part(key))
		}
	}
	return found
}

func (r *reader) nextCty(unknown, sensitive *Mask) cty.Value {
	value := cty.NullVal(cty.DynamicPseudoType)
	switch r.peek() {
	case '{':
		value = r.nextObject(unknown, sensitive)
	case '[':
		var elements []cty.Value
		for index := range r.parts() {
			elements = append(elements, r.nextCty(unknown.Part(index), sensitive.Part(index)))
		}
		value = cty.TupleVal(elements)
	case '"':
		value = cty.StringVal(r.next().Text())
	case 't', 'f':
		value = cty.BoolVal(r.next()[0] == 't')
	case '0':
		value = parseNumber(string(r.next()))
	default:
		r.next()
	}
	// A null with unknown parts is not null, and its shape is not known.
	if unknown.CoversAll() || unknown != nil && value.IsNull() {
		value = cty.DynamicVal
	}
	return markIf(value, sensitive)
}

func (r *reader) nextObject(unknown, sensitive *Mask) cty.Value {
	attributes := map[string]cty.Value{}
	for name := range r.parts() {
		attributes[cty.NormalizeString(name)] = r.nextCty(unknown.Part(name), sensitive.Part(name))
	}
	if unknown != nil {
		for name := range unknown.parts {
			if _, present := attributes[cty.NormalizeString(name)]; !present {
				attributes[cty.NormalizeString(name)] = markIf(cty.DynamicVal, sensitive.Part(name))
			}
		}
	}
	return cty.ObjectVal(attributes)
}

// markIf also marks a plain value whose mask expects parts, as when a secret changes its shape.
func markIf(value cty.Value, sensitive *Mask) cty.Value {
	if sensitive.CoversAll() || sensitive != nil && !value.CanIterateElements() {
		return value.Mark(Sensitive)
	}
	return value
}

// numberLength is far above the digits of a float64. Reading and comparing numbers takes quadratic time.
var numberLength = limit.Limit{Max: 4096, Text: "A number of more than 4,096 digits is unknown."}

// parseNumber returns an unknown value for a number that is too long to write out.
func parseNumber(text string) cty.Value {
	if whole, err := strconv.ParseInt(text, 10, 32); err == nil {
		return cty.NumberIntVal(whole)
	}
	if numberLength.Check(len(text)) != nil {
		return cty.DynamicVal
	}
	number, err := cty.ParseNumberVal(text)
	if err != nil {
		return cty.DynamicVal
	}
	const bitsPerDigit = 4
	exponent := number.AsBigFloat().MantExp(nil)
	if numberLength.Check(max(exponent, -exponent)/bitsPerDigit) != nil {
		return cty.DynamicVal
	}
	return number
}
