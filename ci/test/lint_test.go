// Package ci_test checks the pipelines that users call, and runs them on a stand-in for each CI system.
package ci_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

func TestMain(m *testing.M) {
	tftest.Main(m)
}

func TestPipelinesAreValid(t *testing.T) {
	t.Parallel()
	schema := func(name string) []string {
		return []string{"check-jsonschema", "--regex-variant=nonunicode", "--builtin-schema=vendor." + name}
	}
	// GitHub has two properties of the job context that actionlint does not know yet.
	actionlint := []string{"actionlint", "-ignore", `property "workflow_(sha|repository)" is not defined`}
	for file, checker := range map[string][]string{
		"../scripts/*.sh":                              {"shellcheck", "--external-sources"},
		"../action.yml":                                schema("github-actions"),
		"../../.github/workflows/stage.yml":            actionlint,
		"../../examples/pipelines/github.yml":          actionlint,
		"../../examples/pipelines/gitlab-ci.yml":       schema("gitlab-ci"),
		"../../examples/pipelines/azure-pipelines.yml": schema("azure-pipelines"),
	} {
		t.Run(filepath.Base(file), func(t *testing.T) {
			t.Parallel()
			files, _ := filepath.Glob(file)
			if out, err := exec.Command(tftest.Tool(t, checker[0]), slices.Concat(checker[1:], files)...).CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, out)
			}
		})
	}
}

func TestOneStageTakesAtMost25Lines(t *testing.T) {
	t.Parallel()
	for _, file := range []string{"github.yml", "gitlab-ci.yml", "azure-pipelines.yml"} {
		content, err := os.ReadFile("../../examples/pipelines/" + file)
		// The second stage follows the last blank line.
		first := string(content[:max(0, bytes.LastIndex(content, []byte("\n\n")))])
		if lines := strings.Count(first, "\n") + 1; err != nil || lines > 25 || !strings.Contains(first, "Sign in") {
			t.Errorf("%s has %d lines for one stage: %v", file, lines, err)
		}
	}
}
