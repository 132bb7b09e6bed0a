package config

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// follow calls a function that only moves its arguments' parts about, so that each part keeps its origin.
// It returns nil for any other function, and for arguments that it does not expect.
func (e *Evaluation) follow(name string, arguments []*value) *value {
	if len(arguments) == 0 {
		return nil
	}
	first, rest := arguments[0], arguments[1:]
	switch {
	case name == "lookup" && (len(rest) == 1 || len(rest) == 2):
		return e.lookup(first, rest[0], rest[1:])
	case name == "element" && len(rest) == 1:
		return e.element(first, rest[0])
	case name == "length" && len(rest) == 0:
		return length(first)
	case name == "coalesce":
		return coalesce(arguments)
	case name == "coalescelist":
		return coalesceList(arguments)
	}
	// The others take time for each element.
	for _, argument := range arguments {
		if !e.spend(len(argument.elements)) {
			return e.risky(anything)
		}
	}
	switch {
	case name == "concat" && allLists(arguments):
		return concat(arguments)
	case name == "merge":
		return merge(arguments)
	case name == "setunion":
		if all := concat(arguments); all != nil && all.isSequence() {
			return set(all.elements)
		}
	case name == "format":
		return e.format(first, rest)
	case name == "formatlist":
		return e.formatList(first, rest)
	case name == "join" && len(rest) == 1:
		return e.join(first, rest[0])
	case name == "zipmap" && len(rest) == 1:
		return e.zipmap(first, rest[0])
	case name == "contains" && len(rest) == 1:
		return contains(first, rest[0])
	case name == "slice" && len(rest) == 2:
		return slice(first, rest[0], rest[1])
	case name == "chunklist" && len(rest) == 1:
		return chunk(first, rest[0])
	case name == "setproduct" && len(rest) > 0:
		return e.product(arguments)
	case len(rest) == 0:
		return e.followUnary(name, first)
	}
	return nil
}

func (e *Evaluation) followUnary(name string, v *value) *value {
	if v.kind == unknownKind && strings.HasPrefix(name, "to") && (name != "tostring" || !v.notNull) {
		e.risks++
	}
	switch name {
	case "sensitive", "nonsensitive":
		if name == "sensitive" && e.hidesSecrets() {
			return unknown
		}
		return v
	case "tostring":
		return v.convertTo(cty.String, nil)
	case "tolist":
		return v.convertTo(cty.List(cty.DynamicPseudoType), nil)
	case "toset":
		return v.convertTo(cty.Set(cty.DynamicPseudoType), nil)
	case "tomap":
		return v.convertTo(cty.Map(cty.DynamicPseudoType), nil)
	case "jsonencode", "yamlencode":
		encoded := *e.callLibrary(name, []*value{v})
		encoded.origin = origin{embeds: []*value{v}}
		if name == "jsonencode" && encoded.kind == unknownKind {
			encoded.encodes, encoded.isText = v, true
		}
		return &encoded
	case "keys", "values":
		return keysOrValues(v, name == "keys")
	}
	if !v.isSequence() {
		return nil
	}
	switch name {
	case "flatten":
		return e.flatten(v)
	case "compact":
		return compact(v)
	case "distinct":
		return distinct(v)
	case "sort":
		return sortStrings(v)
	case "reverse":
		reversed := slices.Clone(v.elements)
		slices.Reverse(reversed)
		return sequence(listKind, reversed, v.unordered)
	case "one":
		return one(v)
	}
	return nil
}

func (e *Evaluation) lookup(in, key *value, fallback []*value) *value {
	if in.kind != objectKind {
		return nil
	}
	if key.kind == unknownKind {
		return either(append([]*value{e.index(in, key)}, fallback...)...)
	}
	found := e.index(in, key)
	if found.kind == errorKind && key.kind == primitiveKind && len(fallback) > 0 {
		return fallback[0]
	}
	return found
}

func (e *Evaluation) element(list, position *value) *value {
	if list.kind == unknownKind {
		return e.partOfUnknown(list)
	}
	if !list.isSequence() || len(list.elements) == 0 {
		return failure
	}
	if position.kind == unknownKind {
		return e.index(list, position)
	}
	// Versions differ on a negative index.
	if i, ok := position.wholeNumber(); ok && i >= 0 {
		return e.index(list, numberValue(i%len(list.elements)))
	}
	return nil
}

func length(v *value) *value {
	if v.members != nil || v.unordered || v.kind != objectKind && !v.isSequence() {
		return nil
	}
	return numberValue(len(v.elements))
}

// isEmpty reports whether a value is null or "". An id or an ARN is never empty.
func (v *value) isEmpty() (empty, known bool) {
	if v.kind != unknownKind {
		return v.kind == nullKind || v.isString() && v.primitive.AsString() == "", true
	}
	mayBeEmpty := slices.ContainsFunc(v.forms(), func(form string) bool { return strings.Trim(form, gap) == "" })
	return false, v.isID() || v.notNull && !mayBeEmpty
}

func coalesce(arguments []*value) *value {
	var candidates []*value
	for _, argument := range arguments {
		empty, known := argument.isEmpty()
		if !empty {
			candidates = append(candidates, argument)
		}
		if !empty && known {
			break
		}
	}
	if len(candidates) == 1 {
		return candidates[0]
	}
	return either(candidates...)
}

func allLists(arguments []*value) bool {
	return !slices.ContainsFunc(arguments, func(v *value) bool { return !v.isList() })
}

func coalesceList(arguments []*value) *value {
	if !allLists(arguments) {
		return nil
	}
	for _, argument := range arguments {
		if len(argument.elements) > 0 {
			return argument
		}
	}
	return failure
}

