// Package rawjson reads parts of the JSON that Terraform writes for plans and states, without decoding the rest.
//
// A plan can hold many megabytes of attributes, of which a review reads a few. So a [Value] stays a slice of the
// input until something asks for it. [Value.Cty] then merges it with the [Mask]s that say which parts are unknown and
// which are sensitive.
package rawjson

import (
	"bytes"
	"iter"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/zclconf/go-cty/cty"
)

// Value is a part of a document that has been validated, so reading it cannot fail. It is nil if it was omitted.
type Value []byte

// WithoutCopying has a decoder make each [Value] a slice of input, which must be what that decoder reads.
func WithoutCopying(input []byte) json.Options {
	return json.WithUnmarshalers(json.UnmarshalFromFunc(func(decoder *jsontext.Decoder, target *Value) error {
		value, err := decoder.ReadValue()
		if err == nil {
			end := int(decoder.InputOffset())
			*target = input[end-len(value) : end]
		}
		return err
	}))
}

// IsNull reports whether the value is null or omitted.
func (v Value) IsNull() bool {
	return v == nil || string(v) == "null"
}

// Decode reports whether the value is valid and fits the target. It drops the library's error, which quotes the input.
// A Value in the target shares the memory of v.
func (v Value) Decode(target any) bool {
	return v == nil || json.Unmarshal(v, target, WithoutCopying(v)) == nil
}

// Text returns the content of a string, and "" for any other value.
func (v Value) Text() string {
	if len(v) < len(`""`) || v[0] != '"' {
		return ""
	}
	return string(v.unquoted())
}

func (v Value) unquoted() []byte {
	if bytes.IndexByte(v, '\\') < 0 {
		return v[1 : len(v)-1]
	}
	content, _ := jsontext.AppendUnquote(nil, []byte(v))
	return content
}

// Members yields the names and values of an object, and nothing for any other value.
func (v Value) Members() iter.Seq2[[]byte, Value] {
	return func(yield func([]byte, Value) bool) {
		if jsontext.Value(v).Kind() != '{' {
			return
		}
		r := newReader(v)
		defer r.close()
		_, _ = r.decoder.ReadToken()
		for r.hasMore() {
			if !yield(r.next().unquoted(), r.next()) {
				return
			}
		}
	}
}

// Member returns the named value of an object, or nil.
func (v Value) Member(name string) Value {
	for candidate, value := range v.Members() {
		if string(candidate) == name {
			return value
		}
	}
	return nil
}

// Elements returns the elements of an array, and nothing for any other value.
func (v Value) Elements() (elements []Value) {
	if jsontext.Value(v).Kind() != '[' {
		return nil
	}
	r := newReader(v)
	defer r.close()
	for range r.parts() {
		elements = append(elements, r.next())
	}
	return elements
}

type mark string

// Sensitive is the cty mark of a value that must not be printed.
const Sensitive mark = "sensitive"

// Cty decodes the value, and applies the masks, which may be nil. An omitted value is null. JSON carries no schema,
// so maps become objects, lists and sets become tuples, and null and unknown values have no type.
func (v Value) Cty(unknown, sensitive *Mask) cty.Value {
	r := newReader(v)
	defer r.close()
	return r.nextCty(unknown, sensitive)
}

// Masked decodes only the parts of the value that the mask covers. They have no marks.
func (v Value) Masked(mask *Mask) []cty.Value {
	if mask == nil {
		return nil
	}
	r := newReader(v)
	defer r.close()
	return r.appendMasked(nil, mask)
}
