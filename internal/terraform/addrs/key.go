package addrs

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// Key tells the instances of a block apart. The zero value is the key of a block without count and for_each.
type Key struct {
	kind  keyKind
	index int
	name  string
}

type keyKind uint8

const (
	noKey keyKind = iota
	indexKey
	nameKey
	anyKey
)

// AnyKey stands for every instance of a block whose instances are not known. It is written [*].
var AnyKey = Key{kind: anyKey}

// IndexKey returns the key that count gives.
func IndexKey(index int) Key {
	return Key{kind: indexKey, index: index}
}

// NameKey returns the key that for_each gives.
func NameKey(name string) Key {
	return Key{kind: nameKey, name: name}
}

var templateEscapes = strings.NewReplacer("$${", "${", "%%{", "%{")

// ParseKey takes a key with its brackets, or "". A key that it cannot read is [AnyKey].
func ParseKey(step string) Key {
	if step == "" {
		return Key{}
	}
	inner := strings.TrimSuffix(step[1:], "]")
	if index, err := strconv.Atoi(inner); err == nil {
		return IndexKey(index)
	}
	name, err := strconv.Unquote(inner)
	if err != nil {
		return AnyKey
	}
	return NameKey(templateEscapes.Replace(name))
}

// Index returns the key's count.index, if it has one.
func (k Key) Index() (int, bool) {
	return k.index, k.kind == indexKey
}

// Name returns the key's each.key, if it has one.
func (k Key) Name() (string, bool) {
	return k.name, k.kind == nameKey
}

// Compare orders keys as Terraform orders the instances of a block.
func (k Key) Compare(other Key) int {
	return cmp.Or(cmp.Compare(k.kind, other.kind), cmp.Compare(k.index, other.index), cmp.Compare(k.name, other.name))
}

// String returns the key with its brackets, spelt as Terraform spells it.
func (k Key) String() string {
	switch k.kind {
	case indexKey:
		return "[" + strconv.Itoa(k.index) + "]"
	case nameKey:
		return "[" + string(hclwrite.TokensForValue(cty.StringVal(k.name)).Bytes()) + "]"
	case anyKey:
		return "[*]"
	}
	return ""
}
