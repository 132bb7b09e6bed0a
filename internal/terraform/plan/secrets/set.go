// Package secrets knows which values of a plan must not be published, and takes them out of values and texts.
//
// Terraform's sensitive marks are not enough. A provider can copy a secret to an unmarked attribute,
// terraform_remote_state drops the marks of what it reads, and a copy can outlive the secret's rotation.
// So a [Set] holds the secrets themselves, and hides them wherever they turn up.
package secrets

import (
	"reflect"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/logtext"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/once"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/redact"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/rawjson"
)

// Hidden stands in the place of a secret, in Terraform's words.
const Hidden = "(sensitive value)"

// Set is a set of values that must not be published. It is safe for concurrent use, and nil is the empty set.
// The values are collected on first use, since most reviews print nothing that could hold one.
type Set struct {
	collect   func(*collection)
	collected once.Value[*collection]
	finder    once.Value[*redact.Secrets]
	// untraced is the set that [Set.For] gives for a resource that no secret can reach.
	untraced once.Value[*Set]
}

// InPlan returns the secrets of a plan. It calls describe when they are first needed.
func InPlan(describe func() Plan) *Set {
	return &Set{collect: func(c *collection) { describe().collect(c) }}
}

// Of returns the strings and numbers in the values, whatever their marks.
func Of(values ...cty.Value) *Set {
	return &Set{collect: func(c *collection) { c.addValues(values) }}
}

// Join returns the union of the sets. It collects them at once, so that it keeps no plan in memory.
func Join(sets ...*Set) *Set {
	var parts []*collection
	for _, set := range sets {
		if set != nil {
			parts = append(parts, set.content())
		}
	}
	return &Set{collect: func(union *collection) {
		for _, part := range parts {
			union.addAll(part)
		}
	}}
}

func (s *Set) content() *collection {
	if s == nil {
		return newCollection()
	}
	return s.collected.Get(func() *collection {
		c := newCollection()
		s.collect(c)
		s.collect = nil // It holds on to a whole plan.
		return c
	})
}

func (s *Set) inText() *redact.Secrets {
	if s == nil {
		return nil
	}
	return s.finder.Get(s.content().finder)
}

// IsEmpty reports whether the set has no secret.
func (s *Set) IsEmpty() bool {
	return len(s.content().values) == 0
}

// AppearIn reports whether [Set.Publish] would find a secret in the text.
func (s *Set) AppearIn(text string) bool {
	return s.inText().AppearIn(text)
}

// Redact replaces each part of a value that is marked, or that holds a secret, by an unknown value.
// Nothing that is computed from the result can then reveal a secret. A mark alone would not do: try drops marks,
// and error messages ignore them.
func (s *Set) Redact(value cty.Value) cty.Value {
	hidden := cty.DynamicVal.Mark(rawjson.Sensitive)
	switch ty := value.Type(); {
	case value.IsMarked():
		return hidden
	case value.IsNull() || !value.IsKnown():
		return value
	case ty.IsObjectType() || ty.IsMapType():
		if known := s.content().maps; len(known) > 0 && known[keysOf(value)] && known[value.GoString()] {
			return hidden
		}
		attributes := map[string]cty.Value{}
		for name, attribute := range value.AsValueMap() {
			if s.AppearIn(name) {
				return hidden
			}
			attributes[name] = s.Redact(attribute)
		}
		return cty.ObjectVal(attributes)
	case value.CanIterateElements():
		elements := value.AsValueSlice()
		for i, element := range elements {
			elements[i] = s.Redact(element)
		}
		return cty.TupleVal(elements)
	case ty == cty.String && (s.content().values[value.AsString()] || s.AppearIn(value.AsString())):
		return hidden
	case ty == cty.Number && s.AppearIn(numberText(value)):
		return hidden
	}
	return value
}

// identifiers are the fields that hold a name or a path, by which results are matched up.
// An address is among them: baselines and waivers match it, and Terraform allows no sensitive value in one.
var identifiers = map[string]bool{
	"Address": true, "Rule": true, "Kind": true, "Key": true, "Actions": true,
	"Root": true, "Name": true, "MayChangeAfter": true, "SkippedBecause": true,
	"Path": true, "Plan": true, "Plans": true, "File": true, "ResourceFile": true,
	// These are copied from a rules file.
	"Description": true, "Reason": true,
}

// Publish hides the secrets in every string that target points to. All text that leaves tfassert goes through it.
// It walks the target by reflection, so that a field which is added to a result later is covered too. It skips
// identifiers, and strings of a named type, such as a status.
//
// A text must be published before it is cut short, or the start of a secret could stay.
func (s *Set) Publish(target any) {
	publish(target, func(text string) string { return s.inText().Hide(text, Hidden) })
}

// PublishWords is [Set.Publish] for sentences of Terraform's or ours, which put any value in quotes. A short secret
// outside quotes is one of their own words, and stays.
func (s *Set) PublishWords(target any) {
	publish(target, func(text string) string {
		quotes, counted := 0, 0
		return s.inText().HideExcept(text, Hidden, func(start, end int) bool {
			quotes, counted = quotes+strings.Count(text[counted:start], `"`), start
			return quotes%2 == 0 && text[start] != '"' && isShort(text[start:end])
		})
	})
}

func publish(target any, hide func(string) string) {
	value := reflect.ValueOf(target)
	if value.Kind() != reflect.Pointer {
		panic("Publish needs a pointer, or it would leave the text as it is")
	}
	publishValue(value, hide)
}

func publishValue(value reflect.Value, hide func(string) string) {
	switch value.Kind() {
	case reflect.String:
		if value.Type() == reflect.TypeFor[string]() && value.Len() > 0 {
			value.SetString(hide(logtext.WithoutColor(value.String())))
		}
	case reflect.Pointer:
		publishValue(value.Elem(), hide)
	case reflect.Slice, reflect.Array:
		for i := range value.Len() {
			publishValue(value.Index(i), hide)
		}
	case reflect.Struct:
		for i := range value.NumField() {
			if field := value.Type().Field(i); field.IsExported() && !identifiers[field.Name] {
				publishValue(value.Field(i), hide)
			}
		}
	case reflect.Map, reflect.Interface:
		panic("Publish cannot change the text in a map or an interface")
	}
}
