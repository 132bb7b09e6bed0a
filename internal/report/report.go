// Package report words a [result.Result], and writes it in each format. Start at [Write].
//
// The parts of a report are worded once: the verdict, and tables of findings, roots, changes and drift. Text and
// Markdown lay out the same tables. JUnit and SARIF take their sentences. JSON is the result itself.
//
// Every report may end up in a CI log, so none lets text from users or Terraform act as a logging command.
package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/terminal"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

// Format is a value of --format.
type Format string

// Formats of a report.
const (
	Text     Format = "text"
	JSON     Format = "json"
	Markdown Format = "markdown"
	// Comment is Markdown that fits in a comment on a pull request.
	Comment Format = "comment"
	JUnit   Format = "junit"
	SARIF   Format = "sarif"
)

// Formats returns the names of the formats, the default first.
func Formats() []string {
	return []string{string(Text), string(JSON), string(Markdown), string(Comment), string(JUnit), string(SARIF)}
}

// ParseFormat returns the format of that name, in any letter case.
func ParseFormat(name string) (Format, error) {
	if lower := strings.ToLower(name); slices.Contains(Formats(), lower) {
		return Format(lower), nil
	}
	return "", fmt.Errorf("there is no format %q: use one of %s", name, strings.Join(Formats(), ", "))
}

// Options say how a report is written.
type Options struct {
	Format Format
	// Verbose adds the timings, each rule's matches and the rules files to text and Markdown.
	Verbose bool
	// Colors and Columns are for text. Findings are wrapped at Columns, unless that is 0.
	Colors  terminal.Palette
	Columns int
}

// Write renders r.
func Write(w io.Writer, r *result.Result, options Options) error {
	var err error
	switch options.Format {
	case Text:
		_, err = io.WriteString(w, renderText(r, options))
	case Markdown:
		_, err = io.WriteString(w, renderMarkdown(r, noLimit, options.Verbose))
	case Comment:
		_, err = io.WriteString(w, commentMarker+renderMarkdown(r, maxCommentBytes-len(commentMarker), options.Verbose))
	case SARIF:
		err = writeSARIF(w, r)
	case JSON:
		err = writeJSON(w, r)
	case JUnit:
		err = writeJUnit(w, r)
	default:
		err = fmt.Errorf("there is no format %q", options.Format)
	}
	return err
}
