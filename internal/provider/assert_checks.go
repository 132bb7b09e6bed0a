package provider

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/suggest"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/check"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
)

const checkShape = "{ condition = ..., error_message = ..., severity = ... }"

// decodeChecks returns the entries of checks in name order, with the block's message and severity as defaults.
func decodeChecks(checks any, block assertion) (assertions []assertion, problems []check.Problem) {
	entries, isMap := checks.(map[string]any)
	if check.IsSet(checks) && !isMap {
		return nil, []check.Problem{{Argument: "checks", Complaint: "must be a map of name to " + checkShape}}
	}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		a := assertion{name: name, isEntry: true, condition: check.Unknown{}, message: block.message, severity: block.severity}
		if field, complaint := a.decodeEntry(entries[name]); complaint != "" {
			problem := check.Problem{Argument: "checks", Steps: []any{name}, Complaint: complaint}
			if field != "" {
				problem.Steps = append(problem.Steps, field)
			}
			problems = append(problems, problem)
		}
		assertions = append(assertions, a)
	}
	return assertions, problems
}

// decodeEntry takes a condition as a string too, which is what tomap, or a conditional over unlike objects, makes of it.
func (a *assertion) decodeEntry(entry any) (at check.Field, complaint string) {
	if _, unknown := entry.(check.Unknown); unknown {
		return "", ""
	}
	fields, isMap := entry.(map[string]any)
	if !isMap {
		return "", "must be " + checkShape
	}
	if complaint := misnamedField(fields); complaint != "" {
		return "", complaint
	}
	a.condition = fields["condition"]
	if message := fields["error_message"]; message != nil && message != "" {
		a.message = message
	}
	if fields["severity"] != nil {
		a.severity = fields["severity"]
	}

	condition, _ := check.AsText(a.condition)
	_, messageIsText := check.AsText(a.message)
	switch {
	case a.condition == nil:
		return "condition", a.describeNull("It must be true or false")
	case check.IsSet(a.condition) && condition != "true" && condition != "false":
		return "condition", "must be true or false"
	case check.IsSet(fields["severity"]) && !severityOf(a.severity).IsValid():
		return "severity", fmt.Sprintf("must be one of %q", gate.Severities())
	case check.IsSet(a.message) && !messageIsText:
		return "error_message", "must be a string"
	}
	return "", ""
}

func misnamedField(fields map[string]any) (complaint string) {
	known := []string{"condition", "error_message", "severity"}
	var strangers []string
	for name := range fields {
		if !slices.Contains(known, name) {
			strangers = append(strangers, name)
		}
	}
	if strangers == nil {
		return ""
	}
	first := slices.Min(strangers)
	advice := cmp.Or(suggest.Sentence(first, slices.Values(known)), "It must be "+checkShape)
	return fmt.Sprintf("cannot have %q. %s", first, strings.TrimSpace(advice))
}
