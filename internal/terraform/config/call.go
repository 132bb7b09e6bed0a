package config

import (
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/functions"
)

// library serves every root. Its functions that read files are only given absolute paths.
var library = sync.OnceValue(func() map[string]function.Function {
	all := functions.All("")
	// A value here has no marks.
	delete(all, "issensitive")
	return all
})

func (s scope) callFunction(call *hclsyntax.FunctionCallExpr) *value {
	name := strings.TrimPrefix(call.Name, "core::")
	if (name == "try" || name == "can") && !call.ExpandFinal {
		return s.attempt(name, call.Args)
	}
	arguments := s.evaluateAll(call.Args)
	if last := len(arguments) - 1; call.ExpandFinal && last >= 0 {
		if spread := arguments[last]; spread.isSequence() && !spread.unordered {
			arguments = append(arguments[:last], spread.elements...)
		} else {
			s.noteFiles(call, name, []*value{unknown, unknown})
			return s.undecided(arguments...)
		}
	}
	s.noteFiles(call, name, arguments)
	if slices.ContainsFunc(arguments, func(v *value) bool { return v.kind == errorKind }) {
		return failure
	}
	if result := s.callFileFunction(name, arguments); result != nil {
		return result
	}
	if result := s.follow(name, arguments); result != nil {
		return result
	}
	return s.callLibrary(name, arguments)
}

// attempt is try and can. Terraform decides them at apply, when all is known, so an unknown result that cannot fail stands.
func (s scope) attempt(name string, exprs []hclsyntax.Expression) *value {
	var candidates []*value
	for i, expr := range exprs {
		risks := s.risks
		result := s.evaluate(expr)
		safe := s.risks == risks
		if i+1 < len(exprs) || name == "can" {
			s.risks = risks
		}
		switch {
		case name == "can" && (safe || result.kind == errorKind):
			return boolValue(result.kind != errorKind)
		case name == "can":
			return &value{notNull: true, waits: result.waits}
		case result.kind != errorKind:
			candidates = append(candidates, result)
		}
		if safe && result.kind != errorKind {
			break
		}
	}
	if len(candidates) == 1 {
		return candidates[0]
	}
	return either(candidates...)
}

// callLibrary calls a function whose way from arguments to result is not followed.
func (e *Evaluation) callLibrary(name string, arguments []*value) *value {
	undecided := func() *value {
		result := derived(arguments...)
		result.notNull = !strings.HasSuffix(name, "decode") && !strings.Contains(name, "::") && !slices.Contains(mayReturnNull, name)
		result.waits = result.waits || name == "timestamp" || name == "uuid" || name == "bcrypt"
		return e.risky(result)
	}
	called, exists := library()[name]
	if !exists || slices.ContainsFunc(arguments, (*value).hasUnknown) {
		return undecided()
	}
	parameters := called.Params()
	converted := make([]cty.Value, len(arguments))
	for i, argument := range arguments {
		if !e.spend(argument.size) {
			return e.risky(anything)
		}
		if converted[i] = argument.toCty(); !converted[i].IsWhollyKnown() || functions.CheckSize(converted[i]) != nil {
			return undecided()
		}
		parameter := called.VarParam()
		if i < len(parameters) {
			parameter = &parameters[i]
		}
		if parameter != nil {
			// The call reports an argument that has no conversion.
			if typed, err := convert.Convert(converted[i], parameter.Type); err == nil {
				converted[i] = typed
			}
		}
	}
	result, err := called.Call(converted)
	if err != nil {
		// Anything but a string has its type only roughly, so the error may be ours alone.
		_, overLimit := errors.AsType[*functions.FatalError](err)
		if overLimit || slices.ContainsFunc(arguments, func(v *value) bool { return !v.isString() }) {
			return undecided()
		}
		return failure
	}
	isPath := name != "basename" && slices.ContainsFunc(arguments, func(v *value) bool { return v.isPath })
	v := fromCty(result, tupleKind, origin{inputs: arguments, isPath: isPath})
	if !e.spend(v.size + len(v.textOrEmpty())/bytesPerStep) {
		return e.risky(anything)
	}
	return v
}

// mayReturnNull names the functions that hand on an argument or an element.
var mayReturnNull = []string{"element", "lookup", "one", "tobool", "tolist", "tomap", "tonumber", "toset", "tostring", "try", "convert", "ephemeralasnull"}
