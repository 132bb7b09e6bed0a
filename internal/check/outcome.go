package check

import (
	"cmp"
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

// outcome takes a subject that is masked, and a sentence on the attempts that follows the reason.
func (b *block) outcome(subject string, last attempt, attempts string) Outcome {
	o := Outcome{Status: last.status, Subject: subject, Code: last.code}
	if !b.SensitiveOutput {
		fields := map[string]*string{stdoutName: &o.Stdout, stderrName: &o.Stderr, bodyName: &o.Body}
		for _, stream := range last.streams {
			*fields[stream.name] = last.masked(stream, b.secrets)
		}
	}
	if last.status == Passed {
		return o
	}
	o.Message = strings.TrimSpace(b.secrets.Hide(b.ErrorMessage, maskText))
	o.Reason = b.secrets.Hide(last.reason, maskText) + attempts
	o.Unmet = last.unmet
	paragraphs := []string{o.Message, b.secrets.Hide(cmp.Or(last.explanation, last.reason), maskText) + attempts}
	for _, stream := range last.streams {
		if !b.SensitiveOutput {
			paragraphs = append(paragraphs, excerpt(stream.name, last.masked(stream, b.unquotable)))
		} else if stream.text != "" {
			paragraphs = append(paragraphs, "The output is not shown, because sensitive_output is set.")
			break
		}
	}
	o.Detail = strings.Join(slices.DeleteFunc(paragraphs, func(p string) bool { return p == "" }), "\n\n")
	return o
}

// describeFound words a value from the output, given as JSON, for a reason.
func (b *block) describeFound(value string) string {
	if b.SensitiveOutput {
		return "(sensitive value)"
	}
	return printable(b.unquotable.Hide(value, maskText))
}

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
