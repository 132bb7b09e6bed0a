package eval

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/pathpattern"
)

// This file gives what the source says of an argument that a plan has as unknown.

// Argument returns the value that the source gives a top-level argument of an instance, without the types and defaults
// of its provider. Nested blocks are a tuple of objects, and what is not configured is null.
func (e *Evaluation) Argument(address, name string) cty.Value {
	e.work.startQuestion()
	if e.Block(address) == nil {
		return cty.DynamicVal
	}
	return e.argumentAsWritten(e.locate(address), name)
}

func (e *Evaluation) argumentAsWritten(i *instance, name string) cty.Value {
	switch values := i.arguments([]string{name}); {
	case len(values) == 0:
		return null
	case e.plan.Sketch != nil || i.block.Argument(name) != nil:
		return e.withEnds(values[0])
	case !allAre(cty.Value.IsKnown, values):
		return cty.DynamicVal
	default:
		return e.withEnds(cty.TupleVal(values))
	}
}

// withEnds is [asPlanned], but keeps the known start and end of each unknown string.
func (e *Evaluation) withEnds(value cty.Value) cty.Value {
	return asPlannedWith(value, func(unknown cty.Value) cty.Value {
		if forms := originOf(unknown).forms; len(forms) == 1 && unknown.Type() == cty.String && !mayBeNull(unknown) {
			return e.matching(forms[0])
		}
		return withoutOrigin(unknown)
	})
}

// matching returns an unknown string with the start and the end of a form.
func (e *Evaluation) matching(form string) cty.Value {
	pieces := strings.Split(form, pathpattern.AnyText)
	value := cty.UnknownVal(cty.String).Refine().NotNull().StringPrefixFull(pieces[0]).NewValue()
	put(&e.endings, value, pieces[len(pieces)-1])
	return value
}

// Ending returns the known end of an unknown string that this evaluation has handed out. cty keeps only the start,
// so the string is recognised by its identity, and one that was made from it has no known end.
func (e *Evaluation) Ending(unknown cty.Value) string {
	if unknown.IsKnown() || unknown.Type() != cty.String {
		return ""
	}
	return e.endings[unknown]
}

// Documents returns what jsondecode would make of each value that the source gives an argument, less those that are
// null. Of the result of jsonencode or of a template, only the parts that were unknown to it are unknown.
func (e *Evaluation) Documents(address, argument string) (documents []cty.Value) {
	for _, value := range e.argumentOf(address, argument) {
		if !value.IsNull() {
			documents = append(documents, e.documentIn(value))
		}
	}
	return documents
}

// documentIn is null for an empty text, and unknown for one that is no JSON.
func (e *Evaluation) documentIn(text cty.Value) cty.Value {
	switch plain, from := unwrap(text); {
	case plain.IsNull() || plain.RawEquals(cty.StringVal("")):
		return null
	case !plain.IsKnown() && from.document != cty.NilVal:
		return e.withEnds(from.document)
	case !plain.IsKnown() && len(from.forms) == 1:
		return e.documentWithHoles(from.forms[0])
	default:
		return asPlanned(askFunction("jsondecode", withoutAnyOrigin(plain)).value)
	}
}

// documentWithHoles decodes a template. A hole between quotes is taken for a part of that string, and any other for one
// whole value.
func (e *Evaluation) documentWithHoles(form string) cty.Value {
	inString, wholeValue := placeholderMark+"s", placeholderMark+"v"
	var text strings.Builder
	isQuoted, isEscaped := false, false
	for _, c := range form {
		switch isHole := string(c) == pathpattern.AnyText; {
		case isHole && isQuoted:
			text.WriteString(inString)
		case isHole:
			text.WriteString(`"` + wholeValue + `"`)
		default:
			text.WriteRune(c)
		}
		isQuoted, isEscaped = isQuoted != (c == '"' && !isEscaped), c == '\\' && !isEscaped
	}
	hasHole := func(text string) bool { return strings.Contains(text, placeholderMark) }
	document, _ := cty.Transform(asPlanned(askFunction("jsondecode", cty.StringVal(text.String())).value),
		func(_ cty.Path, value cty.Value) (cty.Value, error) {
			switch text, _ := textOf(value); {
			case text == wholeValue:
				return cty.DynamicVal, nil
			case hasHole(text):
				return e.matching(strings.ReplaceAll(text, inString, pathpattern.AnyText)), nil
			case value.Type().IsObjectType() && slices.ContainsFunc(slices.Collect(maps.Keys(value.AsValueMap())), hasHole):
				return cty.DynamicVal, nil
			}
			return value, nil
		})
	return document
}

