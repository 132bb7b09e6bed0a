package rules

import (
	"math"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// Kinds of rule.
const (
	Require = "require"
	Forbid  = "forbid"
	Assert  = "assert"
)

// Names of the built-in rules.
const (
	DeferredGate     = "deferred_gate"
	DeleteBeforeGate = "delete_before_gate"
	FailedGate       = "failed_gate"
	CheckBlock       = "check_block"
	InvokedAction    = "invoked_action"
	PartialPlan      = "partial_plan"
	NearMiss         = "near_miss"
	UnusedWaiver     = "unused_waiver"
	UndeclaredRoot   = "undeclared_root"
	RemovedRoot      = "removed_root"
	StillRead        = "still_read"
)

// BuiltInRules returns the names of the built-in rules.
func BuiltInRules() []string {
	return []string{
		DeferredGate, DeleteBeforeGate, FailedGate, CheckBlock, InvokedAction, PartialPlan, NearMiss, UnusedWaiver, UndeclaredRoot, RemovedRoot, StillRead,
	}
}

// noMax is the Max of a rule that has none.
const noMax = math.MaxInt

// Rule is a require, forbid or assert block, or a flag that stands for one.
type Rule struct {
	Name, Kind, Description string
	// Source is empty for a flag.
	Source hcl.Range

	Roots            RootSelector
	Types, Addresses hclfile.Patterns
	Providers        []plan.Provider
	Modes            []string
	// statesMode is set if Modes is not the default.
	statesMode bool
	// Actions is empty if the rule looks at what exists after apply.
	Actions plan.Actions

	where, condition, message *expression

	Min, Max            int
	Severity, OnUnknown gate.Severity
}

func newRule(kind, name string) *Rule {
	return &Rule{Name: name, Kind: kind, Modes: []string{addrs.Managed}, Min: 1, Max: noMax, Severity: gate.Error, OnUnknown: gate.Error}
}

// RequireType returns the rule of --require. The text of an error continues a sentence about the type.
func RequireType(resourceType string) (*Rule, error) {
	rule := newRule(Require, "require:"+resourceType)
	rule.Types = hclfile.Patterns{hclfile.Pattern(resourceType)}
	return rule, checkType(resourceType)
}

// ForbidDestroy returns the rule of --forbid-destroy, and an error as [RequireType] does.
func ForbidDestroy(resourceType string) (*Rule, error) {
	rule := newRule(Forbid, "forbid-destroy:"+resourceType)
	rule.Types, rule.Actions = hclfile.Patterns{hclfile.Pattern(resourceType)}, plan.Delete
	return rule, checkType(resourceType)
}

// The arguments of a rule that are expressions.
const (
	whereArgument     = "where"
	conditionArgument = "condition"
	messageArgument   = "error_message"
)

// expressions returns those that are set.
func (r *Rule) expressions() []*expression {
	return slices.DeleteFunc([]*expression{r.where, r.condition, r.message}, func(e *expression) bool { return e == nil })
}

// conditions returns the expressions that decide.
func (r *Rule) conditions() []*expression {
	return slices.DeleteFunc(r.expressions(), func(e *expression) bool { return e == r.message })
}

// objectKind is what the instances of one block have in common.
type objectKind struct {
	mode, objectType string
	provider         plan.Provider
}

func kindOf(r *plan.Resource) objectKind {
	return objectKind{r.Mode, r.Type, r.Provider}
}

func (r *Rule) selectsKind(kind objectKind) bool {
	return slices.Contains(r.Modes, kind.mode) && r.Types.Select(kind.objectType) &&
		(r.Providers == nil || slices.ContainsFunc(r.Providers, kind.provider.Is))
}

// sides returns each side of the change that self stands for, and none if the rule's actions do not match.
// A replacement can match through two actions, and must then pass on both sides.
func (r *Rule) sides(resource *plan.Resource) []plan.Side {
	if r.Actions == 0 {
		if !resource.Exists() && resource.Mode != addrs.Action {
			return nil
		}
		return []plan.Side{plan.After}
	}
	const ending = plan.Delete | plan.Replace | plan.Forget
	switch matched := r.Actions & resource.Does; {
	case matched == 0:
		return nil
	case matched&^ending == 0 || !resource.Exists():
		return []plan.Side{plan.Before}
	case !matched.Any(ending):
		return []plan.Side{plan.After}
	}
	return []plan.Side{plan.Before, plan.After}
}

func (r *Rule) finding(status result.FindingStatus, address, message string) result.Finding {
	severity := r.Severity
	if status == result.Unknown && r.OnUnknown == gate.Warning {
		severity = gate.Warning
	}
	return result.Finding{
		Rule: r.Name, Status: status, Severity: severity, Address: address, Message: message, Description: r.Description,
		File: filepath.ToSlash(r.Source.Filename), Line: r.Source.Start.Line,
	}
}
