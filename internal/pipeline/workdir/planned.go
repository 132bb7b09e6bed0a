package workdir

import (
	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
)

// Planned is what a plan told of itself while it was made.
type Planned struct {
	// MayChange is false only if its exit code and each of its events show that there is nothing to apply.
	MayChange bool
	// Warns is whether it gave a warning, or would have if a function could.
	Warns bool
	// ExitedWithChanges is whether Terraform's exit code says that there is something to apply.
	ExitedWithChanges bool
	// Drifted is whether it found a resource changed outside Terraform.
	Drifted bool
	// MayHaveGates is whether it can have used our provider. A gate that passes is no change, whatever its message.
	MayHaveGates bool
	// LoweredGates are those that failed, and only warned because of TF_ASSERT_MAX_SEVERITY.
	LoweredGates []string
	// LoweredCall is whether the same happened to a call of the provider's function that.
	LoweredCall bool
	// Warnings holds all but those of lowered gates.
	Warnings cli.Diagnostics
	// OpenedEphemerals holds the address of each ephemeral resource that was opened.
	OpenedEphemerals map[string]bool
}

func (p *Planned) note(event cli.Event) {
	switch {
	case event.Diagnostic != nil && gate.IsLowered(event.Diagnostic.Detail):
		p.LoweredGates = append(p.LoweredGates, event.Diagnostic.Address)
	case event.Diagnostic != nil && !event.Diagnostic.IsError():
		p.Warnings = append(p.Warnings, *event.Diagnostic)
	case event.OpensEphemeral() && p.OpenedEphemerals == nil:
		p.OpenedEphemerals = map[string]bool{event.Hook.Resource.Address: true}
	case event.OpensEphemeral():
		p.OpenedEphemerals[event.Hook.Resource.Address] = true
	case event.Type == cli.ResourceDrift:
		p.Drifted = true
	}
}
