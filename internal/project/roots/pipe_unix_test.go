//go:build unix

package roots_test

import (
	"syscall"
	"testing"
)

func TestANamedPipeInThePlaceOfAFile(t *testing.T) {
	t.Parallel()
	for _, pipe := range []string{
		"tfassert.hcl", "a/more.tf", "a/terraform.tfvars", "a/.terraform.lock.hcl", "a/.terraform/environment",
		"a/.terraform/terraform.tfstate", "m/more.tf",
	} {
		r := newFolder(t, files{
			"a/main.tf": localBackend + `module "m" { source = "../m" }`, "a/.terraform/other": "", "m/main.tf": module,
		})
		must(t, syscall.Mkfifo(r.path(pipe), 0o600))
		r.wantError(arguments("a"), pipe+": not a regular file")
	}
}
