// Package policy holds rules and waivers, as they are written in a rules file or given by a flag.
//
// [Decode] reads them, and rejects each mistake that can be seen without a plan: a rule that can never match would
// otherwise pass for ever. Package review then judges a plan by a [Policy].
package policy

import (
	"time"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/review/baseline"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

// Policy is all that governs one root. Whoever makes it has already matched the roots of its rules and waivers.
type Policy struct {
	// Rules have distinct names.
	Rules []*Rule
	// Waivers may waive any of Rules, and the built-in rules.
	Waivers []*Waiver
	// Baselines hold the findings that are known, and stop no plan.
	Baselines baseline.Uses
	// OtherRootsRules are in the same files, but for other roots. A report lists them, so that one which never
	// applies shows.
	OtherRootsRules []*Rule
	// NamedRootsWaivers do not apply, because they are for named roots and this one has no name.
	NamedRootsWaivers []*Waiver
}

// Waive applies the waivers to a finding that was made outside a review.
func (p Policy) Waive(finding *result.Finding, now time.Time) {
	NewWaiverSet(p, now).Apply(finding, "")
}

// Names of the built-in rules.
const (
	DeferredGate     = "deferred_gate"
	DeleteBeforeGate = "delete_before_gate"
	FailedGate       = "failed_gate"
	GateWarning      = "gate_warning"
	GateDefersData   = "gate_defers_data"
	SecretInGate     = "secret_in_gate"
	TerraformWarning = "terraform_warning"
	CheckBlock       = "check_block"
	InvokedAction    = "invoked_action"
	PartialPlan      = "partial_plan"
	NearMiss         = "near_miss"
	UnusedWaiver     = "unused_waiver"
	UndeclaredRoot   = "undeclared_root"
	RemovedRoot      = "removed_root"
	MovedRoot        = "moved_root"
	StillRead        = "still_read"
)

// BuiltInRules returns the names of the built-in rules.
func BuiltInRules() []string {
	return []string{
		DeferredGate, DeleteBeforeGate, FailedGate, GateWarning, GateDefersData, SecretInGate,
		TerraformWarning, CheckBlock, InvokedAction, PartialPlan,
		NearMiss, UnusedWaiver, UndeclaredRoot, RemovedRoot, MovedRoot, StillRead,
	}
}

// ThatFunction is the address of a finding about calls of the provider's function that.
const ThatFunction = "provider::assert::that"
