package provider_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/provider"
)

func schemasByForm(t *testing.T) map[gate.Form]map[string]*tfprotov6.Schema {
	t.Helper()
	schemas, err := provider.NewServer(t.Context(), "test", nil).GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{})
	if err != nil || len(schemas.Diagnostics) > 0 {
		t.Fatal(err, schemas.Diagnostics)
	}
	return map[gate.Form]map[string]*tfprotov6.Schema{
		gate.Data: schemas.DataSourceSchemas, gate.Resource: schemas.ResourceSchemas, gate.Ephemeral: schemas.EphemeralResourceSchemas,
	}
}

// The rules would overlook a gate that the list lacks.
func TestTheProviderServesExactlyTheListedGates(t *testing.T) {
	t.Parallel()
	schemas := schemasByForm(t)
	for _, form := range []gate.Form{gate.Data, gate.Resource, gate.Ephemeral} {
		if got := slices.Sorted(maps.Keys(schemas[form])); !slices.Equal(got, slices.Sorted(slices.Values(gate.Types()))) {
			t.Errorf("%s: got %v", form, got)
		}
	}
}

func TestPreflightsTakeTheArgumentsOfCheckCommand(t *testing.T) {
	t.Parallel()
	var got []string
	for _, attribute := range schemasByForm(t)[gate.Data][gate.Command].Block.Attributes {
		if !attribute.Computed && attribute.Name != "severity" {
			got = append(got, attribute.Name)
		}
	}
	if want := slices.Sorted(slices.Values(check.CommandArguments())); !slices.Equal(got, want) {
		t.Errorf("the schema has %v, and the decoder %v", got, want)
	}
}

func TestEverySensitiveAttributeIsOneThatIsKeptOutOfState(t *testing.T) {
	t.Parallel()
	var visit func(form gate.Form, attributes []*tfprotov6.SchemaAttribute, nested bool)
	visit = func(form gate.Form, attributes []*tfprotov6.SchemaAttribute, nested bool) {
		for _, attribute := range attributes {
			if attribute.Sensitive && (nested || form == gate.Resource && !attribute.WriteOnly) {
				t.Errorf("%s would be stored by a gate of the form %s", attribute.Name, form)
			}
			if attribute.NestedType != nil {
				visit(form, attribute.NestedType.Attributes, true)
			}
		}
	}
	for form, schemas := range schemasByForm(t) {
		for _, schema := range schemas {
			visit(form, schema.Block.Attributes, false)
		}
	}
}
