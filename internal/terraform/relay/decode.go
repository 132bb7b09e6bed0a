package relay

import (
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// These types are Terraform's JSON form of a schema. Each converts to the protocol's form, from which it came.

type documentation struct {
	Description        unused `json:"description"`
	DescriptionKind    unused `json:"description_kind"`
	Deprecated         bool   `json:"deprecated"`
	DeprecationMessage string `json:"deprecation_message"`
}

type block struct {
	documentation
	Attributes attributes `json:"attributes"`
	Blocks     map[string]struct {
		Nesting  blockNesting `json:"nesting_mode"`
		Block    block        `json:"block"`
		MinItems int64        `json:"min_items"`
		MaxItems int64        `json:"max_items"`
	} `json:"block_types"`
}

func (b block) protocol() *tfprotov6.SchemaBlock {
	converted := &tfprotov6.SchemaBlock{
		Attributes: b.Attributes.protocol(), Deprecated: b.Deprecated, DeprecationMessage: b.DeprecationMessage,
	}
	for name, nested := range b.Blocks {
		converted.BlockTypes = append(converted.BlockTypes, &tfprotov6.SchemaNestedBlock{
			TypeName: name, Block: nested.Block.protocol(), Nesting: nested.Nesting.mode, MinItems: nested.MinItems,
			MaxItems: nested.MaxItems,
		})
	}
	return converted
}

type attributes map[string]struct {
	documentation
	Type   valueType `json:"type"`
	Nested *struct {
		Nesting    objectNesting `json:"nesting_mode"`
		Attributes attributes    `json:"attributes"`
	} `json:"nested_type"`
	Required  bool `json:"required"`
	Optional  bool `json:"optional"`
	Computed  bool `json:"computed"`
	Sensitive bool `json:"sensitive"`
	WriteOnly bool `json:"write_only"`
}

func (all attributes) protocol() (converted []*tfprotov6.SchemaAttribute) {
	for name, a := range all {
		attribute := &tfprotov6.SchemaAttribute{
			Name: name, Type: a.Type.parsed,
			Required: a.Required, Optional: a.Optional, Computed: a.Computed, Sensitive: a.Sensitive,
			WriteOnly:  a.WriteOnly,
			Deprecated: a.Deprecated, DeprecationMessage: a.DeprecationMessage,
		}
		if a.Nested != nil {
			attribute.NestedType = &tfprotov6.SchemaObject{
				Nesting: a.Nested.Nesting.mode, Attributes: a.Nested.Attributes.protocol(),
			}
		}
		converted = append(converted, attribute)
	}
	return converted
}

type valueType struct{ parsed tftypes.Type }

func (t *valueType) UnmarshalJSON(source []byte) (err error) {
	t.parsed, err = tftypes.ParseJSONType(source) //nolint:staticcheck // It is marked as internal, and is the only parser of types.
	return err
}

type blockNesting struct {
	mode tfprotov6.SchemaNestedBlockNestingMode
}

func (n *blockNesting) UnmarshalText(name []byte) (err error) {
	n.mode, err = nestingNamed(name,
		tfprotov6.SchemaNestedBlockNestingModeSingle, tfprotov6.SchemaNestedBlockNestingModeGroup,
		tfprotov6.SchemaNestedBlockNestingModeList,
		tfprotov6.SchemaNestedBlockNestingModeSet, tfprotov6.SchemaNestedBlockNestingModeMap)
	return err
}

type objectNesting struct {
	mode tfprotov6.SchemaObjectNestingMode
}

func (n *objectNesting) UnmarshalText(name []byte) (err error) {
	n.mode, err = nestingNamed(name,
		tfprotov6.SchemaObjectNestingModeSingle, tfprotov6.SchemaObjectNestingModeList,
		tfprotov6.SchemaObjectNestingModeSet, tfprotov6.SchemaObjectNestingModeMap)
	return err
}

func nestingNamed[Mode fmt.Stringer](name []byte, modes ...Mode) (none Mode, _ error) {
	for _, mode := range modes {
		if strings.EqualFold(mode.String(), string(name)) {
			return mode, nil
		}
	}
	return none, fmt.Errorf("the nesting mode %q is unknown", name)
}

func decodeSchema(source jsontext.Value) (*tfprotov6.Schema, error) {
	var schema struct {
		Version int64 `json:"version"`
		Block   block `json:"block"`
	}
	err := json.Unmarshal(source, &schema, strict)
	return &tfprotov6.Schema{Version: schema.Version, Block: schema.Block.protocol()}, err
}

func decodeAction(source jsontext.Value) (*tfprotov6.ActionSchema, error) {
	schema, err := decodeSchema(source)
	return &tfprotov6.ActionSchema{Schema: schema}, err
}

func decodeIdentity(source jsontext.Value) (*tfprotov6.ResourceIdentitySchema, error) {
	var identity struct {
		Version    int64 `json:"version"`
		Attributes map[string]struct {
			Type              valueType `json:"type"`
			Description       unused    `json:"description"`
			RequiredForImport bool      `json:"required_for_import"`
			OptionalForImport bool      `json:"optional_for_import"`
		} `json:"attributes"`
	}
	err := json.Unmarshal(source, &identity, strict)
	converted := &tfprotov6.ResourceIdentitySchema{Version: identity.Version}
	for name, a := range identity.Attributes {
		converted.IdentityAttributes = append(converted.IdentityAttributes, &tfprotov6.ResourceIdentitySchemaAttribute{
			Name: name, Type: a.Type.parsed, RequiredForImport: a.RequiredForImport,
			OptionalForImport: a.OptionalForImport,
		})
	}
	return converted, err
}
