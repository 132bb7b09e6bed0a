package relay

import (
	"context"
	"os"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

// The test binary is also the provider "test/vault", whose secrets are sensitive unless VAULT_PUBLIC is set.
const serveVaultFlag = "-serve-vault"

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == serveVaultFlag {
		_ = tf6server.Serve("test/vault", func() tfprotov6.ProviderServer { return vault{} })
		return
	}
	tftest.Main(m)
}

// vault can plan to create an object that has a secret at every kind of place that a schema offers.
type vault struct{ tfprotov6.ProviderServer }

func (vault) GetProviderSchema(context.Context, *tfprotov6.GetProviderSchemaRequest) (*tfprotov6.GetProviderSchemaResponse, error) {
	secret := []*tfprotov6.SchemaAttribute{{Name: "secret", Type: tftypes.String, Optional: true, Sensitive: os.Getenv("VAULT_PUBLIC") == ""}}
	entry := &tfprotov6.SchemaBlock{Attributes: secret}
	for i, name := range []string{"single", "list", "set", "map", "group"} {
		entry.BlockTypes = append(entry.BlockTypes, &tfprotov6.SchemaNestedBlock{
			TypeName: "block_" + name, Nesting: tfprotov6.SchemaNestedBlockNestingMode(i + 1), Block: &tfprotov6.SchemaBlock{Attributes: secret},
		})
		if name != "group" {
			entry.Attributes = append(entry.Attributes, &tfprotov6.SchemaAttribute{
				Name: "attribute_" + name, Optional: true, NestedType: &tfprotov6.SchemaObject{Nesting: tfprotov6.SchemaObjectNestingMode(i + 1), Attributes: secret},
			})
		}
	}
	return &tfprotov6.GetProviderSchemaResponse{
		Provider:        &tfprotov6.Schema{Block: &tfprotov6.SchemaBlock{}},
		ResourceSchemas: map[string]*tfprotov6.Schema{"vault_entry": {Version: 3, Block: entry}},
	}, nil
}

func (vault) GetResourceIdentitySchemas(context.Context, *tfprotov6.GetResourceIdentitySchemasRequest) (*tfprotov6.GetResourceIdentitySchemasResponse, error) {
	return &tfprotov6.GetResourceIdentitySchemasResponse{}, nil
}

func (vault) ValidateProviderConfig(context.Context, *tfprotov6.ValidateProviderConfigRequest) (*tfprotov6.ValidateProviderConfigResponse, error) {
	return &tfprotov6.ValidateProviderConfigResponse{}, nil
}

func (vault) ConfigureProvider(context.Context, *tfprotov6.ConfigureProviderRequest) (*tfprotov6.ConfigureProviderResponse, error) {
	return &tfprotov6.ConfigureProviderResponse{}, nil
}

func (vault) ValidateResourceConfig(context.Context, *tfprotov6.ValidateResourceConfigRequest) (*tfprotov6.ValidateResourceConfigResponse, error) {
	return &tfprotov6.ValidateResourceConfigResponse{}, nil
}

func (vault) PlanResourceChange(_ context.Context, request *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	return &tfprotov6.PlanResourceChangeResponse{PlannedState: request.ProposedNewState}, nil
}