func concat(lists []*value) *value {
	var elements []*value
	of, unordered := listKind, false
	for _, list := range lists {
		if !list.isSequence() {
			return nil
		}
		if list.kind == tupleKind {
			of = tupleKind
		}
		elements, unordered = append(elements, list.elements...), unordered || list.unordered
	}
	return sequence(of, elements, unordered)
}

func merge(objects []*value) *value {
	var entries []entry
	for _, next := range objects {
		if next.kind != objectKind && next.kind != nullKind {
			return nil
		}
		entries = append(entries, next.entries()...)
	}
	if !slices.ContainsFunc(objects, func(v *value) bool { return v.kind == objectKind }) {
		return nil
	}
	return object(entries)
}

func (e *Evaluation) zipmap(keys, values *value) *value {
	if !keys.isSequence() || !values.isList() || keys.unordered || values.unordered || len(keys.elements) != len(values.elements) {
		return nil
	}
	entries := make([]entry, len(keys.elements))
	for i, key := range keys.elements {
		entries[i] = entry{key.convertTo(cty.String, nil), values.elements[i]}
	}
	return e.objectOf(entries)
}

func contains(list, wanted *value) *value {
	if !list.isSequence() || wanted.kind != primitiveKind {
		return nil
	}
	decided := true
	for _, element := range list.elements {
		same, known := equal(element, wanted)
		if same {
			return boolValue(true)
		}
		decided = decided && known
	}
	if !decided {
		return derived(list, wanted)
	}
	return boolValue(false)
}

func slice(list, start, end *value) *value {
	from, hasStart := start.wholeNumber()
	to, hasEnd := end.wholeNumber()
	if !list.isList() || list.unordered || !hasStart || !hasEnd {
		return nil
	}
	if from < 0 || from > to || to > len(list.elements) {
		return failure
	}
	return collection(listKind, list.elements[from:to:to])
}

func chunk(list, size *value) *value {
	n, ok := size.wholeNumber()
	if !list.isSequence() || list.unordered || !ok || n < 1 {
		return nil
	}
	var chunks []*value
	for elements := range slices.Chunk(list.elements, n) {
		chunks = append(chunks, collection(listKind, elements))
	}
	return collection(listKind, chunks)
}

func (e *Evaluation) product(lists []*value) *value {
	rows := [][]*value{nil}
	of := listKind
	for _, list := range lists {
		if !list.isSequence() {
			return nil
		}
		if list.kind == setKind || list.kind == listOrSetKind || list.unordered {
			of = listOrSetKind
		}
		if !e.spend(len(rows) * len(list.elements) * len(lists) * stepsPerInstance / 10) {
			return e.risky(anything)
		}
		var longer [][]*value
		for _, row := range rows {
			for _, element := range list.elements {
				longer = append(longer, append(slices.Clip(row), element))
			}
		}
		rows = longer
	}
	elements := make([]*value, len(rows))
	for i, row := range rows {
		elements[i] = collection(tupleKind, row)
	}
	// The product of a set is a set, whose order the library can give once all is known.
	all := sequence(of, elements, of != listKind)
	if all.unordered && !all.partlyUnknown {
		return nil
	}
	return all
}

func keysOrValues(v *value, keys bool) *value {
	if v.kind != objectKind {
		return nil
	}
	var elements []*value
	for _, entry := range v.entries() {
		if keys {
			elements = append(elements, entry.key)
		} else {
			elements = append(elements, entry.value)
		}
	}
	return collection(tupleKind, elements)
}

// flatten keeps an unknown element that may itself be a list, since it stands in the result either way. The order is lost.
func (e *Evaluation) flatten(list *value) *value {
	if !e.spend(list.size) {
		return e.risky(anything)
	}
	var elements []*value
	unordered, mayNest := false, false
	var add func(*value)
	add = func(v *value) {
		if !v.isSequence() {
			_, isString := v.isEmpty()
			mayNest = mayNest || !isString
			elements = append(elements, v)
			return
		}
		unordered = unordered || v.unordered
		for _, element := range v.elements {
			add(element)
		}
	}
	add(list)
	if mayNest {
		result := derived(list)
		result.origin, result.notNull = origin{embeds: []*value{list}}, true
		return result
	}
	return sequence(tupleKind, elements, unordered)
}

func compact(list *value) *value {
	var elements []*value
	for _, element := range list.elements {
		empty, known := element.isEmpty()
		if !known {
			return nil
		}
		if !empty {
			elements = append(elements, element.convertTo(cty.String, nil))
		}
	}
	return sequence(listKind, elements, list.unordered)
}

func distinct(list *value) *value {
	if list.partlyUnknown {
		return sequence(listKind, list.elements, true)
	}
	var order []string
	groups := map[string][]*value{}
	for _, element := range list.elements {
		text, ok := element.text()
		if !ok {
			return nil
		}
		if groups[text] == nil {
			order = append(order, text)
		}
		groups[text] = append(groups[text], element)
	}
	elements := make([]*value, len(order))
	for i, text := range order {
		elements[i] = oneOfEqual(groups[text])
	}
	return sequence(listKind, elements, list.unordered)
}

func sortStrings(list *value) *value {
	texts := list.convertTo(cty.List(cty.String), nil)
	if !texts.isSequence() || slices.Contains(texts.elements, null) {
		return failure
	}
	if texts.partlyUnknown {
		return sequence(listKind, texts.elements, true)
	}
	slices.SortStableFunc(texts.elements, func(a, b *value) int { return strings.Compare(a.textOrEmpty(), b.textOrEmpty()) })
	return texts
}

func one(list *value) *value {
	switch {
	case len(list.elements) == 0:
		return null
	case len(list.elements) == 1:
		return list.elements[0]
	case list.unordered:
		return nil
	}
	return failure
}
