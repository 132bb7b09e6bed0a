//go:build unix

package relay

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/lockfile"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/moto"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func planned(t *testing.T, m *tftest.Module, args ...string) ShowRequest {
	t.Helper()
	file := filepath.Join(t.TempDir(), "tfplan")
	m.Want(0, append([]string{"plan", "-out=" + file}, args...)...)
	program := tftest.Terraform(t)
	return ShowRequest{CLI: cli.CLI{Path: program.Path, OpenTofu: program.OpenTofu}, Workdir: cli.Workdir{Dir: m.Dir, Env: m.Env}, PlanFile: file, WantText: true}
}

// warm has the relay check the root's providers, and ask them for their schemas.
func warm(t *testing.T, relay *Relay, request ShowRequest) {
	t.Helper()
	_, err := relay.Show(t.Context(), request)
	must(t, err)
}

// withBrokenProviders returns the request in a copy of the root's data directory whose providers cannot run.
func withBrokenProviders(t *testing.T, request ShowRequest) ShowRequest {
	t.Helper()
	request.Workdir = request.Workdir.With("TF_DATA_DIR=" + t.TempDir())
	providers, err := lockfile.Read(request.Workdir.Dir)
	must(t, err)
	for _, provider := range providers {
		dir := provider.PackageDir(request.Workdir.DataPath("providers"))
		must(t, os.MkdirAll(dir, 0o750))
		must(t, os.WriteFile(filepath.Join(dir, "terraform-provider-"+filepath.Base(provider.Address)), []byte("broken"), 0o600))
	}
	return request
}

// sameAsPlain fails the test unless the relay prints the bytes of a plain show of the request, when it is given another.
func sameAsPlain(t *testing.T, relay *Relay, request, other ShowRequest) Shown {
	t.Helper()
	want, err := request.run(t.Context())
	must(t, err)
	got, err := relay.Show(t.Context(), other)
	must(t, err)
	if diff := cmp.Diff(string(want.JSON)+want.Text, string(got.JSON)+got.Text); diff != "" || got.Text == "" {
		t.Fatalf("this is not what a plain show prints:\n%s", diff)
	}
	return got
}

// cheapAndSame also proves that no provider was started.
func cheapAndSame(t *testing.T, relay *Relay, request ShowRequest) Shown {
	t.Helper()
	warm(t, relay, request)
	return sameAsPlain(t, relay, request, withBrokenProviders(t, request))
}

