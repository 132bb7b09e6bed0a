package provider_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/provider"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

// tfplugindocs can give a page the schema of another type without a word.
func TestEachReferencePageHasItsOwnAttributes(t *testing.T) {
	t.Parallel()
	schemas, err := provider.NewServer(t.Context(), "test", nil).GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{})
	if err != nil || len(schemas.Diagnostics) > 0 {
		t.Fatal(err, schemas.Diagnostics)
	}
	pages := map[string]*tfprotov6.Schema{"index.md": schemas.Provider}
	for folder, byType := range map[string]map[string]*tfprotov6.Schema{
		"data-sources": schemas.DataSourceSchemas, "resources": schemas.ResourceSchemas, "ephemeral-resources": schemas.EphemeralResourceSchemas,
	} {
		for name, schema := range byType {
			pages[folder+"/"+strings.TrimPrefix(name, "assert_")+".md"] = schema
		}
	}

	for page, schema := range pages {
		content, err := os.ReadFile(filepath.Join(tftest.RepositoryRoot(), "docs", page))
		if err != nil {
			t.Fatal(err)
		}
		topLevel, _, _ := strings.Cut(string(content), "### Nested Schema")
		var got, want []string
		for _, match := range regexp.MustCompile("(?m)^- `(\\w+)` \\(").FindAllStringSubmatch(topLevel, -1) {
			got = append(got, match[1])
		}
		for _, attribute := range schema.Block.Attributes {
			want = append(want, attribute.Name)
		}
		slices.Sort(got)
		slices.Sort(want)
		if !slices.Equal(got, want) {
			t.Errorf("%s documents %v, but the schema has %v", page, got, want)
		}
	}
}
