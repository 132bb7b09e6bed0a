package release

import (
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

func TestWorkflowsPassActionlint(t *testing.T) {
	t.Parallel()
	workflows, err := filepath.Glob(filepath.Join(tftest.RepositoryRoot(), ".github", "workflows", "*.yml"))
	if len(workflows) == 0 {
		t.Fatalf("found no workflow: %v", err)
	}
	// The workflow that users call is checked with the other pipelines.
	workflows = slices.DeleteFunc(workflows, func(path string) bool { return filepath.Base(path) == "stage.yml" })
	if out, err := exec.Command(tftest.Tool(t, "actionlint"), workflows...).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}
