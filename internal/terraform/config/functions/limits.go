package functions

import (
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"go.yaml.in/yaml/v3"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/limit"
)

// The limits of what a function may make. They hold for each function whose result can be far larger than its
// arguments.
var (
	stringLimit  = limit.Limit{Max: 16 << 20, Text: "A string may have 16 MiB."}
	fileLimit    = limit.Limit{Max: stringLimit.Max, Text: "The function file reads only regular files of up to 16 MiB."}
	partsLimit   = limit.Limit{Max: 1_000_000, Text: "A value may have 1000000 parts."}
	productLimit = limit.Limit{Max: 100_000, Text: "The function setproduct may make 100000 combinations."}
	depthLimit   = limit.Limit{Max: 100, Text: "JSON and YAML may nest 100 deep."}
	// Writing a number out takes quadratic time.
	digitsLimit = limit.Limit{Max: 4096, Text: "A number may have about 4096 digits."}
)

// checkAmount takes a float, so that a product of sizes cannot overflow.
func checkAmount(most limit.Limit, amount float64) error {
	return most.Check(int(min(amount, math.MaxInt32)))
}

// limited makes a function refuse the arguments that check refuses, before it does any work.
// Check sees them without marks, and only if none is unknown.
func limited(inner function.Function, check func(args []cty.Value) error) function.Function {
	return wrap(inner, func(args []cty.Value) (cty.Value, error) {
		plain := make([]cty.Value, len(args))
		for i, arg := range args {
			if plain[i], _ = arg.UnmarkDeep(); !plain[i].IsKnown() {
				return inner.Call(args)
			}
		}
		if err := check(plain); err != nil {
			return cty.NilVal, err
		}
		return inner.Call(args)
	})
}

// limitedResult makes a function refuse a result that is cheap to make, but not to use.
func limitedResult(inner function.Function) function.Function {
	return wrap(inner, func(args []cty.Value) (cty.Value, error) {
		value, err := inner.Call(args)
		if err != nil {
			return cty.NilVal, err
		}
		return value, CheckSize(value)
	})
}

// CheckSize returns a [*limit.Error] for a value that is too large to work with. A value can be small in memory and
// still be so, if it holds the same parts many times.
func CheckSize(value cty.Value) error {
	budget := partsLimit.Budget()
	return checkSize(value, &budget)
}

func checkSize(value cty.Value, budget *limit.Budget) error {
	if err := budget.Spend(1); err != nil {
		return err
	}
	value, _ = value.Unmark()
	switch {
	case !value.IsKnown() || value.IsNull():
	case value.Type() == cty.String:
		return checkAmount(stringLimit, float64(len(value.AsString())))
	case value.Type() == cty.Number:
		const bitsPerDigit = 4
		exponent := value.AsBigFloat().MantExp(nil)
		return digitsLimit.Check(max(exponent, -exponent) / bitsPerDigit)
	case value.CanIterateElements():
		for _, element := range value.Elements() {
			if err := checkSize(element, budget); err != nil {
				return err
			}
		}
	}
	return nil
}

// text returns "" for what is not a string, and leaves the error to the function itself.
func text(value cty.Value) string {
	if value.IsNull() || value.Type() != cty.String {
		return ""
	}
	return value.AsString()
}

// count returns 1 for what is not a collection.
func count(value cty.Value) float64 {
	if value.IsNull() || !value.CanIterateElements() {
		return 1
	}
	return float64(value.LengthInt())
}

func checkProduct(args []cty.Value) error {
	product := 1.0
	for _, arg := range args {
		product *= count(arg)
	}
	return checkAmount(productLimit, product)
}

func checkIndent(args []cty.Value) error {
	if args[0].IsNull() {
		return nil
	}
	spaces, _ := args[0].AsBigFloat().Float64()
	return checkAmount(stringLimit, spaces*float64(1+strings.Count(text(args[1]), "\n")))
}

func checkJoin(args []cty.Value) error {
	elements := 0.0
	for _, list := range args[1:] {
		elements += count(list)
	}
	return checkAmount(stringLimit, elements*float64(len(text(args[0]))))
}

func checkReplace(args []cty.Value) error {
	str, search, replacement := text(args[0]), text(args[1]), text(args[2])
	matches := strings.Count(str, search)
	if isRegexp(search) {
		matches = len(str) + 1
	}
	return checkAmount(stringLimit, float64(matches)*float64(len(replacement)))
}

// formatVerb captures the width and the precision of a verb.
var formatVerb = regexp.MustCompile(`%(?:%|[-+# 0]*(\d*)\.?(\d*))`)

// checkFormat serves formatlist too, which repeats the format for each element of a list.
func checkFormat(args []cty.Value) error {
	size, repeats := float64(len(text(args[0]))), 1.0
	for _, verb := range formatVerb.FindAllStringSubmatch(text(args[0]), -1) {
		width, _ := strconv.ParseFloat(verb[1], 64)
		precision, _ := strconv.ParseFloat(verb[2], 64)
		size += width + precision
	}
	for _, arg := range args[1:] {
		repeats = max(repeats, count(arg))
	}
	return checkAmount(stringLimit, size*repeats)
}

func checkDigits(args []cty.Value) error {
	return digitsLimit.Check(len(text(args[0])))
}

func checkFile(baseDir string) func([]cty.Value) error {
	return func(args []cty.Value) error {
		path := text(args[0])
		if !filepath.IsAbs(path) {
			path = filepath.Join(baseDir, path)
		}
		info, err := os.Stat(path)
		isFile := err == nil && !info.IsDir()
		if isFile && (!info.Mode().IsRegular() || info.Size() > int64(fileLimit.Max)) {
			return &limit.Error{Limit: fileLimit}
		}
		return nil
	}
}

func checkJSON(args []cty.Value) error {
	document := text(args[0])
	if strings.Count(document, "[")+strings.Count(document, "{") <= depthLimit.Max {
		return nil
	}
	decoder := jsontext.NewDecoder(strings.NewReader(document), jsontext.AllowDuplicateNames(true),
		jsontext.AllowInvalidUTF8(true))
	for _, err := decoder.ReadToken(); err == nil; _, err = decoder.ReadToken() {
		if err := depthLimit.Check(decoder.StackDepth()); err != nil {
			return err
		}
	}
	return nil
}

// checkYAML reads the document with a parser that limits its own depth, as cty's does not.
func checkYAML(args []cty.Value) error {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text(args[0])), &document); err != nil {
		if strings.Contains(err.Error(), "exceeded max depth") {
			return &limit.Error{Limit: depthLimit}
		}
		return nil
	}
	budget := partsLimit.Budget()
	return checkYAMLNode(&document, 0, &budget)
}

// checkYAMLNode counts a part again for each alias of it.
func checkYAMLNode(node *yaml.Node, depth int, budget *limit.Budget) error {
	if node.Alias != nil {
		node = node.Alias
	}
	if err := budget.Spend(1); err != nil {
		return err
	}
	if depth > depthLimit.Max && node.Kind != yaml.ScalarNode {
		return &limit.Error{Limit: depthLimit}
	}
	for _, child := range node.Content {
		if err := checkYAMLNode(child, depth+1, budget); err != nil {
			return err
		}
	}
	return nil
}
