//go:build unix

package pipeline_test

import (
	"os"
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/process"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

func TestAccInitWithLinksChecksAndInstallsAsTerraformDoes(t *testing.T) {
	t.Parallel()
	root := func(constraint string) string {
		return `
terraform {
  required_providers {
    random = { source = "hashicorp/random", version = "` + constraint + `" }
  }
}
resource "random_pet" "name" {}`
	}
	first := tftest.NewModule(t, map[string]string{"main.tf": root("~> 3.9")})
	first.UseProviders(tftest.Random)
	first.Want(0, "init")
	locks := first.Read(".terraform.lock.hcl")

	const lockFile = "/.terraform.lock.hcl"
	content := files{
		"a/main.tf": root("~> 3.9"), "a" + lockFile: locks,
		"b/main.tf": root(">= 3"), "b" + lockFile: locks,
		"unused/main.tf": root(">= 3"), "unused" + lockFile: locks + strings.ReplaceAll(locks, "hashicorp/random", "hashicorp/other"),
		"checksum/main.tf": root("~> 3.9"), "checksum" + lockFile: strings.Replace(locks, "h1:", "h1:A", 1),
		"constraint/main.tf": `module "m" { source = "../m" }`, "constraint" + lockFile: locks, "m/main.tf": root("< 3.9"),
	}
	// A mirror with a filter stands for a registry: the first root fills the cache from it.
	for _, throughCache := range []bool{false, true} {
		p := newProject(t, content)
		p.UseProviders(tftest.Random)
		if throughCache {
			mirrors, err := os.ReadFile(process.Getenv(p.Env, "TF_CLI_CONFIG_FILE"))
			must(t, err)
			p.Write("filtered.tfrc", strings.ReplaceAll(string(mirrors), "path", "include = [\"*/*/*\"]\npath"))
			p.Env = append(p.Env, "TF_CLI_CONFIG_FILE="+p.path("filtered.tfrc"))
		}
		p.run(1, "plan", "a", "b", "checksum", "constraint", "--jobs=1").
			roots("a=changed", "b=changed", "checksum=failed", "constraint=failed").
			has("checksums", "< 3.9.0")
		// Terraform's own link would lead through the cache to the mirror.
		var targets []string
		for _, link := range p.glob("[ab]/.terraform/providers/*/*/*/*/*") {
			target, err := os.Readlink(link)
			must(t, err)
			targets = append(targets, target)
		}
		if strings.Contains(strings.Join(targets, " "), ".terraform/") != throughCache || p.Read("b"+lockFile) != locks {
			t.Errorf("the links lead to %s, and the lock file is:\n%s", targets, p.Read("b"+lockFile))
		}
		if left := p.glob("*/.terraform/plugin_path"); left != nil {
			t.Errorf("later commands would use %s", left)
		}
		p.Want(0, "-chdir=b", "validate")

		p.run(0, "plan", "unused").has("init has changed .terraform.lock.hcl")
		p.run(0, "plan", "a", "b")
		next := p.nextJob(content)
		next.UseProviders(tftest.Random)
		next.run(0, "apply", "--jobs=1").roots("a=applied", "b=applied")
	}
}
