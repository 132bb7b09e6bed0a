package store

import (
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/graph"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project/roots"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan/compare"
)

// The version of the manifest changes when an older tfassert would apply what a newer one would refuse.
const (
	manifestVersion      = "3"
	firstManifestVersion = "1"
)

// Manifest holds the verdicts of one plan run, and all that apply must know of it.
// It is written once, when the run ends, so there is never half of one.
type Manifest struct {
	FormatVersion string `json:"format_version"`
	// Run is random. It tells the roots that are finished for these plans from those of an earlier plan run.
	Run    string        `json:"run"`
	Rules  roots.Record  `json:"rules"`
	FailOn result.FailOn `json:"fail_on"`
	// Flags are those that followed "--", less the variables that must not be stored.
	Flags []string `json:"flags"`
	// RefreshOnly and Destroy are also set if the flag came from the environment.
	RefreshOnly bool          `json:"refresh_only"`
	Destroy     bool          `json:"destroy"`
	Shard       *result.Shard `json:"shard"`
	// Selection is the digest that all shards of the run have in common.
	Selection  string           `json:"selection"`
	Preflights []result.Finding `json:"preflights"`
	// Review holds the findings that belong to no single root.
	Review result.Review `json:"review"`
	Roots  []Record      `json:"roots"`
}

// HasChanges reports whether any root has a plan to apply.
func (m *Manifest) HasChanges() bool {
	return slices.ContainsFunc(m.Roots, func(record Record) bool { return record.Status == result.Changed })
}

// isOrdered reports whether the roots have distinct names, come only after each other, and form no cycle.
func (m *Manifest) isOrdered() bool {
	after := graph.Graph[string]{}
	for _, record := range m.Roots {
		after[record.Name] = record.After
	}
	for name := range after {
		for _, earlier := range graph.Reach(after.Next, name) {
			if _, isListed := after[earlier]; !isListed || earlier == name {
				return false
			}
		}
	}
	return len(after) == len(m.Roots)
}

// encode writes a nil list as null, since [roots.Record] tells that from an empty one.
func (m *Manifest) encode() ([]byte, error) {
	m.FormatVersion = manifestVersion
	return json.Marshal(m, json.FormatNilSliceAsNull(true), json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
}

// decodeManifest reads any version up to ours. Its errors name the folder.
func decodeManifest(content []byte, folder string) (*Manifest, error) {
	damaged := fmt.Errorf("the list of plans in %s is damaged\nRun tfassert plan again", folder)
	// The version is decoded by itself, so that a newer one is recognised whatever its other fields hold.
	var header struct {
		FormatVersion string `json:"format_version"`
	}
	if json.Unmarshal(content, &header) != nil || header.FormatVersion == "" {
		return nil, damaged
	}
	if !slices.Contains([]string{firstManifestVersion, "2", manifestVersion}, header.FormatVersion) {
		return nil, fmt.Errorf("a newer tfassert made the plans in %s\nApply them with that one, or plan again", folder)
	}

	var stored struct {
		Manifest
		// Version 1 says these once, for all roots.
		RootBlocks bool   `json:"root_blocks"`
		Terraform  string `json:"terraform"`
	}
	m := &stored.Manifest
	if json.Unmarshal(content, &stored) != nil || m.Run == "" || !m.isOrdered() {
		return nil, damaged
	}
	if m.FormatVersion == firstManifestVersion {
		m.Destroy = slices.Contains(m.Flags, "-destroy")
		for i := range m.Roots {
			m.Roots[i].Declared = stored.RootBlocks
			m.Roots[i].Binding.Terraform = stored.Terraform
		}
	}
	return m, nil
}

// Record is what the plan run saves of one root.
type Record struct {
	// The fields of the root's outcome are at the top level of the JSON.
	result.Root
	// Declared is whether the root comes from a root block.
	Declared bool          `json:"declared"`
	After    []string      `json:"after"`
	Review   result.Review `json:"review"`
	Binding  Binding       `json:"binding"`
	// Plan is set for a plan with changes.
	Plan PlanRecord `json:"plan,omitzero"`
}

// Binding says where and with what a plan was made, so that it is applied nowhere else. Terraform alone would apply
// a root's first plan in any other root.
type Binding struct {
	// Dir is absolute. Files is the digest of the .tf files in it.
	Dir   string `json:"dir"`
	Files string `json:"files"`
	// Commit is the one that was checked out, and Tree identifies its files. Both are empty outside git.
	Commit    string `json:"commit,omitempty"`
	Tree      string `json:"tree,omitempty"`
	Workspace string `json:"workspace"`
	// Backend is the digest of backend_config.
	Backend string `json:"backend"`
	// Terraform is the product and its version.
	Terraform string `json:"terraform,omitempty"`
	// Installed is the digest of what init had left in the data directory.
	Installed string `json:"installed,omitempty"`
}

// PlanRecord describes a reviewed plan.
type PlanRecord struct {
	Checksum string `json:"sha256"`
	// LowersGates is set if the review saw, and let pass, a gate that TF_ASSERT_MAX_SEVERITY had lowered.
	LowersGates bool `json:"lowers_gates,omitzero"`
	// MaxSeverity is the value that the variable had for the plan.
	MaxSeverity string `json:"max_severity,omitempty"`
	// Fingerprint and Inputs are set for a root that may be planned again. Version 1 has no fingerprints.
	Fingerprint *compare.Fingerprint `json:"fingerprint,omitempty"`
	Inputs      Inputs               `json:"effect,omitzero"`
	// Files has the digest of each file that the changes read, by its path from the root's folder.
	Files map[string]string `json:"files,omitempty"`
	// Listings covers the files that the changes do not name one by one.
	Listings []Listing `json:"listings,omitempty"`
}

// Listing describes some files below a folder. It has either a Glob or a Pattern.
type Listing struct {
	// Dir is the path from the root's folder.
	Dir string `json:"dir"`
	// Glob is that of a fileset. Pattern is the rest of a path that is only partly known, as pathpattern takes it.
	Glob    string `json:"glob,omitempty"`
	Pattern string `json:"pattern,omitempty"`
	Digest  string `json:"digest"`
}

// Inputs identifies what decides the effect of a plan, but does not show in its JSON.
type Inputs struct {
	// State is the digest of the address of the state.
	State string `json:"state"`
	// Modules maps each installed module's key to the digest of its files. The root's key is empty.
	Modules map[string]string `json:"modules"`
}
