package config

import "slices"

// origin says which resource instances a value comes from. What only chooses it, such as a condition or a key, is no origin.
type origin struct {
	// reading is set for a value that is read straight from an instance.
	reading *reading
	// embeds holds the values that certainly stand whole in this one.
	embeds []*value
	// inputs holds the values from which this one is made in a way that is not followed.
	inputs []*value
	// block is the address of a resource whose instances are not known, or [Anywhere].
	block string
	// isPath is set for a string that is built from path.module or its kin.
	isPath bool

	// candidates remembers the result of [value.possibleOrigins].
	candidates *[]string
}

// reading is an attribute of an instance, or all of it.
type reading struct {
	// instance is nil for what no plan holds: an ephemeral resource, or the value of an ephemeral variable.
	instance *resourceInstance
}

// Anywhere stands for every instance in [Origins.Possible].
const Anywhere = "*"

// maxCandidates keeps the work linear when each of many instances might use any of many others.
const maxCandidates = 64

// derived returns an unknown value that is made from others.
func derived(inputs ...*value) *value {
	v := &value{origin: origin{inputs: inputs}}
	v.waits = slices.ContainsFunc(inputs, func(input *value) bool { return input.waits })
	return v
}

// either returns the value of a choice that cannot be made yet.
func either(choices ...*value) *value {
	choices = slices.DeleteFunc(slices.Clone(choices), func(v *value) bool { return v.kind == errorKind })
	if len(choices) == 0 {
		return failure
	}
	v := derived(choices...)
	v.notNull, v.isText = true, true
	first := choices[0]
	if first.reading != nil && !slices.ContainsFunc(choices, func(choice *value) bool { return choice.reading != first.reading }) {
		v.reading = first.reading
	}
	for _, choice := range choices {
		v.notNull = v.notNull && choice.kind != nullKind && (choice.kind != unknownKind || choice.notNull)
		v.isText = v.isText && (choice.isText || choice.isString() || choice.kind == nullKind)
		v.isPath = v.isPath || choice.isPath
		if choice.kind != nullKind {
			v.patterns = append(v.patterns, choice.forms()...)
		}
	}
	if len(v.patterns) > maxPatterns || slices.Contains(v.patterns, gap) {
		v.patterns = nil
	}
	return v
}

// oneOfEqual returns a primitive that has the origins of all those that are equal to it.
func oneOfEqual(equal []*value) *value {
	if len(equal) == 1 {
		return equal[0]
	}
	v := primitiveValue(equal[0].primitive)
	v.embeds = slices.Clone(equal)
	v.isPath = slices.ContainsFunc(equal, func(v *value) bool { return v.isPath })
	return v
}

// isID reports whether this is the unknown id or ARN of an instance.
func (v *value) isID() bool {
	return v.kind == unknownKind && v.notNull && v.reading != nil && v.inputs == nil
}

// withPrimitive returns the value as converted to another type.
func (v *value) withPrimitive(converted *value) *value {
	if converted.kind == primitiveKind {
		converted.origin = v.origin
	}
	return converted
}

// possibleOrigins returns the sorted addresses of the instances, or else of the blocks, that any part might come from.
func (v *value) possibleOrigins() []string {
	if v.block != "" {
		return []string{v.block}
	}
	if v.candidates != nil {
		return *v.candidates
	}
	var addresses []string
	if v.reading != nil && v.reading.instance != nil {
		addresses = append(addresses, v.reading.instance.Address())
	}
	parts := slices.Concat(v.elements, v.keys, v.embeds, v.inputs)
	if v.reading == nil && v.members != nil {
		// This is what a module that is given itself sees.
		v.candidates = &[]string{Anywhere}
		for _, output := range v.entries() {
			parts = append(parts, output.value)
		}
	}
	if len(parts) == 0 && v.candidates == nil {
		return addresses
	}
	for _, part := range parts {
		addresses = append(addresses, part.possibleOrigins()...)
	}
	addresses = fewAddresses(addresses)
	v.candidates = &addresses
	return addresses
}

// fewAddresses widens a long list to blocks, and then to anywhere.
func fewAddresses(addresses []string) []string {
	slices.Sort(addresses)
	if addresses = slices.Compact(addresses); len(addresses) > maxCandidates {
		for i, address := range addresses {
			addresses[i] = withoutKeys(address)
		}
		slices.Sort(addresses)
		addresses = slices.Compact(addresses)
	}
	if len(addresses) > maxCandidates || slices.Contains(addresses, Anywhere) {
		return []string{Anywhere}
	}
	return slices.Clip(addresses)
}
