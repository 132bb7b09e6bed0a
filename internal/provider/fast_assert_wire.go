package provider

import (
	"bytes"
	"errors"
	"fmt"
	"maps"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check"
)

// The format is described in docs/plugin-protocol/object-wire-format.md of Terraform's source.

// wireBlock is an assert block, read straight from the protocol.
type wireBlock struct {
	arguments check.Arguments
	encoded   map[string]msgpack.RawMessage
}

func isNull(value *tfprotov6.DynamicValue) bool {
	return value == nil || bytes.Equal(value.MsgPack, []byte{msgpcode.Nil})
}

func decodeWireBlock(config *tfprotov6.DynamicValue) (wireBlock, error) {
	block := wireBlock{arguments: check.Arguments{}}
	if isNull(config) {
		return block, errors.New("the block is null")
	}
	if err := msgpack.Unmarshal(config.MsgPack, &block.encoded); err != nil {
		return block, err
	}
	for name, encoded := range block.encoded {
		// The library gives nothing for a null.
		if len(encoded) == 0 {
			encoded = []byte{msgpcode.Nil}
			block.encoded[name] = encoded
		}
		decoder := msgpack.NewDecoder(bytes.NewReader(encoded))
		var err error
		// A dynamic value comes after its type, which is as long as the value and far slower to parse.
		if name == "checks" && msgpcode.IsFixedArray(encoded[0]) {
			_, err = decoder.DecodeArrayLen()
			err = errors.Join(err, decoder.Skip())
		}
		if err == nil {
			block.arguments[name], err = decodePlain(decoder)
		}
		if err != nil {
			return block, err
		}
	}
	return block, nil
}

// decodePlain returns a value as [check.Arguments] describes it.
func decodePlain(decoder *msgpack.Decoder) (any, error) {
	code, err := decoder.PeekCode()
	switch {
	case err != nil:
		return nil, err
	case msgpcode.IsExt(code):
		return check.Unknown{}, decoder.Skip()
	case msgpcode.IsFixedArray(code) || code == msgpcode.Array16 || code == msgpcode.Array32:
		length, err := decoder.DecodeArrayLen()
		elements := []any{}
		for ; length > 0 && err == nil; length-- {
			var element any
			element, err = decodePlain(decoder)
			elements = append(elements, element)
		}
		return elements, err
	case msgpcode.IsFixedMap(code) || code == msgpcode.Map16 || code == msgpcode.Map32:
		length, err := decoder.DecodeMapLen()
		members := map[string]any{}
		for ; length > 0 && err == nil; length-- {
			var name string
			if name, err = decoder.DecodeString(); err == nil {
				members[name], err = decodePlain(decoder)
			}
		}
		return members, err
	}
	scalar, err := decoder.DecodeInterface()
	switch scalar.(type) {
	case nil, bool, string:
		return scalar, err
	}
	return check.Number(fmt.Sprint(scalar)), err
}

// encodeWith returns the block as it came, but for the given attributes.
func (b wireBlock) encodeWith(replacements map[string]any) (*tfprotov6.DynamicValue, error) {
	attributes := make(map[string]any, len(b.encoded))
	for name, encoded := range b.encoded {
		attributes[name] = encoded
	}
	maps.Copy(attributes, replacements)
	encoded, err := msgpack.Marshal(attributes)
	return &tfprotov6.DynamicValue{MsgPack: encoded}, err
}
