package check

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// comparison decodes only as much of a stream as the expected value reaches into.
type comparison struct {
	wording wording
	// describe words a piece of the stream that a reason quotes.
	describe func(string) string
}

// judge returns why text does not contain the expected JSON, or nothing.
func (c comparison) judge(expected []byte, text string) string {
	found, reason := c.read(text)
	if reason != "" {
		return reason
	}
	return c.differ("", expected, found)
}

// read never quotes the text, as the parser's own errors would.
func (c comparison) read(text string) (value jsontext.Value, reason string) {
	if strings.TrimSpace(text) == "" {
		return nil, c.wording.isEmpty + ", but expect_json needs JSON there."
	}
	value, rest, err := firstJSONValue(text)
	if err == nil && strings.TrimSpace(rest) == "" {
		return value, ""
	}
	start := strings.IndexAny(text, "{[")
	switch {
	case err == nil && isCollection(value):
		return nil, c.wording.subject + " has more text after the JSON. " + c.wording.onlyJSON
	case errors.Is(err, jsontext.ErrDuplicateName):
		return nil, c.wording.subject + "'s JSON has an object with the same name twice, so its value is ambiguous."
	case errors.Is(err, io.ErrUnexpectedEOF):
		return nil, c.wording.subject + " ends in the middle of its JSON."
	case strings.Contains(text, "\x00"):
		return nil, c.wording.subject + " is not JSON: it has NUL bytes, " +
			"as UTF-16 without a byte-order mark does. Use UTF-8."
	case start >= 0 && startsLaterJSON(text, start):
		return nil, c.wording.subject + " has other text before the JSON. " + c.wording.onlyJSON
	}
	return nil, c.wording.subject + " is not JSON, which expect_json needs."
}

func firstJSONValue(text string) (value jsontext.Value, rest string, err error) {
	decoder := jsontext.NewDecoder(strings.NewReader(text))
	value, err = decoder.ReadValue()
	return value, text[decoder.InputOffset():], err
}

func isCollection(value jsontext.Value) bool {
	return value.Kind() == '{' || value.Kind() == '['
}

// startsLaterJSON looks at the first bracket, and at the first line that starts with one, for "[INFO] ...".
func startsLaterJSON(text string, firstBracket int) bool {
	for _, start := range []int{firstBracket, strings.Index(text, "\n{"), strings.Index(text, "\n[")} {
		if start > 0 {
			if _, _, err := firstJSONValue(text[start:]); err == nil {
				return true
			}
		}
	}
	return false
}

// differ returns the first difference at or below path, or nothing.
func (c comparison) differ(path string, expected, found jsontext.Value) string {
	subject := c.wording.subject
	if path != "" {
		subject += "'s " + strings.TrimPrefix(path, ".")
	}
	switch {
	case expected.Kind() == '{' && found.Kind() == '{':
		want, got := decode[map[string]jsontext.Value](expected), decode[map[string]jsontext.Value](found)
		for _, key := range slices.Sorted(maps.Keys(want)) {
			if got[key] == nil {
				return c.missingKey(path, key, got)
			}
			if reason := c.differ(path+keyStep(key), want[key], got[key]); reason != "" {
				return reason
			}
		}
		return ""
	case expected.Kind() == '[' && found.Kind() == '[':
		want, got := decode[[]jsontext.Value](expected), decode[[]jsontext.Value](found)
		if len(want) != len(got) {
			return fmt.Sprintf(
				"%s is a list of length %s, which is not the expected length.", subject,
				c.describe(strconv.Itoa(len(got))),
			)
		}
		for i := range want {
			if reason := c.differ(fmt.Sprintf("%s[%d]", path, i), want[i], got[i]); reason != "" {
				return reason
			}
		}
		return ""
	case isCollection(found):
		return fmt.Sprintf("%s is %s, where %s is expected.", subject, kindName(found), kindName(expected))
	case sameScalar(expected, found):
		return ""
	case expected.Kind() == '"' && found.Kind() != '"' || isCollection(expected):
		return fmt.Sprintf("%s is %s, where %s is expected.", subject, c.describe(string(found)), kindName(expected))
	}
	return fmt.Sprintf("%s is %s, which is not the expected value.", subject, c.describe(string(found)))
}

func (c comparison) missingKey(path, key string, found map[string]jsontext.Value) string {
	reason := fmt.Sprintf("%s has no %s.", c.wording.subject, strings.TrimPrefix(path+keyStep(key), "."))
	for other := range found {
		if strings.EqualFold(other, key) {
			return reason + " It has that name in another letter case."
		}
	}
	return reason
}

var identifier = regexp.MustCompile(`^[\pL_][\pL\pN_-]*$`)

func keyStep(key string) string {
	if identifier.MatchString(key) {
		return "." + key
	}
	return fmt.Sprintf("[%q]", key)
}

// sameScalar lets a string stand for a boolean or a number, because scripts written for
// the external provider can print nothing else.
func sameScalar(expected, found jsontext.Value) bool {
	text := string(found)
	if found.Kind() == '"' {
		text = decode[string](found)
	}
	switch expected.Kind() {
	case 't':
		return text == "true" || text == "True"
	case 'f':
		return text == "false" || text == "False"
	case '0':
		want, got := parseNumber(string(expected)), parseNumber(text)
		return want != nil && got != nil && want.Cmp(got) == 0
	case '"':
		return found.Kind() == '"' && text == decode[string](expected)
	}
	return expected.Kind() == 'n' && found.Kind() == 'n'
}

// parseNumber is exact. It returns nil for what is no JSON number, or is far beyond Terraform's numbers
// and would take long to expand.
func parseNumber(text string) *big.Rat {
	const longestNumber, longestExponent = 1000, len("+1000")

	_, exponent, _ := strings.Cut(strings.ToLower(text), "e")
	isTooLong := len(text) > longestNumber || len(exponent) > longestExponent
	if isTooLong || jsontext.Value(text).Kind() != '0' || !jsontext.Value(text).IsValid() {
		return nil
	}
	number, _ := new(big.Rat).SetString(text)
	return number
}

func kindName(value jsontext.Value) string {
	return map[jsontext.Kind]string{
		'{': "an object", '[': "a list", '"': "a string", '0': "a number", 't': "a boolean", 'f': "a boolean",
		'n': "null",
	}[value.Kind()]
}

// decode takes valid JSON of T's kind.
func decode[T any](value jsontext.Value) (decoded T) {
	if err := json.Unmarshal(value, &decoded); err != nil {
		panic("check: JSON that was read once cannot be read again")
	}
	return decoded
}
