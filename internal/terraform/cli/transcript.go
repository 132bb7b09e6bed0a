package cli

import (
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/process"
)

// Transcript is what the events of one plan or apply add up to.
type Transcript struct {
	Exit process.Exit
	// Version is the product and its version, such as "OpenTofu v1.9.1". It is empty if the program printed no events.
	Version     string
	Diagnostics Diagnostics
	// Stderr holds Terraform's own log, or the trace of a crash.
	Stderr string
	// RescuedState is the file that holds a state which Terraform printed, because it could save it nowhere.
	RescuedState string
	// StateIsInLog is set if no file would take that state.
	StateIsInLog bool
	// MayStillRun is set if nobody saw Terraform end, because its guardian was killed.
	MayStillRun bool

	// summarized is set by the summary that only a command which ran to its end prints.
	summarized bool
	mayChange  bool
	// began is set by the first event about a resource.
	began bool
}

func (t *Transcript) add(event Event) {
	t.mayChange = t.mayChange || event.showsChange()
	t.began = t.began || event.Hook.Resource.Address != ""
	t.StateIsInLog = t.StateIsInLog || event.State != nil
	switch {
	case event.Diagnostic != nil:
		t.Diagnostics = append(t.Diagnostics, *event.Diagnostic)
	case event.Type == "version":
		t.Version = strings.Replace(event.Message, " ", " v", 1)
	case event.Type == "change_summary":
		t.summarized = true
	}
}

// Succeeded reports whether the command ran to its end without an error. The exit code alone
// does not show that, since a wrapper can hide it.
func (t *Transcript) Succeeded() bool {
	return (t.Exit.Code == 0 || t.Exit.Code == 2) && t.summarized && len(t.Diagnostics.Errors()) == 0
}

// MayChange is false for a plan that has nothing to apply, by its exit code and by each of its events.
func (t *Transcript) MayChange() bool {
	return t.Exit.Code != 0 || t.mayChange
}

// IsStalePlan reports whether apply refused a saved plan because things have moved on since it was made.
func (t *Transcript) IsStalePlan() bool {
	// Diagnostics have no codes, so these are matched by their text.
	refusals := []string{
		"Saved plan is stale",
		"Saved plan does not match the given state",
		"Inconsistent dependency lock file",
	}
	return !t.began && slices.ContainsFunc(t.Diagnostics.Errors(), func(d Diagnostic) bool {
		return d.Range == nil && slices.Contains(refusals, d.Summary)
	})
}
