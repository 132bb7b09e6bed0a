package pipeline

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

const hiddenInputs = `
variable "password" { sensitive = true }
variable "credential" { sensitive = true }
provider "cloud" { token = "${var.credential}${file("token")}" }
locals { script = templatefile("${path.module}/script.tpl", { password = var.password }) }
resource "terraform_data" "unchanged" { input = [var.credential, file("other")] }
resource "terraform_data" "x" {
  input = "${terraform_data.unchanged.id}${file("suffix")}"
  provisioner "local-exec" {
    command = local.script
    connection { private_key = file("key") }
  }
}`

func TestOnlyTheReviewedFilesAreApplied(t *testing.T) {
	t.Parallel()
	for edited, want := range map[string]result.RootStatus{
		"suffix": result.Outdated, "script.tpl": result.Outdated, "nested": result.Outdated, "token": result.Applied, "key": result.Applied, "other": result.Applied,
	} {
		for _, isDependent := range []bool{false, true} {
			p := newFakeProject(t)
			write := func(name, text string) { p.check(os.WriteFile(filepath.Join(p.dir, name), []byte(text), 0o600)) }
			for _, name := range []string{"suffix", "nested", "token", "key", "other"} {
				write(name, "reviewed")
			}
			write("script.tpl", `${file("nested")}`)
			up := p.add(plans(creation))
			p.tree = p.read(hiddenInputs)
			if p.add(plans(creation), up); !isDependent {
				p.roots[1].After = nil
			}
			p.want("plan", result.Changed, result.Changed)
			up.apply = func(object) error {
				write(edited, "edited")
				return nil
			}
			if got := p.want("apply", result.Applied, want).Roots[1]; want == result.Outdated && !strings.Contains(got.Message, "the file "+edited) {
				t.Errorf("%s: %s", edited, got.Message)
			}
		}
	}
}

func TestASensitiveVariableMayDifferOnlyIfNoChangeReadsIt(t *testing.T) {
	t.Parallel()
	given := func(password, credential string) object {
		declared := object{"password": object{"sensitive": true}, "credential": object{"sensitive": true}}
		return object{
			"resource_changes": creation["resource_changes"], "configuration": object{"root_module": object{"variables": declared}},
			"variables": object{"password": object{"value": password}, "credential": object{"value": credential}},
		}
	}
	for want, second := range map[result.RootStatus]object{result.Outdated: given("default", "planner"), result.Applied: given("given", "applier")} {
		p := newFakeProject(t)
		p.tree = p.read(hiddenInputs)
		p.add(plans(given("given", "planner"), second), p.add(plans(creation)))
		p.want("plan", result.Changed, result.Changed)
		p.want("apply", result.Applied, want)
	}
}
