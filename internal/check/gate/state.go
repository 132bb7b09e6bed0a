package gate

// NotKept stands in the state of a resource for each text that the provider has blanked. A resource whose argument
// [BlankMarker] holds it has all of its arguments blanked, but for when and triggers of one that runs at [AtApply].
const NotKept = "(not kept)"

// BlankMarker is an argument that every resource has, and that no configuration can set to [NotKept].
const BlankMarker = "on_unknown"

// The values of the argument when.
const (
	AtPlan  = "plan"
	AtApply = "apply"
)
