package provider_test

import (
	"os"
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

func TestAccStateOfTheFirstReleaseOpens(t *testing.T) {
	t.Parallel()
	tftest.Tool(t, "git")
	m := tftest.NewModule(t, map[string]string{"versions.tf": tftest.RequiredProviders})
	if err := os.CopyFS(m.Dir, os.DirFS("testdata/state-0.1.0")); err != nil {
		t.Fatal(err)
	}
	state := m.Read("state.json")
	if tftest.Terraform(t).OpenTofu {
		state = strings.ReplaceAll(state, "registry.terraform.io", "registry.opentofu.org")
	}
	m.Write("terraform.tfstate", state)
	m.Want(0, "init")
	m.Want(0, "show", "-json").Has(`"attempts":"2"`, `"stdout":"a/b\n"`, `"error_message":"No b."`, `"exit_codes":[0,-1]`)
	m.Want(0, "plan", "-detailed-exitcode")
	m.Want(0, "destroy", "-auto-approve", "-refresh=false").Has("1 destroyed")
}
