package relay

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/lockfile"
)

// rootWithProvider returns a request in a root that has one provider of that size. Its Terraform does not exist.
func rootWithProvider(t *testing.T, size int64) Request {
	t.Helper()
	workdir := cli.Workdir{Dir: t.TempDir(), Env: []string{"TF_CLI_CONFIG_FILE=" + os.DevNull}}
	must(t, os.WriteFile(workdir.Path(lockfile.Name), []byte("provider \"example.com/a/b\" {\r\n version = \"1.0.0\"\r\n hashes = [\"h1:x\"]\r\n}\r\n"), 0o600))
	dir := lockfile.Provider{Address: "example.com/a/b", Version: "1.0.0"}.PackageDir(providersDir(workdir))
	must(t, os.MkdirAll(dir, 0o750))
	must(t, os.WriteFile(filepath.Join(dir, "terraform-provider-b"), nil, 0o600))
	must(t, os.Truncate(filepath.Join(dir, "terraform-provider-b"), size))
	return Request{CLI: cli.CLI{Path: workdir.Path("absent")}, Workdir: workdir}
}

func TestSchemasAreFetchedOnlyWhereThatPays(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		size                     int64
		prefetch, busy, wantText bool
		plainShows               int
	}{
		"small":                           {size: 1, prefetch: true, plainShows: 4},
		"small, with text":                {size: 1, wantText: true, plainShows: 2},
		"large":                           {size: largeProviderBytes, plainShows: 1},
		"large, with text":                {size: largeProviderBytes, wantText: true},
		"large, announced":                {size: largeProviderBytes, prefetch: true},
		"large, announced during a fetch": {size: largeProviderBytes, prefetch: true, busy: true, plainShows: 1},
	} {
		request, cache := rootWithProvider(t, c.size), newCache(t)
		request.WantText = c.wantText
		if c.busy {
			cache.running++
		}
		if c.prefetch {
			cache.Prefetch(request.CLI, request.Workdir)
		}
		plainShows := 0
		for plainShows < 10 && cache.recordShow(request) == nil {
			plainShows++
		}
		if plainShows != c.plainShows {
			t.Errorf("%s: %d plans are shown without a fetch, want %d", name, plainShows, c.plainShows)
		}
		cache.Close()
	}
}
