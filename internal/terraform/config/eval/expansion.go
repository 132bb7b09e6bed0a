package eval

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/gocty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
)

// expansion is what count, for_each or OpenTofu's enabled makes of a block.
type expansion struct {
	// keys holds a single [addrs.AnyKey] if they are not known.
	keys []addrs.Key
	// over is the value of the argument.
	over cty.Value
	// entries holds those of a known for_each.
	entries map[addrs.Key]entry
}

var single = &expansion{keys: []addrs.Key{{}}, over: null}

func unknownExpansion(over cty.Value) *expansion {
	return &expansion{keys: []addrs.Key{addrs.AnyKey}, over: over}
}

func expandCount(count cty.Value, work *work) *expansion {
	var n uint32
	number, err := convert.Convert(withoutAnyOrigin(count), cty.Number)
	isCount := err == nil && number.IsKnown() && gocty.FromCtyValue(number, &n) == nil
	if !isCount || !work.spend(int(n)*stepsPerRound) {
		return unknownExpansion(count)
	}
	expanded := &expansion{keys: make([]addrs.Key, n), over: count}
	for i := range int(n) {
		expanded.keys[i] = addrs.IndexKey(i)
	}
	return expanded
}

func expandEnabled(enabled cty.Value) *expansion {
	switch flag, _ := convert.Convert(withoutAnyOrigin(enabled), cty.Bool); {
	case flag == cty.NilVal || !flag.IsKnown() || flag.IsNull():
		return unknownExpansion(enabled)
	case flag.True():
		return single
	}
	return &expansion{over: enabled}
}

// expandForEach takes any sequence for a set, since Terraform has refused a list.
func expandForEach(over cty.Value) *expansion {
	entries, isIterable := entriesOf(over)
	if !isIterable {
		return unknownExpansion(over)
	}
	expanded := &expansion{over: null, entries: make(map[addrs.Key]entry, len(entries))}
	for _, entry := range entries {
		if !isMapping(over.Type()) {
			entry.key = entry.value
		}
		name, isText := textOf(entry.key)
		if !isText {
			return unknownExpansion(over)
		}
		expanded.entries[addrs.NameKey(name)] = entry
	}
	expanded.keys = slices.SortedFunc(maps.Keys(expanded.entries), addrs.Key.Compare)
	return expanded
}

func (x *expansion) isKnown() bool {
	return len(x.keys) == 0 || x.keys[0] != addrs.AnyKey
}

// entryOf returns each.key and each.value. A plan may have the key where we do not know for_each.
func (x *expansion) entryOf(key addrs.Key) entry {
	if found, isKnown := x.entries[key]; isKnown {
		return found
	}
	some := entry{unknownFrom(x.over), unknownFrom(x.over)}
	if x.isKnown() {
		// The source no longer has the instance.
		some = entry{unknownFromAny, unknownFromAny}
	}
	if name, isName := key.Name(); isName {
		some.key = cty.StringVal(name).WithSameMarks(some.key)
	}
	return some
}

// asObject returns what each, or the iterator of a dynamic block, stands for.
func (e entry) asObject() cty.Value {
	return cty.ObjectVal(map[string]cty.Value{"key": e.key, "value": e.value})
}
