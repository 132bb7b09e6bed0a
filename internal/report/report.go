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

// Write renders r. Only the text format has colours.
func Write(w io.Writer, format Format, r *result.Result, colors terminal.Palette) error {
	var err error
	switch format {
	case Text:
		_, err = io.WriteString(w, renderText(r, colors))
	case Markdown:
		_, err = io.WriteString(w, MarkdownWithin(r, noLimit))
	case Comment:
		_, err = io.WriteString(w, commentMarker+MarkdownWithin(r, maxCommentBytes-len(commentMarker)))
	case SARIF:
		err = writeSARIF(w, r)
	case JSON:
		err = writeJSON(w, r)
	case JUnit:
		err = writeJUnit(w, r)
	default:
		err = fmt.Errorf("there is no format %q", format)
	}
	return err
}
