package tftest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/gofrs/flock"
)

// Provider is one of HashiCorp's providers, as conda-forge builds it.
type Provider struct{ Name, Version string }

// The real providers that tests use. A plan with AWS takes seconds and most of a gigabyte, so batch its cases.
var (
	AWS      = Provider{"aws", "6.46.0"}
	Random   = Provider{"random", "3.9.0"}
	TLS      = Provider{"tls", "4.3.0"}
	Local    = Provider{"local", "2.9.0"}
	External = Provider{"external", "2.4.0"}
)

// UseProviders lets the module install these providers, beside ours.
func (m *Module) UseProviders(providers ...Provider) {
	m.t.Helper()
	m.Env = append(m.Env, ProvidersEnv(m.t, providers...))
}

// ProvidersEnv returns an entry for the environment, after those of [Env], with which init finds these providers and ours.
// They have their usual addresses, such as "hashicorp/aws", in both products, and are linked, never copied.
// A plugin cache would copy them, so do not set one.
func ProvidersEnv(t testing.TB, providers ...Provider) string {
	t.Helper()
	Env(t)
	mirror := t.TempDir()
	for _, provider := range providers {
		path := filepath.Join("hashicorp", provider.Name, provider.Version, runtime.GOOS+"_"+runtime.GOARCH)
		installed := filepath.Join(condaPackage(t, "terraform-provider-"+provider.Name, provider.Version), "plugins", registryHosts[0], path)
		for _, host := range registryHosts {
			link := filepath.Join(mirror, host, path)
			check(t, os.MkdirAll(filepath.Dir(link), 0o750))
			check(t, os.Symlink(installed, link))
		}
	}
	cliConfig := filepath.Join(mirror, "terraformrc")
	check(t, os.WriteFile(cliConfig, []byte(mirrorConfig(ourMirror(), mirror)), 0o600))
	return "TF_CLI_CONFIG_FILE=" + cliConfig
}

// condaPackage returns the folder of a package from conda-forge, which it installs if need be.
func condaPackage(t testing.TB, name, version string) string {
	t.Helper()
	tools := filepath.Join(RepositoryRoot(), ".cache", "tools")
	prefix := filepath.Join(tools, name+"-"+version)
	if _, err := os.Stat(filepath.Join(prefix, ".complete")); err == nil {
		return prefix
	}
	if _, err := exec.LookPath("micromamba"); err != nil || runtime.GOOS == "windows" {
		Missing(t, fmt.Sprintf("%s %s comes from conda-forge, which takes micromamba and a POSIX shell", name, version))
	}
	// The tests of several packages run at once.
	check(t, os.MkdirAll(tools, 0o750))
	lock := flock.New(filepath.Join(tools, "lock"))
	check(t, lock.Lock())
	defer func() { _ = lock.Close() }()
	if out, err := exec.Command(filepath.Join(RepositoryRoot(), "scripts", "tool.sh"), name+"="+version).CombinedOutput(); err != nil {
		Missing(t, fmt.Sprintf("%s %s cannot be installed: %v\n%s", name, version, err, strings.TrimSpace(string(out))))
	}
	return prefix
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
