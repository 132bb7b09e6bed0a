package review

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/logtext"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/suggest"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/expr"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/wording"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan/secrets"
)

// explainError takes only the summary, which is fixed text, from errors that were made with secrets at hand.
// For the detail it evaluates the expression again without them.
func explainError(e evaluation, secret hcl.Diagnostics) string {
	ctx := e.scope(withoutSecrets)
	if _, diags := expr.Evaluate(e.expression.Syntax, ctx); diags.HasErrors() {
		return explainDiagnostic(e, ctx, diags[0])
	}
	return fmt.Sprintf("The rule's %s cannot be evaluated: %s. The details would show a sensitive value.",
		e.expression.Name, secret[0].Summary)
}

// explainDiagnostic takes an error that was made without secrets. If a reference leads nowhere, it says where that ends.
func explainDiagnostic(e evaluation, ctx *hcl.EvalContext, diag *hcl.Diagnostic) string {
	detail := diag.Detail
	e.secrets().PublishWords(&detail)
	detail = strings.Join(strings.Fields(wording.Shorten(detail)), " ")
	reason := wording.Sentences(diag.Summary, detail)
	for _, reference := range e.expression.References {
		if diag.Subject != nil && reference[len(reference)-1].SourceRange().Filename == diag.Subject.Filename &&
			reference.SourceRange().ContainsOffset(diag.Subject.Start.Byte) {
			reason = cmp.Or(explainReference(e, ctx, reference), reason)
		}
	}
	return fmt.Sprintf("The rule's %s cannot be evaluated: %s", e.expression.Name, reason)
}

func explainReference(e evaluation, ctx *hcl.EvalContext, reference hcl.Traversal) string {
	variable, steps := reference.RootName(), reference[1:]
	value, taken := expr.Follow(ctx.Variables[variable], steps)
	if taken == len(steps) {
		return ""
	}
	reached := expr.Spell(reference[:taken+1])
	switch step, isName := steps[taken].(hcl.TraverseAttr); {
	case value.IsNull():
		return reached + " is null."
	case isName && value.Type().IsObjectType():
		names := maps.Keys(value.Type().AttributeTypes())
		if o := e.subject.object; taken == 0 && o.isInstance() {
			names = o.resource.AttributeNames(sideOf(variable, e.self))
		}
		return fmt.Sprintf("%s has no attribute %q.%s", reached, step.Name, suggest.Sentence(step.Name, names))
	}
	return expr.WrongShape(value, steps, taken)
}

// explainUnknown names the unknown values that some evaluations rest on, and says what can be done about the first.
func explainUnknown(evaluations ...evaluation) string {
	var late, unstated []string
	var advice string
	for _, e := range evaluations {
		for _, found := range trace(e, withSecrets) {
			name := found.shortName()
			if found.value.IsKnown() {
				name = "part of " + name
			}
			switch {
			case slices.Contains(late, name) || slices.Contains(unstated, name):
				continue
			case isUnstated(e, found):
				unstated = append(unstated, name)
			default:
				late = append(late, name)
			}
			if advice == "" {
				advice = advise(e, found)
			}
		}
	}
	if late == nil && unstated == nil {
		return "the rule's " + evaluations[0].expression.Name + " cannot be decided before apply."
	}
	return wording.Sentences(statement(late, "known only after apply"), statement(unstated, "not known"), advice)
}

func statement(names []string, predicate string) string {
	switch len(names) {
	case 0:
		return ""
	case 1:
		return names[0] + " is " + predicate + "."
	}
	return wording.List(names, "and") + " are " + predicate + "."
}

// isUnstated reports whether a value is unknown because the input does not say, and not because it is yet to be made.
func isUnstated(e evaluation, found evidence) bool {
	variable, _, _ := strings.Cut(found.name, ".")
	isOurs := !e.subject.object.isInstance() || variable == expr.Plan || variable == expr.Resource
	return found.isRelation || found.resource == nil && isOurs
}

func advise(e evaluation, found evidence) string {
	hasSource := e.in.facts.Source != nil
	switch name := strings.TrimPrefix(found.shortName(), expr.Plan+"."); {
	case found.isRelation && found.undecided != "":
		reason := "That is because " + strings.TrimSuffix(found.undecided, ".") + "."
		if !hasSource && !strings.Contains(reason, "saved plan") {
			reason += " Pass the saved plan, which holds the source."
		}
		return reason
	case !isUnstated(e, found):
		return adviseOnAttribute(e, found)
	case name == "root":
		return "Name the root with --root."
	case !hasSource:
		return "The JSON of a plan does not say, so pass the saved plan."
	case strings.HasPrefix(name, "variables"):
		return "A plan does not hold the value of an ephemeral variable."
	case found.isRelation:
		return `It is computed from a value that apply makes. Check it yourself, and waive the finding with status = "unknown".`
	}
	return ""
}

