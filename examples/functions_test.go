package examples_test

import (
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

func TestAccFunctions(t *testing.T) {
	t.Parallel()
	tftest.Need(t, tftest.Functions)
	for name, wrong := range map[string]struct{ variables, message string }{
		"functions/that":            {`replicas = 2`, "replicas must be odd."},
		"functions/all_or_none_of":  {`certificate = "server.pem"`, "certificate and private_key go together."},
		"functions/at_least_one_of": {`email = null`, "An alarm needs an email address or a webhook."},
		"functions/at_most_one_of":  {"name = \"web\"\nname_prefix = \"web-\"", "Set name or name_prefix, but not both."},
		"functions/exactly_one_of":  {`snapshot = "monday"`, "Set either image or snapshot."},
		"functions/cidrs_overlap":   {`networks = { a = "10.0.0.0/8", b = "10.1.0.0/16" }`, "must not overlap."},
		"from-hashicorp-assert":     {`volume_size = 101`, "The volume must have from 1 to 100 GiB."},
		"exclusive-inputs":          {`source_instance = { name = "web", zone = "a" }`, "Set either image or source_instance."},
	} {
		t.Run(name, func(t *testing.T) {
			m := example(t, name)
			m.Write("wrong.tfvars", wrong.variables)
			m.Want(1, "apply", "-auto-approve", "-var-file=wrong.tfvars").Has(wrong.message).Lacks("Creating...")
			wantApplied(t, m)
		})
	}
}

func TestAccToolVersion(t *testing.T) {
	tftest.Need(t, tftest.Functions)
	m := example(t, "tool-version", "git")
	wantStopped(t, m, "This needs git >= 99.1, and found", "-var=required_git=>= 99.1")
	wantApplied(t, m)
}
