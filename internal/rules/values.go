package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/logtext"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// decidingValues returns those that made a rule fail.
func (s *subject) decidingValues(e *expression, self plan.Side) []result.Value {
	if e == nil {
		return nil
	}
	inputs := e.inputs(s.scope(e, self, withSecrets).Variables)
	values, seen := s.shownValues[e][string(inputs)]
	if !seen || inputs == nil {
		values = s.traceValues(e, self)
		s.shownValues.keep(e, inputs, values)
	}
	return slices.Clone(values)
}

// traceValues never sees a secret.
func (s *subject) traceValues(e *expression, self plan.Side) (values []result.Value) {
	for _, found := range s.trace(e, self, withoutSecrets) {
		if found.isInstance || found.isLoose && e.mayHoldFiles || found.name == "resource.address" {
			continue
		}
		value := result.Value{Expression: found.name, Value: "not set"}
		if found.isRelation && found.value.IsKnown() && found.value.Type().IsTupleType() {
			value.Value = describeInstances(found.value)
		} else if !found.isMissing {
			value.Value = s.describeValue(found.value)
		}
		values = append(values, value)
	}
	return values
}

func describeInstances(instances cty.Value) string {
	var addresses []string
	for _, instance := range instances.Elements() {
		if len(addresses) == maxEnumerated {
			return fmt.Sprintf("%s and %d more", strings.Join(addresses, ", "), instances.LengthInt()-maxEnumerated)
		}
		addresses = append(addresses, textOf(field(instance, "address")))
	}
	return cmp.Or(enumerate(addresses, "and"), "empty")
}

// maxValueBytes keeps a value to about a line.
const maxValueBytes = 120

// describeValue gives an object only by its keys, since a rule seldom depends on all that is in it.
func (r *review) describeValue(value cty.Value) string {
	switch ty := value.Type(); {
	case value.IsMarked():
		return plan.Hidden
	case !value.IsKnown():
		return "known only after apply"
	case value.IsNull():
		return "null"
	case ty == cty.String:
		return strconv.Quote(logtext.Shorten(r.publish(value.AsString()), maxValueBytes))
	case ty == cty.Number:
		return logtext.Shorten(value.AsBigFloat().Text('f', -1), maxValueBytes)
	case ty == cty.Bool:
		return strconv.FormatBool(value.True())
	case value.LengthInt() == 0:
		return "empty"
	case ty.IsObjectType() || ty.IsMapType():
		return "an object with " + logtext.Shorten(r.publish(enumerate(sortedKeys(value.AsValueMap()), "and")), maxValueBytes)
	}
	return r.describeList(value.AsValueSlice())
}

func (r *review) describeList(elements []cty.Value) string {
	if slices.ContainsFunc(elements, func(element cty.Value) bool { return element.CanIterateElements() }) {
		if len(elements) == 1 {
			return "a list of 1 element"
		}
		return fmt.Sprintf("a list of %d elements", len(elements))
	}
	text := r.describeValue(elements[0])
	for i, element := range elements[1:] {
		if len(text) > maxValueBytes {
			return fmt.Sprintf("[%s and %d more]", text, len(elements)-1-i)
		}
		text += ", " + r.describeValue(element)
	}
	return "[" + text + "]"
}
