package ci

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/report"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

// gitLab takes nothing from the log but sections. A job names these files as its artifacts instead.
type gitLab struct{}

func (gitLab) Publish(_ io.Writer, dir string, r *result.Result) error {
	if dir == "" {
		return nil
	}
	var total result.Changes
	for _, root := range r.Roots {
		total = total.Plus(root.Changes)
	}
	counts := fmt.Sprintf(`{"create":%d,"update":%d,"delete":%d}`, total.Create, total.Update, total.Delete)
	write := func(name, content string) error {
		return os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600)
	}
	err := errors.Join(
		os.MkdirAll(dir, 0o700),
		write("gitlab.env", outputLines(r, "%s=%v\n")),
		write("gitlab-terraform.json", counts+"\n"),
		write("summary.md", report.MarkdownWithin(r, maxSummaryBytes)),
	)
	if err != nil {
		return fmt.Errorf("cannot write the reports for GitLab: %w", err)
	}
	return nil
}

func (gitLab) Group(id int, title string) (start, end string) {
	// GitLab reads a marker between two sequences that erase it from a terminal.
	const erase = "\x1b[0K"
	marker := fmt.Sprintf("%d:tfassert_%d_%d", time.Now().Unix(), os.Getpid(), id)
	return erase + "section_start:" + marker + "[collapsed=true]\r" + erase + title + "\n",
		erase + "section_end:" + marker + "\r" + erase + "\n"
}
