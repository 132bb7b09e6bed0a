package provider_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

func TestAccStateOfReleasedResourcesOpens(t *testing.T) {
	t.Parallel()
	tftest.Tool(t, "git")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"ready":true}`+"\n")
	}))
	defer server.Close()
	address := server.Listener.Addr().String()

	m := tftest.NewModule(t, map[string]string{"versions.tf": tftest.RequiredProviders})
	if err := os.CopyFS(m.Dir, os.DirFS("testdata/state-resources")); err != nil {
		t.Fatal(err)
	}
	state := strings.ReplaceAll(m.Read("state.json"), "127.0.0.1:38471", address)
	if tftest.Terraform(t).OpenTofu {
		state = strings.ReplaceAll(state, "registry.terraform.io", "registry.opentofu.org")
	}
	m.Write("terraform.tfstate", state)
	m.Env = append(m.Env, "TF_VAR_address="+address)
	m.Want(0, "init")
	m.Want(0, "show", "-json").Has(`"attempts":"2"`, `"failed":["b"]`, `"exit_codes":[0,-1]`, `"expect_json":{"ready":true}`)
	m.Want(0, "plan", "-detailed-exitcode")
	m.Want(0, "destroy", "-auto-approve", "-refresh=false").Has("7 destroyed")
}
