package report

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

// gitLab takes nothing from the log but sections. A job names these files as its artifacts instead.
type gitLab struct{}

func (gitLab) publish(_ io.Writer, dir string, r *result.Result) error {
	if dir == "" {
		return nil
	}
	total, _ := totalChanges(r.Roots)
	write := func(name, content string) error {
		return os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600)
	}
	err := errors.Join(
		os.MkdirAll(dir, 0o700),
		write("gitlab.env", outputsOf(r).lines("%s=%v\n")),
		write("gitlab-terraform.json", fmt.Sprintf(`{"create":%d,"update":%d,"delete":%d}`+"\n", total.Create, total.Update, total.Delete)),
		write("summary.md", renderMarkdown(r, maxSummaryBytes)),
	)
	if err != nil {
		return fmt.Errorf("cannot write the reports for GitLab: %w", err)
	}
	return nil
}

func (gitLab) group(id int, title string) (start, end string) {
	marker := fmt.Sprintf("%d:tfassert_%d_%d", time.Now().Unix(), os.Getpid(), id)
	return clearToEnd + "section_start:" + marker + "[collapsed=true]" + clearLine + title + "\n",
		clearToEnd + "section_end:" + marker + clearLine + "\n"
}
