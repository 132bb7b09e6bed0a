package planfile

import "google.golang.org/protobuf/encoding/protowire"

// message holds the values of each field of a protocol buffer. A string, bytes or a nested message comes without its
// length, and a number stays encoded. A field that has its zero value is absent.
type message map[protowire.Number][][]byte

func parseMessage(encoded []byte) (message, error) {
	m := message{}
	for len(encoded) > 0 {
		number, wireType, length := protowire.ConsumeField(encoded)
		if length < 0 {
			return nil, protowire.ParseError(length)
		}
		_, _, tagLength := protowire.ConsumeTag(encoded)
		value := encoded[tagLength:length]
		if wireType == protowire.BytesType {
			value, _ = protowire.ConsumeBytes(value)
		}
		m[number] = append(m[number], value)
		encoded = encoded[length:]
	}
	return m, nil
}

func (m message) has(field protowire.Number) bool {
	return m[field] != nil
}

// last returns the value of a field that is not a list, or nil.
func (m message) last(field protowire.Number) []byte {
	if !m.has(field) {
		return nil
	}
	return m[field][len(m[field])-1]
}
