// Package addrs reads and writes Terraform's addresses, such as module.app["a"].aws_instance.web[0].
//
// Plans, results and baselines hold an address as text, so most functions here take text. [Parse] splits it into its
// module, block and key where those are needed. Nothing else in the project scans an address.
package addrs

import (
	"iter"
	"strings"
)

// Steps yields the parts between the dots of an address or a reference, each with the offset at which it ends.
// An instance key, which may hold dots and brackets, is a step of its own that starts with "[".
func Steps(address string) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for start := 0; start < len(address); {
			end := start + len(FirstStep(address[start:]))
			if !yield(address[start:end], end) {
				return
			}
			if start = end; strings.HasPrefix(address[end:], ".") {
				start++
			}
		}
	}
}

// FirstStep returns the name or the key that a text starts with.
func FirstStep(text string) string {
	if !IsKey(text) {
		if end := strings.IndexAny(text, ".["); end >= 0 {
			return text[:end]
		}
		return text
	}
	quoted := false
	for i := 1; i < len(text); i++ {
		switch {
		case text[i] == '\\':
			i++
		case text[i] == '"':
			quoted = !quoted
		case text[i] == ']' && !quoted:
			return text[:i+1]
		}
	}
	return text
}

// IsKey reports whether a step is an instance key, and not a name.
func IsKey(step string) bool {
	return strings.HasPrefix(step, "[")
}

// WithoutKeys returns the address of the block that declares an instance.
func WithoutKeys(address string) string {
	if !strings.Contains(address, "[") {
		return address
	}
	block := make([]byte, 0, len(address))
	for step := range Steps(address) {
		if !IsKey(step) {
			block = append(append(block, step...), '.')
		}
	}
	return strings.TrimSuffix(string(block), ".")
}

// Within returns the address of something in a module. The root module's own address is empty.
func Within(module, address string) string {
	if module == "" {
		return address
	}
	return module + "." + address
}
