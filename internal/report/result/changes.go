package result

import "slices"

// Changes counts what a plan does. A replacement counts as one Create and one Delete.
type Changes struct {
	Create  int `json:"create"`
	Update  int `json:"update"`
	Delete  int `json:"delete"`
	Import  int `json:"import"`
	Move    int `json:"move"`
	Forget  int `json:"forget"`
	Read    int `json:"read"`   // deferred to apply, outside check blocks
	Invoke  int `json:"invoke"` // invocations of action blocks
	Outputs int `json:"outputs"`
}

// Any reports whether the plan needs an apply.
func (c Changes) Any() bool {
	return c != Changes{}
}

// Plus adds the counts of two plans.
func (c Changes) Plus(other Changes) Changes {
	return Changes{
		Create:  c.Create + other.Create,
		Update:  c.Update + other.Update,
		Delete:  c.Delete + other.Delete,
		Import:  c.Import + other.Import,
		Move:    c.Move + other.Move,
		Forget:  c.Forget + other.Forget,
		Read:    c.Read + other.Read,
		Invoke:  c.Invoke + other.Invoke,
		Outputs: c.Outputs + other.Outputs,
	}
}

// ResourceChange is what a plan does to one instance, or what happened to it outside Terraform.
type ResourceChange struct {
	Address string `json:"address"`
	// Actions are Terraform's own, so a replacement has "delete" and "create" in their order.
	// "import", "move" and "invoke" stand for what Terraform records elsewhere. There is no "no-op".
	Actions []string `json:"actions"`
	// Attributes names the top-level ones that changed outside Terraform.
	Attributes []string `json:"attributes,omitempty"`
}

// Deletes reports whether an object is deleted, even if another takes its place.
func (c ResourceChange) Deletes() bool {
	return slices.Contains(c.Actions, "delete")
}

// Replaces reports whether an object is deleted, and another takes its place.
func (c ResourceChange) Replaces() bool {
	return c.Deletes() && slices.Contains(c.Actions, "create")
}

// PlanChanges is what one input of tfassert review does. Its fields mean what those of a [Root] do.
type PlanChanges struct {
	Plan             string           `json:"plan"`
	Changes          Changes          `json:"changes"`
	ChangedResources []ResourceChange `json:"changed_resources"`
	DriftedResources []ResourceChange `json:"drifted_resources"`
}
