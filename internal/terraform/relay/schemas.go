package relay

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/types/known/emptypb"
)

// message is any message of the plugin protocol. It declares no field, and so keeps all of them as bytes.
type message = emptypb.Empty

func newMessage(content []byte) *message {
	m := new(message)
	m.ProtoReflect().SetUnknown(content)
	return m
}

// These are the numbers of fields, which are the same in the protocols 5 and 6.
const (
	// In GetProviderSchema.Response.
	resourceSchemas, dataSourceSchemas, serverCapabilities = 2, 3, 6
	// In ServerCapabilities.
	schemaIsOptional = 2
	// In GetResourceIdentitySchemas.Response.
	identitySchemas = 1
	// In the entry of a map, and in Schema.
	mapKey, mapValue           = 1, 2
	schemaVersion, schemaBlock = 1, 2
	// In UpgradeResourceState.Request.
	typeName = 1
)

// field is one field of a message.
type field struct {
	number protowire.Number
	// whole includes the tag. value is that of a string or a nested message, or the bytes of a number.
	whole, value []byte
}

func fieldsOf(content []byte) (fields []field, _ error) {
	for len(content) > 0 {
		number, kind, length := protowire.ConsumeField(content)
		if length < 0 {
			return nil, protowire.ParseError(length)
		}
		_, _, tagLength := protowire.ConsumeTag(content)
		f := field{number: number, whole: content[:length], value: content[tagLength:length]}
		if kind == protowire.BytesType {
			f.value, _ = protowire.ConsumeBytes(f.value)
		}
		fields, content = append(fields, f), content[length:]
	}
	return fields, nil
}

// fieldIn returns the zero value if the message lacks the field.
func fieldIn(content []byte, number protowire.Number) (found field) {
	fields, _ := fieldsOf(content)
	for _, f := range fields {
		if f.number == number {
			found = f
		}
	}
	return found
}

func typeNameOf(request *message) string {
	return string(fieldIn(request.ProtoReflect().GetUnknown(), typeName).value)
}

// answers are what a provider says of its schemas.
type answers struct {
	protocol             int
	provider, identities []byte
	// identityErr is set for a provider from before there were identities.
	identityErr error
}

func askForSchemas(ctx context.Context, p *plugin) (answers, error) {
	service := fmt.Sprintf("/tfplugin%d.Provider/", p.protocol)
	method := map[int]string{5: "GetSchema", 6: "GetProviderSchema"}[p.protocol]
	provider, identities := new(message), new(message)
	if err := p.connection.Invoke(ctx, service+method, new(message), provider); err != nil {
		return answers{}, err
	}
	err := p.connection.Invoke(ctx, service+"GetResourceIdentitySchemas", new(message), identities)
	if err != nil && status.Code(err) != codes.Unimplemented {
		return answers{}, err
	}
	return answers{p.protocol, provider.ProtoReflect().GetUnknown(), identities.ProtoReflect().GetUnknown(), err}, nil
}

// digest does not depend on the order of the fields, in which a map's entries are shuffled.
func (a answers) digest() (sum [sha256.Size]byte) {
	parts := []string{fmt.Sprint(a.protocol, a.identityErr)}
	for i, content := range [][]byte{a.provider, a.identities} {
		fields, err := fieldsOf(content)
		parts = append(parts, fmt.Sprint(i, err))
		for _, f := range fields {
			parts = append(parts, fmt.Sprintf("%d%x", i, sha256.Sum256(f.whole)))
		}
	}
	slices.Sort(parts)
	return sha256.Sum256(fmt.Append(nil, parts))
}

// schemas are the answers, ready to be cut.
type schemas struct {
	answers
	// areOptional is whether the provider works without having been asked for them.
	areOptional                    bool
	providerFields, identityFields []field
}

func (a answers) index() (*schemas, error) {
	providerFields, providerErr := fieldsOf(a.provider)
	identityFields, identityErr := fieldsOf(a.identities)
	optional := fieldIn(fieldIn(a.provider, serverCapabilities).value, schemaIsOptional).value
	s := &schemas{a, slices.Equal(optional, []byte{1}), providerFields, identityFields}
	return s, errors.Join(providerErr, identityErr)
}

// servedSchemas are the answers that one command gets.
type servedSchemas struct {
	provider, identities []byte
	// emptied holds the types of resource that are served without their attributes.
	emptied map[string]bool
}

func (s servedSchemas) lacks(resourceType string) bool { return s.emptied[resourceType] }

// worthCutting is the size of the schemas from which Terraform takes a time to read them that shows.
const worthCutting = 1 << 20

// cutTo empties the schemas of the resources and data sources that a command does not need. Their names stay, for
// Terraform's suggestions, and so do their versions, so that it asks for one in a state to be upgraded.
func (s *schemas) cutTo(types func() map[string]bool) servedSchemas {
	if len(s.provider) < worthCutting || types() == nil {
		return servedSchemas{provider: s.provider, identities: s.identities}
	}
	needed, served := types(), servedSchemas{emptied: map[string]bool{}}
	for _, f := range s.providerFields {
		if f.number != resourceSchemas && f.number != dataSourceSchemas {
			served.provider = append(served.provider, f.whole...)
			continue
		}
		name := fieldIn(f.value, mapKey)
		if needed[string(name.value)] {
			served.provider = append(served.provider, f.whole...)
			continue
		}
		empty := appendField(slices.Clone(fieldIn(fieldIn(f.value, mapValue).value, schemaVersion).whole), schemaBlock, nil)
		served.provider = appendField(served.provider, f.number, appendField(slices.Clone(name.whole), mapValue, empty))
		served.emptied[string(name.value)] = true
	}
	for _, f := range s.identityFields {
		if f.number != identitySchemas || needed[string(fieldIn(f.value, mapKey).value)] {
			served.identities = append(served.identities, f.whole...)
		}
	}
	return served
}

func appendField(to []byte, number protowire.Number, nested []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(to, number, protowire.BytesType), nested)
}
