package hclfile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/suggest"
)

// Strings reads a string or a list of strings. It refuses null, empty and invalid ones, which would make a rule
// match everything or nothing without a word. The error of check continues a sentence about the string.
func Strings[T ~string](args *Arguments, name string, check func(string) error) []T {
	if args.Attributes[name] == nil {
		return nil
	}
	problems := len(args.Diags)
	value, ok := args.Value(name)
	if ok && value.Type() == cty.String {
		value = cty.TupleVal([]cty.Value{value})
	}
	if !ok || !value.CanIterateElements() || value.Type().IsMapType() || value.Type().IsObjectType() {
		if len(args.Diags) == problems {
			args.Reject(name, "must be a string or a list of strings")
		}
		return []T{}
	}
	if value.LengthInt() == 0 {
		args.Reject(name, "is an empty list, so nothing could match")
	}
	selected := []T{}
	for _, element := range value.Elements() {
		if element.IsNull() || element.Type() != cty.String || element.AsString() == "" {
			args.Reject(name, "must hold only strings that are not empty")
		} else if err := check(element.AsString()); err != nil {
			args.Reject(name, "holds %q, which %v", element.AsString(), err)
		} else {
			selected = append(selected, T(element.AsString()))
		}
	}
	return selected
}

// Choose reads an argument that has one of a few values.
func Choose[T ~string](args *Arguments, name string, target *T, allowed ...T) {
	if args.Read(name, "a string", target) && !slices.Contains(allowed, *target) {
		names := make([]string, len(allowed))
		for i, value := range allowed {
			names[i] = string(value)
		}
		args.Reject(name, "must be %s", Alternatives(string(*target), names))
	}
}

// Alternatives lists what is allowed in place of the given value.
func Alternatives(given string, allowed []string) string {
	last := len(allowed) - 1
	list := fmt.Sprintf(`"%s" or %q`, strings.Join(allowed[:last], `", "`), allowed[last])
	if closest := suggest.Closest(given, slices.Values(allowed)); closest != "" {
		list += fmt.Sprintf(" (did you mean %q?)", closest)
	}
	return list
}
