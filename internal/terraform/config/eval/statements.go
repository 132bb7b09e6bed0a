package eval

import (
	"maps"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/pathpattern"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// This file gives the statements of an IAM policy in one form, which is that of the statement blocks of
// aws_iam_policy_document, with a list wherever there may be several.

const policyDocumentType = "aws_iam_policy_document"

// statementLists gives the key in JSON for each of a statement's lists of strings.
var statementLists = map[string]string{
	"actions": "Action", "not_actions": "NotAction", "resources": "Resource", "not_resources": "NotResource",
}

// Statements returns those of the policies that the source gives an argument. It is unknown if any might be missing.
func (e *Evaluation) Statements(address, argument string) cty.Value {
	return e.statementsOfAll(e.argumentOf(address, argument), func(before, next []cty.Value) ([]cty.Value, bool) {
		return append(before, next...), true
	}, nil)
}

// merger adds the statements of one more document to some others. It returns false if it cannot tell the result.
type merger func(before, next []cty.Value) ([]cty.Value, bool)

func (e *Evaluation) statementsOfAll(texts []cty.Value, merge merger, all []cty.Value) cty.Value {
	for _, text := range texts {
		next, isDecided := e.statementsOf(text), false
		if next.IsKnown() {
			all, isDecided = merge(all, next.AsValueSlice())
		}
		if !isDecided {
			return cty.DynamicVal
		}
	}
	return cty.TupleVal(all)
}

func (e *Evaluation) statementsOf(text cty.Value) cty.Value {
	plain, from := unwrap(text)
	if !plain.IsKnown() && from.read != nil && from.read.isPolicyDocument() && e.work.spend(stepsPerInstance) {
		return e.statementsOfDataSource(from.read.instance)
	}
	if !plain.IsKnown() && from.filled != nil {
		return e.fill(e.statementsOf(from.filled[0]), withoutOrigin(from.filled[1]).AsString(), formsOf(from.filled[2])[0])
	}
	return StatementsIn(e.documentIn(text))
}

// fill replaces a token in each string of some statements by a form.
func (e *Evaluation) fill(statements cty.Value, word, form string) cty.Value {
	filled, _ := cty.Transform(statements, func(_ cty.Path, value cty.Value) (cty.Value, error) {
		if value.Type() != cty.String || value.IsNull() {
			return value, nil
		}
		text := formsOf(value)[0] + e.Ending(value)
		if !strings.Contains(text, word) {
			return value, nil
		} else if text = strings.ReplaceAll(text, word, form); strings.Contains(text, pathpattern.AnyText) {
			return e.matching(text), nil
		}
		return cty.StringVal(text), nil
	})
	return filled
}

func (r *attributeRead) isPolicyDocument() bool {
	return r.instance != nil && r.instance.block.Type == policyDocumentType &&
		(r.attribute == "json" || r.attribute == "minified_json")
}

// statementsOfDataSource merges as the provider does: a statement replaces an earlier one that has its sid.
func (e *Evaluation) statementsOfDataSource(i *instance) cty.Value {
	if e.openDocuments[i] {
		return cty.DynamicVal
	}
	put(&e.openDocuments, i, true)
	defer delete(e.openDocuments, i)
	documents := func(names ...string) (texts []cty.Value) {
		for _, name := range names {
			for _, value := range i.arguments([]string{name}) {
				if isKnownSequence(withoutOrigin(value)) {
					texts = append(texts, elementsOf(value)...)
				} else {
					texts = append(texts, value)
				}
			}
		}
		return texts
	}
	sources := e.statementsOfAll(documents("source_json", "source_policy_documents"), override, nil)
	planned := attributeOf(i.planned.Attributes("statement"), "statement")
	own := eachOf(Complete(planned, e.argumentAsWritten(i, "statement")), statementOfBlock)
	if !sources.IsKnown() || !own.IsKnown() {
		return cty.DynamicVal
	}
	merged, isDecided := override(sources.AsValueSlice(), own.AsValueSlice())
	if !isDecided {
		return cty.DynamicVal
	}
	return e.statementsOfAll(documents("override_policy_documents", "override_json"), override, merged)
}

func override(before, next []cty.Value) ([]cty.Value, bool) {
	all := slices.Clone(before)
	for _, statement := range next {
		sid, at := attributeOf(statement, "sid"), -1
		for i, earlier := range before {
			other := attributeOf(earlier, "sid")
			if empty := cty.StringVal(""); sid.RawEquals(empty) || other.RawEquals(empty) {
				continue
			} else if !sid.IsKnown() || !other.IsKnown() {
				return nil, false
			} else if sid.RawEquals(other) {
				at = i
			}
		}
		if at < 0 {
			all = append(all, statement)
		} else {
			all[at] = statement
		}
	}
	return all, true
}

func statementOfBlock(block cty.Value) cty.Value {
	// The provider writes ${ for &{, which Terraform leaves alone.
	texts := func(object cty.Value, name string) cty.Value {
		return eachOf(attributeOf(object, name), func(value cty.Value) cty.Value {
			if text, isText := textOf(value); isText {
				return cty.StringVal(strings.ReplaceAll(text, "&{", "${"))
			}
			return asText(value)
		})
	}
	statement := map[string]cty.Value{
		"sid": textOr(attributeOf(block, "sid"), ""), "effect": textOr(attributeOf(block, "effect"), "Allow"),
		"conditions": mergeConditions(eachOf(attributeOf(block, "condition"), func(c cty.Value) cty.Value {
			return newCondition(attributeOf(c, "test"), attributeOf(c, "variable"), texts(c, "values"))
		})),
	}
	for name := range statementLists {
		statement[name] = texts(block, name)
	}
	for _, name := range []string{"principals", "not_principals"} {
		statement[name] = eachOf(attributeOf(block, name), func(p cty.Value) cty.Value {
			return newPrincipal(attributeOf(p, "type"), texts(p, "identifiers"))
		})
	}
	return cty.ObjectVal(statement)
}

// mergeConditions does as the provider does: blocks with one test and variable become one, in which any value will do.
func mergeConditions(blocks cty.Value) cty.Value {
	if !blocks.IsKnown() || blocks.LengthInt() < 2 {
		return blocks
	}
	var merged []cty.Value
	positions := map[[2]string]int{}
	for _, block := range blocks.Elements() {
		test, isTestKnown := textOf(block.GetAttr("test"))
		variable, isVariableKnown := textOf(block.GetAttr("variable"))
		if !isTestKnown || !isVariableKnown {
			return cty.DynamicVal
		}
		at, isRepeated := positions[[2]string{test, variable}]
		if !isRepeated {
			positions[[2]string{test, variable}], merged = len(merged), append(merged, block)
			continue
		}
		values, earlier, later := cty.DynamicVal, merged[at].GetAttr("values"), block.GetAttr("values")
		if earlier.IsKnown() && later.IsKnown() {
			values = cty.TupleVal(slices.Concat(earlier.AsValueSlice(), later.AsValueSlice()))
		}
		merged[at] = newCondition(cty.StringVal(test), cty.StringVal(variable), values)
	}
	return cty.TupleVal(merged)
}

// StatementsIn returns the statements of a decoded policy, which may be null or partly unknown.
func StatementsIn(document cty.Value) cty.Value {
	list := attributeOf(document, "Statement")
	// An unknown element may stand for several in a template, and anything but an object is no policy.
	// A key that is a token may yet be replaced by any other.
	isObject := func(value cty.Value) bool {
		return value.IsKnown() && isMapping(value.Type()) &&
			(value.IsNull() || !slices.ContainsFunc(slices.Collect(maps.Keys(value.AsValueMap())), hasToken))
	}
	if list = eachOf(list, asItIs); !list.IsKnown() || !allAre(isObject, list.AsValueSlice()) ||
		!document.IsNull() && !isObject(document) {
		return cty.DynamicVal
	}
	return eachOf(list, func(object cty.Value) cty.Value {
		statement := map[string]cty.Value{
			"sid": textOr(attributeOf(object, "Sid"), ""), "effect": textOr(attributeOf(object, "Effect"), "Allow"),
			"principals":     principalsIn(attributeOf(object, "Principal")),
			"not_principals": principalsIn(attributeOf(object, "NotPrincipal")),
			"conditions": fromEntries(attributeOf(object, "Condition"), func(test, tested cty.Value) cty.Value {
				return fromEntries(tested, func(variable, values cty.Value) cty.Value {
					return cty.TupleVal([]cty.Value{newCondition(test, variable, eachOf(values, asText))})
				})
			}),
		}
		for name, key := range statementLists {
			statement[name] = eachOf(attributeOf(object, key), asText)
		}
		return cty.ObjectVal(statement)
	})
}

func hasToken(key string) bool {
	return strings.Contains(key, "_") || token.MatchString(key)
}

func principalsIn(principal cty.Value) cty.Value {
	if principal.RawEquals(cty.StringVal("*")) {
		principal = cty.ObjectVal(map[string]cty.Value{"*": principal})
	}
	return fromEntries(principal, func(kind, identifiers cty.Value) cty.Value {
		return cty.TupleVal([]cty.Value{newPrincipal(kind, eachOf(identifiers, asText))})
	})
}

func newPrincipal(kind, identifiers cty.Value) cty.Value {
	return cty.ObjectVal(map[string]cty.Value{"type": kind, "identifiers": identifiers})
}

func newCondition(test, variable, values cty.Value) cty.Value {
	return cty.ObjectVal(map[string]cty.Value{"test": test, "variable": variable, "values": values})
}

// attributeOf returns null for one that is missing. It ignores letter case, so that "action" hides nothing from a rule.
func attributeOf(object cty.Value, name string) cty.Value {
	if !object.IsKnown() {
		return cty.DynamicVal
	}
	found := null
	if !object.IsNull() && isMapping(object.Type()) {
		for key, value := range object.Elements() {
			if strings.EqualFold(key.AsString(), name) && (found.IsNull() || key.AsString() == name) {
				found = value
			}
		}
	}
	return found
}

// eachOf maps a list, and takes null for an empty one and any other value for a list of one.
func eachOf(list cty.Value, change func(cty.Value) cty.Value) cty.Value {
	switch {
	case list.IsNull():
		return cty.EmptyTupleVal
	case !list.IsKnown() && list.Type() != cty.String:
		return cty.DynamicVal
	case !isKnownSequence(list):
		list = cty.TupleVal([]cty.Value{list})
	}
	return cty.TupleVal(each(list.AsValueSlice(), change))
}

// fromEntries joins the lists that are made of each entry of an object. It is unknown for any other value but null.
func fromEntries(object cty.Value, list func(key, value cty.Value) cty.Value) cty.Value {
	if object.IsNull() {
		return cty.EmptyTupleVal
	} else if !object.IsKnown() || !isMapping(object.Type()) {
		return cty.DynamicVal
	}
	var all []cty.Value
	for key, value := range object.Elements() {
		part := list(key, value)
		if !part.IsKnown() {
			return cty.DynamicVal
		}
		all = append(all, part.AsValueSlice()...)
	}
	return cty.TupleVal(all)
}

func asItIs(value cty.Value) cty.Value { return value }

// asText turns a number or a bool into a string, as IAM does.
func asText(value cty.Value) cty.Value {
	if text, err := convert.Convert(value, cty.String); err == nil {
		return text
	}
	return cty.UnknownVal(cty.String)
}

func textOr(value cty.Value, fallback string) cty.Value {
	if value.IsNull() {
		return cty.StringVal(fallback)
	}
	return value
}
