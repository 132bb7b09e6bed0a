package config

import (
	"cmp"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/functions"
)

// maxSize limits the parts of a value, which a few locals that each repeat the last twice would make enormous.
const maxSize = 16 << 20

// maxInstancesInValue limits the whole instances in a value that is handed to a function.
const maxInstancesInValue = 50_000

type kind uint8

const (
	unknownKind kind = iota
	// errorKind is the result of an expression that Terraform cannot evaluate either, which try and can catch.
	errorKind
	nullKind
	primitiveKind
	tupleKind
	listKind
	setKind
	// listOrSetKind comes from a plan, whose JSON does not tell the two apart.
	listOrSetKind
	// objectKind serves maps too.
	objectKind
)

// value is the result of an expression, and where each of its parts comes from. It never changes once it is shared.
//
// A cty value with marks would not do: conditionals and functions spread each mark over their whole result, and
// every call walks all of its arguments, which is quadratic over the instances of a resource.
type value struct {
	kind      kind
	primitive cty.Value
	// elements holds those of a sequence, or the values of an object in the order of keys, which is sorted.
	elements, keys []*value
	// members is set for a resource or module instance, whose attributes are evaluated only when asked for.
	members members
	// unordered is set for a sequence whose order is not known, and some of whose elements may turn out equal.
	unordered bool
	// partlyUnknown is set if an element is unknown, at any depth. size counts the elements at all depths.
	partlyUnknown bool
	size          int

	// patterns lists the forms that an unknown string can have, with a gap for each unknown part. Nil allows any.
	patterns []string
	// isText is set for an unknown value that can only turn out a string, or null.
	isText bool
	// encodes is the argument of jsonencode, for its unknown result.
	encodes *value
	// notNull is set for an unknown value that cannot turn out null.
	notNull bool
	// waits is set if Terraform too does not know all of the value until apply.
	waits bool

	origin
}

// members are the attributes of an instance.
type members interface {
	names() []string
	// member returns nil if there is no such attribute.
	member(name string) *value
}

var (
	null    = &value{kind: nullKind}
	failure = &value{kind: errorKind}
	// unknown owes nothing to any resource, and anything may come from all of them.
	unknown  = &value{}
	anything = &value{origin: origin{block: Anywhere}}
)

func primitiveValue(primitive cty.Value) *value {
	return &value{kind: primitiveKind, primitive: primitive}
}

func stringValue(text string) *value { return primitiveValue(cty.StringVal(text)) }
func numberValue(number int) *value  { return primitiveValue(cty.NumberIntVal(int64(number))) }
func boolValue(flag bool) *value     { return primitiveValue(cty.BoolVal(flag)) }

// collection returns a sequence, or an object that still lacks its keys.
func collection(of kind, elements []*value) *value {
	v := &value{kind: of, elements: elements}
	for _, element := range elements {
		if element.kind == errorKind {
			return failure
		}
		v.partlyUnknown = v.partlyUnknown || element.hasUnknown()
		v.waits = v.waits || element.waits
		v.size += 1 + element.size
	}
	if v.size > maxSize {
		return anything
	}
	return v
}

func sequence(of kind, elements []*value, unordered bool) *value {
	v := collection(of, elements)
	if unordered && len(v.elements) > 1 {
		v.unordered = true
	}
	return v
}

// entry is an attribute of an object. Its key is a known string.
type entry struct{ key, value *value }

func (e entry) name() string { return e.key.primitive.AsString() }

// object takes entries in any order. Of those with equal keys, the last one counts.
func object(entries []entry) *value {
	slices.SortStableFunc(entries, func(a, b entry) int { return strings.Compare(a.name(), b.name()) })
	keys, elements := make([]*value, 0, len(entries)), make([]*value, 0, len(entries))
	for i, entry := range entries {
		if entry.value.kind == errorKind {
			return failure
		}
		if i+1 == len(entries) || entries[i+1].name() != entry.name() {
			keys = append(keys, entry.key)
			elements = append(elements, entry.value)
		}
	}
	v := collection(objectKind, elements)
	if v.kind == objectKind {
		v.keys = keys
	}
	return v
}

// set sorts primitives and drops their repetitions, as Terraform does. Any other elements are left unordered.
func set(elements []*value) *value {
	if slices.ContainsFunc(elements, func(v *value) bool { return v.kind != primitiveKind }) {
		return sequence(setKind, elements, true)
	}
	sorted := slices.Clone(elements)
	compare := func(a, b *value) int { return a.primitive.AsBigFloat().Cmp(b.primitive.AsBigFloat()) }
	if slices.ContainsFunc(sorted, func(v *value) bool { return v.primitive.Type() != cty.Number }) {
		compare = func(a, b *value) int { return cmp.Compare(a.textOrEmpty(), b.textOrEmpty()) }
	}
	if slices.ContainsFunc(sorted, (*value).isString) {
		for i, element := range sorted {
			sorted[i] = element.convertPrimitive(cty.String)
		}
	}
	slices.SortStableFunc(sorted, compare)
	distinct := sorted[:0]
	for start := 0; start < len(sorted); {
		end := start + 1
		for end < len(sorted) && compare(sorted[start], sorted[end]) == 0 {
			end++
		}
		distinct = append(distinct, oneOfEqual(sorted[start:end]))
		start = end
	}
	return collection(setKind, distinct)
}

