package leaktest_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

const flag = `variable "from_flag" { sensitive = true }
terraform {
  backend "local" {}
}
`

func reading(name string) string {
	return flag + fmt.Sprintf(`data "terraform_remote_state" "up" {
  backend = "local"
  config  = { path = "../%s/terraform.tfstate" }
}
locals { up = data.terraform_remote_state.up.outputs }
`, name)
}

func TestAccNoSecretOfAnotherStateIsPublished(t *testing.T) {
	t.Parallel()
	s := newSearch(t)
	const public = `output "name" { value = "PUBLICVALUE" }` + "\n"
	s.plantFile("tfassert.hcl", rulesThatPrint)
	s.plantFile("a/main.tf", flag+public+`
resource "terraform_data" "copy" { input = var.from_flag }
output "copy" { value = terraform_data.copy.output }
output "password" {
  value     = "@password@"
  sensitive = true
}`)
	s.plantFile("b/main.tf", reading("a")+`
resource "terraform_data" "x" { input = [local.up.password, local.up.copy, local.up.name] }
output "url" { value = "pg://u:${data.terraform_remote_state.up.outputs.password}@host" }
output "name" { value = "FAR${data.terraform_remote_state.up.outputs.name}" }`)
	s.plantFile("c/main.tf", reading("b")+`resource "terraform_data" "x" { input = [local.up.url, local.up.name] }`)
	s.plantFile("d/main.tf", reading("elsewhere")+`resource "terraform_data" "x" { input = local.up }`)
	s.plantFile("elsewhere/terraform.tfstate", `{"version": 4, "terraform_version": "1.0.0", "serial": 1, "lineage": "x", "outputs": {
"token": {"type": "string", "sensitive": true, "value": "@unowned:word@"}, "vpc": {"type": "string", "value": "vpc-0123abcd"}}}`)

	s.plan("the owner", 0, "deploy a")
	s.published.Reset()
	s.plan("a reader alone", 0, "deploy b")
	s.wantPublished(`\"PUBLICVALUE\"`)
	s.published.Reset()
	s.plan("two roots downstream, and a state without an owner", 0, "deploy c d")
	s.wantPublished("FARPUBLICVALUE", "vpc-0123abcd")

	s.Write("a/main.tf", flag+public)
	s.Write("c/main.tf", flag)
	s.plantFile("b/main.tf", reading("a")+`resource "terraform_data" "x" { input = "literal" }`)
	s.plan("a removed output, and a removed reader", 0, "deploy a b c")
	s.wantPublished("will be destroyed", "will be updated in-place")
}

func TestAccNoOldSecretIsPublishedAfterHalfARotation(t *testing.T) {
	t.Parallel()
	s := newSearch(t)
	s.Write("main.tf", flag+`
resource "terraform_data" "x" { input = var.from_flag }
resource "terraform_data" "y" { input = { url = "pg://u:${terraform_data.x.output}@host" } }`)
	s.plan("the first secret", 0, "deploy")
	s.round++
	s.plan("half a rotation", 0, "deploy", "-target=terraform_data.x")
	s.published.Reset()
	s.plan("the other half", 0, "plan")
	s.plan("a destroy", 0, "plan", "-destroy")
	s.round++
	s.plan("another rotation", 0, "plan")
	s.Write("main.tf", flag+`resource "terraform_data" "x" { input = var.from_flag }`)
	s.plan("the copy is removed", 0, "plan")
	if !strings.Contains(s.published.String(), "terraform_data.y will be updated") {
		t.Error("no plan was published")
	}
}

