package provider

import (
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/logtext"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
)

// shownApart is the most failures of one severity that get a diagnostic each. More share one,
// because Terraform parses the source file again for every diagnostic.
const shownApart = 20

// failure is one check that did not pass.
type failure struct {
	// name is that of the entry, the program or the host. A lone condition has none.
	name string
	// isEntry is set for an entry of checks or commands.
	isEntry bool
	// message is the user's, and detail all that there is to say.
	message, detail string
	severity        gate.Severity
	// binding failures are not lowered by max_severity.
	binding bool
	// attribute is the one that Terraform should point at, instead of the block's first line.
	attribute string
}

// reportFailures words failures, given in name order. Each summary starts with the given one.
func (s *settings) reportFailures(summary string, failures []failure) diag.Diagnostics {
	var errors, lowered, warnings []failure
	for _, f := range failures {
		switch {
		case f.severity == gate.None:
		case f.severity == gate.Warning:
			warnings = append(warnings, f)
		case s.loweredBy != "" && !f.binding:
			lowered = append(lowered, f)
		default:
			f.message = ""
			errors = append(errors, f)
		}
	}
	diags := diagnose(summary, errors, diag.SeverityError)
	for _, d := range diagnose(summary, lowered, diag.SeverityWarning) {
		diags = append(diags, withDetail(d, s.markLowered(d.Detail())))
	}
	return append(diags, diagnose(summary, warnings, diag.SeverityWarning)...)
}

func (s *settings) markLowered(detail string) string {
	detail = gate.MarkLowered(detail, s.loweredBy)
	if s.loweredByVariable {
		detail += " If you save this plan, set the variable for its apply too. Otherwise a gate can fail then, after resources have been destroyed."
	}
	return detail
}

// reportWaiting words what a resource could not judge during plan.
func (s *settings) reportWaiting(waiting []string, mayWait bool) diag.Diagnostics {
	const summary = "Check cannot be decided during plan"

	if waiting == nil {
		return nil
	}
	cause := "The verdict depends on " + strings.Join(waiting[:min(len(waiting), shownApart)], ", ")
	if len(waiting) > shownApart {
		cause += fmt.Sprintf(" and %d more", len(waiting)-shownApart)
	}
	cause += ", which will be known only after apply.\n\n"
	if mayWait {
		return diag.Diagnostics{diag.NewWarningDiagnostic("Check waits for apply", cause+
			`It is judged then, because on_unknown is "warning". Other changes, and the deletion of its dependents, may come first.`)}
	}
	detail := cause + `First apply what it waits for, with -target, or check a value that is already known. ` +
		`To judge it during apply, after other changes may have been made, set on_unknown = "warning".`
	if s.loweredBy != "" {
		return diag.Diagnostics{diag.NewWarningDiagnostic(summary, s.markLowered(detail))}
	}
	return diag.Diagnostics{diag.NewErrorDiagnostic(summary, detail)}
}

func diagnose(summary string, failures []failure, severity diag.Severity) diag.Diagnostics {
	if len(failures) > shownApart {
		var list strings.Builder
		for _, f := range failures {
			detail := strings.ReplaceAll(f.detail, "\n\n", "\n")
			fmt.Fprintf(&list, "  %s: %s\n", f.name, strings.ReplaceAll(detail, "\n", "\n    "))
		}
		summary = fmt.Sprintf("%s: %s and %d more", summary, failures[0].name, len(failures)-1)
		return diag.Diagnostics{newDiagnostic(severity, summary, strings.TrimSuffix(list.String(), "\n"))}
	}
	diags := make(diag.Diagnostics, len(failures))
	for i, f := range failures {
		if diags[i] = newDiagnostic(severity, f.summary(summary), f.detail); f.attribute != "" {
			diags[i] = diag.WithPath(path.Root(f.attribute), diags[i])
		}
	}
	return diags
}

// summary ends in the start of a warning's message, because Terraform shows only one of the warnings that share a summary.
func (f failure) summary(start string) string {
	const longest = 80

	headline, _, _ := strings.Cut(f.message, "\n")
	headline = logtext.Shorten(strings.TrimRight(headline, ". \r"), longest)
	for _, part := range []string{f.name, headline} {
		if part != "" {
			start += ": " + part
		}
	}
	return start
}