// Complete fills the unknown parts of a planned value from what is written, where the part that is not set is null.
// Each part keeps its marks, and one that is filled in also gets those of what is written.
func Complete(planned, written cty.Value) cty.Value {
	if planned.IsWhollyKnown() {
		return planned
	}
	plain, marks := planned.Unmark()
	source, sourceMarks := written.Unmark()
	switch {
	case !plain.IsKnown():
		return written.WithMarks(marks)
	case !source.IsKnown() || source.IsNull():
		return planned
	case plain.Type().IsObjectType() && isKnownSequence(source) && source.LengthInt() == 1:
		// A block with single nesting is an object in a plan.
		return Complete(planned, source.Index(cty.Zero).WithMarks(sourceMarks))
	// In JSON, a dynamic block inside another nested block looks like an attribute.
	case plain.Type().IsObjectType() && source.Type().IsObjectType() && !source.Type().HasAttribute("dynamic"):
		attributes := plain.AsValueMap()
		for name, attribute := range attributes {
			part := null
			if source.Type().HasAttribute(name) {
				part = source.GetAttr(name).WithMarks(sourceMarks)
			}
			attributes[name] = Complete(attribute, part)
		}
		return cty.ObjectVal(attributes).WithMarks(marks)
	case isKnownSequence(plain) && isKnownSequence(source):
		elements := plain.AsValueSlice()
		for i, counterpart := range pairUp(elements, source.AsValueSlice()) {
			elements[i] = Complete(elements[i], counterpart.WithMarks(sourceMarks))
		}
		return cty.TupleVal(elements).WithMarks(marks)
	}
	return planned
}

// maxPairing keeps the search for counterparts, which is quadratic, to lists of a usual length.
const maxPairing = 200

// pairUp returns the written element behind each planned one, since a plan reorders a set. It returns nil if it cannot
// find one for each.
func pairUp(planned, written []cty.Value) []cty.Value {
	if len(planned) != len(written) {
		return nil
	} else if len(planned) == 1 {
		return written
	}
	counterparts, isUsed := make([]cty.Value, len(planned)), make([]bool, len(written))
	for i, element := range planned {
		fits := func(j int) bool { return !isUsed[j] && mayBecome(written[j], element) }
		j := i
		for next := 0; !fits(j); j, next = next, next+1 {
			if next == min(len(written), maxPairing) {
				return nil
			}
		}
		counterparts[i], isUsed[j] = written[j], true
	}
	return counterparts
}

// mayBecome reports whether a plan can have one value where the source has another. A provider may fill in a null,
// and a plan may lose what is known inside a collection, but a known primitive stays known.
func mayBecome(written, planned cty.Value) bool {
	planned, _ = planned.Unmark()
	switch {
	case written.IsNull():
		return true
	case !written.IsKnown():
		// It may be unknown only to us, as the content of a file is.
		return !planned.IsWhollyKnown()
	case !planned.IsKnown() || planned.IsNull():
		return !written.Type().IsPrimitiveType()
	case written.Type().IsPrimitiveType():
		converted, err := convert.Convert(written, planned.Type())
		return err == nil && converted.RawEquals(planned)
	case written.Type().IsObjectType() && planned.Type().IsObjectType():
		for name, attribute := range written.AsValueMap() {
			if planned.Type().HasAttribute(name) && !mayBecome(attribute, planned.GetAttr(name)) {
				return false
			}
		}
	case isKnownSequence(written) && isKnownSequence(planned):
		return allAre(func(element cty.Value) bool {
			return slices.ContainsFunc(planned.AsValueSlice(), func(other cty.Value) bool { return mayBecome(element, other) })
		}, written.AsValueSlice()[:min(written.LengthInt(), maxPairing)])
	}
	return true
}
