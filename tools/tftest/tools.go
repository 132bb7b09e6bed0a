package tftest

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"sync"
	"testing"

	"github.com/hashicorp/go-version"
)

// Tool returns the path of a program on PATH, and skips the test if there is none.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, name+" is not on PATH")
	}
	return path
}

// Missing skips a test that lacks a tool or a file, unless the run insists on all of them.
func Missing(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("TFASSERT_TEST_ALL_TOOLS") != "" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}

// CLI is the Terraform or OpenTofu under test.
type CLI struct {
	Path     string
	OpenTofu bool
	Version  *version.Version
}

var findCLI = sync.OnceValues(func() (CLI, error) {
	path, err := exec.LookPath(cmp.Or(os.Getenv("TF_ACC_TERRAFORM_PATH"), "terraform"))
	if err != nil && os.Getenv("TF_ACC_TERRAFORM_PATH") == "" {
		path, err = exec.LookPath("tofu")
	}
	if err != nil {
		return CLI{}, fmt.Errorf("found neither Terraform nor OpenTofu (make test fetches one): %w", err)
	}
	cmd := exec.Command(path, "version")
	cmd.Env = append(os.Environ(), "CHECKPOINT_DISABLE=1")
	out, err := cmd.Output()
	match := regexp.MustCompile(`(?m)^(Terraform|OpenTofu) v(\S+)`).FindStringSubmatch(string(out))
	if match == nil {
		return CLI{}, fmt.Errorf("%s version printed %q: %w", path, out, err)
	}
	parsed, err := version.NewVersion(match[2])
	return CLI{Path: path, OpenTofu: match[1] == "OpenTofu", Version: parsed}, err
})

// Terraform returns the Terraform or OpenTofu under test.
func Terraform(t testing.TB) CLI {
	t.Helper()
	cli, err := findCLI()
	if err != nil {
		t.Fatal(err)
	}
	return cli
}

// Feature is a part of the language, with the first versions that have it, or "" if none does.
type Feature struct{ Name, Terraform, OpenTofu string }

// Features that the oldest supported versions lack.
var (
	TestCommand    = Feature{"the test command", "1.6", "1.6"}
	Removed        = Feature{"removed blocks", "1.7", "1.7"}
	Functions      = Feature{"provider functions", "1.8", "1.7"}
	Ephemeral      = Feature{"ephemeral resources", "1.10", "1.11"}
	S3LockFile     = Feature{"use_lockfile in the s3 backend", "1.10", "1.10"}
	WriteOnly      = Feature{"write-only arguments", "1.11", "1.11"}
	Actions        = Feature{"actions", "1.14", ""}
	ConstVariables = Feature{"const variables", "1.15", ""}
)

// Has reports whether this binary has the feature.
func (c CLI) Has(feature Feature) bool {
	first := feature.Terraform
	if c.OpenTofu {
		first = feature.OpenTofu
	}
	return first != "" && c.Version.Core().GreaterThanOrEqual(version.Must(version.NewVersion(first)))
}

// Need skips the test if the binary under test is too old for the feature.
func Need(t testing.TB, feature Feature) {
	t.Helper()
	if cli := Terraform(t); !cli.Has(feature) {
		t.Skipf("version %s does not have %s", cli.Version, feature.Name)
	}
}
