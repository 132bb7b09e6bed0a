package result

// RootStatus is the outcome for one root module.
type RootStatus string

// Statuses of a root.
const (
	Unchanged RootStatus = "unchanged"
	Changed   RootStatus = "changed"
	Applied   RootStatus = "applied"
	Blocked   RootStatus = "blocked" // by a rule
	Failed    RootStatus = "failed"
	Outdated  RootStatus = "outdated" // the saved plan no longer describes what would happen
	Skipped   RootStatus = "skipped"  // an upstream root did not succeed, or the run was stopped first
	Waiting   RootStatus = "waiting"  // cannot be planned or reviewed until an upstream root is applied
)

// Stopped reports whether the status makes the run fail.
func (s RootStatus) Stopped() bool {
	return s != Unchanged && s != Changed && s != Applied && s != Waiting
}

// Seconds is the time that a root spent in each phase.
type Seconds struct {
	Init   float64 `json:"init"`
	Plan   float64 `json:"plan"`
	Review float64 `json:"review"`
	Apply  float64 `json:"apply"`
}

// Total adds up the phases.
func (s Seconds) Total() float64 {
	return s.Init + s.Plan + s.Review + s.Apply
}

// Root is the outcome for one root module. It holds no sensitive value.
type Root struct {
	Name    string     `json:"name"`
	Path    string     `json:"path"`
	Status  RootStatus `json:"status"`
	Changes Changes    `json:"changes"`
	// ChangedResources are those that the plan changes, and DriftedResources those that changed outside Terraform.
	ChangedResources []ResourceChange `json:"changed_resources"`
	DriftedResources []ResourceChange `json:"drifted_resources"`
	Seconds          Seconds          `json:"seconds"`
	// MayChangeAfter names the upstream roots whose plans change an output that this root reads.
	MayChangeAfter []string `json:"may_change_after,omitempty"`
	// SkippedBecause names the root whose failure skipped this one, however far upstream it is.
	SkippedBecause string `json:"skipped_because,omitempty"`
	// Lock is set if the root failed because another run holds its state's lock.
	Lock *Lock `json:"lock,omitempty"`
	// Message says why a root failed, or is outdated, skipped or waiting, and what to do.
	Message string `json:"message,omitempty"`
	// PlanText is the plan of a root with changes as Terraform prints it for people, without colour.
	// It may be cut short.
	PlanText string `json:"plan_text,omitempty"`
}

// Lock is a held state lock, as Terraform describes it. Any field may be empty.
type Lock struct {
	ID        string `json:"id"`
	Holder    string `json:"holder"`
	Operation string `json:"operation,omitempty"`
	Created   string `json:"created,omitempty"`
	// UnlockCommand releases the lock when it is run in the working directory.
	UnlockCommand string `json:"unlock_command,omitempty"`
}
