package ci

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/report"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

// gitHub takes annotations from logging commands, and the outputs and the summary from files.
type gitHub struct {
	outputFile, summaryFile, workspace string
}

func (g gitHub) Publish(log io.Writer, _ string, r *result.Result) error {
	for _, a := range annotationsOf(r) {
		properties := "title=" + escapeGitHubProperty(a.title)
		if a.file != "" {
			if r.WorkingDir == "" || filepath.IsAbs(a.file) {
				a.file = g.inWorkspace(a.file)
			}
			properties += fmt.Sprintf(",file=%s,line=%d", escapeGitHubProperty(a.file), a.line)
		}
		// The log shows only the message, so that repeats the title.
		fmt.Fprintf(log, "::%s %s::%s\n", a.level, properties, escapeGitHubData(a.title+": "+a.message))
	}
	return errors.Join(g.setOutputs(r), g.addSummary(r))
}

func (g gitHub) setOutputs(r *result.Result) error {
	if r.IsReview() || g.outputFile == "" {
		return nil
	}
	if err := appendFile(g.outputFile, outputLines(r, "%s=%v\n")); err != nil {
		return fmt.Errorf("cannot set the step's outputs: %w", err)
	}
	return nil
}

func (g gitHub) addSummary(r *result.Result) error {
	if g.summaryFile == "" {
		return nil
	}
	room := maxSummaryBytes
	if earlier, err := os.Stat(g.summaryFile); err == nil {
		room -= int(earlier.Size())
	}
	// The blank line ends whatever the step wrote before.
	summary := "\n" + report.MarkdownWithin(r, room-1)
	if len(summary) > room {
		return nil // Going over would also cost the step what it wrote before.
	}
	if err := appendFile(g.summaryFile, summary); err != nil {
		return fmt.Errorf("cannot write the step's summary: %w", err)
	}
	return nil
}

// inWorkspace makes a path relative to the checkout, which is no git work tree if the job's image lacks git.
func (g gitHub) inWorkspace(file string) string {
	if absolute, err := filepath.Abs(file); err == nil {
		if relative, err := filepath.Rel(g.workspace, absolute); err == nil && filepath.IsLocal(relative) {
			file = relative
		}
	}
	return filepath.ToSlash(file)
}

func (gitHub) Group(_ int, title string) (start, end string) {
	return "::group::" + escapeGitHubData(title) + "\n", "::endgroup::\n"
}

func escapeGitHubData(text string) string {
	return strings.NewReplacer("%", "%25", "\n", "%0A").Replace(text)
}

func escapeGitHubProperty(text string) string {
	return strings.NewReplacer(":", "%3A", ",", "%2C").Replace(escapeGitHubData(text))
}

func appendFile(path, content string) error {
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(content)
	return errors.Join(err, file.Close())
}
