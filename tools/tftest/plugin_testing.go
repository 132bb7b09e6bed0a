package tftest

import (
	"os"
	"testing"
)

// PreparePluginTesting points terraform-plugin-testing at the binary under test, and at our namespace.
// That library reads only the environment. Every caller sets the same values, so tests can still be parallel.
func PreparePluginTesting(t testing.TB) {
	t.Helper()
	cli, host := Terraform(t), "registry.terraform.io"
	if cli.OpenTofu {
		host = "registry.opentofu.org"
	}
	for name, value := range map[string]string{
		"TF_ACC_TERRAFORM_PATH":     cli.Path,
		"TF_ACC_PROVIDER_HOST":      host,
		"TF_ACC_PROVIDER_NAMESPACE": "terraformproviderassert",
		"TF_CLI_CONFIG_FILE":        os.DevNull,
		"CHECKPOINT_DISABLE":        "1",
	} {
		if err := os.Setenv(name, value); err != nil { //nolint:usetesting // t.Setenv rules out t.Parallel.
			t.Fatal(err)
		}
	}
}
