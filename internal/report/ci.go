package report

import (
	"io"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

// maxSummaryBytes is GitHub's limit, past which it drops a step's whole summary. It serves for the other systems too.
const maxSummaryBytes = 1 << 20

// CI is the CI system that tfassert runs in. The zero value is none, and publishes nothing.
type CI struct {
	system system
}

type system interface {
	publish(log io.Writer, dir string, r *result.Result) error
	// group returns the lines that open and close a collapsible part of the log. No two have the same id.
	group(id int, title string) (start, end string)
}

// DetectCI recognises GitHub Actions, Azure Pipelines and GitLab by their variables.
func DetectCI(getenv func(string) string) CI {
	isSet := func(name string) bool { return strings.EqualFold(getenv(name), "true") }
	switch {
	case isSet("GITHUB_ACTIONS"):
		return CI{gitHub{
			outputFile: getenv("GITHUB_OUTPUT"), summaryFile: getenv("GITHUB_STEP_SUMMARY"), workspace: getenv("GITHUB_WORKSPACE"),
		}}
	case isSet("TF_BUILD"):
		return CI{azure{tempDir: getenv("AGENT_TEMPDIRECTORY")}}
	case isSet("GITLAB_CI"):
		return CI{gitLab{}}
	default:
		return CI{}
	}
}

// Publish hands annotations and a summary to the CI system and, unless r is a review, the outputs.
//
// Logging commands go to log, which should be stderr: the agents read commands from both streams,
// and stdout may hold a JSON or JUnit report. Files that the pipeline must collect go in dir,
// which is created if need be. With an empty dir there are none.
func (c CI) Publish(log io.Writer, dir string, r *result.Result) error {
	if c.system == nil {
		return nil
	}
	return c.system.publish(log, dir, r)
}
