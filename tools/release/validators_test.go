//go:build release

package release

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

const (
	validatorsModule = "github.com/terraformproviderassert/terraform-provider-assert/validators"
	frameworkModule  = "github.com/hashicorp/terraform-plugin-framework"
	upstreamModule   = "github.com/hashicorp/terraform-plugin-framework-validators"
)

func TestImportingValidatorsAddsOneLine(t *testing.T) {
	t.Parallel()
	for name, requirements := range map[string]string{
		"the oldest framework": "go 1.24.0\nrequire (\n" + frameworkModule + " v1.16.0\n" + upstreamModule + " v0.18.0\n)\n",
		"a recent framework":   "go 1.25.0\nrequire (\n" + frameworkModule + " v1.19.0\n" + upstreamModule + " v0.19.0\n)\n",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u, dir := newUser(t), t.TempDir()
			tidy := func() []string {
				u.run(t, 0, dir, "go", "mod", "tidy")
				return slices.Collect(strings.Lines(string(readFile(t, filepath.Join(dir, "go.mod")))))
			}
			writeFile(t, filepath.Join(dir, "go.mod"), "module example.com/provider\n"+requirements)
			writeFile(t, filepath.Join(dir, "main.go"), `package main
				import (
					_ "`+frameworkModule+`/providerserver"
					_ "`+upstreamModule+`/stringvalidator"
				)
				func main() {}`)
			u.run(t, 0, dir, "go", "mod", "edit", "-replace", validatorsModule+"="+filepath.Join(tftest.RepositoryRoot(), "validators"))
			before := tidy()

			writeFile(t, filepath.Join(dir, "import.go"), `package main; import _ "`+validatorsModule+`"`)
			after := tidy()
			rest := slices.DeleteFunc(slices.Clone(after), func(line string) bool { return strings.HasPrefix(line, "\t"+validatorsModule+" ") })
			if diff := cmp.Diff(before, rest); diff != "" || len(after) != len(before)+1 {
				t.Errorf("go.mod went from %d to %d lines. Beside our own (-before +after):\n%s", len(before), len(after), diff)
			}
		})
	}
}

// The module's own go.mod holds the oldest framework. This also runs its comparison with the upstream validators.
func TestValidatorsPassOnARecentFramework(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	module := filepath.Join(u.home, "validators")
	if err := os.CopyFS(module, os.DirFS(filepath.Join(tftest.RepositoryRoot(), "validators"))); err != nil {
		t.Fatal(err)
	}
	for from, to := range map[string]string{
		"validators/testdata/upstream_test.go": "validators/upstream_test.go",
		"docs/guides/validators.md":            "docs/guides/validators.md",
		"docs/reference/validators.md":         "docs/reference/validators.md",
	} {
		writeFile(t, filepath.Join(u.home, to), string(readFile(t, filepath.Join(tftest.RepositoryRoot(), from))))
	}
	u.run(t, 0, module, "go", "get", frameworkModule+"@v1.19.0", upstreamModule+"@v0.19.0")
	u.run(t, 0, module, "go", "mod", "tidy")
	if out := u.run(t, 0, module, "go", "test", "-v", "-skip=^TestAcc", "."); !strings.Contains(out, "--- PASS: TestComparisonWithUpstream") {
		t.Errorf("the comparison did not run:\n%s", out)
	}
}
