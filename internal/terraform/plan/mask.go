package plan

import "bytes"

// mask says which parts of a value are unknown, or which are sensitive. Nil covers nothing.
type mask struct {
	whole bool
	// parts is keyed by attribute name, map key or list index.
	parts map[string]*mask
}

func (m *mask) covers() bool {
	return m != nil && m.whole
}

func (m *mask) part(key string) *mask {
	if m == nil {
		return nil
	}
	return m.parts[key]
}

// mayCover is a quick test that spares decoding most masks.
func mayCover(encoded raw) bool {
	return bytes.Contains(encoded, []byte("true"))
}

// parseMasks returns the union of masks.
func parseMasks(encoded ...raw) (union *mask) {
	for i, one := range encoded {
		if i == 0 || !bytes.Equal(one, encoded[i-1]) {
			union = union.with(one)
		}
	}
	return union
}

// with extends m by a mask in JSON, in which only true marks.
func (m *mask) with(encoded raw) *mask {
	if !mayCover(encoded) {
		return m
	}
	t := encoded.tokens()
	defer t.close()
	return m.extend(t)
}

func (m *mask) extend(t *tokens) *mask {
	if t.peek() == 't' {
		t.next()
		return &mask{whole: true}
	}
	for key := range t.parts() {
		part := m.part(key).extend(t)
		if part == nil || m.covers() {
			continue
		}
		if m == nil {
			m = &mask{parts: map[string]*mask{}}
		}
		m.parts[key] = part
	}
	return m
}
