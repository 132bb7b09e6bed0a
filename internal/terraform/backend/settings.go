package backend

import (
	"cmp"
	"maps"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclparse"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// Settings holds each setting of a backend as text, and may hold secrets. The parts of a nested block or an object have
// names such as "workspaces.name". The name [unknown] is present if there may be settings that could not be seen.
type Settings map[string]string

// SettingsOf takes an object, such as the config of a terraform_remote_state. Any part of it may be unknown.
func SettingsOf(object cty.Value) Settings {
	object, _ = object.UnmarkDeep()
	settings := Settings{}
	switch {
	case object.IsNull():
	case !object.IsKnown() || !isObject(object):
		settings[unknown] = unknown
	default:
		for name, value := range object.AsValueMap() {
			settings.add(name, value)
		}
	}
	return settings
}

// SettingsOfFlag reads -backend-config=NAME=VALUE, where an object is written as in a .tf file.
func SettingsOfFlag(name, value string) Settings {
	if strings.HasPrefix(strings.TrimSpace(value), "{") {
		if expr, diags := hclsyntax.ParseExpression([]byte(value), name, hcl.InitialPos); !diags.HasErrors() {
			if object, diags := expr.Value(nil); !diags.HasErrors() {
				return SettingsOf(cty.ObjectVal(map[string]cty.Value{name: object}))
			}
		}
	}
	return Settings{name: value}
}

// SettingsOfFile reads the file of -backend-config=FILE. One that cannot be read may hold any setting.
func SettingsOfFile(path string) Settings {
	parse := hclparse.NewParser().ParseHCLFile
	if strings.HasSuffix(path, ".json") {
		parse = hclparse.NewParser().ParseJSONFile
	}
	file, diags := parse(path)
	if diags.HasErrors() {
		return Settings{unknown: path}
	}
	return SettingsOf(valueOfBody(file.Body))
}

func valueOfBody(body hcl.Body) cty.Value {
	values := map[string]cty.Value{}
	// This complains of nested blocks, and still returns the attributes.
	attributes, diags := body.JustAttributes()
	for name, attribute := range attributes {
		values[name], _ = attribute.Expr.Value(nil)
	}
	if native, isNative := body.(*hclsyntax.Body); isNative {
		for _, block := range native.Blocks {
			values[block.Type] = valueOfBody(block.Body)
		}
	} else if diags.HasErrors() {
		return cty.DynamicVal
	}
	return cty.ObjectVal(values)
}

// Override replaces settings with later ones. As in init, an object is replaced as a whole.
func (s Settings) Override(later Settings) {
	replaced := map[string]bool{}
	for name := range later {
		replaced[outerName(name)] = true
	}
	maps.DeleteFunc(s, func(name, _ string) bool { return replaced[outerName(name)] })
	maps.Copy(s, later)
}

// AreKnown reports whether every setting could be seen and evaluated.
func (s Settings) AreKnown() bool {
	for name, value := range s {
		if !isKnown(name) || !isKnown(value) {
			return false
		}
	}
	return true
}

func (s Settings) add(name string, value cty.Value) {
	switch {
	case !value.IsKnown():
		s[name] = unknown
	case value.IsNull():
	case isObject(value):
		for key, nested := range value.AsValueMap() {
			s.add(name+"."+key, nested)
		}
	case value.CanIterateElements() && value.LengthInt() == 1 && isObject(value.AsValueSlice()[0]):
		s.add(name, value.AsValueSlice()[0]) // A nested block is a list of one object.
	default:
		s[name] = textOf(value)
	}
}

// get returns a setting or, if it is absent or empty, the first of the fallbacks that is not empty.
func (s Settings) get(name string, fallbacks ...string) string {
	return cmp.Or(s.getEvenIfEmpty(name, ""), cmp.Or(fallbacks...))
}

// getEvenIfEmpty is for a setting whose default an empty string switches off.
func (s Settings) getEvenIfEmpty(name, fallback string) string {
	if value, isSet := s[name]; isSet {
		return value
	}
	if _, mayBeUnseen := s[unknown]; mayBeUnseen || !isKnown(s[outerName(name)]) {
		return unknown
	}
	return fallback
}

func outerName(name string) string {
	outer, _, _ := strings.Cut(name, ".")
	return outer
}

func isObject(value cty.Value) bool {
	return value.Type().IsObjectType() || value.Type().IsMapType()
}

// textOf returns "" for null.
func textOf(value cty.Value) string {
	value, _ = value.UnmarkDeep()
	if !value.IsWhollyKnown() {
		return unknown
	}
	if value.IsNull() {
		return ""
	}
	if text, err := convert.Convert(value, cty.String); err == nil {
		return text.AsString()
	}
	return string(hclwrite.TokensForValue(value).Bytes())
}
