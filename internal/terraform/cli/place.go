package cli

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Place is where a command runs.
type Place struct {
	Dir string
	// Env is the whole environment, in which a later entry wins. Nil inherits ours.
	Env []string
}

func (p Place) environment() []string {
	if p.Env == nil {
		return os.Environ()
	}
	return p.Env
}

// With returns the place with further entries in its environment.
func (p Place) With(entries ...string) Place {
	p.Env = slices.Concat(p.environment(), entries)
	return p
}

// WithDefault returns the place with the variable set, unless it has a value already.
func (p Place) WithDefault(name, value string) Place {
	if p.Getenv(name) != "" {
		return p
	}
	return p.With(name + "=" + value)
}

// Getenv returns the value that a command would see.
func (p Place) Getenv(name string) string {
	for _, entry := range slices.Backward(p.environment()) {
		if key, value, _ := strings.Cut(entry, "="); key == name || runtime.GOOS == "windows" && strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

// Path returns the file that a command would find under that name.
func (p Place) Path(name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(p.Dir, name)
}

// DataDir is where init keeps its work, as a command would name it.
func (p Place) DataDir() string {
	return cmp.Or(p.Getenv("TF_DATA_DIR"), ".terraform")
}

// DataPath returns the path of the data directory, or of what it holds under those names.
func (p Place) DataPath(names ...string) string {
	return filepath.Join(p.Path(p.DataDir()), filepath.Join(names...))
}

// BackendRecord is the file in which init notes the backend and its settings.
func (p Place) BackendRecord() string {
	return p.DataPath("terraform.tfstate")
}

// SelectedWorkspace returns the workspace that TF_WORKSPACE or "workspace select" has chosen, or "".
// Only the variable counts if the data directory is ours alone.
func (p Place) SelectedWorkspace(ownsDataDir bool) string {
	if name := p.Getenv("TF_WORKSPACE"); name != "" || ownsDataDir {
		return name
	}
	name, _ := os.ReadFile(p.DataPath("environment"))
	return strings.TrimSpace(string(name))
}
