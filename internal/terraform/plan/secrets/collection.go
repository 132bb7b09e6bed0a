package secrets

import (
	"bytes"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/redact"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/rawjson"
)

// collection is the content of a [Set].
type collection struct {
	// values holds each sensitive string, and each sensitive number as Terraform prints it.
	values map[string]bool
	// addresses holds the keys in resources' addresses, and the names between them. An address is never secret.
	addresses map[string]bool
	// copiers holds each terraform_data with a secret in its input, which Terraform repeats unmarked as its output.
	copiers map[string]bool
	// traced holds the short values whose copies the references show, and unrelated the resources that have none.
	traced, unrelated map[string]bool
	// maps holds the maps that another state gave without their marks: each by [keysOf], which is quick to look up,
	// and in full.
	maps map[string]bool
	// keys holds the keys of those maps, if their owner calls them sensitive.
	keys map[string]bool
	// hiddenOutputs holds the outputs of other states that have added a value. An empty name stands for any.
	hiddenOutputs map[config.Reading]bool
}

func newCollection() *collection {
	return &collection{
		values: map[string]bool{}, addresses: map[string]bool{}, copiers: map[string]bool{},
		traced: map[string]bool{}, unrelated: map[string]bool{}, maps: map[string]bool{},
		keys: map[string]bool{}, hiddenOutputs: map[config.Reading]bool{},
	}
}

// add leaves out a boolean, which would hide every other and so show what it is.
func (c *collection) add(text string) {
	if text == "" || isBoolean(text) || c.values[text] {
		return
	}
	c.values[text] = true
	// Terraform prints a string of JSON value by value.
	if redact.IsJSON(text) {
		c.addValues(rawjson.Value(strings.TrimSpace(text)).Masked(rawjson.Everything))
	}
}

// addTraced adds a text that enters the configuration only through a sensitive variable or another state.
func (c *collection) addTraced(text string) {
	c.add(text)
	if isShort(text) {
		c.traced[text] = true
	}
}

func isBoolean(text string) bool {
	return strings.EqualFold(text, "true") || strings.EqualFold(text, "false")
}

// keysOf returns one text for all the keys of a map.
func keysOf(value cty.Value) string {
	return strings.Join(slices.Sorted(maps.Keys(value.AsValueMap())), "\x00")
}

// textsIn returns the strings and numbers in the parts of a value that the mask covers.
func textsIn(value rawjson.Value, mask *rawjson.Mask) map[string]bool {
	c := collection{values: map[string]bool{}}
	c.addValues(value.Masked(mask))
	return c.values
}

func (c *collection) addChange(change Change) {
	c.addValues(change.Before.Masked(change.Sensitive))
	if change.Sensitive != nil && !bytes.Equal(change.Before, change.After) {
		c.addValues(change.After.Masked(change.Sensitive))
	}
}

func (c *collection) addValues(values []cty.Value) {
	for _, value := range values {
		c.addValue(value)
	}
}

func (c *collection) addValue(value cty.Value) {
	switch value, _ = value.Unmark(); {
	case value.IsNull() || !value.IsKnown():
	case value.Type() == cty.String:
		c.add(value.AsString())
	case value.Type() == cty.Number:
		c.add(numberText(value))
	case value.CanIterateElements():
		hasKeys := value.Type().IsObjectType() || value.Type().IsMapType()
		for key, element := range value.Elements() {
			if hasKeys && !isAttributeName(key.AsString()) {
				c.addValue(key)
			}
			c.addValue(element)
		}
	}
}

// isAttributeName tells the names in a schema, such as "password", from the keys of a map, which can be secret.
// A plan does not tell objects from maps.
func isAttributeName(key string) bool {
	return len(key) < redact.MinAnywhere || strings.Trim(strings.ToLower(key), "abcdefghijklmnopqrstuvwxyz_") == ""
}

func numberText(number cty.Value) string {
	return number.AsBigFloat().Text('f', -1)
}

func (c *collection) addAddress(address string) {
	start := 0
	for step, end := range addrs.Steps(address) {
		if addrs.IsKey(step) {
			c.addresses[strings.TrimPrefix(address[start:end-len(step)], ".")] = true
			c.addresses[step] = true
			start = end
		}
	}
	c.addresses[strings.TrimPrefix(address[start:], ".")] = true
}

func (c *collection) addAll(other *collection) {
	maps.Copy(c.values, other.values)
	maps.Copy(c.addresses, other.addresses)
	maps.Copy(c.maps, other.maps)
	maps.Copy(c.keys, other.keys)
}

// finder returns what finds the values in a text, outside addresses.
func (c *collection) finder() *redact.Secrets {
	return redact.ForReport(maps.Keys(c.values), func(text string, start, end int) bool {
		return isBoolean(text[start:end]) || c.isInKey(text, start, end) || c.isInNames(text, start, end)
	})
}

// longestAddress bounds the search for the address around a match.
const longestAddress = 500

// isInKey reports whether a match is inside the instance key of a known address.
func (c *collection) isInKey(text string, start, end int) bool {
	from := max(0, start-longestAddress)
	opening := strings.LastIndex(text[from:start+1], `["`)
	if opening <= 0 || !isInName(rune(text[from+opening-1])) {
		return false
	}
	rest := text[from+opening : min(len(text), end+longestAddress)]
	key := addrs.FirstStep(rest)
	return from+opening+len(key) >= end && c.addresses[key]
}

// isInNames reports whether a match is inside the names of a known address.
func (c *collection) isInNames(text string, start, end int) bool {
	before, after := text[max(0, start-longestAddress):start], text[end:min(len(text), end+longestAddress)]
	start -= len(before) - len(strings.TrimRightFunc(before, isInName))
	end += len(after) - len(strings.TrimLeftFunc(after, isInName))
	names := strings.Trim(text[start:end], ".")
	// The first line of a block has the type and the name as two labels.
	if labels, isLabel := strings.CutSuffix(text[max(0, start-longestAddress):start], `" "`); isLabel {
		names = labels[strings.LastIndexByte(labels, '"')+1:] + "." + names
	}
	return c.addresses[names]
}

func isInName(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_-.", r)
}

var (
	resourceHeading = regexp.MustCompile(`^  # (.*terraform_data\.[^ \[]+(?:\[.*\])?) `)
	outputAttribute = regexp.MustCompile(`^      [-+~ ] output += `)
)

// hideCopies hides the whole output of a terraform_data in a plan as Terraform prints it for people.
// That also covers what a search cannot find: keys, bools and short numbers.
func (c *collection) hideCopies(text string) string {
	if len(c.copiers) == 0 || !strings.Contains(text, " output ") {
		return text
	}
	var shown strings.Builder
	inCopier, inOutput := false, false
	for line := range strings.Lines(text) {
		const deeperThanAnAttribute = "        "
		if inOutput && (strings.HasPrefix(line, deeperThanAnAttribute) || strings.TrimSpace(line) == "") {
			continue
		}
		inOutput = false
		if heading := resourceHeading.FindStringSubmatch(line); heading != nil {
			inCopier = c.copiers[heading[1]]
		} else if strings.HasPrefix(line, "    }") {
			inCopier = false
		} else if opening := outputAttribute.FindString(line); inCopier && opening != "" {
			if !strings.HasPrefix(line[len(opening):], "(known after apply)") {
				line, inOutput = opening+Hidden+"\n", true
			}
		}
		shown.WriteString(line)
	}
	return shown.String()
}
