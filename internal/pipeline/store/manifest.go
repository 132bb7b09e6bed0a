package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/private"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project/roots"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// The version of the manifest changes when an older tfassert would apply what a newer one would refuse.
const (
	manifestVersion      = "2"
	firstManifestVersion = "1"
)

// Manifest holds the verdicts of one plan run, and all that apply must know of it.
// It is written once, when the run ends, so there is never half of one.
type Manifest struct {
	FormatVersion string `json:"format_version"`
	// Run is random. It tells this run's marks from those that an earlier one left.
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
	// Review holds what was found of the whole run, and of no one root.
	Review result.Review `json:"review"`
	Roots  []Record      `json:"roots"`
}

// Record is what the plan run made of one root.
type Record struct {
	result.Root
	// Declared is whether the root comes from a root block.
	Declared bool          `json:"declared"`
	After    []string      `json:"after"`
	Review   result.Review `json:"review"`
	Binding  Binding       `json:"binding"`
	// Plan is set for a plan with changes.
	Plan PlanRecord `json:"plan,omitzero"`
}

// Binding is where, and with what, a plan was made. Terraform itself would apply a root's first plan in any other root.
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
	LowersGates bool `json:"lowers_gates,omitempty"`
	// MaxSeverity is the value that the variable had for the plan.
	MaxSeverity string `json:"max_severity,omitempty"`
	// Fingerprint and Inputs are set for a root that may be planned again. A manifest of version 1 has no fingerprints.
	Fingerprint *plan.Fingerprint `json:"fingerprint,omitempty"`
	Inputs      Inputs            `json:"effect,omitzero"`
	// Files has the digest of each file that the changes read, by its path from the root's folder.
	Files map[string]string `json:"files,omitempty"`
}

// Inputs identifies what decides the effect of a plan, but does not show in its JSON.
type Inputs struct {
	// State is the digest of the address of the state.
	State string `json:"state"`
	// Modules maps each installed module's key to the digest of its files. The root's key is empty.
	Modules map[string]string `json:"modules"`
}

// WriteManifest makes the plans in the folder fit to be applied.
func (f *Folder) WriteManifest(m *Manifest) error {
	m.FormatVersion = manifestVersion
	content, err := json.Marshal(m)
	if err == nil {
		err = private.WriteFile(f.manifestFile(), content)
	}
	if err != nil {
		return fmt.Errorf("the plans cannot be applied, because their verdicts were not saved: %w", err)
	}
	return nil
}

// ReadManifest returns what the last plan run saved.
func (f *Folder) ReadManifest() (*Manifest, error) {
	content, err := os.ReadFile(f.manifestFile())
	if errors.Is(err, os.ErrNotExist) {
		return nil, errNoPlans(f.name)
	}
	if err != nil {
		return nil, err
	}
	var stored struct {
		Manifest
		// Version 1 says these once, for all roots.
		RootBlocks bool   `json:"root_blocks"`
		Terraform  string `json:"terraform"`
	}
	// A value of the wrong type does not end the decoding, so a newer version is still recognised.
	err = json.Unmarshal(content, &stored)
	m := &stored.Manifest
	switch {
	case !slices.Contains([]string{"", firstManifestVersion, manifestVersion}, m.FormatVersion):
		return nil, fmt.Errorf("a newer tfassert made the plans in %s\nApply them with that one, or plan again", f.name)
	case err != nil || m.FormatVersion == "" || m.Run == "" || !m.isOrdered():
		return nil, fmt.Errorf("the list of plans in %s is damaged\nRun tfassert plan again", f.name)
	case m.FormatVersion == firstManifestVersion:
		m.Destroy = slices.Contains(m.Flags, "-destroy")
		for i := range m.Roots {
			m.Roots[i].Declared = stored.RootBlocks
			m.Roots[i].Binding.Terraform = stored.Terraform
		}
	}
	return m, nil
}

// isOrdered reports whether the roots are distinct, and each can be reached in the order that they give.
func (m *Manifest) isOrdered() bool {
	var reached []string
	awaited, later := map[string]int{}, map[string][]string{}
	for _, record := range m.Roots {
		awaited[record.Name] = len(record.After)
		if len(record.After) == 0 {
			reached = append(reached, record.Name)
		}
		for _, upstream := range record.After {
			later[upstream] = append(later[upstream], record.Name)
		}
	}
	for i := 0; i < len(reached); i++ {
		for _, name := range later[reached[i]] {
			if awaited[name]--; awaited[name] == 0 {
				reached = append(reached, name)
			}
		}
	}
	return len(awaited) == len(m.Roots) && len(reached) == len(m.Roots)
}

// HasChanges reports whether any root has a plan to apply.
func (m *Manifest) HasChanges() bool {
	return slices.ContainsFunc(m.Roots, func(record Record) bool { return record.Status == result.Changed })
}
