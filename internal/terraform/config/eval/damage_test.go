package eval_test

import (
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/eval"
)

var damageCount = flag.Int("damaged", 2000, "how many damaged files to generate")

var intact = map[string]string{
	"main.tf": `terraform {
  backend "s3" { key = "${var.a[0].b}/x" }
  required_providers { x = { source = "a/x" } }
}
variable "a" {
  type    = list(object({ b = optional(string, "c") }))
  default = [{}, { b = 1.5 }]
}
locals { l = { for i, v in var.a : "k${i}" => v... if i >= 0 } }
provider "x" { alias = "y" }
data "terraform_remote_state" "s" {
  for_each = toset(keys(local.l))
  config   = merge({ a = try(each.key, null) }, [{}]...)
}
resource "x_y" "r" {
  count      = length(var.a) > 1 ? 2 : 0
  provider   = x.y
  depends_on = [module.m]
  dynamic "d" {
    for_each = data.terraform_remote_state.s["k0"].outputs.o[*].p
    content { a = file(format("%s/%d", path.module, count.index)) }
  }
  provisioner "file" { source = "%{for x in setproduct([1], [2])}../${x[0]}%{endfor}" }
}
module "m" { source = "./m" }
check "c" {
  data "x_y" "d" {}
}`,
	"main.tf.json": `{"terraform": {"backend": {"s3": {"key": "${var.a}"}}}, "variable": {"a": {"type": "string", "default": null}}, "locals": {"l": ["../a", 1, true]},
"resource": {"x_y": {"r": {"count": 1, "depends_on": ["module.m"], "dynamic": {"d": {"for_each": "${local.l}", "content": {"a": "${d.value}"}}}}}}, "module": {"m": {"source": "./m"}}}`,
}

// A file with words dropped, doubled or swapped may give any answer, but gives one.
func TestADamagedFileCausesNoPanic(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	word := regexp.MustCompile(`"\w*"|\w+|\W`)
	for name, content := range config.InOrder(intact) {
		words := word.FindAllString(content, -1)
		dir, readable := t.TempDir(), 0
		for range *damageCount / len(intact) {
			damaged := slices.Clone(words)
			for range 1 + random.IntN(2) {
				damaged[random.IntN(len(words))] = []string{"", "null", words[random.IntN(len(words))]}[random.IntN(3)]
			}
			if text := strings.Join(damaged, ""); askEverything(t, dir, name, text) {
				readable++
			}
		}
		if readable == 0 || !askEverything(t, dir, name, content) {
			t.Errorf("%s: nothing could be read", name)
		}
	}
}

// askEverything reports whether the file had no problem.
func askEverything(t *testing.T, dir, name, content string) bool {
	t.Helper()
	defer func() {
		if cause := recover(); cause != nil {
			t.Fatalf("%v\n%s\n%s", cause, content, debug.Stack())
		}
	}()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	tree, err := eval.Load(new(config.Loader), config.Root{Dir: dir, Product: config.OpenTofu})
	if err != nil {
		t.Fatal(err)
	}
	module := tree.Module
	tree.Dependencies()
	tree.FunctionCalls("file")
	tree.Position("check.c")
	e := eval.New(tree)
	e.Backend()
	e.RemoteStates()
	e.Paths()
	for _, resource := range module.Resources {
		e.Arguments(tree, resource.Block)
		e.Origins(resource.Address+"[0]", "d.a")
	}
	return len(module.Problems) == 0
}
