package provider

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/suggest"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/check"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
)

func assertKind() *kind {
	return &kind{
		name:    gate.Assert,
		purpose: "Checks one condition, or a map of named ones.",
		decode:  decodeAssert,
		attributes: map[string]schema.Attribute{
			"condition": schema.BoolAttribute{
				MarkdownDescription: "What must be true. Null is an error. Set either this or `checks`.",
				Optional:            true,
			},
			"error_message": schema.StringAttribute{
				MarkdownDescription: "Shown on failure, also for those of `checks` that have no message. " +
					"It is printed as it is, even if it holds a sensitive value.",
				Optional: true,
			},
			// A nested attribute would have Terraform unify the entries' types, which takes quadratic time,
			// and drop a misspelt name without a word.
			"checks": schema.DynamicAttribute{
				MarkdownDescription: "A map of name to `{ condition, error_message, severity }`, of which only " +
					"`condition` is needed: the others default to the block's. " +
					"Every failure is reported, in name order. An empty map passes.",
				Optional: true,
			},
			"severity": severityAttribute(),
			"passed":   schema.BoolAttribute{MarkdownDescription: "Whether every condition held.", Computed: true},
			"failed": schema.ListAttribute{
				MarkdownDescription: "The sorted names of those of `checks` that did not hold.",
				ElementType:         types.StringType,
				Computed:            true,
			},
		},
	}
}

// assertion is a lone condition, or an entry of checks. Its values are plain, and may be null or unknown.
type assertion struct {
	name                         string
	isEntry                      bool
	condition, message, severity any
}

func decodeAssert(arguments check.Arguments) (judge, []check.Problem) {
	lone := assertion{
		condition: arguments["condition"], message: arguments["error_message"], severity: arguments["severity"],
	}
	checks := arguments["checks"]
	assertions, problems := decodeChecks(checks, lone)
	switch {
	case lone.condition == nil && checks == nil:
		// A provider cannot tell a null argument from one that is left out.
		problems = append(problems, check.Problem{
			Argument: "condition", Complaint: lone.describeNull("It must be true or false, unless checks is set"),
		})
	case check.IsSet(lone.condition) && check.IsSet(checks):
		problems = append(problems, check.Problem{
			Argument: "condition", Complaint: "cannot be set together with checks",
		})
	case lone.condition != nil:
		assertions = append(assertions, lone)
	}

	return func(context.Context, *check.Runner) (v verdict) {
		if checks != nil && !check.IsSet(checks) {
			v.waiting = append(v.waiting, "checks")
		}
		for _, a := range assertions {
			a.addTo(&v)
		}
		return v
	}, problems
}

// decodeEntry takes a condition as a string too, which is what tomap, or a conditional over unlike objects, makes of
// it.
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

// describeNull is the complaint about a null condition. It ends in the user's message, which says what the condition is
// for.
func (a assertion) describeNull(advice string) string {
	complaint := "is null or missing. " + advice
	if message := strings.TrimSuffix(a.messageText(), "."); message != "" {
		complaint += ".\n\n" + message
	}
	return complaint
}

func (a assertion) messageText() string {
	text, _ := check.AsText(a.message)
	return strings.TrimSpace(text)
}

func (a assertion) addTo(v *verdict) {
	condition, known := check.AsText(a.condition)
	switch {
	case condition == "true":
	case !known:
		v.waiting = append(v.waiting, a.pathOf("condition"))
		v.waitingMessage = cmp.Or(v.waitingMessage, a.messageText())
	case !check.IsKnown(a.severity):
		v.waiting = append(v.waiting, a.pathOf("severity"))
	default:
		f := failure{name: a.name, isEntry: a.isEntry, message: a.messageText(), severity: severityOf(a.severity)}
		f.detail = cmp.Or(f.message, "The condition is false.")
		if !check.IsKnown(a.message) {
			f.detail += " Its message is not known yet."
		}
		if !a.isEntry {
			f.attribute = "condition"
		}
		v.failures = append(v.failures, f)
	}
}

func (a assertion) pathOf(field string) string {
	if a.isEntry {
		return fmt.Sprintf("checks[%q].%s", a.name, field)
	}
	return field
}

const checkShape = "{ condition = ..., error_message = ..., severity = ... }"

// decodeChecks returns the entries of checks in name order, with the block's message and severity as defaults.
func decodeChecks(checks any, block assertion) (assertions []assertion, problems []check.Problem) {
	entries, isMap := checks.(map[string]any)
	if check.IsSet(checks) && !isMap {
		return nil, []check.Problem{{Argument: "checks", Complaint: "must be a map of name to " + checkShape}}
	}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		a := assertion{
			name: name, isEntry: true, condition: check.Unknown{}, message: block.message, severity: block.severity,
		}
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
