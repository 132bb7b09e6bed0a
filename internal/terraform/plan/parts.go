package plan

import "strings"

// Parts is a set of the parts of a plan. A plan that was read by a short cut has only some.
type Parts uint8

// The parts of a plan.
const (
	// PartAddresses is the list of resources, with their actions.
	PartAddresses Parts = 1 << iota
	// PartValues is the resources' attributes.
	PartValues
	PartVariables
	PartConfiguration
	// PartRun is the rest: Terraform's version, completeness, checks, outputs, drift and invocations.
	PartRun

	// Whole is every part.
	Whole Parts = 1<<iota - 1
)

// String lists the parts for a message.
func (p Parts) String() string {
	var names []string
	for i, name := range [...]string{"resources", "values", "variables", "configuration", "facts of the run"} {
		if p&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, ", ")
}
