package rules

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/suggest"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// explainError takes only the summary, which is fixed text, from errors that were made with secrets at hand.
// For the detail it evaluates the expression again without them.
func (s *subject) explainError(e *expression, self plan.Side, secret hcl.Diagnostics) string {
	ctx := s.scope(e, self, withoutSecrets)
	if _, diags := evaluate(e.syntax, ctx); diags.HasErrors() {
		return s.explainPrintable(e, self, ctx, diags[0])
	}
	return fmt.Sprintf("The rule's %s cannot be evaluated: %s. The details would show a sensitive value.", e.name, secret[0].Summary)
}

func (s *subject) explainPrintable(e *expression, self plan.Side, ctx *hcl.EvalContext, diag *hcl.Diagnostic) string {
	reason := sentences(diag.Summary, strings.Join(strings.Fields(s.shorten(diag.Detail)), " "))
	for _, reference := range e.references {
		if diag.Subject == nil || !reference.SourceRange().ContainsOffset(diag.Subject.Start.Byte) {
			continue
		}
		value, steps := follow(ctx.Variables[reference.RootName()], reference[1:])
		if steps == len(reference)-1 {
			continue
		}
		reached := spell(reference[:steps+1])
		if step, isName := reference[steps+1].(hcl.TraverseAttr); value.IsNull() {
			reason = reached + " is null."
		} else if isName && value.Type().IsObjectType() {
			names := maps.Keys(value.Type().AttributeTypes())
			if steps == 0 && s.block == nil {
				names = s.AttributeNames(sideOf(reference.RootName(), self))
			}
			reason = fmt.Sprintf("%s has no attribute %q.%s", reached, step.Name, suggest.Sentence(step.Name, names))
		}
	}
	return fmt.Sprintf("The rule's %s cannot be evaluated: %s", e.name, reason)
}

const passSavedPlan = "The JSON of a plan does not say, so pass the saved plan."

// explainUnknown names the unknown values that the expressions rest on, and says what can be done about the first.
func (s *subject) explainUnknown(expressions []*expression, self plan.Side) string {
	var late, unstated []string
	var advice string
	for _, e := range expressions {
		for _, found := range s.trace(e, self, withSecrets) {
			name := found.shortName()
			if found.value.IsKnown() {
				name = "part of " + name
			}
			if slices.Contains(late, name) || slices.Contains(unstated, name) {
				continue
			}
			if s.isUnstated(found) {
				unstated = append(unstated, name)
			} else {
				late = append(late, name)
			}
			if advice == "" {
				advice = s.adviseOn(found)
			}
		}
	}
	if late == nil && unstated == nil {
		return "the rule's " + expressions[0].name + " cannot be decided before apply."
	}
	return sentences(stateOf(late, "known only after apply"), stateOf(unstated, "not known"), advice)
}

func stateOf(names []string, state string) string {
	switch len(names) {
	case 0:
		return ""
	case 1:
		return names[0] + " is " + state + "."
	}
	return enumerate(names, "and") + " are " + state + "."
}

// isUnstated reports whether a value is unknown because the input does not say, and not because it is yet to be made.
func (s *subject) isUnstated(found clue) bool {
	root, _, _ := strings.Cut(found.name, ".")
	return found.isRelation || found.resource == nil && (s.block != nil || root == planVariable || root == resourceVariable)
}

func (s *subject) adviseOn(found clue) string {
	switch name := strings.TrimPrefix(found.shortName(), planVariable+"."); {
	case found.isRelation && found.undecided != "":
		return s.adviseOnLink(found.undecided)
	case !s.isUnstated(found):
		return s.adviseOnAttribute(found)
	case name == "root":
		return "Name the root with --root."
	case s.facts.Source == nil:
		return passSavedPlan
	case strings.HasPrefix(name, "variables"):
		return "A plan does not hold the value of an ephemeral variable."
	}
	return ""
}

func (s *subject) adviseOnLink(undecided string) string {
	reason := "That is because " + strings.TrimSuffix(undecided, ".") + "."
	if s.facts.Source == nil && !strings.Contains(undecided, "saved plan") {
		return sentences(reason, "Pass the saved plan, which holds the source.")
	}
	return reason
}

// adviseOnAttribute tells an attribute that is left to the provider from one that waits for another resource.
func (s *subject) adviseOnAttribute(found clue) string {
	if found.resource == nil || found.attribute == "" || s.facts.Links == nil && s.plan.Lacks(linkParts) != 0 {
		return ""
	}
	owner := "R"
	if found.resource == s.Resource {
		owner = resourceVariable
	}
	test := fmt.Sprintf("configured(%s, %q)", owner, found.attribute)
	set, undecided := s.links().Configured(found.resource, found.attribute)
	switch {
	case undecided != "":
		return fmt.Sprintf("To test only whether %s is set, use %s.", found.attribute, test)
	case !set:
		return fmt.Sprintf("%s is not set in the configuration, so the provider chooses it. To test for that, use %s.", found.attribute, test)
	}
	used, _ := s.links().Uses(found.resource, found.attribute)
	var awaited []string
	for _, resource := range used {
		if resource.Does != 0 {
			awaited = append(awaited, resource.Address)
		}
	}
	return fmt.Sprintf("%s is set, and waits for %s. To test only that it is set, use %s, and for the parts that are known, argument(%s, %[1]q).",
		found.attribute, cmp.Or(enumerate(awaited, "and"), "a value that apply makes"), test, owner)
}
