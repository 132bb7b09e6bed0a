package cli

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/lockfile"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

func TestAccInstallerNeedsNoCacheOfItsOwn(t *testing.T) {
	t.Parallel()
	m := tftest.NewModule(t, map[string]string{"main.tf": tftest.RequiredProviders, "file": ""})
	// Nothing can be made below a file, not even by root.
	installer := &Installer{Cache: filepath.Join(m.Dir, "file", "providers"), Checksums: new(lockfile.Checksums)}
	usersCache := t.TempDir()
	for _, cache := range []string{"", usersCache} {
		workdir := Workdir{Dir: m.Dir, Env: m.Env}.With("TF_DATA_DIR="+t.TempDir(), "TF_PLUGIN_CACHE_DIR="+cache)
		request := InitRequest{CLI: CLI{Path: tftest.Terraform(t).Path}, Workdir: workdir, Args: []string{"init", "-no-color"}}
		request.AllowsVersions = func([]lockfile.Provider) bool { return false }
		if out, err := installer.Init(t.Context(), request); err != nil || out.Failed() {
			t.Fatalf("with the cache %q: %v\n%+v", cache, err, out)
		}
	}

	workdir := Workdir{Dir: m.Dir, Env: m.Env}
	if !installer.hasAllProviders(workdir, usersCache) || installer.hasAllProviders(workdir, t.TempDir()) {
		t.Error("the lock file is misread")
	}
	if !installer.lockFileMatchesCache(usersCache, workdir) {
		t.Error("our checksum of a package is not Terraform's")
	}
	m.Write(lockfile.Name, strings.ReplaceAll(m.Read(lockfile.Name), "h1:", "zh:"))
	if installer.lockFileMatchesCache(usersCache, workdir) {
		t.Error("a lock file without the package's checksum vouches for it")
	}
}

func TestDefaultCacheFollowsTheDataDirectory(t *testing.T) {
	t.Parallel()
	elsewhere := t.TempDir()
	if cache, err := DefaultCache([]string{"TF_DATA_DIR=" + elsewhere}); err != nil || !strings.HasPrefix(cache, elsewhere) {
		t.Errorf("got %s, %v", cache, err)
	}
}

// Each file names a cache of its own, and they are removed in turn.
func TestAccPluginCacheIsTheOneThatTerraformUses(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no HOME to move")
	}
	m := tftest.NewModule(t, map[string]string{"main.tf": ""})
	m.Env = append(m.Env, "TF_CLI_CONFIG_FILE=", "HOME="+m.Dir, "XDG_CONFIG_HOME="+m.Dir+"/xdg")
	files := []string{".tofurc", ".terraformrc", "xdg/opentofu/tofurc", ".terraform.d/a.tfrc.json", "xdg/opentofu/b.tfrc"}
	for _, file := range files {
		content := "# plugin_cache_dir = \"no\"\r\nplugin_cache_dir = \"$HOME/absent-" + filepath.Base(file) + "\"\r\n"
		if strings.HasSuffix(file, ".json") {
			content = `{"plugin_cache_dir": "$HOME/absent-json"}`
		}
		m.Write(file, content)
	}
	cli := CLI{Path: tftest.Terraform(t).Path, OpenTofu: tftest.Terraform(t).OpenTofu}
	for _, file := range files {
		// Terraform complains of a cache that does not exist, and so names it.
		out, cache := m.Want(0, "version"), pluginCache(cli, Workdir{Env: m.Env})
		if cache == "" {
			out.Lacks("absent-")
		} else {
			out.Has(cache + " ")
		}
		if err := os.RemoveAll(filepath.Join(m.Dir, strings.TrimSuffix(file, "/a.tfrc.json"))); err != nil {
			t.Fatal(err)
		}
	}
}

func TestDevOverrides(t *testing.T) {
	t.Parallel()
	for config, want := range map[string]bool{
		"provider_installation {\n dev_overrides {\n \"a/b\" = \"/x\"\n }\n direct {}\n}": true,
		`provider_installation { dev_overrides { "a/b" = "/x" } }`:                        true,
		`{"provider_installation": [{"dev_overrides": {"a/b": "/x"}, "direct": [{}]}]}`:   true,
		`{"provider_installation": {"dev_overrides": {"a/b": "/x"}}}`:                     true,
		"provider_installation {\n/*\n dev_overrides {}\n*/\n direct {}\n}":               false,
	} {
		file := filepath.Join(t.TempDir(), "rc")
		if err := os.WriteFile(file, []byte(config), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := (CLI{}).HasDevOverrides(Workdir{Env: []string{"TERRAFORM_CONFIG=" + file}}); got != want {
			t.Errorf("got %v for %s", got, config)
		}
	}
}
