package workdir

import (
	"fmt"
	"os"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/private"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/backend"
)

// backendRecord returns what the last init has noted of the root's backend.
func (w *Workdir) backendRecord() backend.Record {
	return backend.ReadRecord(w.Place.BackendRecord(), w.Module.Backend)
}

// stateDigest identifies the state that the initialised root uses.
func (w *Workdir) stateDigest() string {
	config := backend.Config{
		Type: w.Module.Backend, Settings: w.backendRecord().Settings(),
		Workspace: w.EffectiveWorkspace(), Getenv: w.Place.Getenv,
	}
	return config.Digest()
}

// firstStateDigest is [Workdir.stateDigest] in the first form that manifests have held.
func (w *Workdir) firstStateDigest() string {
	return w.backendRecord().FirstDigest(w.EffectiveWorkspace())
}

// A first init moves terraform.tfstate to the backend, and empties it. It does so even if a local backend names that
// very file in another way, such as "./terraform.tfstate", which leaves the state only in the backup.

// localStateMark is there from before such an init until the state is safe, so that it outlasts a kill.
func (w *Workdir) localStateMark() string {
	return w.Place.DataPath("tfassert-had-state")
}

func (w *Workdir) hasLocalState() bool {
	info, err := os.Stat(w.Place.Path(backend.DefaultFile))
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
	file := w.Place.Path(backend.DefaultFile)
	local := backend.Config{Settings: backend.ReadRecord(w.Place.BackendRecord(), "local").Settings(), Workspace: "default"}
	if !w.hasLocalState() && sameFile(file, w.Place.Path(local.Identity().LocalFile())) {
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
