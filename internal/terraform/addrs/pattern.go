package addrs

import (
	"errors"
	"slices"
	"strings"
	"unicode"
)

// Pattern selects addresses as -target does: a key that it leaves out stands for every instance, and the address of a
// module for everything in that module. Beyond that, "*" stands for any text, dots and keys included.
type Pattern string

// IsName reports whether a text can be the name or the type of a block.
func IsName(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && r != '_' && r != '-'
	})
}

// A wildcard can stand for the start of a key, so a step that looks like a name may hold the key's end.
var patternSigns = strings.NewReplacer("*", "x", `"`, "x", "]", "x")

// Check rejects a pattern that no address can match. The error continues a sentence about the pattern.
func (p Pattern) Check() error {
	for step := range Steps(string(p)) {
		if IsKey(step) && !strings.ContainsAny(step, `"*`) && strings.TrimLeft(step[1:], "0123456789") != "]" {
			return errors.New(`has a key without quotes. Write it as in "aws_instance.web[\"a\"]"`)
		}
		if !IsKey(step) && !IsName(patternSigns.Replace(step)) {
			return errors.New("is not an address, such as aws_instance.web or module.db.*")
		}
	}
	return nil
}

// BlockNames returns the names that each match starts with after its module calls, such as "data" and "aws_ami".
// If the pattern has a wildcard, isOpen is set, and any further names may follow.
func (p Pattern) BlockNames() (names []string, isOpen bool) {
	start, _, isOpen := strings.Cut(string(p), "*")
	for step, end := range Steps(start) {
		if isCut := isOpen && end == len(start); !IsKey(step) && !isCut {
			names = append(names, step)
		}
	}
	for len(names) >= 2 && names[0] == "module" {
		names = names[2:]
	}
	if isOpen && slices.Equal(names, []string{"module"}) {
		return nil, true
	}
	return names, isOpen
}

// Match reports whether the pattern selects an address.
func (p Pattern) Match(address string) bool {
	// The offsets are those in the pattern up to which it can match the steps so far.
	offsets := p.reach(nil, 0)
	names, inModules := 0, true
	for step := range Steps(address) {
		if IsKey(step) {
			for _, offset := range p.advance(offsets, step) {
				offsets = p.reach(offsets, offset)
			}
		} else {
			if names > 0 {
				offsets = p.advance(offsets, ".")
			}
			offsets = p.advance(offsets, step)
			inModules = inModules && (names%2 == 1 || step == "module")
			names++
		}
		if inModules && names%2 == 0 && slices.Contains(offsets, len(p)) && p.endsInModule() {
			return true
		}
	}
	return slices.Contains(offsets, len(p))
}

// endsInModule reports whether the pattern ends in a module call. "*.main" does not, or it would select all that is
// in module.main beside the resources of that name.
func (p Pattern) endsInModule() bool {
	names := strings.Split(WithoutKeys(string(p)), ".")
	return len(names) >= 2 && strings.TrimLeft(names[len(names)-2], "*") == "module"
}

// advance returns the offsets that reading a text leads to.
func (p Pattern) advance(from []int, text string) []int {
	current := append(make([]int, 0, 8), from...)
	next := make([]int, 0, 8)
	for i := 0; i < len(text) && len(current) > 0; i++ {
		for _, offset := range current {
			switch {
			case offset == len(p):
			case p[offset] == '*':
				next = p.reach(next, offset)
			case p[offset] == text[i]:
				next = p.reach(next, offset+1)
			}
		}
		current, next = next, current[:0]
	}
	return current
}

// reach adds an offset, and those behind it that wildcards lead to by matching nothing.
func (p Pattern) reach(offsets []int, offset int) []int {
	for ; !slices.Contains(offsets, offset); offset++ {
		offsets = append(offsets, offset)
		if offset == len(p) || p[offset] != '*' {
			break
		}
	}
	return offsets
}

// EnclosingModules returns the addresses of the module blocks around an address, without keys and outermost first.
func EnclosingModules(address string) (modules []string) {
	module := ""
	for _, call := range Parse(address).Module {
		module = Within(module, "module."+call.Name)
		modules = append(modules, module)
	}
	return modules
}
