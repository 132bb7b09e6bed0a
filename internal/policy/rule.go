package policy

import (
	"maps"
	"math"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/expr"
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

// noMax is the Max of a rule that has none.
const noMax = math.MaxInt

// Rule is a require, forbid or assert block, or a flag that stands for one.
// A selector or expression that is not set is nil.
type Rule struct {
	Name, Kind, Description string
	Labels                  []string
	URL                     string
	// Source is empty for a flag, and is the pack block for the rule of a pack whose files are not in the project.
	Source      hcl.Range
	Fingerprint Fingerprint
	// Pack is nil for a rule of the project's own.
	Pack *Pack

	Roots     RootSelector
	Types     hclfile.Patterns
	Addresses []addrs.Pattern
	Providers []addrs.Provider
	Modes     []string
	// SetsMode is false if Modes is the default.
	SetsMode bool
	// Actions is empty if the rule looks at what exists after apply.
	Actions plan.Actions

	Where, Condition, Message *expr.Expression

	Min, Max            int
	Severity, OnUnknown gate.Severity
}

func newRule(kind, name string) *Rule {
	return &Rule{
		Name: name, Kind: kind, Modes: []string{addrs.Managed}, Fingerprint: func() string { return name },
		Min: 1, Max: noMax, Severity: gate.Error, OnUnknown: gate.Error,
	}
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

// Conditions returns the expressions that are set and decide.
func (r *Rule) Conditions() []*expr.Expression {
	return slices.DeleteFunc([]*expr.Expression{r.Where, r.Condition}, func(e *expr.Expression) bool { return e == nil })
}

// Expressions returns all that are set.
func (r *Rule) Expressions() []*expr.Expression {
	if r.Message == nil {
		return r.Conditions()
	}
	return append(r.Conditions(), r.Message)
}

// Calls returns the calls of relations in all expressions.
func (r *Rule) Calls() (calls []expr.Call) {
	for _, e := range r.Expressions() {
		calls = append(calls, e.Calls...)
	}
	return calls
}

// MayHaveTypos is false for the rules of a built-in pack, whose names a test checks against the provider's schema.
func (r *Rule) MayHaveTypos() bool {
	return r.Pack == nil || r.Pack.Dir != ""
}

// HasMode reports whether the rule has one of some modes.
func (r *Rule) HasMode(modes ...string) bool {
	return slices.ContainsFunc(modes, func(mode string) bool { return slices.Contains(r.Modes, mode) })
}

// Selects reports whether the rule's mode, type and provider select a resource. They do so for all of its block.
func (r *Rule) Selects(resource *plan.Resource) bool {
	return r.HasMode(resource.Mode) && r.Types.Select(resource.Type) &&
		(r.Providers == nil || slices.ContainsFunc(r.Providers, resource.Provider.Is))
}

// Sides returns each side of the change that self stands for, and none if the rule's actions do not match.
// A replacement can match through two actions, and must then pass on both sides.
func (r *Rule) Sides(resource *plan.Resource) []plan.Side {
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

// Finding returns one of the rule, with the severity that its status has.
func (r *Rule) Finding(status result.FindingStatus, address, message string) result.Finding {
	severity := r.Severity
	if status == result.Unknown && r.OnUnknown == gate.Warning {
		severity = gate.Warning
	}
	return result.Finding{
		Rule: r.Name, Status: status, Severity: severity, Address: address, Message: message, Description: r.Description,
		Labels: r.Labels, URL: r.URL, File: filepath.ToSlash(r.Source.Filename), Line: r.Source.Start.Line,
	}
}

// ReadsChange reports whether the rule's conditions look at what the plan does to a resource.
func (r *Rule) ReadsChange() bool {
	return slices.ContainsFunc(r.Conditions(), func(e *expr.Expression) bool {
		return e.Variables[expr.Before] != nil || e.Variables[expr.Resource].Has("actions")
	})
}

// IsAboutActions reports whether the rule judges what a plan does, and not only what exists after it.
// A rule about the whole plan has one finding whatever the plan does, so it counts as such.
func (r *Rule) IsAboutActions() bool {
	readsAction := func(e *expr.Expression) bool {
		readsRelated := e.Related != nil && (e.Related.Named["actions"] != nil || e.Related.Named[expr.Before] != nil)
		return readsRelated || e.Variables[expr.Plan].Has("destroy")
	}
	return r.Actions != 0 || r.HasMode(addrs.Action) || r.HasMode(PlanMode) || r.ReadsChange() ||
		slices.ContainsFunc(r.Conditions(), readsAction)
}

// DependsOnRun reports whether the rule can find different things in two plans of the same code.
func (r *Rule) DependsOnRun() bool {
	readsPlan := slices.ContainsFunc(r.Conditions(), func(e *expr.Expression) bool { return e.Variables[expr.Plan] != nil })
	isAboutChanges := r.Actions != 0 || r.ReadsChange()
	return readsPlan || isAboutChanges || r.HasMode(addrs.Action, PlanMode)
}

// RequiredParts returns what the rule needs of a plan that has changes, or of one that has none.
func (r *Rule) RequiredParts(hasChanges bool) (parts plan.Parts) {
	if r.Calls() != nil {
		parts |= plan.PartValues // The names in its relations are checked in every plan.
	}
	// Without changes, a rule about actions evaluates nothing but the message of a require.
	isIdle := r.Actions != 0 && !hasChanges
	mayHaveTypo := r.Types != nil || r.Addresses != nil || r.Providers != nil
	if !isIdle || mayHaveTypo {
		for _, name := range r.Modes {
			parts |= modes[name].parts
		}
	}
	for _, e := range r.Expressions() {
		if !isIdle || r.Kind == Require && e == r.Message {
			parts |= r.partsFor(e)
		}
	}
	if parts != 0 {
		parts |= plan.PartAddresses
	}
	return parts
}

func (r *Rule) partsFor(e *expr.Expression) (parts plan.Parts) {
	for variable, read := range e.Variables {
		if defined := r.attributesOf(variable); defined != nil {
			parts |= defined.partsFor(read)
			continue
		}
		parts |= plan.PartValues
		for _, name := range r.Modes {
			parts |= modes[name].self.partsFor(read)
		}
	}
	for _, call := range e.Calls {
		if call.Syntax.Name != expr.Resources {
			parts |= LinkParts
		}
	}
	return parts | resourceAttributes.partsFor(e.Related)
}

// attributesOf returns those of a variable in the rule, or nil if a provider defines any.
func (r *Rule) attributesOf(variable string) attributes {
	switch variable {
	case expr.Resource:
		return resourceAttributes
	case expr.Plan:
		return planAttributes
	case expr.Self:
		all := attributes{}
		for _, name := range r.Modes {
			if modes[name].self == nil {
				return nil
			}
			maps.Copy(all, modes[name].self)
		}
		return all
	}
	return nil
}

// variablesFor returns those that one of the rule's arguments can use, beside the local values.
func (r *Rule) variablesFor(argument string) []string {
	switch {
	case argument == messageArgument && r.Kind == Require:
		return []string{expr.Plan}
	case r.HasMode(addrs.Managed, addrs.Data):
		return []string{expr.Plan, expr.Self, expr.Resource, expr.Before, expr.After}
	case slices.Equal(r.Modes, []string{PlanMode}):
		return []string{expr.Plan, expr.Self}
	}
	return []string{expr.Plan, expr.Self, expr.Resource}
}
