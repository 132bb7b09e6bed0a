package result

// Listing is what tfassert roots has to say.
type Listing struct {
	// Roots holds each root after those that it depends on.
	Roots []ListedRoot `json:"roots"`
	Scope
	Findings []Finding `json:"findings"`
	Hints    []Hint    `json:"hints"`
}

// Hint says what some roots lack, and how to give it.
type Hint struct {
	// Cause is workspaces, backend, variables, terragrunt or order.
	Cause string `json:"cause"`
	// Message is whole sentences.
	Message string `json:"message"`
	// Roots names them all, or the folders that would be roots.
	Roots []string `json:"roots"`
	// Block is a root block for the first of them, or "".
	Block string `json:"block,omitempty"`
}

// ListedRoot is a selected root.
type ListedRoot struct {
	Name      string   `json:"name"`
	Path      string   `json:"path"`
	Workspace string   `json:"workspace"`
	VarFiles  []string `json:"var_files"`
	// Group counts from 1. Roots of different groups do not depend on each other, so each group can have a job.
	Group int `json:"group"`
	// DependsOn names the selected roots that come first.
	DependsOn []string `json:"depends_on"`
	// Reasons are phrases that say why it is selected.
	Reasons []string `json:"reasons"`
	// UnevaluatedReads holds each data source of which it is not known which state it reads.
	UnevaluatedReads []string `json:"unevaluated_reads,omitempty"`
	// Problem is the first thing in its files that could not be read.
	Problem string `json:"problem,omitempty"`
	// StateUnevaluated is whether it is not known where the root's own state is.
	StateUnevaluated bool `json:"state_unevaluated,omitzero"`
}
