// Package ci hands a result to GitHub Actions, Azure Pipelines or GitLab: annotations, a summary, and the outputs on
// which later steps decide. Package report words them. This package knows each system's syntax and limits.
package ci

import (
	"fmt"
	"io"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/logtext"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

const (
	// maxSummaryBytes is GitHub's limit, past which it drops a step's whole summary. It serves the other systems too.
	maxSummaryBytes = 1 << 20
	// GitHub and Azure both show 10 errors and 10 warnings for a step, and GitHub cuts a message at 4,096 characters.
	maxAnnotations     = 10
	maxAnnotationBytes = 4000
)

// System is a CI system.
type System interface {
	// Publish hands over annotations and a summary and, unless r is a review, the outputs.
	//
	// Logging commands go to log, which should be stderr: the agents read commands from both streams,
	// and stdout may hold a JSON or JUnit report. Files that the pipeline must collect go in dir,
	// which is created if need be. With an empty dir there are none.
	Publish(log io.Writer, dir string, r *result.Result) error
	// Group returns the lines that open and close a collapsible part of the log. No two may have the same id.
	Group(id int, title string) (start, end string)
}

// Detect recognises the system that tfassert runs in by its variables. It returns nil if there is none.
func Detect(getenv func(string) string) System {
	isSet := func(name string) bool { return strings.EqualFold(getenv(name), "true") }
	switch {
	case isSet("GITHUB_ACTIONS"):
		return gitHub{
			outputFile:  getenv("GITHUB_OUTPUT"),
			summaryFile: getenv("GITHUB_STEP_SUMMARY"),
			workspace:   getenv("GITHUB_WORKSPACE"),
		}
	case isSet("TF_BUILD"):
		return azure{tempDir: getenv("AGENT_TEMPDIRECTORY")}
	case isSet("GITLAB_CI"):
		return gitLab{}
	default:
		return nil
	}
}

// outputLines formats the name and the value of each output.
func outputLines(r *result.Result, format string) string {
	outputs := r.Outputs()
	return fmt.Sprintf(format, "changes", outputs.Changes) +
		fmt.Sprintf(format, "changed_count", outputs.ChangedCount) +
		fmt.Sprintf(format, "failed_count", outputs.FailedCount) +
		fmt.Sprintf(format, "ready_count", outputs.ReadyCount) +
		fmt.Sprintf(format, "waiting_count", outputs.WaitingCount)
}

// annotation is a problem that the CI system shows on the run's page. Its texts hold no logging command.
type annotation struct {
	level          string // error or warning
	title, message string
	file           string
	line           int
}

func annotationsOf(r *result.Result) []annotation {
	errs, warnings := report.Problems(r)
	return append(annotations("error", errs), annotations("warning", warnings)...)
}

// annotations returns as many as a step can show. The last one counts those that are left out.
func annotations(level string, problems []report.Problem) []annotation {
	if len(problems) > maxAnnotations {
		more := fmt.Sprintf("%d more %ss are in the summary and the log.", len(problems)-maxAnnotations+1, level)
		problems = append(problems[:maxAnnotations-1], report.Problem{Title: "tfassert", Message: more})
	}
	shown := make([]annotation, len(problems))
	for i, p := range problems {
		shown[i] = annotation{
			level:   level,
			title:   logtext.OneLine(p.Title),
			message: logtext.Shorten(logtext.Harmless(p.Message), maxAnnotationBytes),
			file:    logtext.OneLine(p.File),
			line:    p.Line,
		}
	}
	return shown
}
