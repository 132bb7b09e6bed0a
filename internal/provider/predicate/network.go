package predicate

import (
	"net"
	"net/netip"
	"slices"
)

func networkPredicates() []Predicate {
	anyFamily := func(ip net.IP) bool { return ip != nil }
	v4 := func(ip net.IP) bool { return ip.To4() != nil }
	v6 := func(ip net.IP) bool { return ip != nil && ip.To4() == nil }
	return []Predicate{
		address("ip", "an IPv4 or IPv6 address", `"10.0.0.1"`, `"10.0.0.0/16"`, anyFamily),
		address("ipv4", "an IPv4 address", `"10.0.0.1"`, `"fd00::1"`, v4),
		address("ipv6", "an IPv6 address", `"fd00::1"`, `"10.0.0.1"`, v6),
		cidr("cidr", "an IPv4 or IPv6 prefix", `"10.0.0.0/16"`, `"10.0.0.0"`, anyFamily),
		cidr("cidrv4", "an IPv4 prefix", `"10.0.0.0/16"`, `"fd00::/8"`, v4),
		cidr("cidrv6", "an IPv6 prefix", `"fd00::/8"`, `"10.0.0.0/16"`, v6),
		{
			Name: "cidrs_overlap", Meaning: "any two CIDR prefixes in a list share an address",
			Notes: "IPv4 never overlaps IPv6. " + mappedNote + " Two known prefixes that overlap decide while others " +
				"are known only after apply. Pass a list, since a set drops a repeated prefix.",
			True: `["10.0.0.0/16", "10.0.8.0/24"]`, False: `["10.0.0.0/16", "10.1.0.0/16"]`,
			Parameters: []Parameter{{Name: "prefixes", Kind: Strings, Description: "The prefixes. Any other element " +
				"is an error."}},
			decide: knownCIDRsOverlap,
		},
	}
}

const mappedNote = "An IPv4 address in IPv6 notation, such as `::ffff:10.0.0.1`, counts as IPv4."

func address(name, what, whenTrue, whenFalse string, inFamily func(net.IP) bool) Predicate {
	return Predicate{
		Name: name, Meaning: "a string is " + what, Notes: mappedNote, True: whenTrue, False: whenFalse,
		Parameters: []Parameter{subject("ip_address", String)},
		decide:     ofOne(func(text string) bool { return inFamily(net.ParseIP(text)) }),
	}
}

func cidr(name, what, whenTrue, whenFalse string, inFamily func(net.IP) bool) Predicate {
	return Predicate{
		Name: name, Meaning: "a string is " + what + " in CIDR notation", True: whenTrue, False: whenFalse,
		Notes:      "Host bits may be set, as in `10.0.0.1/16`. " + mappedNote,
		Parameters: []Parameter{subject("prefix", String)},
		decide: ofOne(func(text string) bool {
			ip, _, err := net.ParseCIDR(text)
			return err == nil && inFamily(ip)
		}),
	}
}

func knownCIDRsOverlap(args arguments) (Answer, error) {
	elements := args[0].([]any)
	var known []string
	for _, element := range elements {
		if element == nil {
			return Undecided, argumentError(0, "must not hold a null")
		}
		if text, ok := element.(string); ok {
			known = append(known, text)
		}
	}
	overlap, err := CIDRsOverlap(known)
	if err != nil || !overlap && len(known) < len(elements) {
		return Undecided, err
	}
	return answer(overlap), nil
}

// CIDRsOverlap reports whether any two of the prefixes share an address. IPv4 never overlaps IPv6.
func CIDRsOverlap(texts []string) (bool, error) {
	prefixes := make([]netip.Prefix, len(texts))
	for i, text := range texts {
		prefix, err := netip.ParsePrefix(text)
		if err != nil {
			return false, argumentError(0, `must hold only CIDR prefixes, such as "10.0.0.0/16" or "fd00::/8"`)
		}
		if prefix = prefix.Masked(); prefix.Addr().Is4In6() {
			const mappingBits = 96
			prefix = netip.PrefixFrom(prefix.Addr().Unmap(), prefix.Bits()-mappingBits)
		}
		prefixes[i] = prefix
	}
	// Two prefixes are either nested or apart. So in the order of their first addresses, any overlap shows between
	// neighbours.
	slices.SortFunc(prefixes, func(a, b netip.Prefix) int { return a.Addr().Compare(b.Addr()) })
	for i := 1; i < len(prefixes); i++ {
		if prefixes[i-1].Overlaps(prefixes[i]) {
			return true, nil
		}
	}
	return false, nil
}
