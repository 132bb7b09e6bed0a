//go:build release

package release

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

func TestSnapshotSuitsTheRegistries(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	s := makeSnapshot(t, u)
	provider, tfassert := "terraform-provider-assert_"+s.version+"_", "tfassert_"+s.version+"_"
	zips, archives := map[string]string{}, map[string]string{}
	for _, platform := range s.platforms {
		archive := tfassert + platform + ".tar.gz"
		if strings.HasPrefix(platform, "windows") {
			archive = tfassert + platform + ".zip"
		}
		zips[provider+platform+".zip"] = filepath.Join(s.dist, provider+platform+".zip")
		archives[archive] = filepath.Join(s.dist, archive)
	}

	want := slices.AppendSeq(slices.Collect(maps.Keys(zips)), maps.Keys(archives))
	want = append(want, provider+"manifest.json", provider+"SHA256SUMS", provider+"SHA256SUMS.sig")
	want = append(want, tfassert+"checksums.txt", tfassert+"checksums.txt.sig")
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(s.uploads))); diff != "" {
		t.Errorf("the release's files (-want +got):\n%s", diff)
	}

	manifest := filepath.Join(tftest.RepositoryRoot(), "terraform-registry-manifest.json")
	var content any
	readJSON(t, manifest, &content)
	if got := fmt.Sprint(content); got != "map[metadata:map[protocol_versions:[6.0]] version:1]" {
		t.Errorf("the manifest holds %s", got)
	}
	zips[provider+"manifest.json"] = manifest
	wantSignedChecksums(t, u, filepath.Join(s.dist, provider+"SHA256SUMS"), zips)
	wantSignedChecksums(t, u, filepath.Join(s.dist, tfassert+"checksums.txt"), archives)

	host := runtime.GOOS + "_" + runtime.GOARCH
	useMirror(t, u, zips[provider+host+".zip"])
	unzip(t, zips[provider+host+".zip"], filepath.Join(u.home, "provider"))
	u.run(t, 0, u.home, "tar", "-xzf", archives[tfassert+host+".tar.gz"])
	u.wantWorking(t, s.version, filepath.Join(u.home, "tfassert"))
	u.wantVersion(t, filepath.Join(u.home, "tfassert"), s.version)
	u.wantVersion(t, filepath.Join(u.home, "provider", "terraform-provider-assert_v"+s.version), s.version)
}

// wantSignedChecksums checks that list names exactly the given files, which are keyed by their published names.
func wantSignedChecksums(t *testing.T, u *user, list string, files map[string]string) {
	t.Helper()
	var want []string
	for name, path := range files {
		want = append(want, fmt.Sprintf("%x  %s\n", sha256.Sum256(readFile(t, path)), name))
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(strings.Lines(string(readFile(t, list))))); diff != "" {
		t.Errorf("%s (-want +got):\n%s", list, diff)
	}
	u.run(t, 0, u.home, "gpg", "--verify", list+".sig", list)
	if bytes.HasPrefix(readFile(t, list+".sig"), []byte("-----BEGIN")) {
		t.Errorf("the signature of %s is not binary", list)
	}
}

// useMirror makes the zip the only provider that the user's Terraform and OpenTofu can install.
func useMirror(t *testing.T, u *user, zipFile string) {
	t.Helper()
	mirror, config := filepath.Join(u.home, "mirror"), filepath.Join(u.home, "mirror.tfrc")
	for _, registry := range []string{"registry.terraform.io", "registry.opentofu.org"} {
		writeFile(t, filepath.Join(mirror, registry, "terraformproviderassert", "assert", filepath.Base(zipFile)), string(readFile(t, zipFile)))
	}
	writeFile(t, config, fmt.Sprintf("provider_installation {\n  filesystem_mirror {\n    path = %q\n  }\n}\n", mirror))
	u.env = append(u.env, "TF_CLI_CONFIG_FILE="+config)
}

func unzip(t *testing.T, zipFile, dir string) {
	t.Helper()
	archive, err := zip.OpenReader(zipFile)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = archive.Close() }()
	if err := os.CopyFS(dir, archive); err != nil {
		t.Fatal(err)
	}
}
