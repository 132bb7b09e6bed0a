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

func newCache(t *testing.T) *Cache {
	t.Helper()
	cache := &Cache{}
	t.Cleanup(cache.Close)
	return cache
}

func planned(t *testing.T, m *tftest.Module, args ...string) Request {
	t.Helper()
	file := filepath.Join(t.TempDir(), "tfplan")
	m.Want(0, append([]string{"plan", "-out=" + file}, args...)...)
	program := tftest.Terraform(t)
	return Request{CLI: cli.CLI{Path: program.Path, OpenTofu: program.OpenTofu}, Workdir: cli.Workdir{Dir: m.Dir, Env: m.Env}, PlanFile: file, WantText: true}
}

// warm has the cache fetch the root's schemas, however small.
func warm(t *testing.T, cache *Cache, request Request) {
	t.Helper()
	for range showsToRepayForSmall {
		cache.await(t.Context(), request)
	}
}

// withBrokenProviders returns the request in a copy of the root's data directory whose providers cannot run.
func withBrokenProviders(t *testing.T, request Request) Request {
	t.Helper()
	request.Workdir = request.Workdir.With("TF_DATA_DIR=" + t.TempDir())
	providers, err := lockfile.Read(request.Workdir.Dir)
	must(t, err)
	for _, provider := range providers {
		dir := provider.PackageDir(providersDir(request.Workdir))
		must(t, os.MkdirAll(dir, 0o750))
		must(t, os.WriteFile(filepath.Join(dir, "terraform-provider-"+filepath.Base(provider.Address)), []byte("broken"), 0o600))
	}
	return request
}

// sameAsPlain fails the test unless the cache prints the bytes of a plain show of the request, when it is given another.
func sameAsPlain(t *testing.T, cache *Cache, request, other Request) Shown {
	t.Helper()
	want, err := request.run(t.Context())
	must(t, err)
	got, err := cache.Show(t.Context(), other)
	must(t, err)
	if diff := cmp.Diff(string(want.JSON)+want.Text, string(got.JSON)+got.Text); diff != "" || got.Text == "" {
		t.Fatalf("this is not what a plain show prints:\n%s", diff)
	}
	return got
}

// cheapAndSame also proves that no provider was started.
func cheapAndSame(t *testing.T, cache *Cache, request Request) Shown {
	t.Helper()
	warm(t, cache, request)
	return sameAsPlain(t, cache, request, withBrokenProviders(t, request))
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
	cache := newCache(t)
	create := planned(t, m)
	cheapAndSame(t, cache, create)

	m.Want(0, "apply", create.PlanFile)
	must(t, os.Remove(filepath.Join(m.Dir, "drifts")))
	ephemeral := ""
	if tftest.Terraform(t).Has(tftest.Ephemeral) {
		ephemeral = `ephemeral "random_password" "e" { length = 9 }`
	}
	m.Write("main.tf", config+ephemeral+"\nimport {\n to = random_uuid.u\n id = \"aabbccdd-eeff-0011-2233-445566778899\"\n}\nresource \"random_uuid\" \"u\" {}")
	shown := cheapAndSame(t, cache, planned(t, m, "-var=revision=2"))
	has(t, shown.Text, "must be replaced", "will be destroyed", "will be imported", "updated in-place", "has been deleted", "(sensitive value)")
	if strings.Contains(shown.Text, "hunter2") {
		t.Errorf("a secret is shown:\n%s", shown.Text)
	}
	cheapAndSame(t, cache, planned(t, m, "-destroy"))
	m.Write("main.tf", config)
	request := planned(t, m, "-refresh-only")
	cheapAndSame(t, cache, request)

	request.Workdir = request.Workdir.With(PlainShowVariable + "=1")
	warm(t, cache, request)
	if _, err := cache.Show(t.Context(), withBrokenProviders(t, request)); err == nil {
		t.Errorf("no provider was started, in spite of %s", PlainShowVariable)
	}
	if left, _ := filepath.Glob(filepath.Join(m.Dir, ".terraform", "tfassert*")); left != nil {
		t.Errorf("these were left behind: %v", left)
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
	request, cache := planned(t, m), newCache(t)
	cache.Prefetch(request.CLI, request.Workdir)
	shown := sameAsPlain(t, cache, request, withBrokenProviders(t, request))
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
	has(t, cheapAndSame(t, newCache(t), request).Text, "(sensitive value)")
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
	shown, err := newCache(t).Show(t.Context(), planned(t, m, `-var=modules=["./chosen"]`))
	must(t, err)
	has(t, shown.Text, "module.m.terraform_data.chosen")
}

func TestUnknownSchemasAreRefused(t *testing.T) {
	t.Parallel()
	const known = `Installing...
{"format_version":"1.0","provider_schemas":{"a/b/c":{"provider":{"block":{}},"resource_schemas":{"c_unused":{"later":1},"c_used":{"version":0,"block":{
"attributes":{"a":{"nested_type":{"attributes":{"b":{"type":"string","sensitive":true}},"nesting_mode":"single"}}},
"block_types":{"d":{"nesting_mode":"list","block":{}}}}}},"resource_identity_schemas":{"c_used":{"attributes":{"id":{"type":"number"}}}}}}}`
	decode := func(output string) error {
		p, err := parseProvider([]byte(output), "a/b/c", "1.15.5")
		if err == nil {
			_, err = p.answersFor([]string{"c_used"})
		}
		return err
	}
	must(t, decode(known))
	changes := map[string]string{`"1.0"`: `"2.0"`, `"single"`: `"tree"`, `"list"`: `"tree"`, `"string"`: `"secret"`, `"a/b/c"`: `"a/b/d"`}
	for _, member := range []string{`"provider":`, `"version":`, `"block_types":`, `"nested_type":`, `"sensitive":`, `"nesting_mode":"single"`, `"nesting_mode":"list"`, `"type":"number"`} {
		changes[member] = `"later":true,` + member
	}
	for old, changed := range changes {
		if decode(strings.Replace(known, old, changed, 1)) == nil {
			t.Errorf("%s was let through", changed)
		}
	}
}
