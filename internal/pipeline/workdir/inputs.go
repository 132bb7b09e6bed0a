package workdir

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/store"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
)

// Inputs identifies the state and the code of an initialised root. Equal changes do not make two plans equal:
// they do not show what a value that is "known after apply" is computed from.
func (w *Workdir) Inputs() store.Inputs {
	state := w.stateDigest()
	if w.adoptedFirstDigest {
		state = w.firstStateDigest()
	}
	return store.Inputs{State: state, Modules: config.InstalledDigests(w.Place.Dir, w.Place.DataDir())}
}

type installedModule struct{ Key, Source, Version, Dir string }

func (w *Workdir) installedModules() []installedModule {
	var installed struct{ Modules []installedModule }
	// A root that calls no module has no such file.
	content, _ := os.ReadFile(w.Place.DataPath("modules", "modules.json"))
	_ = json.Unmarshal(content, &installed)
	return installed.Modules
}

// installedDigest identifies the backend, modules and providers that init has left in the data directory.
func (w *Workdir) installedDigest(state string) string {
	// Each provider is a folder HOST/NAMESPACE/TYPE/VERSION/PLATFORM, or a link to one in a cache that may be gone.
	providers, _ := fs.Glob(os.DirFS(w.Place.DataPath()), "providers/*/*/*/*/*/*")
	modules := map[string]installedModule{}
	for _, module := range w.installedModules() {
		if exists(w.Place.Path(module.Dir)) {
			modules[module.Key] = module
		}
	}
	return digest(providers, modules, fmt.Sprint(exists(w.Place.BackendRecord())), state)
}
