package hclfile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
)

// MaxShownProblems keeps the wrong kind of file from flooding the log.
const MaxShownProblems = 50

// Error holds every problem in the rules files, each with its own "Error:" heading, place and snippet.
type Error struct{ text string }

func (e *Error) Error() string {
	return e.text
}

// Problem returns an error at a place in a file.
func Problem(subject hcl.Range, summary, detail string, args ...any) *hcl.Diagnostic {
	return &hcl.Diagnostic{Severity: hcl.DiagError, Summary: summary, Detail: fmt.Sprintf(detail, args...), Subject: &subject}
}

// BlockProblem returns an error at the header of a block.
func BlockProblem(block *hcl.Block, summary, detail string, args ...any) *hcl.Diagnostic {
	return Problem(block.DefRange, summary, detail, args...)
}

// Render returns nil if there is no problem.
func Render(diags hcl.Diagnostics, files map[string]*hcl.File) error {
	if !diags.HasErrors() {
		return nil
	}
	place := func(diag *hcl.Diagnostic) *hcl.Range { return cmp.Or(diag.Subject, &hcl.Range{}) }
	slices.SortStableFunc(diags, func(a, b *hcl.Diagnostic) int {
		return cmp.Or(cmp.Compare(place(a).Filename, place(b).Filename), cmp.Compare(place(a).Start.Byte, place(b).Start.Byte))
	})
	// A mistake in a function is found at each call.
	diags = slices.CompactFunc(diags, func(a, b *hcl.Diagnostic) bool { return a.Error() == b.Error() })
	var text strings.Builder
	writer := hcl.NewDiagnosticTextWriter(&text, files, 0, false)
	for _, diag := range diags[:min(len(diags), MaxShownProblems)] {
		// With a context the writer prints the values of locals, which may have been read from a secret file.
		diag.EvalContext = nil
		_ = writer.WriteDiagnostic(diag)
	}
	if more := len(diags) - MaxShownProblems; more > 0 {
		fmt.Fprintf(&text, "There are %d more problems.", more)
	}
	return &Error{strings.TrimSpace(text.String())}
}

// Place returns the file and line of a range.
func Place(source hcl.Range) string {
	return fmt.Sprintf("%s:%d", source.Filename, source.Start.Line)
}