func has(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func TestAccSameBytesThroughALifecycle(t *testing.T) {
	t.Parallel()
	const config = tftest.RequiredProviders + `
variable "revision" { default = 1 }
data "assert" "gate" { condition = true }
resource "random_password" "replaced" { length = 20 + var.revision }
resource "local_sensitive_file" "drifts" {
  filename = "drifts"
  content  = "hunter2"
}
data "local_sensitive_file" "deferred" { filename = local_sensitive_file.drifts.filename }
resource "terraform_data" "updated" { input = [var.revision, 99.9] }
output "o" { value = local_sensitive_file.drifts.id }
module "child" { source = "./child" }
`
	m := tftest.NewModule(t, map[string]string{
		"main.tf":            config + `resource "random_pet" "only_in_state" {}`,
		"child/main.tf.json": `{"resource": {"random_id": {"only_in_source": {"count": 0, "byte_length": 1}}}}`,
	})
	m.UseProviders(tftest.Random, tftest.Local)
	m.Want(0, "init")
	relay := new(Relay)
	create := planned(t, m)
	cheapAndSame(t, relay, create)

	m.Want(0, "apply", create.PlanFile)
	must(t, os.Remove(filepath.Join(m.Dir, "drifts")))
	ephemeral := ""
	if tftest.Terraform(t).Has(tftest.Ephemeral) {
		ephemeral = `ephemeral "random_password" "e" { length = 9 }`
	}
	m.Write("main.tf", config+ephemeral+"\nimport {\n to = random_uuid.u\n id = \"aabbccdd-eeff-0011-2233-445566778899\"\n}\nresource \"random_uuid\" \"u\" {}")
	shown := cheapAndSame(t, relay, planned(t, m, "-var=revision=2"))
	has(t, shown.Text, "must be replaced", "will be destroyed", "will be imported", "updated in-place", "has been deleted", "(sensitive value)")
	if strings.Contains(shown.Text, "hunter2") {
		t.Errorf("a secret is shown:\n%s", shown.Text)
	}
	cheapAndSame(t, relay, planned(t, m, "-destroy"))
	m.Write("main.tf", config)
	request := planned(t, m, "-refresh-only")
	cheapAndSame(t, relay, request)

	request.Workdir = request.Workdir.With(cli.NoRelayVariable + "=1")
	warm(t, relay, request)
	if _, err := relay.Show(t.Context(), withBrokenProviders(t, request)); err == nil {
		t.Errorf("no provider was started, in spite of %s", cli.NoRelayVariable)
	}
}

func TestAccSameBytesWithAWS(t *testing.T) {
	t.Parallel()
	password, trigger, action := `value = "hunter2"`, "", ""
	if tftest.Terraform(t).Has(tftest.WriteOnly) {
		password = "value_wo = \"hunter2\"\n value_wo_version = 1"
	}
	if tftest.Terraform(t).Has(tftest.Actions) {
		trigger = "lifecycle {\n action_trigger {\n events = [after_create]\n actions = [action.aws_sns_publish.news]\n }\n}"
		action = "action \"aws_sns_publish\" \"news\" {\n config {\n topic_arn = \"arn:aws:sns:us-east-1:123456789012:news\"\n message = \"made\"\n }\n}"
	}
	m := tftest.NewModule(t, map[string]string{"main.tf": moto.Provider + fmt.Sprintf(`
import {
  to = aws_s3_bucket.logs
  id = "logs"
}
resource "aws_s3_bucket" "logs" {
  bucket = "logs"
  tags   = { owner = "platform" }
}
data "aws_iam_policy_document" "read" {
  statement { actions = ["s3:GetObject"] }
}
resource "aws_ssm_parameter" "password" {
  name = "password"
  type = "SecureString"
  %s
  %s
}
%s`, password, trigger, action)})
	if status, body, err := m.UseAWS().S3(http.MethodPut, "logs", ""); status != http.StatusOK {
		t.Fatalf("the bucket was not made: %v %s", err, body)
	}
	m.Want(0, "init")
	request, relay := planned(t, m), new(Relay)
	warm(t, relay, request)
	shown := sameAsPlain(t, relay, request, withBrokenProviders(t, request))
	has(t, shown.Text, "1 to import", "(sensitive value)")
	if action != "" {
		has(t, string(shown.JSON), `"action_invocations"`, `"identity"`)
	}
}

func TestAccSameBytesFromAnEncryptedPlan(t *testing.T) {
	t.Parallel()
	tftest.Need(t, tftest.Feature{Name: "encrypted plans", OpenTofu: "1.8"})
	m := tftest.NewModule(t, map[string]string{"main.tf": `
variable "passphrase" {}
terraform {
  encryption {
    key_provider "pbkdf2" "k" {
      passphrase = var.passphrase
      iterations = 200000
    }
    method "aes_gcm" "m" { keys = key_provider.pbkdf2.k }
    plan { method = method.aes_gcm.m }
  }
}
resource "random_password" "p" { length = 9 }`})
	m.UseProviders(tftest.Random)
	const passphrase = "-var=passphrase=correct horse battery staple"
	m.Want(0, "init", passphrase)
	request := planned(t, m, passphrase)
	request.Variables = cli.Flags{passphrase}
	has(t, cheapAndSame(t, new(Relay), request).Text, "(sensitive value)")
}

func TestAccConstVariablesComeFromThePlan(t *testing.T) {
	t.Parallel()
	tftest.Need(t, tftest.ConstVariables)
	m := tftest.NewModule(t, map[string]string{
		"main.tf":          "variable \"modules\" {\n type = list(string)\n const = true\n}\nmodule \"m\" { source = var.modules[0] }",
		"terraform.tfvars": `modules = ["./other"]`,
		"chosen/main.tf":   `resource "terraform_data" "chosen" {}`,
	})
	m.Want(0, "init", `-var=modules=["./chosen"]`)
	shown, err := new(Relay).Show(t.Context(), planned(t, m, `-var=modules=["./chosen"]`))
	must(t, err)
	has(t, shown.Text, "module.m.terraform_data.chosen")
}
