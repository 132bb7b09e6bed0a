package provider

import (
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
)

// settings is what a configured provider hands to its gates.
type settings struct {
	runner *check.Runner
	// loweredBy names the setting that turns errors into warnings, if one does.
	loweredBy string
	// loweredByVariable is set if that setting is one that a saved plan does not keep.
	loweredByVariable bool
	// invalidVariable is reported beside an error that the variable might have lowered.
	// From Configure it would have no place in the source, since there is seldom a provider block.
	invalidVariable error
}

// reportFailures turns failures, given in name order, into diagnostics. Each summary starts with the given one.
func (s *settings) reportFailures(summary string, failures []failure) diag.Diagnostics {
	var errors, lowered, warnings []failure
	for _, f := range failures {
		switch {
		case f.severity == gate.None:
		case f.severity == gate.Warning:
			warnings = append(warnings, f)
		case s.loweredBy != "" && !f.neverLowered:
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
		detail += " If you save this plan, set the variable for its apply too. " +
			"Otherwise a gate can fail then, after resources have been destroyed."
	}
	return detail
}

// reportWaiting reports what a resource could not judge during plan.
func (s *settings) reportWaiting(v verdict, mayWait bool) diag.Diagnostics {
	const summary = "Check cannot be decided during plan"

	waiting := v.waiting
	if waiting == nil {
		return nil
	}
	cause := "The verdict depends on " + strings.Join(waiting[:min(len(waiting), shownApart)], ", ")
	if len(waiting) > shownApart {
		cause += fmt.Sprintf(" and %d more", len(waiting)-shownApart)
	}
	cause += ", which will be known only after apply.\n\n"
	if v.waitingMessage != "" && !mayWait {
		cause = "The check is: " + v.waitingMessage + "\n\n" + cause
	}
	if mayWait {
		return diag.Diagnostics{diag.NewWarningDiagnostic(gate.WaitsSummary, cause+
			`It is judged then, because on_unknown is "warning". `+
			`Other changes, and the deletion of its dependents, may come first.`)}
	}
	detail := cause + `First apply what it waits for, with -target, or check a value that is already known. ` +
		`To judge it during apply, after other changes may have been made, set on_unknown = "warning". ` +
		`For a command or an endpoint that checks a deploy, set when = "apply".` +
		"\n\nThe functions timestamp and uuid are never known during plan; plantimestamp is. " + untypedNullAdvice
	if s.loweredBy != "" {
		return diag.Diagnostics{diag.NewWarningDiagnostic(summary, s.markLowered(detail))}
	}
	return diag.Diagnostics{diag.NewErrorDiagnostic(summary, detail)}
}
