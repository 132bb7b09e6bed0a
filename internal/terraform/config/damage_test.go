package config

import (
	"flag"
	"math/rand/v2"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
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
	for name, content := range inOrder(intact) {
		words := word.FindAllString(content, -1)
		readable := 0
		for range *damageCount / len(intact) {
			damaged := slices.Clone(words)
			for range 1 + random.IntN(2) {
				damaged[random.IntN(len(words))] = []string{"", "null", words[random.IntN(len(words))]}[random.IntN(3)]
			}
			if text := strings.Join(damaged, ""); askEverything(t, name, text) {
				readable++
			}
		}
		if readable == 0 || !askEverything(t, name, content) {
			t.Errorf("%s: nothing could be read", name)
		}
	}
}

// askEverything reports whether the file had no problem.
func askEverything(t *testing.T, name, content string) bool {
	t.Helper()
	defer func() {
		if cause := recover(); cause != nil {
			t.Fatalf("%v\n%s\n%s", cause, content, debug.Stack())
		}
	}()
	root := &Root{Dir: t.Name()}
	module := decodeModule(root.Dir, []file{{name: name, content: []byte(content)}}, OpenTofu)
	tree := &Tree{Module: module, root: root}
	tree.grow(tree.Evaluate(), func(*Tree) (*Module, error) { return nil, nil })
	tree.Dependencies()
	tree.FunctionCalls("file")
	tree.Position("check.c")
	e := tree.Evaluate()
	e.Backend()
	e.RemoteStates()
	e.Paths()
	for _, resource := range module.Resources {
		e.Arguments(tree, resource.Block)
		e.Origins(resource.Address+"[0]", "d.a")
	}
	return len(module.Problems) == 0
}
