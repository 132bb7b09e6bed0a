package project

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/check"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
)

// Preflight is a command check that runs once for a whole run, before Terraform starts.
type Preflight struct {
	Name     string
	Spec     check.Commands
	Severity gate.Severity
	// When holds "plan", "apply" or both.
	When []string
	File string
	Line int
}

// decodePreflight makes the commands run in baseDir, or relative to that.
func decodePreflight(block *hcl.Block, args *hclfile.Arguments, baseDir string) Preflight {
	preflight := Preflight{
		Name: block.Labels[0], File: block.DefRange.Filename, Line: block.DefRange.Start.Line,
		Spec:     decodeCommands(block, args),
		Severity: gate.Error, When: []string{"plan", "apply"},
	}
	preflight.Spec.WorkingDir = hclfile.PathFrom(baseDir, preflight.Spec.WorkingDir)
	const wantSeverity = `"error" or "warning"`
	if args.Read("severity", wantSeverity, &preflight.Severity) &&
		preflight.Severity != gate.Error && preflight.Severity != gate.Warning {
		args.Reject("severity", "must be "+wantSeverity)
	}
	const wantWhen = `["plan"], ["apply"] or ["plan", "apply"]`
	isNoPhase := func(phase string) bool { return phase != "plan" && phase != "apply" }
	isSet := args.Read("when", wantWhen, &preflight.When)
	if isSet && (len(preflight.When) == 0 || slices.ContainsFunc(preflight.When, isNoPhase)) {
		args.Reject("when", "must be "+wantWhen)
	}
	return preflight
}
