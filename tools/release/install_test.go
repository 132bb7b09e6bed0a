//go:build release

package release

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

// This tests the last commit, not the working tree.
func TestInstallOutlivesItsClone(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	clone, bin := filepath.Join(u.home, "a clone"), filepath.Join(u.home, "my tools")
	u.env = append(u.env, "GOBIN="+bin)
	u.run(t, 0, u.home, "git", "clone", "file://"+tftest.RepositoryRoot(), clone)
	u.run(t, 0, clone, "make", "install")
	if err := os.RemoveAll(clone); err != nil {
		t.Fatal(err)
	}

	tfassert := filepath.Join(bin, "tfassert")
	u.wantWorking(t, ">= 0.0.0", tfassert)
	providers, err := filepath.Glob(filepath.Join(u.home, ".terraform.d/plugins/*/terraformproviderassert/assert/*/*/terraform-provider-assert*"))
	if len(providers) != 2 {
		t.Fatalf("want a provider for each registry, got %v, %v", providers, err)
	}
	version := filepath.Base(filepath.Join(providers[0], "..", ".."))
	for _, program := range append(providers, tfassert) {
		u.wantVersion(t, program, version)
	}
}
