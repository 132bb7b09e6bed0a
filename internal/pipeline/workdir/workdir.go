// Package workdir runs init, plan, show and apply in one root, and guards that root's state.
package workdir

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/store"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
)

// Spec describes a root.
type Spec struct {
	// ID is the root's name in a form that every file system takes, and Path its folder as reports show it.
	ID, Path string
	CLI      cli.CLI
	// Place has an absolute directory, and the root's whole environment.
	Place cli.Place
	// Workspace is the one that the root declares, which need not exist yet.
	Workspace string
	// VarFiles holds a -var-file flag for each of the root's files.
	VarFiles cli.Flags
	// BackendConfig is given to init. BackendSettings adds what the backend block and the environment say.
	BackendConfig, BackendSettings map[string]string
	// SharesDir is whether another root has the same folder.
	SharesDir bool
	// OwnsDataDir is whether the data directory is this root's alone, and not one that the user initialises too.
	OwnsDataDir bool
	Module      Module
}

// Module is what a root's files say of how Terraform must be run.
type Module struct {
	// Backend is the type of its backend, "cloud", or empty.
	Backend string
	// HasDependencies is whether it has a backend, a module call or a provider to install.
	HasDependencies bool
	// EvaluatesEarly is whether OpenTofu needs variables to reach its state, or to open a plan.
	EvaluatesEarly bool
	// HasEphemeralVariables is whether it has variables that a saved plan does not keep.
	HasEphemeralVariables bool
}

// Observer follows the work on a root. What is written to it is for the log alone, and may hold secrets.
type Observer interface {
	io.Writer
	Phase(name string)
	ResourceStarted(address, action string)
	ResourceEnded(address string)
}

// Workdir is one root at work. It is not safe for concurrent use.
type Workdir struct {
	Spec
	run      *Run
	slot     store.Slot
	observer Observer

	// version is that of the program which made the last plan.
	version string
	// initialised is whether this run has run init, and initIsDue whether it must.
	initialised, initIsDue bool
	// adopted is whether the root carries on from a plan that an earlier run saved.
	adopted bool
	// adoptedFirstDigest is whether that run identified the state by a [backend.Record.FirstDigest].
	adoptedFirstDigest bool
}

// EffectiveWorkspace returns the workspace that commands run in.
func (w *Workdir) EffectiveWorkspace() string {
	return cmp.Or(w.Place.SelectedWorkspace(w.OwnsDataDir), "default")
}

// variables returns the plan's variables, for a command that needs only a few of them.
// A file that only the planning job had is left out.
func (w *Workdir) variables() cli.Flags {
	// A mistake in these has stopped the run before any root started.
	fromEnv, _ := cli.EnvFlags(w.Place, "plan")
	all := slices.Concat(fromEnv.Variables(), w.VarFiles, w.run.PlanFlags.Variables())
	return slices.DeleteFunc(all, func(flag string) bool {
		file, isFile := strings.CutPrefix(flag, "-var-file=")
		return isFile && !exists(w.Place.Path(file))
	})
}

// follow passes the progress of resources on to the observer.
func (w *Workdir) follow(event cli.Event) {
	address := event.Hook.Resource.Address
	switch event.Type {
	case cli.ApplyStart:
		doing := map[string]string{"create": "creating", "read": "reading", "update": "updating", "replace": "replacing", "delete": "deleting"}
		if action, isText := event.Hook.Action.(string); isText && doing[action] != "" {
			w.observer.ResourceStarted(address, doing[action])
		}
	case cli.RefreshStart:
		w.observer.ResourceStarted(address, "refreshing")
	case cli.ApplyComplete, cli.ApplyErrored, cli.RefreshComplete:
		w.observer.ResourceEnded(address)
	}
}

func (w *Workdir) log(text string) {
	if text != "" {
		_, _ = io.WriteString(w.observer, strings.TrimSuffix(text, "\n")+"\n")
	}
}

// shown returns the path of a file as a message gives it: from the current directory, if it is below that or the root.
func (w *Workdir) shown(file string) string {
	current, _ := os.Getwd()
	if relative, err := filepath.Rel(w.Place.Dir, file); err == nil && filepath.IsLocal(relative) {
		file = filepath.Join(w.Path, relative)
	} else if relative, err := filepath.Rel(current, file); err == nil && filepath.IsLocal(relative) {
		file = relative
	}
	return filepath.ToSlash(file)
}

// digest identifies strings, and slices and maps of them. Manifests hold its results, so it must not change.
func digest(values ...any) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", values)))
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}
