package relay

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// documentStart begins each JSON document that Terraform prints. A version manager may print lines before it.
const documentStart = `{"format_version"`

// provider is one provider's part of "providers schema -json". A plan needs a few of thousands of types,
// so each stays JSON until it is asked for.
type provider struct {
	address, terraformVersion string

	Config      jsontext.Value `json:"provider"`
	Resources   schemasByType  `json:"resource_schemas"`
	DataSources schemasByType  `json:"data_source_schemas"`
	Ephemerals  schemasByType  `json:"ephemeral_resource_schemas"`
	Actions     schemasByType  `json:"action_schemas"`
	Identities  schemasByType  `json:"resource_identity_schemas"`

	// A plan holds nothing of these.
	Functions     unused `json:"functions"`
	ListResources unused `json:"list_resource_schemas"`
	StateStores   unused `json:"state_store_schemas"`
}

type schemasByType map[string]jsontext.Value

// unused is a member that we know, and that has no effect on "show".
type unused struct{}

func (*unused) UnmarshalJSONFrom(decoder *jsontext.Decoder) error { return decoder.SkipValue() }

// strict refuses a member that we do not know: it might change what "show" prints, or hides.
var strict = json.RejectUnknownMembers(true)

func parseProvider(output []byte, address, terraformVersion string) (*provider, error) {
	start := bytes.Index(output, []byte(documentStart))
	if start < 0 {
		return nil, errors.New("the output holds no schemas")
	}
	var document struct {
		FormatVersion string               `json:"format_version"`
		Providers     map[string]*provider `json:"provider_schemas"`
	}
	if err := json.UnmarshalDecode(jsontext.NewDecoder(bytes.NewBuffer(output[start:])), &document, strict); err != nil {
		return nil, err
	}
	p := document.Providers[address]
	if p == nil || !strings.HasPrefix(document.FormatVersion, "1.") {
		return nil, fmt.Errorf(
			"the output, in format %s, holds no schemas of %s that we can read", document.FormatVersion, address,
		)
	}
	p.address, p.terraformVersion = address, terraformVersion
	return p, nil
}

// kinds returns the schemas of each kind of block that a plan can hold.
func (p *provider) kinds() [4]schemasByType {
	return [...]schemasByType{p.Resources, p.DataSources, p.Ephemerals, p.Actions}
}

func (p *provider) hasType(name []byte) bool {
	for _, schemas := range p.kinds() {
		if schemas[string(name)] != nil {
			return true
		}
	}
	return false
}

// answers are what a stand-in says in a provider's place.
type answers struct {
	schemas    tfprotov6.GetProviderSchemaResponse
	identities tfprotov6.GetResourceIdentitySchemasResponse
}

// answersFor returns the schemas of the provider's configuration, and of those of the types that it has.
func (p *provider) answersFor(types []string) (*answers, error) {
	var a answers
	var errs [6]error
	a.schemas.Provider, errs[0] = decodeSchema(p.Config)
	a.schemas.ResourceSchemas, errs[1] = decodeEach(p.Resources, types, decodeSchema)
	a.schemas.DataSourceSchemas, errs[2] = decodeEach(p.DataSources, types, decodeSchema)
	a.schemas.EphemeralResourceSchemas, errs[3] = decodeEach(p.Ephemerals, types, decodeSchema)
	a.schemas.ActionSchemas, errs[4] = decodeEach(p.Actions, types, decodeAction)
	a.identities.IdentitySchemas, errs[5] = decodeEach(p.Identities, types, decodeIdentity)
	return &a, errors.Join(errs[:]...)
}

func decodeEach[T any](all schemasByType, types []string, decode func(jsontext.Value) (T, error)) (map[string]T, error) {
	decoded := map[string]T{}
	for _, name := range types {
		if source, ok := all[name]; ok {
			var err error
			if decoded[name], err = decode(source); err != nil {
				return nil, fmt.Errorf("the schema of %s: %w", name, err)
			}
		}
	}
	return decoded, nil
}
