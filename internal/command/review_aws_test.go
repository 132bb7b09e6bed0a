package command_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/moto"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

// These scripts have the AWS provider, and an override.tf that points it at a mock on loopback.
// In them, "starts FILE OTHER" checks that a file starts with the content of the other.
func TestAccReviewWithAWS(t *testing.T) {
	t.Parallel()
	params := terraformScripts(t, "review_aws")
	environment := append(tftest.Moto(t).Env(), tftest.ProvidersEnv(t, tftest.AWS))
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		if err := setup(env); err != nil {
			return err
		}
		for _, entry := range environment {
			name, value, _ := strings.Cut(entry, "=")
			env.Setenv(name, value)
		}
		return os.WriteFile(filepath.Join(env.WorkDir, "override.tf"), []byte(moto.Provider), 0o600)
	}
	params.Cmds["starts"] = func(ts *testscript.TestScript, _ bool, args []string) {
		if want := ts.ReadFile(args[1]); !strings.HasPrefix(ts.ReadFile(args[0]), want) {
			ts.Fatalf("%s does not start with:\n%s", args[0], want)
		}
	}
	testscript.Run(t, params)
}
