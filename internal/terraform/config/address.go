package config

import (
	"strconv"
	"strings"
)

// cutStep splits an address after its first name and that name's instance key, which keeps its brackets.
func cutStep(address string) (name, key, rest string) {
	end := strings.IndexAny(address, ".[")
	if end < 0 {
		return address, "", ""
	}
	name, rest = address[:end], address[end:]
	quoted := false
	for i := 1; rest[0] == '[' && i < len(rest); i++ {
		switch {
		case rest[i] == '\\':
			i++
		case rest[i] == '"':
			quoted = !quoted
		case rest[i] == ']' && !quoted:
			return name, rest[:i+1], strings.TrimPrefix(rest[i+1:], ".")
		}
	}
	return name, "", rest[1:]
}

// cutCall splits an address after its first module call, if it starts with one.
func cutCall(address string) (name, key, rest string, found bool) {
	if rest, found = strings.CutPrefix(address, "module."); !found {
		return "", "", address, false
	}
	name, key, rest = cutStep(rest)
	return name, key, rest, true
}

// cutKey splits an address within a module into that of the block and its instance key, which keeps its brackets.
func cutKey(address string) (block, key string) {
	if i := strings.IndexByte(address, '['); i >= 0 {
		return address[:i], address[i:]
	}
	return address, ""
}

// instanceKey is an index, a string, or neither.
type instanceKey struct {
	kind  keyKind
	index int
	name  string
}

type keyKind uint8

const (
	noKey keyKind = iota
	indexKey
	nameKey
	// anyKey stands for every instance of a block, where they are not known.
	anyKey
)

// decodeKey takes a key with its brackets, or "".
func decodeKey(key string) instanceKey {
	if len(key) < len("[0]") {
		return instanceKey{}
	}
	inner := key[1 : len(key)-1]
	if index, err := strconv.Atoi(inner); err == nil {
		return instanceKey{kind: indexKey, index: index}
	}
	name, err := strconv.Unquote(inner)
	if err != nil {
		return instanceKey{kind: anyKey}
	}
	if strings.Contains(name, "{") {
		name = strings.NewReplacer("$${", "${", "%%{", "%{").Replace(name)
	}
	return instanceKey{kind: nameKey, name: name}
}

func (k instanceKey) String() string {
	switch k.kind {
	case indexKey:
		return "[" + strconv.Itoa(k.index) + "]"
	case nameKey:
		return "[" + strconv.Quote(k.name) + "]"
	case anyKey:
		return "[*]"
	}
	return ""
}

// Find returns the module that an address lies in, or nil, and what follows that module in the address.
// The address may have instance keys.
func (t *Tree) Find(address string) (*Tree, string) {
	for t != nil {
		name, _, rest, found := cutCall(address)
		if !found {
			break
		}
		t, address = t.Children[name], rest
	}
	return t, address
}

// Resource returns the block that declares a resource, a data source or an action, or nil.
func (t *Tree) Resource(address string) *Resource {
	node, rest := t.Find(address)
	if node == nil || node.Module == nil {
		return nil
	}
	block, _ := cutKey(rest)
	return node.Module.Resources[block]
}

// Position returns where something is declared: a resource, a module call, "output.NAME", "var.NAME" or "check.NAME".
func (t *Tree) Position(address string) (Position, bool) {
	if resource := t.Resource(address); resource != nil {
		return resource.Position, true
	}
	node, rest := t.Find(address)
	if node != nil && node.Call != nil && rest == "" {
		return node.Call.Position, true
	}
	if node == nil || node.Module == nil {
		return Position{}, false
	}
	kind, name, _ := strings.Cut(rest, ".")
	if output := node.Module.Outputs[name]; kind == "output" && output != nil {
		return output.Position, true
	}
	if variable := node.Module.Variables[name]; kind == "var" && variable != nil {
		return variable.Position, true
	}
	for _, block := range node.Module.others {
		if kind == "check" && block.Type == kind && block.Labels[0] == name {
			return positionOf(block.TypeRange), true
		}
	}
	return Position{}, false
}

func withoutKeys(address string) string {
	var names []string
	for address != "" {
		var name string
		name, _, address = cutStep(address)
		names = append(names, name)
	}
	return strings.Join(names, ".")
}
