package lockfile_test

import (
	"errors"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/lockfile"
)

func TestParse(t *testing.T) {
	t.Parallel()
	got, err := lockfile.Parse([]byte("provider \"HashiCorp/AWS\" {\r\n version = \"6.0.0\"\r\n hashes = [\"h1:x\"]\r\n}\r\nnewer {}\r\n"))
	want := []lockfile.Provider{{Address: "registry.terraform.io/hashicorp/aws", Version: "6.0.0", Hashes: []string{"h1:x"}}}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
	if got, err := lockfile.Parse(nil); err != nil || len(got) > 0 {
		t.Errorf("an empty file gave %v, %v", got, err)
	}
	for _, damaged := range []string{`provider "a/b" {`, `provider "a/b" {}`, `provider "a/b/c/d" { version = "1" }`} {
		if _, err := lockfile.Parse([]byte(damaged)); err == nil {
			t.Errorf("%s was accepted", damaged)
		}
	}
}

func TestReadWithoutAFile(t *testing.T) {
	t.Parallel()
	if _, err := lockfile.Read(t.TempDir()); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}
