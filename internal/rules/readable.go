package rules

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// This file and modes.go list all that an expression can read. The checks at load time, the evaluation, and the parts
// of a plan that a rule needs all come from these tables.

// The variables of an expression.
const (
	localVariable    = "local"
	planVariable     = "plan"
	resourceVariable = "resource"
	selfVariable     = "self"
	beforeVariable   = "before"
	afterVariable    = "after"
)

// attribute is one that tfassert defines, unlike those of a resource, which its provider does.
type attribute struct {
	parts plan.Parts
	value func(*subject) cty.Value
	// unset is its value where there is nothing to say. It is cty.NilVal if there always is.
	unset cty.Value
	// oneOf lists its values, or those of its elements, if they are few.
	oneOf []string
	// isList is set for a list of strings.
	isList bool
	// validForm returns a string as it is if the attribute can have that value, or else the form in which it could.
	validForm func(string) string
}

type attributes map[string]attribute

var (
	null        = cty.NullVal(cty.DynamicPseudoType)
	emptyString = cty.StringVal("")
)

// resourceAttributes are those of the variable resource, and of each instance that a relation gives.
var resourceAttributes = attributes{
	"address":  {value: func(s *subject) cty.Value { return cty.StringVal(s.Address) }},
	"type":     {value: func(s *subject) cty.Value { return cty.StringVal(s.Type) }},
	"name":     {value: func(s *subject) cty.Value { return cty.StringVal(s.Name) }},
	"provider": {value: func(s *subject) cty.Value { return cty.StringVal(string(s.Provider)) }, validForm: providerForm},
	"module":   {value: func(s *subject) cty.Value { return cty.StringVal(s.Module) }, unset: emptyString, validForm: moduleForm},
	"mode":     {value: func(s *subject) cty.Value { return cty.StringVal(s.Mode) }, oneOf: modeNames},
	"actions": {
		value: (*subject).actionNames, isList: true,
		oneOf: []string{"no-op", "create", "read", "update", "delete", "replace", "forget", "import", "move", "invoke"},
	},
	"module_source":      {parts: plan.PartConfiguration, value: (*subject).enclosingSource, unset: emptyString},
	"provider_alias":     {parts: plan.PartConfiguration, value: (*subject).providerAlias, unset: null},
	"provider_arguments": {parts: linkParts, value: (*subject).providerArguments},
}

// planAttributes are those of the variable plan.
var planAttributes = attributes{
	"terraform_version": {parts: plan.PartRun, value: func(s *subject) cty.Value { return stringOr(s.plan.TerraformVersion, cty.UnknownVal(cty.String)) }},
	"root":              {value: func(s *subject) cty.Value { return stringOr(s.facts.Root, cty.UnknownVal(cty.String)) }},
	"workspace":         {value: func(s *subject) cty.Value { return stringOr(s.facts.Workspace, cty.UnknownVal(cty.String)) }},
	"destroy":           {value: func(s *subject) cty.Value { return s.facts.Destroy.value() }},
	"variables":         {parts: plan.PartVariables, value: func(s *subject) cty.Value { return s.variables() }},
}

// The functions that read the plan.
const (
	resourcesFunction  = "resources"
	usesFunction       = "uses"
	usedByFunction     = "used_by"
	configuredFunction = "configured"
	documentFunction   = "document"
	argumentFunction   = "argument"
)

// relation is a function that reads the plan. Its last argument is a constant string.
type relation struct {
	parts  plan.Parts
	params []string
	// givesInstances is set if the result is a list of them.
	givesInstances bool
	// example is a last argument, for messages.
	example string
}

const linkParts = plan.PartAddresses | plan.PartValues | plan.PartVariables | plan.PartConfiguration

var relations = map[string]relation{
	resourcesFunction:  {parts: plan.PartAddresses, params: []string{"type"}, givesInstances: true, example: "aws_vpc"},
	usesFunction:       {parts: linkParts, params: []string{"resource", "argument"}, givesInstances: true, example: "vpc_id"},
	usedByFunction:     {parts: linkParts, params: []string{"resource", "type.argument"}, givesInstances: true, example: "aws_flow_log.vpc_id"},
	configuredFunction: {parts: linkParts, params: []string{"resource", "argument"}, example: "kms_key_id"},
	documentFunction:   {parts: linkParts, params: []string{"resource", "argument"}, example: "policy"},
	argumentFunction:   {parts: linkParts, params: []string{"resource", "name"}, example: "tags"},
}

// partsFor returns what reading the selected attributes needs of a plan.
func (a attributes) partsFor(read *selection) (parts plan.Parts) {
	for name, attribute := range a {
		if read.has(name) {
			parts |= attribute.parts
		}
	}
	return parts
}

// values returns the selected attributes.
func (a attributes) values(s *subject, read *selection) map[string]cty.Value {
	values := make(map[string]cty.Value, len(read.parts))
	for name, attribute := range a {
		if read.has(name) {
			s.read = read.part(name)
			values[name] = attribute.value(s)
		}
	}
	return values
}

// partsFor returns what an expression of a rule with these modes needs of a plan.
func (r *reads) partsFor(ruleModes []string) (parts plan.Parts) {
	if r.isIncomplete {
		return plan.Whole
	}
	for name, read := range r.variables {
		switch name {
		case planVariable:
			parts |= planAttributes.partsFor(read)
		case resourceVariable:
			parts |= resourceAttributes.partsFor(read)
		case selfVariable, beforeVariable, afterVariable:
			for _, mode := range ruleModes {
				parts |= modes[mode].partsForSelf(read)
			}
		default:
			return plan.Whole
		}
	}
	for _, call := range r.calls {
		parts |= relations[call.Name].parts
	}
	if r.related.has(beforeVariable) || r.related.has(afterVariable) {
		parts |= plan.PartValues
	}
	return parts | resourceAttributes.partsFor(r.related)
}

func stringOr(text string, ifEmpty cty.Value) cty.Value {
	if text == "" {
		return ifEmpty
	}
	return cty.StringVal(text)
}

func (f Fact) value() cty.Value {
	if f == notStated {
		return cty.UnknownVal(cty.Bool)
	}
	return cty.BoolVal(f == statedTrue)
}

func (s *subject) actionNames() cty.Value {
	names := s.ActionNames()
	values := make([]cty.Value, len(names))
	for i, name := range names {
		values[i] = cty.StringVal(name)
	}
	return cty.TupleVal(values)
}
