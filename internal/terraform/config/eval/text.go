package eval

import (
	"crypto/rand"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/pathpattern"
)

// maxForms limits the patterns that are kept of an unknown string.
const maxForms = 16

// formsOf returns the patterns that a value can match as a string, with [pathpattern.AnyText] for each unknown part.
func formsOf(value cty.Value) []string {
	plain, from := unwrap(value)
	switch text, err := convert.Convert(plain, cty.String); {
	case from.forms != nil && !plain.IsKnown():
		return from.forms
	case err != nil || text.IsNull():
		return []string{pathpattern.AnyText}
	case !text.IsKnown():
		return []string{text.Range().StringPrefix() + pathpattern.AnyText}
	default:
		return []string{text.AsString()}
	}
}

// isNeverEmpty reports whether an unknown value cannot turn out null or "".
func isNeverEmpty(value cty.Value) bool {
	from := originOf(value)
	mayBeEmpty := func(form string) bool { return strings.Trim(form, pathpattern.AnyText) == "" }
	return from.isID || !mayBeNull(value) && !slices.ContainsFunc(formsOf(value), mayBeEmpty)
}

// joined takes the string that hcl or cty has made of some parts, and gives it its origin.
//
// A part keeps its origin where it stands apart, as the ARN in "${arn}/*" does. Where it runs into its neighbour, as in
// "${id}-logs", the result is another name, which may or may not count as taken from it.
func joined(text cty.Value, parts []cty.Value) cty.Value {
	parts = slices.DeleteFunc(slices.Clone(parts), func(part cty.Value) bool { return part.RawEquals(cty.StringVal("")) })
	if !slices.ContainsFunc(parts, cty.Value.IsMarked) {
		return text
	}
	if len(parts) == 1 && parts[0].Type() == cty.String && !mayBeNull(parts[0]) {
		return parts[0]
	}
	forms := make([][]string, len(parts))
	for i, part := range parts {
		forms[i] = formsOf(part)
	}
	from := derivedFrom(parts...)
	from.inputs = nil
	for i, part := range parts {
		runsOnBefore := i > 0 && slices.ContainsFunc(forms[i-1], endsInName)
		runsOnAfter := i+1 < len(parts) && slices.ContainsFunc(forms[i+1], startsInName)
		if runsOnBefore || runsOnAfter {
			from.inputs = append(from.inputs, part)
		} else {
			from.embeds = append(from.embeds, part)
		}
	}
	if !text.IsKnown() {
		from.forms, from.document = combinations(forms), documentAmong(parts)
		text = withStartOf(text, parts[0])
	}
	return text.Mark(from)
}

// documentAmong finds the result of jsonencode with nothing but white space around it, as in a heredoc or a template file.
func documentAmong(parts []cty.Value) cty.Value {
	parts = slices.DeleteFunc(slices.Clone(parts), func(part cty.Value) bool {
		text, isText := textOf(part)
		return isText && strings.TrimSpace(text) == ""
	})
	if len(parts) != 1 {
		return cty.NilVal
	}
	return originOf(parts[0]).document
}

// withStartOf keeps the known start of an unknown first part, which hcl drops. It tells "${arn}/*" from "*".
func withStartOf(text, first cty.Value) cty.Value {
	if first = withoutOrigin(first); first.IsKnown() || first.Type() != cty.String || text.Type() != cty.String {
		return text
	}
	return text.Refine().StringPrefixFull(first.Range().StringPrefix()).NewValue()
}

func startsInName(form string) bool { return form == "" || isInName(form[0]) }
func endsInName(form string) bool   { return form == "" || isInName(form[len(form)-1]) }

func isInName(c byte) bool {
	isAlphanumeric := c >= utf8.RuneSelf || unicode.IsLetter(rune(c)) || unicode.IsDigit(rune(c))
	return isAlphanumeric || strings.IndexByte("-_."+pathpattern.AnyText, c) >= 0
}

// combinations returns each way to put one form of each part after the other. A part with too many forms matches any
// text.
func combinations(forms [][]string) []string {
	count := 1
	for i, choices := range forms {
		if count*len(choices) > maxForms {
			forms[i] = []string{pathpattern.AnyText}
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

// placeholders show where a function puts its arguments. It is called with a unique string in place of each, and what
// it returns is searched for them. A function must not look inside the arguments that are replaced.
type placeholders []cty.Value

// placeholderMark encloses the number of a placeholder. No configuration can know it.
var placeholderMark = "\uE000" + rand.Text()

// replace returns the placeholder for a value.
func (p *placeholders) replace(value cty.Value) cty.Value {
	*p = append(*p, value)
	return cty.StringVal(placeholderMark + strconv.Itoa(len(*p)-1) + placeholderMark)
}

// partsOf splits a string into its own text and the values that its placeholders stand for.
func (p placeholders) partsOf(text string) (parts []cty.Value) {
	for i, piece := range strings.Split(text, placeholderMark) {
		if index, err := strconv.Atoi(piece); i%2 == 1 && err == nil {
			parts = append(parts, p[index])
		} else if piece != "" {
			parts = append(parts, cty.StringVal(piece))
		}
	}
	return parts
}
