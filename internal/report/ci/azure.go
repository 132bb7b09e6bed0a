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

// azure takes everything from logging commands.
type azure struct {
	tempDir string
}

func (z azure) Publish(log io.Writer, _ string, r *result.Result) error {
	for _, a := range annotationsOf(r) {
		properties := "type=" + a.level
		if a.file != "" {
			properties += fmt.Sprintf(";sourcepath=%s;linenumber=%d", escapeAzureProperty(a.file), a.line)
		}
		fmt.Fprintf(log, "##vso[task.logissue %s]%s\n", properties, escapeAzureData(a.title+": "+a.message))
	}
	return errors.Join(z.setOutputs(log, r), z.addSummary(log, r))
}

func (azure) setOutputs(log io.Writer, r *result.Result) error {
	if r.IsReview() {
		return nil
	}
	commands := outputLines(r, "##vso[task.setvariable variable=%s;isOutput=true]%v\n")
	if _, err := io.WriteString(log, commands); err != nil {
		return fmt.Errorf("cannot set the step's outputs: %w", err)
	}
	return nil
}

// addSummary gives each summary a folder of its own, because the agent uploads it later, in the background.
// The agent empties its temporary folder after the job.
func (z azure) addSummary(log io.Writer, r *result.Result) error {
	if z.tempDir == "" {
		return nil
	}
	dir, err := os.MkdirTemp(z.tempDir, "tfassert")
	path := filepath.Join(dir, "tfassert.md")
	if err == nil {
		err = os.WriteFile(path, []byte(report.MarkdownWithin(r, maxSummaryBytes)), 0o600)
	}
	if err != nil {
		return fmt.Errorf("cannot write the step's summary: %w", err)
	}
	fmt.Fprintf(log, "##vso[task.uploadsummary]%s\n", escapeAzureData(path))
	return nil
}

func (azure) Group(_ int, title string) (start, end string) {
	return "##[group]" + title + "\n", "##[endgroup]\n"
}

func escapeAzureData(text string) string {
	return strings.NewReplacer("%", "%AZP25", "\n", "%0A").Replace(text)
}

func escapeAzureProperty(text string) string {
	return strings.NewReplacer(";", "%3B", "]", "%5D").Replace(escapeAzureData(text))
}
