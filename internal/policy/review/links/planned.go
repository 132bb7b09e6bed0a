package links

import (
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// attribute returns a value after apply. Its parts may have marks.
func attribute(r *plan.Resource, name string) (cty.Value, bool) {
	return attributeOn(plan.After, r, name)
}

func attributeOn(side plan.Side, r *plan.Resource, name string) (cty.Value, bool) {
	object, _ := r.Select(side, map[string]bool{name: true}).Unmark()
	switch {
	case !object.IsKnown():
		return cty.DynamicVal, true
	case object.IsNull() || !object.Type().IsObjectType() || !object.Type().HasAttribute(name):
		return cty.NilVal, false
	}
	value, _ := object.GetAttr(name).Unmark()
	return value, true
}

func knownText(value cty.Value) (string, bool) {
	if value == cty.NilVal {
		return "", false
	}
	if value, _ = value.Unmark(); value.Type() != cty.String || !value.IsKnown() || value.IsNull() {
		return "", false
	}
	return value.AsString(), value.AsString() != ""
}

// argumentValue is what a plan says of an argument.
type argumentValue struct {
	// texts holds its known strings that are not empty, at any depth, and keys those of its maps.
	texts, keys []string
	// unknowns counts its unknown parts.
	unknowns int
	// isPresent is set if it holds anything but null and empty lists, which is what absent blocks are.
	isPresent bool
	// hasEmptyList is set if it is such a list, which may also have been configured.
	hasEmptyList bool
	hasObject    bool
	// objectsOnPath counts the objects on the way to it, and pathIsUnknown is set if there may be more.
	objectsOnPath int
	pathIsUnknown bool
}

func plannedArgument(r *plan.Resource, argument string) argumentValue {
	return argumentOn(plan.After, r, argument)
}

func argumentOn(side plan.Side, r *plan.Resource, argument string) argumentValue {
	path := strings.Split(argument, ".")
	var found argumentValue
	if value, exists := attributeOn(side, r, path[0]); exists {
		found.add(value, path[1:])
	}
	return found
}

func (a *argumentValue) add(value cty.Value, path []string) {
	switch value, _ = value.Unmark(); {
	case !value.IsKnown():
		a.unknowns++
		a.isPresent = true
		a.pathIsUnknown = a.pathIsUnknown || len(path) > 0
	case value.IsNull():
	case value.Type().IsObjectType() && len(path) > 0:
		a.objectsOnPath++
		if value.Type().HasAttribute(path[0]) {
			a.add(value.GetAttr(path[0]), path[1:])
		}
	case value.Type().IsObjectType():
		a.isPresent, a.hasObject = true, true
		for key, element := range value.Elements() {
			a.keys = append(a.keys, key.AsString())
			a.add(element, nil)
		}
	case value.CanIterateElements():
		a.hasEmptyList = a.hasEmptyList || len(path) == 0 && value.LengthInt() == 0
		for _, element := range value.Elements() {
			a.add(element, path)
		}
	case len(path) == 0:
		a.isPresent = true
		if text, ok := knownText(value); ok {
			a.texts = append(a.texts, text)
		}
	}
}

func (a argumentValue) isAbsent() bool {
	return !a.isPresent && !a.hasEmptyList
}

// isWriteOnly goes by the name that providers give such an argument, since a plan has no schema.
func isWriteOnly(argument string) bool {
	return strings.HasSuffix(argument, "_wo")
}

// textSearch finds strings in those of an argument. They mostly come in the order in which they stand there.
type textSearch struct {
	all  string
	from int
}

func (a argumentValue) search() *textSearch {
	return &textSearch{all: strings.Join(a.texts, "\x00") + "\x00" + strings.Join(a.keys, "\x00")}
}

func (s *textSearch) has(text string) bool {
	if i := strings.Index(s.all[s.from:], text); i >= 0 {
		s.from += i
		return true
	}
	i := strings.Index(s.all, text)
	s.from = max(i, 0)
	return i >= 0
}
