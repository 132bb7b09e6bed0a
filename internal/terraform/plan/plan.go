// Package plan reads the JSON form of a Terraform or OpenTofu plan into one inventory of resources.
//
// Attribute values stay undecoded until asked for, and are handed out with their [Sensitive] marks.
// No error of this package quotes its input, and [Secrets.Publish] makes any other text fit to show.
package plan

import "sync"

// Plan is one plan that did not fail. It is safe for concurrent use, and must not be copied.
type Plan struct {
	// Parts says which of the fields and methods tell the truth. The others are empty.
	Parts            Parts
	TerraformVersion string
	// Incomplete is set if Terraform says that it left something out, as after -target.
	// OpenTofu, and Terraform before 1.8, never say so.
	Incomplete bool
	// Options is nil unless [Plan.CheckSaved] has read them.
	Options *Options
	// Origin must be set before the secrets are first used.
	Origin Origin
	// Resources holds each entry of resource_changes, and then each object that only the prior state has.
	Resources []*Resource
	// Drift holds the changes that were made outside Terraform since the last apply.
	Drift []*Resource
	// ActionInvocations holds each run of an action block that an apply would make.
	ActionInvocations []*Resource
	// Outputs holds the root module's outputs by name, unchanged ones too.
	Outputs map[string]*Change
	Checks  []Check

	// sections holds the members of the JSON's top object.
	sections     map[string]raw
	variables    map[string]variableJSON
	priorOutputs map[string]stateOutputJSON
	// lacksMasks is set for a plan from before Terraform said which values are sensitive.
	lacksMasks bool

	// Few reviews need these.
	configuration lazy[*Configuration]
	dependents    lazy[dependents]
	secrets       lazy[*Secrets]
}

// lazy is a value that is made when it is first asked for.
type lazy[T any] struct {
	once  sync.Once
	value T
}

func (l *lazy[T]) get(build func() T) T {
	l.once.Do(func() { l.value = build() })
	return l.value
}

// Resource is one object of a resource instance, and what the plan does to it.
type Resource struct {
	Address string
	// Deposed tells apart the objects that an interrupted replacement left at this address.
	Deposed string
	// PreviousAddress is set if the plan moves the resource.
	PreviousAddress string
	// Module is the address of the module instance, and empty in the root module.
	Module           string
	Mode, Type, Name string
	Provider         Provider
	// Reason is Terraform's action_reason.
	Reason string
	// DependsOn is set for an object that the plan deletes. It holds addresses without instance keys.
	DependsOn []string
	// TriggeredBy is the resource whose action_trigger makes an invocation, and empty for one by -invoke.
	TriggeredBy string
	// Unplanned is set if only the prior state has the object, as outside -target, or after -refresh-only.
	Unplanned bool
	Change

	// omitsNulls is set in a sketch.
	omitsNulls bool
}

// Exists reports whether the object is its resource's current one after apply.
func (r *Resource) Exists() bool {
	if r.Deposed != "" {
		return false
	}
	// An object that is gone from both the configuration and the real world is a no-op with no value.
	return r.Does.Any(Create|Read) || !r.Does.Any(Delete|Forget) && string(r.after) != "null"
}

// ReadInCheckBlock reports whether this is a data source that Terraform has read, and reads again during apply
// only because it stands in a check block.
func (r *Resource) ReadInCheckBlock() bool {
	return r.Reason == "read_because_check_nested"
}

// CheckBlock is the Kind of a check block. Other kinds hold the conditions of a resource, an output or a variable.
const CheckBlock = "check"

// Check is the outcome of a check block, or of all the conditions of one object.
type Check struct {
	Kind    string
	Address string
	// Failed is set if a condition is false or could not be evaluated.
	Failed bool
	// Problems holds the error messages. Terraform leaves out those with sensitive values.
	Problems []string
}