// No search can find these forms, so each is hidden for the place where it stands.
func TestAccNoTransformedSecretIsPublished(t *testing.T) {
	t.Parallel()
	s := newSearch(t)
	s.UseProviders(tftest.TLS)
	s.Write("tfassert.hcl", rulesThatPrint)
	s.plantFile("up/main.tf", flag+`
output "name" { value = "publicname" }
output "password" {
  value     = "@password:word@"
  sensitive = true
}
output "users" {
  value     = { zqalice = "@user:word@", host = "@host:word@" }
  sensitive = true
}`)
	s.Write("down/login.tftpl", `login ${upper(password)}`)
	s.Write("down/script.tftpl", "echo READABLESCRIPT\nlogin ${password}")
	s.Write("down/module/main.tf", `variable "in" {}
output "out" { value = strrev(var.in) }`)
	s.Write("down/main.tf", reading("up")+`
module "reverse" {
  source = "./module"
  in     = local.up.password
}
resource "terraform_data" "copy" { input = var.from_flag }
locals {
  forms = {
    docker   = base64encode(jsonencode({ auth = base64encode("u:${local.up.password}") }))
    gzip     = base64gzip(local.up.password)
    utf16    = textencodebase64(local.up.password, "UTF-16LE")
    part     = substr(local.up.password, 1, 100)
    loop     = [for p in [local.up.password] : upper(p)][0]
    template = templatefile("login.tftpl", { password = local.up.password })
    cut      = format("%.12s", local.up.password)
    module   = module.reverse.out
    field    = nonsensitive(yamldecode(yamlencode({ a = upper(var.from_flag) }))).a
  }
}
resource "terraform_data" "direct" { input = { stage = "WRITTENINTHEFILE", gzip = local.forms.gzip } }
resource "terraform_data" "docker" { input = local.forms.docker }
resource "terraform_data" "utf16" { input = local.forms.utf16 }
resource "terraform_data" "part" { input = local.forms.part }
resource "terraform_data" "cut" { input = local.forms.cut }
resource "terraform_data" "loop" { input = local.forms.loop }
resource "terraform_data" "template" { input = local.forms.template }
resource "terraform_data" "module" { input = local.forms.module }
resource "terraform_data" "field" { input = local.forms.field }
resource "terraform_data" "users" { input = merge(local.up.users, { host = "x" }) }
resource "terraform_data" "public" { input = upper(local.up.name) }
resource "terraform_data" "script" { input = templatefile("script.tftpl", { password = local.up.password }) }
resource "tls_private_key" "key" { algorithm = "ED25519" }
resource "tls_cert_request" "nested" {
  private_key_pem = tls_private_key.key.private_key_pem
  dynamic "subject" {
    for_each = [local.up.password]
    content { common_name = md5(subject.value) }
  }
}
output "copied" { value = sha1(terraform_data.copy.output) }
output "forms" {
  value     = fileexists("RECORD") ? merge(local.forms, { nested = md5(local.up.password), copied = sha1(var.from_flag), message = sha256(local.up.password) }) : {}
  sensitive = true
}`)
	s.plan("the owner", 0, "deploy up")
	s.published.Reset()
	s.plan("the reader", 0, "deploy down")
	s.wantPublished("WRITTENINTHEFILE", "PUBLICNAME", "READABLESCRIPT", "host ")
	s.Write("down/more.tf", `
check "message" {
  assert {
    condition     = local.up.name == ""
    error_message = "Bad: ${sha256(local.up.password)}"
  }
}`)
	s.plan("a copy that is known", 0, "deploy down")
	published := s.published.String()

	// A sensitive output would make the forms known to the search, so they are recorded only now.
	s.Write("down/RECORD", "")
	s.plan("the record", 0, "deploy down")
	var state struct {
		Outputs struct {
			Forms struct {
				Value map[string]string `json:"value"`
			} `json:"forms"`
		} `json:"outputs"`
	}
	if err := json.Unmarshal([]byte(s.Read("down/terraform.tfstate")), &state); err != nil || len(state.Outputs.Forms.Value) != 12 {
		t.Fatal(err, state)
	}
	state.Outputs.Forms.Value["key"] = "zqalice"
	for name, form := range state.Outputs.Forms.Value {
		if strings.Contains(published, form) {
			t.Errorf("the form %q was published", name)
		}
	}
}

