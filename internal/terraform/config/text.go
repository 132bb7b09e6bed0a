package config

import (
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/functions"
)

// gap stands for an unknown part of a string in a pattern. No path holds this character.
const gap = "\x00"

// Limits of strings. Beyond them a string is unknown.
const (
	maxPatterns    = 16
	maxStringBytes = 16 << 20
	// bytesPerStep is how much copying counts as one step against maxSteps.
	bytesPerStep = 64
)

// forms returns the patterns of a value as a string.
func (v *value) forms() []string {
	if text, ok := v.text(); ok {
		return []string{text}
	}
	if v.patterns == nil {
		return []string{gap}
	}
	return v.patterns
}

// concatenate joins the parts of a template.
//
// A part keeps its origin where it stands apart, as the ARN in "${arn}/*" does. Where it runs into its neighbour, as in
// "${id}-logs", the result is another name, which may or may not count as taken from it.
func (e *Evaluation) concatenate(parts []*value) *value {
	parts = slices.DeleteFunc(slices.Clone(parts), func(v *value) bool { return v.isString() && v.primitive.AsString() == "" })
	if len(parts) == 1 && (parts[0].isString() || parts[0].isID()) {
		return parts[0]
	}
	result := &value{kind: primitiveKind, notNull: true, isText: true}
	forms := make([][]string, len(parts))
	length := 0
	for i, part := range parts {
		switch part.kind {
		case unknownKind:
			result.kind, result.waits = unknownKind, result.waits || part.waits
			if !part.notNull {
				e.risks++
			}
		case primitiveKind:
			if !part.isString() && functions.CheckSize(part.primitive) != nil {
				return e.undecided(parts...)
			}
		default:
			return failure
		}
		result.isPath = result.isPath || part.isPath
		forms[i] = part.forms()
		length += len(slices.MaxFunc(forms[i], func(a, b string) int { return len(a) - len(b) }))
	}
	if length > maxStringBytes || !e.spend(length/bytesPerStep) {
		return e.risky(anything)
	}
	for i, part := range parts {
		runsOn := i > 0 && slices.ContainsFunc(forms[i-1], func(form string) bool { return form == "" || isInName(form[len(form)-1]) }) ||
			i+1 < len(parts) && slices.ContainsFunc(forms[i+1], func(form string) bool { return form == "" || isInName(form[0]) })
		if runsOn {
			result.inputs = append(result.inputs, part)
		} else {
			result.embeds = append(result.embeds, part)
		}
	}
	if result.patterns = combinations(forms); result.kind == primitiveKind {
		result.primitive, result.patterns = cty.StringVal(result.patterns[0]), nil
	}
	return result
}

func isInName(c byte) bool {
	return c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' || c >= 0x80 || strings.IndexByte("-_."+gap, c) >= 0
}

// combinations returns each way to put one form of each part after the other. Too many forms become a gap.
func combinations(forms [][]string) []string {
	count := 1
	for i, choices := range forms {
		if count*len(choices) > maxPatterns {
			forms[i] = []string{gap}
		}
		count *= len(forms[i])
	}
	all := make([]string, count)
	for n := range all {
		var text strings.Builder
		rest := n
		for _, choices := range forms {
			text.WriteString(choices[rest%len(choices)])
			rest /= len(choices)
		}
		all[n] = text.String()
	}
	return all
}

func (e *Evaluation) join(separator, list *value) *value {
	if list.kind == unknownKind {
		return e.undecided(separator, list)
	}
	if !list.isSequence() {
		return failure
	}
	var parts []*value
	for i, element := range list.elements {
		if i > 0 {
			parts = append(parts, separator)
		}
		parts = append(parts, element)
	}
	joined := e.concatenate(parts)
	if !list.unordered || joined.kind == errorKind {
		return joined
	}
	return &value{notNull: true, isText: true, waits: joined.waits, origin: joined.origin}
}

var formatVerb = regexp.MustCompile(`%.?`)

// format follows a call whose verbs only insert their arguments, and returns nil for any other.
func (e *Evaluation) format(layout *value, arguments []*value) *value {
	if !layout.isString() {
		return nil
	}
	text := layout.primitive.AsString()
	var parts []*value
	literal := func(text string) { parts = append(parts, layout.withPrimitive(stringValue(text))) }
	end := 0
	for _, verb := range formatVerb.FindAllStringIndex(text, -1) {
		literal(text[end:verb[0]])
		end = verb[1]
		if text[verb[0]:end] == "%%" {
			literal("%")
			continue
		}
		if len(arguments) == 0 || !insertsAsIs(text[verb[0]:end], arguments[0]) {
			return nil
		}
		if text[verb[0]:end] == "%d" && arguments[0].kind == unknownKind {
			e.risks++
		}
		parts = append(parts, arguments[0])
		arguments = arguments[1:]
	}
	if len(arguments) > 0 {
		return nil
	}
	literal(text[end:])
	return e.concatenate(parts)
}

func insertsAsIs(verb string, argument *value) bool {
	switch verb {
	case "%s":
		return argument.kind == primitiveKind || argument.kind == unknownKind
	case "%v":
		return argument.isString() || argument.kind == unknownKind
	case "%d":
		_, isWhole := argument.wholeNumber()
		return argument.kind == unknownKind || isWhole && !argument.isString()
	}
	return false
}

// formatList follows a call over one list whose verbs only insert their arguments, and returns nil for any other.
func (e *Evaluation) formatList(layout *value, arguments []*value) *value {
	at := slices.IndexFunc(arguments, (*value).isSequence)
	if at < 0 {
		return nil
	}
	for i, argument := range arguments {
		// An unknown value may be a list too, unless it is known to be a string.
		if i != at && argument.kind != primitiveKind && !argument.isText {
			return nil
		}
	}
	list := arguments[at]
	round := slices.Clone(arguments)
	elements := make([]*value, len(list.elements))
	for i, element := range list.elements {
		round[at] = element
		if elements[i] = e.format(layout, round); elements[i] == nil {
			return nil
		}
	}
	return sequence(listKind, elements, list.unordered)
}

// unknownString keeps how the string starts, which lets cty tell that "arn:..." is not "*".
func (v *value) unknownString() cty.Value {
	if !v.notNull {
		return cty.UnknownVal(cty.String)
	}
	prefix, _, _ := strings.Cut(v.forms()[0], gap)
	for _, form := range v.forms() {
		if !strings.HasPrefix(form, prefix) {
			prefix = ""
		}
	}
	return cty.UnknownVal(cty.String).Refine().NotNull().StringPrefix(prefix).NewValue()
}
