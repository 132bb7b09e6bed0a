// Package pipelines_test checks the example pipelines, and runs their scripts on a stand-in for each CI system.
package pipelines_test

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

func TestMain(m *testing.M) {
	tftest.Main(m)
}

func TestPipelinesAreValid(t *testing.T) {
	t.Parallel()
	for file, checker := range map[string][]string{
		"github.yml":          {"actionlint"},
		"azure-pipelines.yml": {"check-jsonschema", "--regex-variant=nonunicode", "--builtin-schema=vendor.azure-pipelines"},
		"ci/*.sh":             {"shellcheck"},
		"gitlab-ci.yml":       {"check-jsonschema", "--regex-variant=nonunicode", "--builtin-schema=vendor.gitlab-ci"},
	} {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			files, _ := filepath.Glob("../" + file)
			if out, err := exec.Command(tftest.Tool(t, checker[0]), append(checker[1:], files...)...).CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, out)
			}
		})
	}
}
