package workdir

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/private"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
)

// defaultState is where a root without a backend keeps its state.
const defaultState = "terraform.tfstate"

// stateDigest identifies the state that the initialised root uses, alike in every checkout and with any credentials.
func (w *Workdir) stateDigest() string {
	settings, workspace := w.Place.InitialisedBackend(w.Module.Backend), w.EffectiveWorkspace()
	if w.Module.Backend == "" || w.Module.Backend == "local" {
		return digest(filepath.ToSlash(localState(workspace, settings)))
	}
	// These backends' names are global, so the other settings only say how to get there.
	locating := map[string][]string{
		"s3":      {"bucket", "key", "workspace_key_prefix", "endpoint", "endpoints"},
		"azurerm": {"storage_account_name", "container_name", "key"},
		"gcs":     {"bucket", "prefix"},
	}[w.Module.Backend]
	maps.DeleteFunc(settings, func(name, _ string) bool {
		return cli.IsCredential(name) || locating != nil && !slices.Contains(locating, name)
	})
	return digest(fmt.Sprintf("%s %q %q map[]", w.Module.Backend, workspace, settings))
}

// localState returns the file of a local backend, as the root's folder sees it.
func localState(workspace string, settings map[string]string) string {
	if workspace == "default" {
		return filepath.Clean(cmp.Or(settings["path"], defaultState))
	}
	return filepath.Join(cmp.Or(settings["workspace_dir"], "terraform.tfstate.d"), workspace, defaultState)
}

// A first init moves terraform.tfstate to the backend, and empties it. It does so even if a local backend names that
// very file in another way, such as "./terraform.tfstate", which leaves the state only in the backup.

// localStateMark is there from before such an init until the state is safe, so that it outlasts a kill.
func (w *Workdir) localStateMark() string {
	return w.Place.DataPath("tfassert-had-state")
}

func (w *Workdir) hasLocalState() bool {
	info, err := os.Stat(w.Place.Path(defaultState))
	return err == nil && info.Size() > 0
}

// markLocalState is called before an init.
func (w *Workdir) markLocalState() error {
	if w.Module.Backend != "local" || !w.hasLocalState() {
		return nil
	}
	return private.WriteFile(w.localStateMark(), nil)
}

// restoreLocalState puts back a state that our init has emptied, in this run or in one that was killed.
func (w *Workdir) restoreLocalState() error {
	if !exists(w.localStateMark()) {
		return nil
	}
	file := w.Place.Path(defaultState)
	if !w.hasLocalState() && sameFile(file, w.Place.Path(localState("default", w.Place.InitialisedBackend("local")))) {
		state, err := os.ReadFile(file + ".backup")
		if err == nil {
			err = os.WriteFile(file, state, 0o600)
		}
		if err != nil {
			return fmt.Errorf("init has emptied %s, and it could not be restored (%w). Copy %[1]s.backup over it before the next plan", file, err)
		}
	}
	return os.Remove(w.localStateMark())
}

func sameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}
