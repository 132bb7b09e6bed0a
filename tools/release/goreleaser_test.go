//go:build release

package release

import (
	"cmp"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

var allPlatforms = flag.Bool("all-platforms", false, "cross-compile every platform of the release, which takes minutes")

// snapshot is a release that was not published.
type snapshot struct {
	dist      string
	version   string
	platforms []string // as OS_ARCH
	uploads   []string // what GoReleaser would attach to the release
}

// settings is the part of the project's GoReleaser file that a snapshot does not put to the test.
type settings struct {
	Signs   []any
	Release struct {
		ExtraFiles []struct {
			Glob         string
			NameTemplate string `yaml:"name_template"`
		} `yaml:"extra_files"`
	}
}

// A second step would spoil a signature only now and then, which one snapshot seldom shows.
func TestOneStepSignsEverything(t *testing.T) {
	t.Parallel()
	if steps := len(readConfig[settings](t).Signs); steps != 1 {
		t.Errorf("want 1 signing step, got %d", steps)
	}
}

func readConfig[T any](t *testing.T) T {
	t.Helper()
	var config T
	if err := yaml.Unmarshal(readFile(t, filepath.Join(tftest.RepositoryRoot(), ".goreleaser.yml")), &config); err != nil {
		t.Fatal(err)
	}
	return config
}

// makeSnapshot runs the project's GoReleaser file with a throwaway key. It changes the output folder and,
// without -all-platforms, builds only for this machine.
func makeSnapshot(t *testing.T, u *user) snapshot {
	t.Helper()
	s := snapshot{dist: filepath.Join(u.home, "dist"), platforms: []string{runtime.GOOS + "_" + runtime.GOARCH}}
	config := readConfig[map[string]any](t)
	config["dist"] = s.dist
	if *allPlatforms {
		s.platforms = []string{"darwin_amd64", "darwin_arm64", "linux_amd64", "linux_arm64", "windows_amd64", "windows_arm64"}
	} else {
		for _, build := range config["builds"].([]any) {
			build := build.(map[string]any)
			build["goos"], build["goarch"] = []string{runtime.GOOS}, []string{runtime.GOARCH}
		}
	}
	content, err := yaml.Marshal(config)
	if err != nil {
		t.Fatal(err)
	}
	configFile := filepath.Join(u.home, "goreleaser.yml")
	writeFile(t, configFile, string(content))

	makeKey(t, u)
	u.run(t, 0, tftest.RepositoryRoot(), "goreleaser", "release", "--snapshot", "--timeout=2h", "--config", configFile)

	var metadata struct{ Version string }
	readJSON(t, filepath.Join(s.dist, "metadata.json"), &metadata)
	s.version = metadata.Version
	var artifacts []struct{ Name, Type string }
	readJSON(t, filepath.Join(s.dist, "artifacts.json"), &artifacts)
	for _, artifact := range artifacts {
		if artifact.Type != "Binary" && artifact.Type != "Metadata" {
			s.uploads = append(s.uploads, artifact.Name)
		}
	}
	s.uploads = append(s.uploads, extraFiles(t, s)...)
	return s
}

// extraFiles returns the published names of the files that GoReleaser looks for only when it uploads, and checks that they exist.
func extraFiles(t *testing.T, s snapshot) []string {
	t.Helper()
	expand := strings.NewReplacer("{{ .ProjectName }}", "terraform-provider-assert", "{{ .Version }}", s.version).Replace
	var names []string
	for _, file := range readConfig[settings](t).Release.ExtraFiles {
		path := filepath.Join(tftest.RepositoryRoot(), expand(file.Glob))
		if name, built := strings.CutPrefix(expand(file.Glob), "dist/"); built {
			path = filepath.Join(s.dist, name)
		}
		if _, err := os.Stat(path); err != nil {
			t.Error(err)
		}
		names = append(names, cmp.Or(expand(file.NameTemplate), filepath.Base(path)))
	}
	return names
}

func makeKey(t *testing.T, u *user) {
	t.Helper()
	home, err := os.MkdirTemp("", "gpg") //nolint:usetesting // The agent's socket lies here, and its path must be short.
	if err != nil {
		t.Fatal(err)
	}
	u.env = append(u.env, "GNUPGHOME="+home, "GPG_FINGERPRINT=throwaway")
	t.Cleanup(func() {
		u.run(t, 0, home, "gpgconf", "--kill", "gpg-agent")
		_ = os.RemoveAll(home)
	})
	u.run(t, 0, home, "gpg", "--batch", "--passphrase=", "--quick-generate-key", "throwaway", "rsa2048", "sign", "1d")
}

func readJSON(t *testing.T, path string, into any) {
	t.Helper()
	if err := json.Unmarshal(readFile(t, path), into); err != nil {
		t.Fatal(err)
	}
}
