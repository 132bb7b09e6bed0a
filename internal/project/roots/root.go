// Package roots gives each root module one identity, and selects, orders and shares out the roots of a run.
//
// The current directory and the arguments only select roots. They never change what a root is, or what applies to it.
// Nothing here starts Terraform, except to ask which product it is.
package roots

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/rules"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
)

// Root is one root module with one state.
type Root struct {
	// Name is that of the root block or, if there is none, the path from the top of the project.
	Name string
	// ID is the name in a form that every file system takes.
	ID string
	// Path is the folder as reports show it, from the current directory.
	Path string
	// Settings has absolute paths, and a canonical Dir.
	project.Settings
	Policy rules.Policy

	// Place has the folder, and the whole environment of the root's commands.
	Place cli.Place
	// Tree is the root module with its local modules, as the program that runs in it reads them.
	// It is nil for a recalled root that is no longer declared.
	Tree *config.Tree
	// NeedsOpenTofu is whether Terraform must not run in the root.
	NeedsOpenTofu bool
	// BackendSettings holds those of the backend block, evaluated, and those that init is given. It may hold secrets.
	BackendSettings map[string]string
	// Reads holds the remote states that the root reads.
	Reads []StateRead
	// InitFlags come from the environment.
	InitFlags cli.Flags
	// OwnsDataDir is whether the data directory is ours alone, and not one that the user initialises too.
	OwnsDataDir bool
	// SharesDir is whether another root has the same folder.
	SharesDir bool

	// After holds the roots of the run that must succeed first.
	After []*Root
	// Reasons says why the root is in the run.
	Reasons []string

	// declaration is nil for an undeclared root.
	declaration *project.Root
	// files are those that govern the root.
	files []*project.File
	// upstream holds the roots that it depends on, in the run or not.
	upstream []*Root
	product  config.Product
	// planFlags holds all flags of a plan, in the order in which Terraform takes them.
	planFlags  cli.Flags
	evaluation *config.Evaluation
	state      stateAddress
	// stateIdentity is equal for two roots that use one state. It is empty if there is none to use.
	stateIdentity string
	// unusable says why Terraform cannot run in the root. That matters only if the root is selected.
	unusable error
}

// IsDeclared reports whether a root block declares the root.
func (r *Root) IsDeclared() bool {
	return r.declaration != nil
}

// DataDir returns the absolute path of the root's data directory.
func (r *Root) DataDir() string {
	return r.Place.DataPath()
}

// VarFileFlags gives Terraform the root's variable files.
func (r *Root) VarFileFlags() (flags cli.Flags) {
	for _, file := range r.VarFiles {
		flags = append(flags, "-var-file="+file)
	}
	return flags
}

// EffectiveWorkspace returns the workspace that Terraform would use.
func (r *Root) EffectiveWorkspace() string {
	return cmp.Or(r.Place.SelectedWorkspace(r.OwnsDataDir), "default")
}

var unsafeInFileName = regexp.MustCompile(`[^A-Za-z0-9]+`)

// idOf must not change, since saved plans and data directories are found by it.
func idOf(name string) string {
	return strings.TrimLeft(fmt.Sprintf("%.40s-%.12s", unsafeInFileName.ReplaceAllString(name, "-"), digest(name)), "-")
}

// digest identifies strings, and slices and maps of them.
func digest(values ...any) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", values)))
}

// Names returns the name of each root.
func Names(roots []*Root) []string {
	names := make([]string, len(roots))
	for i, root := range roots {
		names[i] = root.Name
	}
	return names
}

func (r *Root) addFiles(files []*project.File) {
	for _, file := range files {
		if !slices.Contains(r.files, file) {
			r.files = append(r.files, file)
		}
	}
}
