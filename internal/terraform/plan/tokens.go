package plan

import (
	"bytes"
	"iter"
	"strconv"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// raw is a value in the JSON of a plan, which was validated when the plan was read. It is nil if omitted.
type raw []byte

func (r raw) isNull() bool {
	return r == nil || string(r) == "null"
}

// decode reports whether the value fits the target. It drops the library's error, which quotes the input.
// A raw in the target shares the memory of r.
func (r raw) decode(target any) bool {
	return r == nil || json.Unmarshal(r, target, withoutCopying(r)) == nil
}

// withoutCopying makes each raw a slice of input, which must be what the decoder reads.
func withoutCopying(input []byte) json.Options {
	return json.WithUnmarshalers(json.UnmarshalFromFunc(func(decoder *jsontext.Decoder, target *raw) error {
		value, err := decoder.ReadValue()
		if err == nil {
			end := int(decoder.InputOffset())
			*target = input[end-len(value) : end]
		}
		return err
	}))
}

// tokens reads a raw. That is known to be valid, so no method returns an error.
type tokens struct {
	input   raw
	buffer  bytes.Buffer
	decoder jsontext.Decoder
}

// A review reads several small values of each resource, and a decoder costs more to make than to use.
var idleTokens = sync.Pool{New: func() any { return new(tokens) }}

// tokens takes an omitted value as null. The caller must close the result.
func (r raw) tokens() *tokens {
	if r == nil {
		r = raw("null")
	}
	t := idleTokens.Get().(*tokens)
	t.input = r
	t.buffer = *bytes.NewBuffer(r)
	t.decoder.Reset(&t.buffer, jsontext.AllowDuplicateNames(true))
	return t
}

func (t *tokens) close() {
	idleTokens.Put(t)
}

func (t *tokens) peek() jsontext.Kind {
	return t.decoder.PeekKind()
}

// next reads one whole value.
func (t *tokens) next() raw {
	value, _ := t.decoder.ReadValue()
	end := int(t.decoder.InputOffset())
	return t.input[end-len(value) : end]
}

// parts reads a value, and yields its keys if it is an object or its indexes if it is an array.
// The body of the loop must read the value of each part.
func (t *tokens) parts() iter.Seq[string] {
	return func(yield func(string) bool) {
		kind := t.peek()
		if _, _ = t.decoder.ReadToken(); kind != '{' && kind != '[' {
			return
		}
		for index := 0; t.hasMore(); index++ {
			if kind == '{' && !yield(t.next().text()) || kind == '[' && !yield(strconv.Itoa(index)) {
				return
			}
		}
		_, _ = t.decoder.ReadToken()
	}
}

func (t *tokens) hasMore() bool {
	kind := t.peek()
	return kind != '}' && kind != ']' && kind != jsontext.KindInvalid
}

// unquoted returns the content of a string.
func (r raw) unquoted() []byte {
	if bytes.IndexByte(r, '\\') < 0 {
		return r[1 : len(r)-1]
	}
	content, _ := jsontext.AppendUnquote(nil, []byte(r))
	return content
}

// text returns the content of a string, and "" for any other value.
func (r raw) text() string {
	if len(r) < len(`""`) || r[0] != '"' {
		return ""
	}
	return string(r.unquoted())
}

// members yields the names and values of an object, and nothing for any other value.
func (r raw) members() iter.Seq2[[]byte, raw] {
	return func(yield func([]byte, raw) bool) {
		if jsontext.Value(r).Kind() != '{' {
			return
		}
		t := r.tokens()
		defer t.close()
		_, _ = t.decoder.ReadToken()
		for t.hasMore() {
			if !yield(t.next().unquoted(), t.next()) {
				return
			}
		}
	}
}

// member returns the named value of an object, or nil.
func (r raw) member(name string) raw {
	for candidate, value := range r.members() {
		if string(candidate) == name {
			return value
		}
	}
	return nil
}

// elements returns those of an array, and nothing for any other value.
func (r raw) elements() (elements []raw) {
	if jsontext.Value(r).Kind() != '[' {
		return nil
	}
	t := r.tokens()
	defer t.close()
	for range t.parts() {
		elements = append(elements, t.next())
	}
	return elements
}
