package release

import (
	"encoding/json"
	"os/exec"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

// The example pipelines run go install PKG@VERSION, which refuses a module that has either directive.
func TestGoModHasNoReplaceOrExclude(t *testing.T) {
	t.Parallel()
	out, err := exec.Command("go", "-C", tftest.RepositoryRoot(), "mod", "edit", "-json").Output()
	var module struct{ Require, Replace, Exclude []any }
	if err != nil || json.Unmarshal(out, &module) != nil || len(module.Require) == 0 {
		t.Fatalf("%v\n%s", err, out)
	}
	if len(module.Replace)+len(module.Exclude) > 0 {
		t.Errorf("go.mod replaces %v and excludes %v", module.Replace, module.Exclude)
	}
}