func (v *value) hasUnknown() bool { return v.kind == unknownKind || v.partlyUnknown }
func (v *value) isSequence() bool { return v.kind >= tupleKind && v.kind <= listOrSetKind }
func (v *value) isList() bool     { return v.isSequence() && v.kind != setKind }
func (v *value) isString() bool   { return v.kind == primitiveKind && v.primitive.Type() == cty.String }

// text returns a primitive as a string.
func (v *value) text() (string, bool) {
	switch {
	case v.kind != primitiveKind:
		return "", false
	case v.primitive.Type() == cty.String:
		return v.primitive.AsString(), true
	case v.primitive.Type() == cty.Bool && v.primitive.True():
		return "true", true
	case v.primitive.Type() == cty.Bool:
		return "false", true
	case functions.CheckSize(v.primitive) != nil:
		return "", false
	}
	number := v.primitive.AsBigFloat()
	// Finding the shortest digits of a cty number is slow, and most are indexes.
	if whole, accuracy := number.Int64(); accuracy == big.Exact {
		return strconv.FormatInt(whole, 10), true
	}
	return number.Text('f', -1), true
}

func (v *value) textOrEmpty() string {
	text, _ := v.text()
	return text
}

// attribute returns nil if an object lacks it.
func (v *value) attribute(name string) *value {
	if v.members != nil {
		return v.members.member(name)
	}
	if i, found := v.findKey(name); found {
		return v.elements[i]
	}
	return nil
}

func (v *value) findKey(name string) (int, bool) {
	return slices.BinarySearchFunc(v.keys, name, func(key *value, name string) int { return strings.Compare(key.primitive.AsString(), name) })
}

// entries returns those of an object, in order.
func (v *value) entries() []entry {
	var entries []entry
	if v.members != nil {
		for _, name := range v.members.names() {
			entries = append(entries, entry{stringValue(name), v.members.member(name)})
		}
	}
	for i, key := range v.keys {
		entries = append(entries, entry{key, v.elements[i]})
	}
	return entries
}

// fromCty gives every part the same origin. Tuples become sequences of the given kind.
func fromCty(from cty.Value, tuples kind, source origin) *value {
	var v *value
	switch from, _ = from.Unmark(); {
	case !from.IsKnown():
		v = &value{waits: source.reading != nil}
	case from.IsNull():
		return null
	case !from.CanIterateElements():
		v = primitiveValue(from)
	case from.Type().IsObjectType() || from.Type().IsMapType():
		var entries []entry
		for key, element := range from.Elements() {
			entries = append(entries, entry{fromCty(key, tuples, source), fromCty(element, tuples, source)})
		}
		v = object(entries)
	default:
		var elements []*value
		for _, element := range from.Elements() {
			elements = append(elements, fromCty(element, tuples, source))
		}
		switch {
		case from.Type().IsListType():
			v = collection(listKind, elements)
		case from.Type().IsSetType():
			v = collection(setKind, elements)
		default:
			v = collection(tuples, elements)
		}
	}
	if v != anything {
		v.origin = source
	}
	return v
}

func plainValue(from cty.Value) *value {
	return fromCty(from, tupleKind, origin{})
}

// toCty makes what is unordered or in error unknown.
func (v *value) toCty() cty.Value {
	budget := maxSize
	return v.toCtyWithin(&budget)
}

// toCtyWithin has a budget because the size of a value leaves out the outputs of modules, which may even hold themselves.
func (v *value) toCtyWithin(budget *int) cty.Value {
	if v.members != nil {
		*budget -= maxSize / maxInstancesInValue
	}
	switch *budget--; {
	case *budget < 0:
		return cty.DynamicVal
	case v.kind == nullKind:
		return cty.NullVal(cty.DynamicPseudoType)
	case v.kind == primitiveKind:
		return v.primitive
	case v.kind == objectKind:
		attributes := map[string]cty.Value{}
		for _, entry := range v.entries() {
			attributes[entry.name()] = entry.value.toCtyWithin(budget)
		}
		return cty.ObjectVal(attributes)
	case v.kind == unknownKind && v.isText:
		return v.unknownString()
	case !v.isSequence() || v.unordered:
		return cty.DynamicVal
	}
	elements := make([]cty.Value, len(v.elements))
	for i, element := range v.elements {
		elements[i] = element.toCtyWithin(budget)
	}
	switch {
	case len(elements) == 0 || v.partlyUnknown:
	case v.kind == listKind && cty.CanListVal(elements):
		return cty.ListVal(elements)
	case v.kind == setKind && cty.CanSetVal(elements):
		return cty.SetVal(elements)
	}
	return cty.TupleVal(elements)
}
