package result

// Listing is what tfassert roots has to say.
type Listing struct {
	// Roots holds each root after those that it depends on.
	Roots []ListedRoot `json:"roots"`
	Scope
	Findings []Finding `json:"findings"`
}

// ListedRoot is a selected root.
type ListedRoot struct {
	Name string `json:"name"`
	Path string `json:"path"`
	// DependsOn names the selected roots that come first.
	DependsOn []string `json:"depends_on"`
	// Reasons are phrases that say why it is selected.
	Reasons []string `json:"reasons"`
	// UnevaluatedReads holds each terraform_remote_state of which it is not known which state it reads.
	UnevaluatedReads []string `json:"unevaluated_reads,omitempty"`
	// Problem is the first thing in its files that could not be read.
	Problem string `json:"problem,omitempty"`
	// StateUnevaluated is whether it is not known where the root's own state is.
	StateUnevaluated bool `json:"state_unevaluated,omitzero"`
}
