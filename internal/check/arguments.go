package check

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Arguments holds the arguments of a block by name. A value is nil, [Unknown], a bool, a [Number],
// a string, a []any or a map[string]any. As in Terraform, null counts as not set.
type Arguments map[string]any

// Unknown stands for a value that Terraform does not know yet. It is never refused, and reads as not set,
// so what is decoded from it must not be run.
type Unknown struct{}

// Number is a number in decimal. It stays text, because Terraform's numbers have more digits than Go's.
type Number string

// MarshalJSON writes the number without quotes. The JSON library then refuses an infinite one.
func (n Number) MarshalJSON() ([]byte, error) {
	return []byte(n), nil
}

// ArgumentFromJSON returns one value for [Arguments].
func ArgumentFromJSON(text []byte) (value any, err error) {
	numbersAsText := json.UnmarshalFromFunc(func(decoder *jsontext.Decoder, target *any) error {
		if decoder.PeekKind() != '0' {
			return errors.ErrUnsupported // This leaves the value to the library.
		}
		number, err := decoder.ReadValue()
		*target = Number(number)
		return err
	})
	err = json.Unmarshal(text, &value, json.WithUnmarshalers(numbersAsText))
	return value, err
}

// IsKnown reports whether a value holds no [Unknown] at any depth.
func IsKnown(value any) bool {
	switch value := value.(type) {
	case Unknown:
		return false
	case []any:
		return !slices.ContainsFunc(value, func(element any) bool { return !IsKnown(element) })
	case map[string]any:
		for _, member := range value {
			if !IsKnown(member) {
				return false
			}
		}
	}
	return true
}

// IsSet reports whether a value is neither null nor itself unknown.
func IsSet(value any) bool {
	_, unknown := value.(Unknown)
	return value != nil && !unknown
}

// AsText converts a string, a boolean or a number to a string, as Terraform does.
func AsText(value any) (text string, ok bool) {
	switch value := value.(type) {
	case string:
		return value, true
	case bool:
		return strconv.FormatBool(value), true
	case Number:
		return string(value), true
	}
	return "", false
}

// Problem is an argument that cannot be used. It never quotes a value.
type Problem struct {
	Argument string
	// Steps lead into the argument: a string for a map's key, an int for a list's index, or a [Field].
	Steps []any
	// Complaint completes a sentence whose subject is that place.
	Complaint string
}

// Field is a step to an attribute of an object.
type Field string

// Error returns the problem as a sentence.
func (p Problem) Error() string {
	sentence := []byte(p.Argument)
	for _, step := range p.Steps {
		if field, ok := step.(Field); ok {
			sentence = fmt.Appendf(sentence, ".%s", field)
		} else {
			sentence = fmt.Appendf(sentence, "[%#v]", step)
		}
	}
	sentence = fmt.Appendf(sentence, " %s", p.Complaint)
	if !strings.HasSuffix(p.Complaint, "?") && !strings.HasSuffix(p.Complaint, "!") {
		sentence = append(sentence, '.')
	}
	return string(sentence)
}
