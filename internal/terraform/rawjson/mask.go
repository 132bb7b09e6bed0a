package rawjson

import (
	"bytes"
	"iter"
	"maps"
)

// Mask says which parts of a value are unknown, or which are sensitive. Nil covers nothing.
type Mask struct {
	whole bool
	// parts is keyed by attribute name, map key or list index.
	parts map[string]*Mask
}

// Everything covers the whole of any value.
var Everything = &Mask{whole: true}

// ParseMasks returns the union of masks such as after_unknown or before_sensitive, in which only true covers a part.
func ParseMasks(encoded ...Value) (union *Mask) {
	for i, one := range encoded {
		if i == 0 || !bytes.Equal(one, encoded[i-1]) {
			union = union.with(one)
		}
	}
	return union
}

// CoversAll reports whether the mask covers the whole value, and not only parts of it.
func (m *Mask) CoversAll() bool {
	return m != nil && m.whole
}

// Part returns the mask of an attribute, a map key or a list index. It is nil if the mask covers all.
func (m *Mask) Part(key string) *Mask {
	if m == nil {
		return nil
	}
	return m.parts[key]
}

// Parts yields each part that has something covered.
func (m *Mask) Parts() iter.Seq2[string, *Mask] {
	return maps.All(m.parts)
}

// ExtendPart adds a mask in JSON to one part. The mask must already have some part.
func (m *Mask) ExtendPart(key string, encoded Value) {
	m.parts[key] = m.parts[key].with(encoded)
}

func (m *Mask) with(encoded Value) *Mask {
	// Most masks cover nothing, and need not be read.
	if !bytes.Contains(encoded, []byte("true")) {
		return m
	}
	r := newReader(encoded)
	defer r.close()
	return m.withNext(r)
}

func (m *Mask) withNext(r *reader) *Mask {
	if r.peek() == 't' {
		r.next()
		return Everything
	}
	for key := range r.parts() {
		part := m.Part(key).withNext(r)
		if part == nil || m.CoversAll() {
			continue
		}
		if m == nil {
			m = &Mask{parts: map[string]*Mask{}}
		}
		m.parts[key] = part
	}
	return m
}
