//go:build unix

package roots_test

import (
	"syscall"
	"testing"
)

func TestANamedPipeAsARulesFile(t *testing.T) {
	t.Parallel()
	r := newFolder(t, files{"a/main.tf": localBackend})
	must(t, syscall.Mkfifo(r.path("tfassert.hcl"), 0o600))
	r.wantError(arguments("a"), "tfassert.hcl: not a regular file")
}
