package check

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
	"time"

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

// decoder collects the problems of one block.
type decoder struct {
	arguments Arguments
	problems  []Problem
}

// argument is an argument or a part of one. Each of its readers gives the zero value
// for what is not set, and also for what it refuses.
type argument struct {
	decoder *decoder
	name    string
	steps   []any
	value   any
}

func (d *decoder) get(name string) argument {
	return argument{decoder: d, name: name, value: d.arguments[name]}
}

func (a argument) part(step, value any) argument {
	return argument{decoder: a.decoder, name: a.name, steps: append(slices.Clip(a.steps), step), value: value}
}

func (a argument) isSet() bool { return IsSet(a.value) }

func (a argument) refuse(complaint string) {
	a.decoder.problems = append(a.decoder.problems, Problem{Argument: a.name, Steps: a.steps, Complaint: complaint})
}

// required refuses null.
func (a argument) required() argument {
	if a.value == nil {
		a.refuse("must not be null")
	}
	return a
}

func (a argument) text() string {
	text, ok := AsText(a.value)
	if a.isSet() && !ok {
		a.refuse("must be a string")
	}
	return text
}

func (a argument) flag() bool {
	text, _ := AsText(a.value)
	if a.isSet() && text != "true" && text != "false" {
		a.refuse("must be true or false")
	}
	return text == "true"
}

func (a argument) integer(lowest, highest int64) int64 {
	text, _ := AsText(a.value)
	number, err := strconv.ParseInt(text, 10, 64)
	switch {
	case !a.isSet():
	case err != nil && !errors.Is(err, strconv.ErrRange):
		a.refuse("must be a whole number")
	case number < lowest:
		a.refuse(fmt.Sprintf("must be at least %d", lowest))
	case number > highest:
		a.refuse(fmt.Sprintf("must be at most %d", highest))
	default:
		return number
	}
	return 0
}

// elements refuses a null element.
func (a argument) elements() []argument {
	list, ok := a.value.([]any)
	if a.isSet() && !ok {
		a.refuse("must be a list")
	}
	elements := make([]argument, len(list))
	for i, element := range list {
		elements[i] = a.part(i, element).required()
	}
	return elements
}

func (a argument) isEmptyList() bool {
	list, ok := a.value.([]any)
	return ok && len(list) == 0
}

// eachEntry visits the entries of a map in key order, and refuses a null one.
func (a argument) eachEntry(visit func(key string, entry argument)) {
	entries, ok := a.value.(map[string]any)
	if a.isSet() && !ok {
		a.refuse("must be a map")
	}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		visit(key, a.part(key, entries[key]).required())
	}
}

// codes reads a list of exit codes or status codes.
func (a argument) codes(lowest, highest int64) (codes []int64) {
	if a.isEmptyList() {
		a.refuse("must hold at least one code")
	}
	for _, element := range a.elements() {
		codes = append(codes, element.integer(lowest, highest))
	}
	return codes
}

// duration reads one that is above zero.
func (a argument) duration(examples string) time.Duration {
	text, _ := AsText(a.value)
	duration, err := time.ParseDuration(text)
	if a.isSet() && (err != nil || duration <= 0) {
		a.refuse("must be a duration above zero with a unit, such as " + examples)
		return 0
	}
	return duration
}

func (a argument) pattern() *regexp.Regexp {
	if !a.isSet() {
		return nil
	}
	pattern, err := regexp.Compile(a.text())
	if err != nil {
		complaint := "must be a regular expression in RE2 syntax, as for Terraform's regex function"
		if cause, ok := errors.AsType[*syntax.Error](err); ok {
			complaint += ": " + cause.Code.String()
		}
		a.refuse(complaint)
	}
	return pattern
}

func (a argument) jsonText() []byte {
	if !a.isSet() {
		return nil
	}
	text, err := json.Marshal(a.value, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		a.refuse("must not hold an infinite number, which JSON does not have")
	}
	return text
}
