package check

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/logtext"
)

// Status is how a check ended.
type Status int

// Only a Failed check has given its answer. The others that did not pass are undecided.
const (
	Failed Status = iota
	Passed
	NotStarted
	Cancelled
	Forbidden // by TF_ASSERT_ALLOW_COMMANDS
)

// Outcome is the result of a check's last attempt. Its texts are masked.
type Outcome struct {
	Status Status
	// Subject is the program's name without its directory, or the host that was probed.
	Subject string
	// Code is the exit code of a command that ended by itself, or the status of a response. Otherwise it is nil.
	Code *int
	// Stdout, Stderr and Body are empty under [Settings.SensitiveOutput].
	Stdout, Stderr, Body string
	// Headers holds those of a response. It is nil without one, and under [Settings.SensitiveOutput].
	Headers map[string]string
	// Message is the user's error message, and Reason says why the check did not pass.
	// They quote nothing of the output, so they can be published.
	Message, Reason string
	// Detail is for a log. It has paragraphs: the message, the reason in full, and the last lines of the output.
	Detail string
	// Unmet names the argument whose expectation was missed, if that is what failed.
	Unmet string
}

// The names of the streams, as a detail shows them.
const (
	stdoutName = "stdout"
	stderrName = "stderr"
	bodyName   = "body"
)

// How much of the output a detail shows.
const (
	shownLines      = 20
	shownLineLength = 500
)

// excerpt indents the last lines of a stream, which keeps Terraform from wrapping them.
func excerpt(name, text string) string {
	text = strings.TrimRightFunc(text, unicode.IsSpace)
	if text == "" {
		return ""
	}
	if count := strings.Count(text, "\n") + 1; count > shownLines {
		name = fmt.Sprintf("%s (last %d of %d lines)", name, shownLines, count)
	}
	var lines []string
	for end := len(text); end >= 0 && len(lines) < shownLines; {
		start := strings.LastIndexByte(text[:end], '\n') + 1
		lines = append(lines, "  "+printable(text[start:end]))
		end = start - 1
	}
	slices.Reverse(lines)
	return name + ":\n" + strings.Join(lines, "\n")
}

// printable makes one masked line fit to be shown.
func printable(line string) string {
	// However many colour codes it has, no more of a line than this would be seen.
	line = line[:min(len(line), 20*shownLineLength)]
	return logtext.Shorten(logtext.OneLine(strings.TrimSuffix(line, "\r")), shownLineLength)
}
