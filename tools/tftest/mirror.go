package tftest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"
)

// RepositoryRoot returns the top folder of the checkout.
func RepositoryRoot() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// Env returns the environment for running Terraform: the test's own, without the variables that
// steer Terraform, announce a CI system or lead to AWS, and with a mirror that holds only our provider.
func Env(t testing.TB) []string {
	t.Helper()
	cliConfig, err := buildMirror()
	if err != nil {
		t.Fatal(err)
	}
	return append(cleanEnv(), "TF_CLI_CONFIG_FILE="+cliConfig)
}

func cleanEnv() []string {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		prefix, _, _ := strings.Cut(entry, "_")
		return slices.Contains([]string{"TF", "GITHUB", "GITLAB", "AWS"}, prefix)
	})
	return append(env, "CHECKPOINT_DISABLE=1", "AWS_EC2_METADATA_DISABLED=true")
}

// buildMirror returns the path of a CLI configuration file.
var buildMirror = sync.OnceValues(func() (string, error) {
	// One build serves all packages: go build does not link again what is up to date.
	cache := filepath.Join(RepositoryRoot(), ".cache", "test")
	if err := os.MkdirAll(cache, 0o750); err != nil {
		return "", err
	}
	lock := flock.New(filepath.Join(cache, "lock"))
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer func() { _ = lock.Unlock() }()

	name := "terraform-provider-assert"
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	build := exec.Command("go", "build", "-ldflags=-s -w", "-o", filepath.Join(cache, "bin", name), ".")
	build.Dir = RepositoryRoot()
	if out, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building the provider: %w\n%s", err, out)
	}

	for _, host := range registryHosts {
		dir := filepath.Join(ourMirror(), host, "terraformproviderassert", "assert", "0.1.0", runtime.GOOS+"_"+runtime.GOARCH)
		if err := os.CopyFS(dir, os.DirFS(filepath.Join(cache, "bin"))); err != nil {
			return "", err
		}
	}
	cliConfig := filepath.Join(scratch, "terraformrc")
	return cliConfig, os.WriteFile(cliConfig, []byte(mirrorConfig(ourMirror())), 0o600)
})

// registryHosts are those that Terraform and OpenTofu assume in a provider's address.
var registryHosts = []string{"registry.terraform.io", "registry.opentofu.org"}

func ourMirror() string { return filepath.Join(scratch, "mirror") }

// mirrorConfig returns a CLI configuration that installs providers from these folders, and from nowhere else.
func mirrorConfig(mirrors ...string) string {
	var methods strings.Builder
	for _, mirror := range mirrors {
		fmt.Fprintf(&methods, "  filesystem_mirror {\n    path = %q\n  }\n", mirror)
	}
	return "provider_installation {\n" + methods.String() + "}\n"
}
