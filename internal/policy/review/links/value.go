package links

import (
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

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

// valueOf takes an argument as it is after apply, or was before a deletion.
func valueOf(r *plan.Resource, argument string) argumentValue {
	path := strings.Split(argument, ".")
	var found argumentValue
	if value, exists := attribute(r, path[0]); exists {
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