// adviseOnAttribute tells an attribute that is left to the provider from one that waits for another resource.
func adviseOnAttribute(e evaluation, found evidence) string {
	if found.resource == nil || found.attribute == "" || e.in.source.lacks(policy.LinkParts) != 0 {
		return ""
	}
	owner := "R"
	if found.resource == e.subject.object.resource {
		owner = expr.Resource
	}
	test := fmt.Sprintf("configured(%s, %q)", owner, found.attribute)
	switch set, undecided := e.in.source.finder().Configured(found.resource, found.attribute); {
	case undecided != "":
		return fmt.Sprintf("To test only whether %s is set, use %s.", found.attribute, test)
	case !set:
		return fmt.Sprintf("%s is not set in the configuration, so the provider chooses it. To test for that, use %s.",
			found.attribute, test)
	}
	used, _ := e.in.source.finder().Uses(found.resource, found.attribute)
	var awaited []string
	for _, resource := range used {
		if resource.Does != 0 {
			awaited = append(awaited, resource.Address)
		}
	}
	return fmt.Sprintf("%s is set, and waits for %s. To test only that it is set, use %s, "+
		"and for the parts that are known, argument(%s, %[1]q).",
		found.attribute, cmp.Or(wording.List(awaited, "and"), "a value that apply makes"), test, owner)
}

// decidingValues returns the values that made a rule fail. It never sees a secret.
func decidingValues(e evaluation) (values []result.Value) {
	if e.expression == nil {
		return nil
	}
	for _, found := range trace(e, withoutSecrets) {
		mayBeFromFile := found.isLoopVariable && e.expression.UsesFiles
		// A provider's arguments are secret as a whole, so not even whether one is set can be shown.
		saysNothing := found.name == "resource.address" || strings.HasPrefix(found.name, "resource.provider_arguments")
		if found.isInstance || mayBeFromFile || saysNothing {
			continue
		}
		value := result.Value{Expression: found.name, Value: "not set"}
		if found.isRelation && expr.IsTuple(found.value) {
			value.Value = describeInstances(found.value)
		} else if !found.isMissing {
			value.Value = describeValue(e, found.value)
		}
		values = append(values, value)
	}
	return values
}

func describeInstances(instances cty.Value) string {
	var addresses []string
	for _, instance := range instances.Elements() {
		if len(addresses) == wording.MaxListed {
			return fmt.Sprintf("%s and %d more", strings.Join(addresses, ", "), instances.LengthInt()-wording.MaxListed)
		}
		addresses = append(addresses, expr.Text(expr.Field(instance, "address")))
	}
	return cmp.Or(wording.List(addresses, "and"), "empty")
}

// maxValueBytes keeps a value to about a line.
const maxValueBytes = 120

// describeValue gives an object only by its keys, since a rule seldom depends on all that is in it.
func describeValue(e evaluation, value cty.Value) string {
	switch ty := value.Type(); {
	case value.IsMarked():
		return secrets.Hidden
	case !value.IsKnown():
		return "known only after apply"
	case value.IsNull():
		return "null"
	case ty == cty.String:
		return strconv.Quote(logtext.Shorten(e.mask(value.AsString()), maxValueBytes))
	case ty == cty.Number:
		return logtext.Shorten(value.AsBigFloat().Text('f', -1), maxValueBytes)
	case ty == cty.Bool:
		return strconv.FormatBool(value.True())
	case value.LengthInt() == 0:
		return "empty"
	case ty.IsObjectType() || ty.IsMapType():
		keys := wording.List(slices.Sorted(maps.Keys(value.AsValueMap())), "and")
		return "an object with " + logtext.Shorten(e.mask(keys), maxValueBytes)
	}
	return describeList(e, value.AsValueSlice())
}

func describeList(e evaluation, elements []cty.Value) string {
	if slices.ContainsFunc(elements, func(element cty.Value) bool { return element.CanIterateElements() }) {
		if len(elements) == 1 {
			return "a list of 1 element"
		}
		return fmt.Sprintf("a list of %d elements", len(elements))
	}
	text := describeValue(e, elements[0])
	for i, element := range elements[1:] {
		if len(text) > maxValueBytes {
			return fmt.Sprintf("[%s and %d more]", text, len(elements)-1-i)
		}
		text += ", " + describeValue(e, element)
	}
	return "[" + text + "]"
}
