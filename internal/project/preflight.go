package project

import (
	"slices"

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

// decodePreflights makes the commands of each run in the folder of its file, or relative to that.
func (l *loader) decodePreflights() {
	schema := hclfile.Schema(append(check.CommandArguments(), "when", "severity")...)
	for _, block := range l.blocks.OfType("preflight") {
		args, baseDir := l.arguments(block, schema)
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
		if args.Read("when", wantWhen, &preflight.When) && (len(preflight.When) == 0 || slices.ContainsFunc(preflight.When, isNoPhase)) {
			args.Reject("when", "must be "+wantWhen)
		}
		if slices.ContainsFunc(l.file.Preflights, func(other Preflight) bool { return other.Name == preflight.Name }) {
			l.diags = append(l.diags, hclfile.BlockProblem(block, "Duplicate preflight", "A preflight named %q is already declared. Rename one of them.", preflight.Name))
		}
		l.file.Preflights = append(l.file.Preflights, preflight)
		l.diags = append(l.diags, args.Diags...)
	}
}
