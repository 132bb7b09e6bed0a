package cli

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	hcl1 "github.com/hashicorp/hcl"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/regularfile"
)

// cliConfig is what we need of the user's CLI configuration, which both products still read as HCL 1.
type cliConfig struct {
	PluginCacheDir       string           `hcl:"plugin_cache_dir"`
	ProviderInstallation []map[string]any `hcl:"provider_installation"`
}

// readCLIConfig merges the files as Terraform does. One that is missing or broken is Terraform's to report.
func readCLIConfig(c CLI, workdir Workdir) cliConfig {
	var merged cliConfig
	for _, file := range cliConfigFiles(c, workdir) {
		var config cliConfig
		content, _ := regularfile.Read(file)
		_ = hcl1.Unmarshal(content, &config)
		merged.PluginCacheDir = cmp.Or(merged.PluginCacheDir, config.PluginCacheDir)
		merged.ProviderInstallation = append(merged.ProviderInstallation, config.ProviderInstallation...)
	}
	return merged
}

// cliConfigFiles returns the main file, and then those of the configuration directory.
func cliConfigFiles(c CLI, workdir Workdir) []string {
	if file := cmp.Or(workdir.Getenv("TF_CLI_CONFIG_FILE"), workdir.Getenv("TERRAFORM_CONFIG")); file != "" {
		return []string{workdir.Path(file)}
	}
	home, xdg := workdir.Getenv("HOME"), workdir.Getenv("XDG_CONFIG_HOME")
	tofurc, terraformrc, dir := ".tofurc", ".terraformrc", ".terraform.d"
	if runtime.GOOS == "windows" {
		home, xdg = workdir.Getenv("APPDATA"), ""
		tofurc, terraformrc, dir = "tofu.rc", "terraform.rc", "terraform.d"
	}
	mainFiles, dirs := []string{filepath.Join(home, terraformrc)}, []string{filepath.Join(home, dir)}
	if c.OpenTofu {
		mainFiles = []string{filepath.Join(home, tofurc), mainFiles[0]}
		if xdg != "" {
			mainFiles = append(mainFiles, filepath.Join(xdg, "opentofu", "tofurc"))
			dirs = append(dirs, filepath.Join(xdg, "opentofu"))
		}
	}

	files, dir := []string{firstExisting(mainFiles)}, firstExisting(dirs)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if name := entry.Name(); filepath.Ext(strings.TrimSuffix(name, ".json")) == ".tfrc" {
			files = append(files, filepath.Join(dir, name))
		}
	}
	return files
}

func firstExisting(paths []string) string {
	for _, path := range paths {
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return ""
}

// pluginCache returns the user's own cache of providers, or "".
func pluginCache(c CLI, workdir Workdir) string {
	dir := workdir.Getenv("TF_PLUGIN_CACHE_DIR")
	if dir == "" {
		dir = os.Expand(readCLIConfig(c, workdir).PluginCacheDir, workdir.Getenv)
	}
	if dir == "" {
		return ""
	}
	return workdir.Path(dir)
}

// unconditionalMirrors returns the absolute paths of the filesystem mirrors that may serve any provider.
func (c cliConfig) unconditionalMirrors() (paths []string) {
	for _, methods := range c.ProviderInstallation {
		mirrors, _ := methods["filesystem_mirror"].([]map[string]any)
		for _, mirror := range mirrors {
			if path, _ := mirror["path"].(string); len(mirror) == 1 && filepath.IsAbs(path) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}
