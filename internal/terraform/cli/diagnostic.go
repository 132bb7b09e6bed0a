package cli

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

// Diagnostic is an error or a warning. Its detail and snippet can quote any value.
type Diagnostic struct {
	Severity string `json:"severity"`
	Summary  string `json:"summary"`
	Detail   string `json:"detail"`
	// Address is the resource or provider that it is about, if any.
	Address string   `json:"address"`
	Range   *Range   `json:"range"`
	Snippet *Snippet `json:"snippet"`
}

// Range is a part of a configuration file, which is named from the root's folder.
type Range struct {
	Filename string   `json:"filename"`
	Start    Position `json:"start"`
}

// Position is a line of a file.
type Position struct {
	Line int `json:"line"`
}

// Snippet is the source that a diagnostic points at, and what the references in it stand for.
type Snippet struct {
	Context   string `json:"context"`
	Code      string `json:"code"`
	StartLine int    `json:"start_line"`
	// HighlightStart and HighlightEnd are the offsets in Code of what the diagnostic's range covers.
	HighlightStart int `json:"highlight_start_offset"`
	HighlightEnd   int `json:"highlight_end_offset"`
	Values         []struct {
		Traversal string `json:"traversal"`
		Statement string `json:"statement"`
	} `json:"values"`
}

// IsError reports whether the diagnostic is anything but a warning.
func (d Diagnostic) IsError() bool {
	return d.Severity != "warning"
}

// Location returns the file and line that the diagnostic points at, or "".
func (d Diagnostic) Location() string {
	if d.Range == nil {
		return ""
	}
	return fmt.Sprintf("%s line %d", d.Range.Filename, d.Range.Start.Line)
}

// Highlight returns the code that the diagnostic points at, or "".
func (d Diagnostic) Highlight() string {
	s := d.Snippet
	if s == nil {
		return ""
	}
	if s.HighlightStart < 0 || s.HighlightEnd < s.HighlightStart || len(s.Code) < s.HighlightEnd {
		return ""
	}
	return s.Code[s.HighlightStart:s.HighlightEnd]
}

// Text returns the diagnostic as a log shows it, much as Terraform does without -json.
func (d Diagnostic) Text() string {
	heading := "Warning: "
	if d.IsError() {
		heading = "Error: "
	}
	paragraphs := []string{heading + d.Summary, d.source(), strings.TrimSpace(d.Detail)}
	return strings.Join(slices.DeleteFunc(paragraphs, func(p string) bool { return p == "" }), "\n\n") + "\n"
}

func (d Diagnostic) source() string {
	var lines []string
	if d.Address != "" {
		lines = append(lines, "  with "+d.Address+",")
	}
	if d.Range != nil {
		where := "  on " + d.Location()
		if d.Snippet != nil && d.Snippet.Context != "" {
			where += ", in " + d.Snippet.Context
		}
		lines = append(lines, where+":")
	}
	if d.Snippet != nil {
		for i, code := range strings.Split(d.Snippet.Code, "\n") {
			lines = append(lines, fmt.Sprintf("%4d: %s", d.Snippet.StartLine+i, code))
		}
		for _, value := range d.Snippet.Values {
			lines = append(lines, "    | "+value.Traversal+" "+value.Statement)
		}
	}
	return strings.Join(lines, "\n")
}

// Diagnostics are those of one command.
type Diagnostics []Diagnostic

// Errors returns those that fail the command.
func (all Diagnostics) Errors() Diagnostics {
	return slices.DeleteFunc(slices.Clone(all), func(d Diagnostic) bool { return !d.IsError() })
}

var initAdvice = regexp.MustCompile(`(terraform|tofu)\s+init\b|there is no package for|unavailable provider`)

// NeedsInit reports whether an init may fix the errors of a plan. Terraform has a dozen wordings for that,
// and no code. A wrong guess costs only time, since a plan changes nothing.
func (all Diagnostics) NeedsInit() bool {
	return slices.ContainsFunc(all.Errors(), func(d Diagnostic) bool {
		return d.Address == "" && initAdvice.MatchString(d.Summary+" "+d.Detail)
	})
}

var (
	lockField  = regexp.MustCompile(`(?m)^  (ID|Who|Operation|Created): +(.*)$`)
	httpLockID = regexp.MustCompile(`already locked: ID=(\S+)`)
)

// HeldLock returns the lock that kept the command from starting, if the backend says whose it is.
func (all Diagnostics) HeldLock() (result.Lock, bool) {
	for _, d := range all {
		if d.Range != nil || d.Summary != "Error acquiring the state lock" {
			continue
		}
		fields := map[string]string{}
		for _, match := range lockField.FindAllStringSubmatch(d.Detail, -1) {
			fields[match[1]] = strings.TrimSpace(match[2])
		}
		// Older http backends describe the lock that they asked for, and name the one that is held only in passing.
		if held := httpLockID.FindStringSubmatch(d.Detail); held != nil && held[1] != fields["ID"] {
			return result.Lock{ID: held[1]}, true
		}
		lock := result.Lock{
			ID: fields["ID"], Holder: fields["Who"], Operation: fields["Operation"], Created: fields["Created"],
		}
		return lock, lock.ID != ""
	}
	return result.Lock{}, false
}
