package policy

import (
	"maps"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/expr"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// This file lists the kinds of thing that a rule can match, and all that an expression can read of them.
// The checks at load time and the parts of a plan that a rule needs come from these tables, and package review gives
// each attribute in them its value.

// The modes that are not those of a [plan.Resource].
const (
	ModuleMode      = "module"
	ProviderMode    = "provider"
	ProvisionerMode = "provisioner"
	VariableMode    = "variable"
	OutputMode      = "output"
	PlanMode        = "plan"
)

// Modes lists all, in the order of their findings.
var Modes = []string{
	addrs.Managed, addrs.Data, addrs.Action,
	ModuleMode, ProviderMode, ProvisionerMode, VariableMode, OutputMode, PlanMode,
}

// LinkParts are what following links, or evaluating a block's arguments, needs of a plan.
const LinkParts = plan.PartAddresses | plan.PartValues | plan.PartVariables | plan.PartConfiguration

// mode is a kind of thing that a rule can match.
type mode struct {
	noun string
	// parts are what listing the things needs of a plan.
	parts plan.Parts
	// self is nil where a provider defines the attributes.
	self attributes
	// keyword starts an address within its module, which has from minNames to maxNames names, as example has.
	keyword            string
	minNames, maxNames int
	example            string
	// hasType and hasProvider say whether those selectors can match.
	hasType, hasProvider bool
}

var modes = map[string]mode{
	addrs.Managed: {
		noun: "resource", parts: plan.PartAddresses,
		minNames: 2, maxNames: 2, example: "aws_instance.web", hasType: true, hasProvider: true,
	},
	addrs.Data: {
		noun: "data source", parts: plan.PartAddresses,
		keyword: "data", minNames: 3, maxNames: 3, example: "data.aws_ami.base", hasType: true, hasProvider: true,
	},
	addrs.Action: {
		noun: "action invocation", parts: plan.PartRun,
		keyword: "action", minNames: 3, maxNames: 3, example: "action.aws_lambda_invoke.notify",
		hasType: true, hasProvider: true,
	},
	ModuleMode: {
		noun: "module call", parts: plan.PartConfiguration, example: "module.network",
		self: attributes{"source": {}, "version": {unset: isNull}, "arguments": {parts: LinkParts}},
	},
	ProviderMode: {
		noun: "provider configuration", parts: plan.PartConfiguration,
		keyword: "provider", minNames: 2, maxNames: 3, example: "provider.aws", hasProvider: true,
		self: attributes{
			"source":             {validForm: providerForm},
			"alias":              {unset: isNull},
			"version_constraint": {unset: isNull},
			"version":            {unset: isNull},
			"arguments":          {parts: LinkParts},
		},
	},
	ProvisionerMode: {
		noun: "provisioner", parts: plan.PartConfiguration,
		minNames: 2, maxNames: 2, example: "aws_instance.web", hasType: true, hasProvider: true,
		self: attributes{
			"when": {oneOf: []string{"create", "destroy"}}, "resource_type": {}, "arguments": {parts: LinkParts},
			"instances": {parts: plan.PartAddresses},
		},
	},
	VariableMode: {
		noun: "variable", parts: plan.PartConfiguration,
		keyword: "var", minNames: 2, maxNames: 2, example: "var.region", self: declarationAttributes,
	},
	OutputMode: {
		noun: "output", parts: plan.PartConfiguration,
		keyword: "output", minNames: 2, maxNames: 2, example: "output.vpc_id", self: declarationAttributes,
	},
	PlanMode: {noun: "plan", self: planAttributes},
}

// Noun returns what messages call one thing of a mode.
func Noun(mode string) string {
	return modes[mode].noun
}

// attribute is one that tfassert defines, unlike those of a resource, which its provider does.
type attribute struct {
	parts plan.Parts
	unset unsetValue
	// oneOf lists its values, or those of its elements, if they are few.
	oneOf  []string
	isList bool
	// validForm returns a string as it is if the attribute can have that value, or else the form in which it could.
	validForm func(string) string
}

// unsetValue is the text of an attribute's value where there is nothing to say. It is empty if there always is.
type unsetValue string

const (
	isNull  unsetValue = "null"
	isEmpty unsetValue = `""`
)

type attributes map[string]attribute

// resourceAttributes are those of the variable resource, and of each instance that a relation gives.
var resourceAttributes = attributes{
	"address":  {},
	"type":     {},
	"name":     {},
	"provider": {validForm: providerForm},
	"module":   {unset: isEmpty, validForm: moduleForm},
	"mode":     {oneOf: Modes},
	"actions": {
		isList: true,
		oneOf:  []string{"no-op", "create", "read", "update", "delete", "replace", "forget", "import", "move", "invoke"},
	},
	"module_source":      {parts: plan.PartConfiguration, unset: isEmpty},
	"module_sources":     {parts: plan.PartConfiguration, isList: true},
	"provider_alias":     {parts: plan.PartConfiguration, unset: isNull},
	"provider_arguments": {parts: LinkParts},
}

var planAttributes = attributes{
	"terraform_version": {parts: plan.PartRun},
	"root":              {},
	"workspace":         {},
	"destroy":           {},
	"variables":         {parts: plan.PartVariables},
}

var declarationAttributes = attributes{"description": {unset: isEmpty}, "sensitive": {}}

// AttributeNames returns those of the variable resource, or of self in a mode where tfassert defines them.
func AttributeNames(owner string) []string {
	if owner == expr.Resource {
		return resourceAttributes.names()
	}
	return modes[owner].self.names()
}

func (a attributes) names() []string {
	return slices.Sorted(maps.Keys(a))
}

// partsFor returns what reading the selected attributes needs of a plan.
func (a attributes) partsFor(read *expr.Selection) (parts plan.Parts) {
	for name, attribute := range a {
		if read.Has(name) {
			parts |= attribute.parts
		}
	}
	return parts
}

func providerForm(text string) string {
	source := string(addrs.ParseProvider(text))
	if !strings.Contains(source, "/") {
		return "hashicorp/" + source
	}
	return source
}

func moduleForm(text string) string {
	return "module." + strings.TrimPrefix(text, "module.")
}
