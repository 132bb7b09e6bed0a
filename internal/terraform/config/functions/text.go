package functions

import (
	"encoding/base64"
	"encoding/hex"
	"errors"
	"hash"
	"net/url"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

func notNull(result *cty.RefinementBuilder) *cty.RefinementBuilder {
	return result.NotNull()
}

// overStrings makes a function whose arguments are all strings.
func overStrings(result cty.Type, params []string, impl func(args []cty.Value) (cty.Value, error)) function.Function {
	spec := &function.Spec{
		Type:         function.StaticReturnType(result),
		RefineResult: notNull,
		Impl:         func(args []cty.Value, _ cty.Type) (cty.Value, error) { return impl(args) },
	}
	for _, name := range params {
		spec.Params = append(spec.Params, function.Parameter{Name: name, Type: cty.String})
	}
	return function.New(spec)
}

func stringFunction(convert func(string) (string, error)) function.Function {
	return overStrings(cty.String, []string{"str"}, func(args []cty.Value) (cty.Value, error) {
		converted, err := convert(args[0].AsString())
		return cty.StringVal(converted), err
	})
}

func stringPredicate(holds func(whole, part string) (bool, error)) function.Function {
	return overStrings(cty.Bool, []string{"str", "part"}, func(args []cty.Value) (cty.Value, error) {
		held, err := holds(args[0].AsString(), args[1].AsString())
		return cty.BoolVal(held), err
	})
}

func infallible(holds func(whole, part string) bool) func(string, string) (bool, error) {
	return func(whole, part string) (bool, error) { return holds(whole, part), nil }
}

// base64Decode is not the one of go-cty-funcs, which logs what it has decoded.
func base64Decode(text string) (string, error) {
	decoded, err := base64.StdEncoding.DecodeString(text)
	if err == nil && !utf8.Valid(decoded) {
		return "", errors.New("the decoded bytes are not valid UTF-8")
	}
	return string(decoded), err
}

func base64Encode(text string) (string, error) {
	return base64.StdEncoding.EncodeToString([]byte(text)), nil
}

func urlEncode(text string) (string, error) {
	return url.QueryEscape(text), nil
}

func digest(newHash func() hash.Hash) func(string) (string, error) {
	return func(text string) (string, error) {
		sum := newHash()
		sum.Write([]byte(text))
		return hex.EncodeToString(sum.Sum(nil)), nil
	}
}

func replace() function.Function {
	return overStrings(cty.String, []string{"str", "substr", "replace"}, func(args []cty.Value) (cty.Value, error) {
		if search := args[1].AsString(); isRegexp(search) {
			return stdlib.RegexReplace(args[0], cty.StringVal(search[1:len(search)-1]), args[2])
		}
		return stdlib.Replace(args[0], args[1], args[2])
	})
}

func isRegexp(search string) bool {
	return len(search) > 1 && search[0] == '/' && search[len(search)-1] == '/'
}

// startsWith can decide for an unknown string whose start is known, as in "arn:${self.id}".
// Terraform waits for that start to be as long as the prefix, even if the two already differ.
func startsWith(asTerraform bool) function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{
			{Name: "str", Type: cty.String, AllowUnknown: true},
			{Name: "prefix", Type: cty.String},
		},
		Type:         function.StaticReturnType(cty.Bool),
		RefineResult: notNull,
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			start, prefix := args[0].Range().StringPrefix(), args[1].AsString()
			if !args[0].IsKnown() && len(start) < len(prefix) && (asTerraform || strings.HasPrefix(prefix, start)) {
				return cty.UnknownVal(cty.Bool), nil
			}
			return cty.BoolVal(strings.HasPrefix(start, prefix)), nil
		},
	})
}

// EndsWith is endswith for a caller that knows how an unknown string ends.
func EndsWith(ending func(unknown cty.Value) string) function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{
			{Name: "str", Type: cty.String, AllowUnknown: true},
			{Name: "suffix", Type: cty.String},
		},
		Type:         function.StaticReturnType(cty.Bool),
		RefineResult: notNull,
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			suffix := args[1].AsString()
			if args[0].IsKnown() {
				return cty.BoolVal(strings.HasSuffix(args[0].AsString(), suffix)), nil
			}
			end := ending(args[0])
			if len(end) < len(suffix) && strings.HasSuffix(suffix, end) {
				return cty.UnknownVal(cty.Bool), nil
			}
			return cty.BoolVal(strings.HasSuffix(end, suffix)), nil
		},
	})
}

func timeCompare() function.Function {
	return overStrings(cty.Number, []string{"timestamp_a", "timestamp_b"}, func(args []cty.Value) (cty.Value, error) {
		var times [2]time.Time
		for i := range times {
			var err error
			if times[i], err = time.Parse(time.RFC3339, args[i].AsString()); err != nil {
				return cty.NilVal, function.NewArgErrorf(i, "not a valid RFC 3339 timestamp")
			}
		}
		return cty.NumberIntVal(int64(times[0].Compare(times[1]))), nil
	})
}
