package eval

import (
	"regexp"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/pathpattern"
	"github.com/zclconf/go-cty/cty"
)

// verb matches those of format. Only a plain one inserts its argument as it is.
var (
	verb      = regexp.MustCompile(`%.?`)
	plainVerb = regexp.MustCompile(`^%[%svd]$`)
)

// callFormatter calls join, format or formatlist twice: for the value, and with placeholders to see where each argument
// goes.
func callFormatter(c call) (outcome, bool) {
	layout, isText := textOf(c.arguments[0])
	if !isText || c.name != "join" && !allAre(plainVerb.MatchString, verb.FindAllString(layout, -1)) {
		return outcome{}, false
	}
	var replaced placeholders
	arguments := []cty.Value{cty.StringVal(layout)}
	if c.name != "join" {
		arguments[0] = cty.StringVal(
			verb.ReplaceAllStringFunc(layout, func(found string) string { return strings.Replace(found, "d", "s", 1) }))
	}
	for _, argument := range c.arguments[1:] {
		_, isList := entriesOf(argument)
		isExpected := c.name == "formatlist" || isList == (c.name == "join")
		if !isExpected || isMapping(argument.Type()) {
			return outcome{}, false
		}
		if isList {
			arguments = append(arguments, cty.TupleVal(each(elementsOf(argument), replaced.replace)))
		} else {
			arguments = append(arguments, replaced.replace(argument))
		}
	}
	return formatWith(c, replaced, arguments, slices.ContainsFunc(c.arguments, isUnordered))
}

func formatWith(c call, replaced placeholders, arguments []cty.Value, isUnordered bool) (outcome, bool) {
	if slices.ContainsFunc(replaced, isCollection) {
		return outcome{}, false
	}
	result := c.ask(each(c.arguments, func(argument cty.Value) cty.Value {
		if from := originOf(argument); from.members != nil {
			argument = cty.TupleVal(from.members)
		}
		return withoutAnyOrigin(argument)
	})...)
	pattern := askFunction(c.name, arguments...)
	if result.failed() || result.value.IsMarked() || pattern.failed() {
		return result, result.failed() || result.value.IsMarked()
	}
	isSafe := func(part cty.Value) bool { return part.IsKnown() || part.Type() == cty.String && !mayBeNull(part) }
	if layout, _ := textOf(c.arguments[0]); !allAre(isSafe, replaced) || c.traits.hasUnknown && strings.Contains(layout, "%d") {
		c.scope.work.doubts.mayFail++
	}
	text := func(value, pattern cty.Value) cty.Value {
		if isUnordered && c.name == "join" || !value.IsKnown() {
			value = cty.UnknownVal(cty.String).RefineNotNull()
		}
		parts := replaced.partsOf(pattern.AsString())
		return amend(joined(value, parts), func(o *origin) {
			o.isPath = o.isPath || c.traits.isPath && traitsOf(c.arguments[0]).isPath
			if isUnordered {
				o.forms, o.readiness = nil, c.traits.readiness
			}
		})
	}
	if c.name != "formatlist" {
		return outcome{value: text(result.value, pattern.value)}, true
	}
	if !isCollection(result.value) || result.value.LengthInt() != pattern.value.LengthInt() {
		return outcome{}, false
	}
	list := mapElements(result.value, func(index, value cty.Value) cty.Value { return text(value, pattern.value.Index(index)) })
	if isUnordered {
		list = chosenBy(unordered(elementsOf(list)), c.arguments...)
	}
	return outcome{value: list}, true
}

// callJSONEncode calls jsonencode, which cannot fail. An unknown result keeps the argument, for [Evaluation.Documents].
func callJSONEncode(c call) (outcome, bool) {
	if len(c.arguments) != 1 {
		return outcome{}, false
	}
	document := c.arguments[0]
	from := &origin{embeds: c.arguments, readiness: c.traits.readiness, isPath: c.traits.isPath, document: document}
	result := c.ask(asPlanned(document))
	if !result.failed() {
		result.value = withoutOrigin(result.value).Mark(from)
	}
	if !result.failed() && result.value.Type() != cty.String {
		result.value = cty.UnknownVal(cty.String).RefineNotNull().Mark(from)
	}
	return result, true
}

// token matches a word such as _BUCKET_ARN_, which is no part of a key of an IAM policy, or of JSON's own syntax.
var token = regexp.MustCompile(`^([A-Z]{4,}|\w*_\w*)$`)

// callReplace keeps the arguments of a replace that fills in a token, for [Evaluation.Statements].
func callReplace(c call) (outcome, bool) {
	if len(c.arguments) != 3 {
		return outcome{}, false
	}
	word, _ := textOf(c.arguments[1])
	if forms := formsOf(c.arguments[2]); !token.MatchString(word) || len(forms) != 1 || strings.ContainsAny(forms[0], `"\`) {
		return outcome{}, false
	}
	result := c.opaque()
	if !result.failed() && !result.value.IsKnown() {
		result.value = amend(result.value, func(o *origin) { o.filled = c.arguments })
	}
	return result, true
}

// networkAddress matches the names of attributes that hold one address or range, and so no comma.
var networkAddress = regexp.MustCompile(`(^|_)(ip|cidr_block)$`)

// callSplit splits a list of addresses at its commas, although some are unknown.
func callSplit(c call) (outcome, bool) {
	if separator, _ := textOf(c.arguments[0]); separator != "," || len(c.arguments) != 2 {
		return outcome{}, false
	}
	text := c.arguments[1]
	forms := originOf(text).forms
	if text.IsKnown() || text.Type() != cty.String || len(forms) != 1 || mayBeNull(text) || !holdsOnlyAddresses(text) {
		return outcome{}, false
	}
	if !strings.Contains(forms[0], ",") {
		return outcome{value: cty.ListVal([]cty.Value{text})}, true
	}
	var pieces []cty.Value
	for form := range strings.SplitSeq(forms[0], ",") {
		from, piece := derivedFrom(text), cty.StringVal(form)
		if strings.Contains(form, pathpattern.AnyText) {
			from.forms, piece = []string{form}, cty.UnknownVal(cty.String).RefineNotNull()
		}
		pieces = append(pieces, piece.Mark(from))
	}
	return outcome{value: cty.ListVal(pieces)}, true
}

// holdsOnlyAddresses reports whether each unknown part of a string is a resource's network address.
func holdsOnlyAddresses(text cty.Value) bool {
	from := originOf(text)
	if from.read != nil {
		return networkAddress.MatchString(from.read.attribute) && len(from.read.path) == 0
	}
	isPlain := func(part cty.Value) bool { return part.IsKnown() || holdsOnlyAddresses(part) }
	return len(from.forms) == 1 && allAre(isPlain, slices.Concat(from.embeds, from.inputs))
}
