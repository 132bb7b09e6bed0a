package report

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/logtext"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

// ListingFormats returns the formats of tfassert roots. The first is the default.
func ListingFormats() []string {
	return []string{"text", "json", "mermaid"}
}

// WriteListing writes a selection of roots in one of [ListingFormats].
func WriteListing(w io.Writer, format string, listing result.Listing) error {
	var text string
	switch format {
	case "json":
		return encodeJSON(w, struct {
			FormatVersion string `json:"format_version"`
			result.Listing
		}{formatVersion, listing})
	case "mermaid":
		text = listingAsMermaid(listing)
	default:
		text = logtext.Harmless(listingAsText(listing))
	}
	_, err := io.WriteString(w, text)
	return err
}

func listingAsText(listing result.Listing) string {
	var text strings.Builder
	name := func(root result.ListedRoot) string { return logtext.Harmless(logtext.OneLine(root.Name)) }
	width := 0
	for _, root := range listing.Roots {
		width = max(width, utf8.RuneCountInString(name(root)))
	}
	for _, root := range listing.Roots {
		var details []string
		if root.Path != root.Name {
			details = append(details, "in "+root.Path)
		}
		if len(root.DependsOn) > 0 {
			details = append(details, "after "+strings.Join(root.DependsOn, ", "))
		}
		details = append(details, root.Reasons...)
		fmt.Fprintf(&text, "%-*s  %s\n", width, name(root), logtext.OneLine(strings.Join(details, "; ")))
		if root.Problem != "" {
			fmt.Fprintf(&text, "%*s  it cannot be read in full: %s\n", width, "", logtext.OneLine(root.Problem))
		}
	}

	if len(listing.Roots) > 0 {
		text.WriteString("\n")
	}
	for _, finding := range listing.Findings {
		label := "Warning"
		if finding.Stops(false) {
			label = "Error"
		}
		if finding.Status != result.Waived {
			fmt.Fprintf(&text, "%s (%s): %s\n", label, finding.Rule, logtext.OneLine(finding.Message))
		}
	}
	for _, note := range listing.Notes {
		fmt.Fprintf(&text, "Note: %s\n", logtext.OneLine(note))
	}
	text.WriteString(count(len(listing.Roots), "root") + " selected")
	if listing.ChangedSince != "" {
		fmt.Fprintf(&text, ", and %d untouched since %s", listing.Untouched, logtext.OneLine(listing.ChangedSince))
	}
	return text.String() + ".\n" + hintsAsText(listing.Hints)
}

// hintsAsText prints a block once, although it may serve several hints.
func hintsAsText(hints []result.Hint) string {
	var text strings.Builder
	for i, hint := range hints {
		fmt.Fprintf(&text, "\nHint for %s:\n%s\n", firstFew(hint.Roots), logtext.OneLine(hint.Message))
		isRepeated := slices.ContainsFunc(hints[i+1:], func(later result.Hint) bool { return later.Block == hint.Block })
		if hint.Block != "" && !isRepeated {
			fmt.Fprintf(&text, "For example, in tfassert.hcl at the top:\n\n%s", hint.Block)
		}
	}
	return text.String()
}

func listingAsMermaid(listing result.Listing) string {
	var text strings.Builder
	text.WriteString("flowchart LR\n")
	nodes := map[string]int{}
	for i, root := range listing.Roots {
		nodes[root.Name] = i
		fmt.Fprintf(&text, "  r%d[\"%s\"]\n", i, mermaidLabel(root.Name))
		for _, upstream := range root.DependsOn {
			fmt.Fprintf(&text, "  r%d --> r%d\n", nodes[upstream], i)
		}
	}
	return text.String()
}

// mermaidLabel writes as an entity code each character that Mermaid, or a CI log, could take for more than text.
func mermaidLabel(name string) string {
	var label strings.Builder
	for _, r := range name {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("/.-", r) {
			label.WriteRune(r)
		} else {
			fmt.Fprintf(&label, "#%d;", r)
		}
	}
	return label.String()
}
