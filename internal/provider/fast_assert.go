package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
)

// fastAssert answers in the framework's place for an assert block that is valid, passes, and needs no update.
// Every other call goes to the framework, and a property test compares the answers of the two.
//
// The framework converts and walks each value several times in every call. That doubles the time of a plan with 10,000
// checks, makes one with 1,000 slower than preconditions, and adds a third to a plan of many resource gates.
type fastAssert struct{ tfprotov6.ProviderServer }

func (f fastAssert) ValidateDataResourceConfig(
	ctx context.Context, req *tfprotov6.ValidateDataResourceConfigRequest,
) (*tfprotov6.ValidateDataResourceConfigResponse, error) {
	if _, valid := decodeValidAssert(req.TypeName, req.Config); valid {
		return &tfprotov6.ValidateDataResourceConfigResponse{}, nil
	}
	return f.ProviderServer.ValidateDataResourceConfig(ctx, req)
}

func (f fastAssert) ValidateResourceConfig(
	ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest,
) (*tfprotov6.ValidateResourceConfigResponse, error) {
	if _, valid := decodeValidAssert(req.TypeName, req.Config); valid {
		return &tfprotov6.ValidateResourceConfigResponse{}, nil
	}
	return f.ProviderServer.ValidateResourceConfig(ctx, req)
}

func (f fastAssert) ReadDataSource(
	ctx context.Context, req *tfprotov6.ReadDataSourceRequest,
) (*tfprotov6.ReadDataSourceResponse, error) {
	if block, results := passingAssert(ctx, req.TypeName, req.Config); results != nil {
		state, err := block.encodeWith(results)
		return &tfprotov6.ReadDataSourceResponse{State: state}, err
	}
	return f.ProviderServer.ReadDataSource(ctx, req)
}

func (f fastAssert) ReadResource(
	ctx context.Context, req *tfprotov6.ReadResourceRequest,
) (*tfprotov6.ReadResourceResponse, error) {
	if req.TypeName == gate.Assert {
		return &tfprotov6.ReadResourceResponse{NewState: req.CurrentState}, nil
	}
	return f.ProviderServer.ReadResource(ctx, req)
}

func (f fastAssert) PlanResourceChange(
	ctx context.Context, req *tfprotov6.PlanResourceChangeRequest,
) (*tfprotov6.PlanResourceChangeResponse, error) {
	block, results := passingAssert(ctx, req.TypeName, req.Config)
	if results == nil || isNull(req.ProposedNewState) {
		return f.ProviderServer.PlanResourceChange(ctx, req)
	}
	if isNull(req.PriorState) {
		planned, err := block.encodeWith(results)
		return &tfprotov6.PlanResourceChangeResponse{PlannedState: planned}, err
	}
	stored, err := decodeWireBlock(req.PriorState)
	if err == nil && isBlank(stored.arguments) && hasSameVerdict(results, stored.arguments) {
		return &tfprotov6.PlanResourceChangeResponse{PlannedState: req.PriorState}, nil
	}
	return f.ProviderServer.PlanResourceChange(ctx, req)
}

// validAssert is an assert block in which the framework would find no problem.
type validAssert struct {
	wireBlock
	judge judge
}

func decodeValidAssert(typeName string, config *tfprotov6.DynamicValue) (validAssert, bool) {
	if typeName != gate.Assert {
		return validAssert{}, false
	}
	block, err := decodeWireBlock(config)
	if err != nil {
		return validAssert{}, false
	}
	for name, value := range block.arguments {
		switch severity := severityOf(value); {
		case value == nil, name == "condition", name == "checks", name == "error_message":
		case name == "severity" && severity.IsValid():
		case name == "on_unknown" && (severity == gate.Error || severity == gate.Warning):
		default:
			return validAssert{}, false
		}
	}
	judge, problems := decodeAssert(block.arguments)
	return validAssert{block, judge}, problems == nil
}

// passingAssert returns results only if the block is known, and every condition holds.
func passingAssert(
	ctx context.Context, typeName string, config *tfprotov6.DynamicValue,
) (_ wireBlock, results map[string]any) {
	block, valid := decodeValidAssert(typeName, config)
	if valid && check.IsKnown(map[string]any(block.arguments)) {
		if v := block.judge(ctx, nil); v.failures == nil {
			results = v.results()
		}
	}
	return block.wireBlock, results
}
