package rules

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// The modes that are not those of a [plan.Resource].
const (
	moduleMode      = "module"
	providerMode    = "provider"
	provisionerMode = "provisioner"
	variableMode    = "variable"
	outputMode      = "output"
	planMode        = "plan"
)

var modeNames = []string{addrs.Managed, addrs.Data, addrs.Action, moduleMode, providerMode, provisionerMode, variableMode, outputMode, planMode}

// mode is a kind of thing that a rule can match.
type mode struct {
	noun string
	// parts are what listing the things needs of a plan.
	parts plan.Parts
	// list is nil for the things in [plan.Plan.Resources].
	list func(*review) []object
	// self is nil where a provider defines the attributes.
	self attributes
	// keyword starts an address within its module, which has from minSteps to maxSteps names. An example follows.
	keyword            string
	minSteps, maxSteps int
	example            string
	// hasType and hasProvider say whether those selectors can match.
	hasType, hasProvider bool
}

var modes = map[string]mode{
	addrs.Managed: {
		noun: "resource", parts: plan.PartAddresses,
		minSteps: 2, maxSteps: 2, example: "aws_instance.web", hasType: true, hasProvider: true,
	},
	addrs.Data: {
		noun: "data source", parts: plan.PartAddresses,
		keyword: "data", minSteps: 3, maxSteps: 3, example: "data.aws_ami.base", hasType: true, hasProvider: true,
	},
	addrs.Action: {
		noun: "action invocation", parts: plan.PartRun, list: (*review).invocations,
		keyword: "action", minSteps: 3, maxSteps: 3, example: "action.aws_lambda_invoke.notify", hasType: true, hasProvider: true,
	},
	moduleMode: {
		noun: "module call", parts: plan.PartConfiguration, list: (*review).moduleCalls, example: "module.network",
		self: attributes{
			"source":    {value: func(s *subject) cty.Value { return s.moduleSource(s.block.module) }},
			"version":   {value: (*subject).moduleVersion, unset: null},
			"arguments": {parts: linkParts, value: (*subject).moduleArguments},
		},
	},
	providerMode: {
		noun: "provider configuration", parts: plan.PartConfiguration, list: (*review).providerConfigs,
		keyword: "provider", minSteps: 2, maxSteps: 3, example: "provider.aws", hasProvider: true,
		self: attributes{
			"source":             {value: func(s *subject) cty.Value { return cty.StringVal(string(s.Provider)) }, validForm: providerForm},
			"alias":              {value: func(s *subject) cty.Value { return stringOr(s.block.provider.Alias, null) }, unset: null},
			"version_constraint": {value: func(s *subject) cty.Value { return stringOr(s.block.provider.VersionConstraint, null) }, unset: null},
			"version":            {value: (*subject).providerVersion, unset: null},
			"arguments":          {parts: linkParts, value: (*subject).providerArguments},
		},
	},
	provisionerMode: {
		noun: "provisioner", parts: plan.PartConfiguration, list: (*review).provisioners,
		minSteps: 2, maxSteps: 2, example: "aws_instance.web", hasType: true, hasProvider: true,
		self: attributes{
			"when":          {value: (*subject).provisionerWhen, oneOf: []string{"create", "destroy"}},
			"resource_type": {value: func(s *subject) cty.Value { return cty.StringVal(s.block.provisioner.resourceType) }},
			"arguments":     {parts: linkParts, value: (*subject).provisionerArguments},
		},
	},
	variableMode: {
		noun: "variable", parts: plan.PartConfiguration, list: (*review).variableDeclarations,
		keyword: "var", minSteps: 2, maxSteps: 2, example: "var.region", self: declarationAttributes,
	},
	outputMode: {
		noun: "output", parts: plan.PartConfiguration, list: (*review).outputDeclarations,
		keyword: "output", minSteps: 2, maxSteps: 2, example: "output.vpc_id", self: declarationAttributes,
	},
	planMode: {noun: "plan", list: (*review).wholePlan, self: planAttributes},
}

var declarationAttributes = attributes{
	"description": {value: func(s *subject) cty.Value { return cty.StringVal(s.block.declaration.Description) }, unset: emptyString},
	"sensitive":   {value: func(s *subject) cty.Value { return cty.BoolVal(s.block.declaration.Sensitive) }},
}

func (m mode) partsForSelf(read *selection) plan.Parts {
	if m.self == nil {
		return plan.PartValues
	}
	return m.self.partsFor(read)
}
