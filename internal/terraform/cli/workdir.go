package cli

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/process"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/regularfile"
)

// Workdir is the folder in which a command runs, with its environment.
type Workdir struct {
	Dir string
	// Env is the whole environment, in which a later entry wins. Nil inherits ours.
	Env []string
	// Claim, unless nil, is an empty file that each command keeps open, as its stdin, until it ends.
	Claim *os.File
}

func (w Workdir) environment() []string {
	if w.Env == nil {
		return os.Environ()
	}
	return w.Env
}

// With returns a copy with further entries in its environment.
func (w Workdir) With(entries ...string) Workdir {
	w.Env = slices.Concat(w.environment(), entries)
	return w
}

// WithDefault returns a copy with the variable set, unless it has a value already.
func (w Workdir) WithDefault(name, value string) Workdir {
	if w.Getenv(name) != "" {
		return w
	}
	return w.With(name + "=" + value)
}

// Getenv returns the value that a command would see.
func (w Workdir) Getenv(name string) string {
	return process.Getenv(w.environment(), name)
}

// Path returns the file that a command would find under that name.
func (w Workdir) Path(name string) string {
	return hclfile.PathFrom(w.Dir, name)
}

// DataDir is where init keeps its work, as a command would name it.
func (w Workdir) DataDir() string {
	return cmp.Or(w.Getenv("TF_DATA_DIR"), ".terraform")
}

// DataPath returns the path of the data directory, or of what it holds under those names.
func (w Workdir) DataPath(names ...string) string {
	return filepath.Join(w.Path(w.DataDir()), filepath.Join(names...))
}

// BackendRecord is the file in which init notes the backend and its settings.
func (w Workdir) BackendRecord() string {
	return w.DataPath("terraform.tfstate")
}

// SelectedWorkspace returns the workspace that TF_WORKSPACE or "workspace select" has chosen, or "".
// Only the variable counts if the data directory is ours alone.
func (w Workdir) SelectedWorkspace(ownsDataDir bool) string {
	if name := w.Getenv("TF_WORKSPACE"); name != "" || ownsDataDir {
		return name
	}
	name, _ := regularfile.Read(w.DataPath("environment"))
	return strings.TrimSpace(string(name))
}
