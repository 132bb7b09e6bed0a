package plan

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/parallel"
)

// MaxDepth is how deeply the JSON of a plan may nest, which the JSON library sets. Each level of modules takes three.
const MaxDepth = 10000

var (
	errTruncated   = errors.New("it ends in the middle of the plan, so it was cut short")
	errMalformed   = errors.New("it is not valid JSON")
	errNotUTF8     = errors.New("it is not in UTF-8, so it was saved in another encoding")
	errRepeatedKey = errors.New("an object in it has the same key twice, so it was edited or damaged")
	errTooDeep     = fmt.Errorf("it nests more than %d levels deep, which is the limit", MaxDepth)
)

// sections holds the members of a plan's top object by name.
type sections map[string]section

type section struct {
	raw
	// decoded is set for the large sections, which are decoded in the pass that validates them.
	decoded any
}

func newLargeSection(name string) any {
	switch name {
	case "planned_values":
		return new(plannedJSON)
	case "resource_changes":
		return new([]*resourceJSON)
	case "prior_state":
		return new(priorJSON)
	}
	return nil
}

// decodedAs returns a large section, or the zero value if the plan has none.
func decodedAs[T any](s section) (value T) {
	if decoded, ok := s.decoded.(*T); ok {
		value = *decoded
	}
	return value
}

// readSections reads the object at the start of data, and returns its length.
func readSections(data []byte) (sections, int, error) {
	return readObject(bytes.NewBuffer(data), data)
}

// readSectionsInParallel cuts the object before its large sections, and reads each piece as an object of its own.
// A cut may fall in the wrong place, such as inside an attribute's value. The piece before it is then not valid JSON,
// and the object is read in one piece, as it is after any other error.
func readSectionsInParallel(data []byte) (sections, int, error) {
	starts := []int{0}
	for _, opening := range []string{`,"resource_changes":[`, `,"prior_state":{`} {
		from := starts[len(starts)-1] + 1
		if offset := bytes.Index(data[from:], []byte(opening)); offset >= 0 {
			starts = append(starts, from+offset)
		}
	}
	last := len(starts) - 1
	pieces, lengths, errs := make([]sections, len(starts)), make([]int, len(starts)), make([]error, len(starts))
	parallel.Each(len(starts), len(starts), func(i int) {
		piece, closing := data[starts[i]:], ""
		if i < last {
			piece, closing = data[starts[i]:starts[i+1]+1], "}"
		}
		// The braces stand in for the commas at the cuts, so that each value keeps its offset.
		between := piece[1 : len(piece)-len(closing)]
		pieces[i], lengths[i], errs[i] = readObject(io.MultiReader(strings.NewReader("{"), bytes.NewReader(between), strings.NewReader(closing)), piece)
		if i < last && lengths[i] != len(piece) || len(pieces[i]) == 0 {
			errs[i] = errMalformed
		}
	})
	all, count := sections{}, 0
	for _, piece := range pieces {
		for name, value := range piece {
			all[name] = value
			count++
		}
	}
	if count != len(all) || slices.ContainsFunc(errs, func(err error) bool { return err != nil }) {
		return readSections(data)
	}
	return all, starts[last] + lengths[last], nil
}

// readObject takes a reader that has the values of data, at the same offsets.
func readObject(input io.Reader, data []byte) (sections, int, error) {
	decoder := jsontext.NewDecoder(input, withoutCopying(data))
	found := sections{}
	_, err := decoder.ReadToken()
	for err == nil && decoder.PeekKind() != '}' {
		var token jsontext.Token
		if token, err = decoder.ReadToken(); err != nil {
			break
		}
		name, start := token.String(), decoder.InputOffset()
		decoded := newLargeSection(name)
		if decoded == nil {
			_, err = decoder.ReadValue()
		} else if err = json.UnmarshalDecode(decoder, decoded); err != nil && !isSyntaxError(err) {
			return nil, 0, errDamaged(name)
		}
		found[name] = section{bytes.TrimLeft(data[start:decoder.InputOffset()], ":"+whitespace), decoded}
	}
	if err == nil {
		_, err = decoder.ReadToken()
	}
	if err != nil {
		return nil, 0, explainSyntax(err, data)
	}
	return found, int(decoder.InputOffset()), nil
}

func isSyntaxError(err error) bool {
	_, isSyntactic := errors.AsType[*jsontext.SyntacticError](err)
	return isSyntactic || errors.Is(err, io.ErrUnexpectedEOF)
}

// explainSyntax replaces the library's error, which quotes the input.
func explainSyntax(err error, data []byte) error {
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errTruncated
	case errors.Is(err, jsontext.ErrDuplicateName):
		return errRepeatedKey
	case strings.HasPrefix(fmt.Sprint(errors.Unwrap(err)), "exceeded max depth"): // The library does not export this error.
		return errTooDeep
	case !utf8.Valid(data):
		return errNotUTF8
	}
	return errMalformed
}

func errDamaged(section string) error {
	return fmt.Errorf("its %s is not as Terraform writes it, so it was edited or damaged", section)
}
