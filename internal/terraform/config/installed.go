package config

import (
	"path/filepath"

	"github.com/go-json-experiment/json"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/regularfile"
)

// installedModules returns the folder of each module that init has recorded, by its key. A root that calls no module,
// or is not initialised, has none.
func installedModules(dataDir string) map[string]string {
	var manifest struct{ Modules []struct{ Key, Dir string } }
	content, _ := regularfile.Read(filepath.Join(dataDir, "modules", "modules.json"))
	_ = json.Unmarshal(content, &manifest)
	dirs := make(map[string]string, len(manifest.Modules))
	for _, module := range manifest.Modules {
		dirs[module.Key] = module.Dir
	}
	return dirs
}

// InstalledDigests maps the key of the root module, which is empty, and of each module that init has recorded, to the
// [Digest] of its folder as it is now. The digest is empty for a folder that cannot be read.
func InstalledDigests(dir, dataDir string) map[string]string {
	dirs := installedModules(fromDir(dir, dataDir))
	dirs[""] = "."
	digests := make(map[string]string, len(dirs))
	for key, moduleDir := range dirs {
		digests[key], _ = Digest(fromDir(dir, moduleDir))
	}
	return digests
}