func TestAccNoWordOfASecretIsPublished(t *testing.T) {
	t.Parallel()
	for name, block := range map[string]string{
		"marked keys": `resource "assert" "a" {
  severity = "warning"
  checks   = merge({ readablekey = { condition = false } }, { for p in split(" ", var.phrase) : p => { condition = false } })
}`,
		"unmarked keys": `resource "assert" "a" {
  severity = "warning"
  checks   = merge({ readablekey = { condition = false } }, { for p in split(" ", nonsensitive(var.phrase)) : p => { condition = false } })
}`,
		"keys of any map": `resource "terraform_data" "a" {
  input = merge({ readablekey = 1 }, { for p in split(" ", nonsensitive(var.phrase)) : upper(p) => 1 })
}`,
		"a command's output": `check "a" {
  data "check_command" "a" {
    provider              = assert
    command               = ` + tftest.ChildHCL("out=no zqhorse\nno ZQBATTERY\nreadablekey") + `
    sensitive_environment = { PHRASE = var.phrase }
  }
  assert {
    condition     = !data.check_command.a.passed
    error_message = "Got ${data.check_command.a.stdout}"
  }
}`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSearch(t)
			s.Write("tfassert.hcl", `waive "secret_in_gate" { reason = "The plan is to be shown." }`)
			s.Write("main.tf", flag+`
terraform {
  required_providers {
    assert = { source = "terraformproviderassert/assert" }
  }
}
variable "phrase" {
  sensitive = true
  default   = "zqhorse zqbattery"
}
`+block)
			s.plan("the plan", 0, "plan")
			s.wantPublished("readablekey")
			if word := regexp.MustCompile(`(?i).*zq(horse|battery).*`).FindString(s.published.String()); word != "" {
				t.Errorf("a word was published: %.300s", word)
			}
		})
	}
}

func TestAccNoTransformedSecretIsPublishedAsItGoesAway(t *testing.T) {
	t.Parallel()
	s := newSearch(t)
	s.Write("main.tf", flag+`
locals { plain = nonsensitive(var.from_flag) }
resource "terraform_data" "changed" { input = [upper(local.plain), base64gzip(local.plain)] }
resource "terraform_data" "gone" { input = base64encode(base64encode(local.plain)) }
resource "terraform_data" "public" { input = "AFORMERPUBLICVALUE" }
output "gone" { value = textencodebase64(local.plain, "UTF-16LE") }
output "forms" {
  value     = join("~", concat(terraform_data.changed.input, [terraform_data.gone.input, textencodebase64(local.plain, "UTF-16LE")]))
  sensitive = true
}`)
	s.plan("the forms", 0, "deploy")
	forms := regexp.MustCompile(`"[^"]+~[^"]+"`).FindString(s.Read("terraform.tfstate"))
	s.Write("main.tf", flag+`
resource "terraform_data" "changed" { input = "none" }
resource "terraform_data" "public" { input = "none" }`)
	s.published.Reset()
	s.plan("their removal", 0, "plan")
	s.wantPublished("AFORMERPUBLICVALUE")
	for i, form := range strings.Split(strings.Trim(forms, `"`), "~") {
		if strings.Contains(s.published.String(), form) {
			t.Errorf("form %d was published", i)
		}
	}
}

func TestAccAnOutputIsSecretUntilItsPublicValueIsApplied(t *testing.T) {
	t.Parallel()
	s := newSearch(t)
	s.plantFile("a/main.tf", flag+`output "x" {
  value     = "@former@"
  sensitive = true
}`)
	s.Write("b/main.tf", reading("a")+`output "x" { value = "pg://u:${local.up.x}@host" }`)
	s.plan("a secret", 0, "deploy a b")
	s.Write("a/main.tf", flag+`output "x" { value = "public" }`)
	s.Write("c/main.tf", reading("b")+`resource "terraform_data" "new" { input = local.up.x }`)
	s.published.Reset()
	s.plan("files that call it public", 0, "plan a b c")
	s.wantPublished("terraform_data.new")
}
