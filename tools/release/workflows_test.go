package release

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

func TestWorkflowsPassActionlint(t *testing.T) {
	t.Parallel()
	workflows, err := filepath.Glob(filepath.Join(tftest.RepositoryRoot(), ".github", "workflows", "*.yml"))
	if len(workflows) == 0 {
		t.Fatalf("found no workflow: %v", err)
	}
	if out, err := exec.Command(tftest.Tool(t, "actionlint"), workflows...).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}
