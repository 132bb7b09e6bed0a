package links

import (
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// Each of these continues a sentence whose subject is the argument.
const (
	mayBeNull     = "may or may not be null, by a value that the plan does not hold"
	noLongerThere = "belongs to an object that goes away, and the plan does not hold the configuration that made it"
)

// Configured reports whether the configuration gives an argument a value other than null, or has such a nested block.
// Where that is not known, or the plan does not apply that configuration, undecided is a clause that says why.
func (f *Finder) Configured(r *plan.Resource, argument string) (configured bool, undecided string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	configured, reason := f.configured(r, argument)
	if reason != "" {
		return false, r.Address + "." + argument + " " + reason
	}
	return configured, ""
}

func (f *Finder) configured(r *plan.Resource, argument string) (configured bool, reason string) {
	// A provider may fill in what is not configured, but only drops what is write-only.
	lacksValue := func() bool { return !isWriteOnly(argument) && !argumentOn(sideOf(r), r, argument).isPresent }
	if isGone(r) {
		if lacksValue() {
			return false, ""
		}
		return false, noLongerThere
	}
	configured, reason = f.configuredInSource(r, argument)
	switch {
	case isMadeAnew(r):
		if reason != "" && r.Does.Any(plan.Create) && !isWriteOnly(argument) && plannedArgument(r, argument).isAbsent() {
			return false, ""
		}
	case r.Unplanned || f.ignores(r, argument):
		if !configured && lacksValue() {
			return false, ""
		}
		if !configured || !f.hasValueOfSource(r, argument) {
			return false, notPlanned
		}
	case f.tree == nil && configured:
		// The JSON does not show ignore_changes.
		if value, _ := attribute(r, argument); lacksValue() || value != cty.NilVal && value.RawEquals(cty.StringVal("")) {
			return false, notPlanned
		}
	}
	return configured, reason
}

func (f *Finder) configuredInSource(r *plan.Resource, argument string) (configured bool, reason string) {
	known := false
	switch {
	case f.tree == nil:
		configured, known = f.configuredInJSON(r, argument)
		reason = needsSource
	case f.tree.Resource(r.Address) == nil:
		reason = notDeclared
	default:
		configured, known = f.evaluate().Configured(r.Address, argument)
		reason = mayBeNull
	}
	if known {
		return configured, ""
	}
	return false, reason
}

// isMadeAnew reports whether an object takes all of its configuration, whatever ignore_changes says.
func isMadeAnew(r *plan.Resource) bool {
	return r.Mode != addrs.Managed || r.Does.Any(plan.Create)
}

func (f *Finder) ignores(r *plan.Resource, argument string) bool {
	block := f.tree.Resource(r.Address)
	return block != nil && block.IgnoresWhole(argument)
}

// hasValueOfSource can tell only for a top-level argument.
func (f *Finder) hasValueOfSource(r *plan.Resource, argument string) bool {
	value, exists := attribute(r, argument)
	if !exists || !value.IsWhollyKnown() || strings.Contains(argument, ".") {
		return false
	}
	if f.tree != nil {
		return withoutMarks(value).RawEquals(f.evaluate().Argument(r.Address, argument))
	}
	return withoutMarks(value).RawEquals(withoutMarks(f.plan.Configuration().Block(r.Address).Arguments[argument].Value()))
}

// sideOf returns the side that has an object.
func sideOf(r *plan.Resource) plan.Side {
	if isGone(r) {
		return plan.Before
	}
	return plan.After
}
