package eval

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
)

// Origins are the instances from which an argument takes its value, by the source alone.
type Origins struct {
	// Certain may name an instance more than once.
	Certain []Origin
	// Possible holds the addresses of further instances or blocks that it may come from, or only [Anywhere].
	Possible []string
}

// Origin is an instance, and a part of it that stands whole in an argument.
type Origin struct {
	Instance Planned
	// Value is a primitive or unknown. It may be a secret.
	Value cty.Value
}

// collector gathers the origins of a value.
type collector struct {
	found Origins
	seen  map[*origin]bool
	// onlyCertain is set while it follows an attribute back to the argument that the attribute repeats. A bucket whose
	// name is made from a random id is no reason to doubt a link to the bucket.
	onlyCertain bool
}

func (c *collector) add(value cty.Value) {
	plain, from := unwrap(value)
	if from != noOrigin && from != plannedSequence && from != plannedObject {
		if c.seen[from] {
			return
		}
		put(&c.seen, from, true)
	}
	if from.read != nil && from.read.instance != nil {
		c.found.Certain = append(c.found.Certain, Origin{Instance: from.read.instance.planned, Value: plain})
		if given, isRepeated := from.read.repeated(value); isRepeated {
			onlyCertain := c.onlyCertain
			c.onlyCertain = true
			c.add(given)
			c.onlyCertain = onlyCertain
		}
	}
	if from.block != "" && !c.onlyCertain {
		c.found.Possible = append(c.found.Possible, from.block)
	}
	for _, input := range from.inputs {
		if !c.onlyCertain {
			c.found.Possible = append(c.found.Possible, candidatesOf(input)...)
		}
	}
	for _, part := range partsOf(value) {
		c.add(part)
	}
}

// partsOf returns the values that certainly stand in one.
func partsOf(value cty.Value) []cty.Value {
	plain, from := unwrap(value)
	parts := slices.Concat(elementsOf(value), from.embeds)
	if isCollection(plain) && isMapping(plain.Type()) && from.keys != nil {
		entries, _ := entriesOf(value)
		for _, entry := range entries {
			parts = append(parts, entry.key)
		}
	}
	return parts
}

// maxCandidates keeps the work linear when each of many instances might use any of many others.
const maxCandidates = 64

// candidatesOf returns the sorted addresses of the instances, or else of the blocks, that any part of a value might
// come from.
func candidatesOf(value cty.Value) []string {
	from := originOf(value)
	if from.block != "" {
		return []string{from.block}
	}
	if from.candidates != nil {
		return *from.candidates
	}
	// An origin that many values share cannot remember the answer for any one of them.
	hasSources := from.read != nil || len(from.inputs)+len(from.embeds)+len(from.members) > 0
	remembers := from.traits != nil || hasSources && !isCollection(value)
	var addresses []string
	if remembers {
		from.candidates = &addresses
	}
	if from.read != nil && from.read.instance != nil {
		repeats := collector{onlyCertain: true}
		repeats.add(value)
		for _, found := range repeats.found.Certain {
			addresses = append(addresses, found.Instance.Address())
		}
	}
	for _, part := range slices.Concat(partsOf(value), from.inputs) {
		addresses = append(addresses, candidatesOf(part)...)
	}
	addresses = fewAddresses(addresses)
	return addresses
}

// fewAddresses widens a long list to blocks, and then to anywhere.
func fewAddresses(addresses []string) []string {
	slices.Sort(addresses)
	if addresses = slices.Compact(addresses); len(addresses) > maxCandidates {
		for i, address := range addresses {
			addresses[i] = addrs.WithoutKeys(address)
		}
		slices.Sort(addresses)
		addresses = slices.Compact(addresses)
	}
	if len(addresses) > maxCandidates || slices.Contains(addresses, Anywhere) {
		return []string{Anywhere}
	}
	return slices.Clip(addresses)
}
