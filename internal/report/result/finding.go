package result

import "github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"

// FindingStatus says what became of a rule on one resource. A pass makes no finding.
type FindingStatus string

// Statuses of a finding.
const (
	Fail    FindingStatus = "fail"
	Unknown FindingStatus = "unknown"
	Waived  FindingStatus = "waived"
)

// Finding is one thing that a review or a preflight has to say. It holds no sensitive value.
type Finding struct {
	Rule     string        `json:"rule"`
	Status   FindingStatus `json:"status"`
	Severity gate.Severity `json:"severity"`
	Address  string        `json:"address,omitempty"`
	// Message is whole sentences, and names the address if there is one.
	Message string `json:"message"`
	// Reason is the waiver's, for a waived finding.
	Reason string `json:"reason,omitempty"`
	// Known is set if the baseline lists the finding. It then stops nothing, but keeps its status, so that a reader
	// of results that does not know this field fails closed.
	Known bool `json:"known,omitzero"`
	// OffBy is how many matches a failed require rule lacks, or has too many. A baseline counts each as a finding.
	OffBy int `json:"-"`
	// Description is the rule's, and says why it exists.
	Description string `json:"description,omitempty"`
	// Labels and URL are the rule's too.
	Labels []string `json:"labels,omitempty"`
	URL    string   `json:"url,omitempty"`
	// Values are those that decided the condition.
	Values []Value `json:"values,omitempty"`
	// Plan names the reviewed input of tfassert review, and Root the root of the other commands.
	Plan string `json:"plan,omitempty"`
	Root string `json:"root,omitempty"`
	// File and Line locate the rule. Built-in rules and those given by flags have none.
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitzero"`
	// ResourceFile and ResourceLine locate the block that declares Address, where that is known.
	// Both files are paths from [Scope.WorkingDir], with forward slashes.
	ResourceFile string `json:"resource_file,omitempty"`
	ResourceLine int    `json:"resource_line,omitzero"`
}

// Value is what a part of a condition came to. Reports show it as "Expression is Value".
type Value struct {
	Expression string `json:"expression"`
	// Value is a literal such as `"dev"`, or words such as `known only after apply`.
	Value string `json:"value"`
}

// FixedFinding is an entry of the baseline that the run no longer found.
type FixedFinding struct {
	Root    string        `json:"root,omitempty"`
	Rule    string        `json:"rule"`
	Address string        `json:"address,omitempty"`
	Status  FindingStatus `json:"status"`
}

// Stops reports whether the finding stops its plan.
func (f Finding) Stops(failOnWarning bool) bool {
	return f.Status != Waived && !f.Known && (f.Severity == gate.Error || failOnWarning)
}
