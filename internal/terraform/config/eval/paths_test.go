package eval_test

import (
	"cmp"
	"path/filepath"
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/eval"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/configtest"
)

func TestPaths(t *testing.T) {
	t.Parallel()
	argument := func(expression string) string { return `resource "x_y" "r" { a = ` + expression + " }" }
	for mainTF, want := range map[string]string{
		argument(`file("../a.json")`): "a.json",
		argument(`[filesha256("a"), fileexists("${path.module}/b"), filebase64(abspath("${path.root}/../c"))]`): "c root/a root/b",
		argument(`file("../${var.env}/${var.unset}.json")`):                                                     "prod/**.json",
		argument(`file(format("../%s/%s", var.unset, "x"))`):                                                    "**/x",
		argument(`file(join("/", ["..", "d", x_y.r.id]))`):                                                      "d/**",
		argument(`file(var.unset ? "../a" : "../b")`):                                                           "a b",
		argument(`file({ a = "../a", b = "../b" }[var.unset])`):                                                 "a b",
		argument(`var.env == "prod" ? 1 : file("../other")`):                                                    "other",
		argument(`try(file("../missing"), file("../fallback"))`):                                                "fallback missing",
		argument(`[for name in var.unset : file("../d/${name}")]`):                                              "d/**",
		argument(`file(var.unset)`):                                                                             "anywhere:**",
		argument(`file("${var.unset}/a.json")`):                                                                 "anywhere:**/a.json",
		argument(`file("../d/${var.unset}/../../a")`):                                                           "up",
		argument(`file(lower("../D/${var.unset}"))`):                                                            "anywhere:**",
		argument(`[for name in fileset("../t", "*.{tpl,txt}") : filemd5("../t/${name}")]`):                      "t/*.* t/inner.tpl t/outer.tpl",
		argument(`fileset(path.module, "../d/**/?.json")`):                                                      "d/**/*.json",
		argument(`templatefile("../t/outer.tpl", { name = "n" })`):                                              "n.txt t/outer.tpl",
		argument(`templatefile("../t/outer.tpl", var.unset)`):                                                   "**.txt t/outer.tpl",
		argument(`templatefile("../t/${var.unset}", { name = "n" })`):                                           "inner.txt n.txt t/**",
		argument(`file(trimspace(file("../pointer")))`):                                                         "pointed pointer",

		`resource "x_y" "r" {;for_each = { for k in var.unset : k => "../d/${k}" };a = file("${path.module}/${each.value}");}`: "d/** root/**",

		// Arguments that a provider may take for a path.
		argument(`"${path.module}/../src"`):    "src",
		argument(`{ nested = ["../my src"] }`): "my my src",
		argument(`join("/", concat(slice(split("/", path.cwd), 0, length(split("/", path.cwd)) - 1), ["src"]))`): "src",
		argument(`var.dir`): "from_variable",
		argument(`"python ${path.module}/../run.py --config=../c.ini"`):                               "c.ini root/run.py --config=../c.ini run.py",
		argument(`merge(x_y.r.tags, { dir = "../src" })`):                                             "src",
		argument(`["text", "a/b", "10.0.0.0/8", "wait .. what", var.unset]`):                          "",
		`locals { base = "${path.module}/.." };` + argument(`"${local.base}/src"`):                    "src",
		`resource "x_y" "r" {;provisioner "local-exec" { command = "cd ../scripts && make" };}`:       "scripts",
		`provider "x" {;dynamic "b" {;for_each = var.unset;content { a = file("../p/${b.key}") };};}`: "p/**",
		`module "m" {;source = "x/y/z";dir = "../src";}`:                                              "src",

		`module "m" {;source = "../m";for_each = toset(["a", "b"]);name = each.key;}`:                                            "m/a.json m/b.json m/src root/bare",
		`module "m" {;source = "../m";for_each = var.unset;name = each.key;}`:                                                    "m/**.json m/src root/bare",
		`module "m" {;source = "../m";count = 0;name = count.index;}`:                                                            "root/bare",
		`resource "x_y" "r" {;count = 0;a = [file("../a"), file("../${count.index}")];}`:                                         "a",
		`resource "x_y" "r" { count = length(file("../a")) }`:                                                                    "a",
		`output "o" { value = file("../a") };import { id = file("../b") };locals { c = file("../c") }`:                           "a b c",
		`variable "v" {;validation { condition = fileexists("../a") };};check "c" {;assert { condition = fileexists("../b") };}`: "a b",
		`terraform {;cloud {};};` + argument(`[file("../d/${var.env}"), var.dir]`):                                               "d/** from_variable",
		`terraform {;backend "s3" { key = file("../a") };}`:                                                                      "a",
	} {
		tree, top := configtest.ReadTree(t, config.Root{Dir: "root"}, configtest.Files{
			"root/main.tf":          `variable "env" { default = "prod" };variable "unset" {};variable "dir" {};` + mainTF,
			"root/terraform.tfvars": `dir = "../from_variable"`,
			"m/main.tf":             `variable "name" {};resource "x_y" "r" { a = [file("bare"), file("${path.module}/${var.name}.json"), "${path.module}/src"] }`,
			"t/outer.tpl":           `${file("../${name}.txt")}`,
			"t/inner.tpl":           `${file("../inner.txt")}`,
			"pointer":               "../pointed\n",
		})
		evaluation := eval.New(tree)
		var got []string
		for _, path := range evaluation.Paths() {
			switch {
			case path.Pattern.Base == "":
				got = append(got, "anywhere:"+path.Pattern.String())
			case path.Pattern.Base == filepath.Dir(top):
				got = append(got, "up")
			default:
				got = append(got, configtest.Relative(path.Pattern.String(), top))
			}
		}
		configtest.Expect(t, mainTF, strings.Join(got, " "), want)
		configtest.Expect(t, mainTF+": problems", len(evaluation.Problems()), 0)
	}
}

// The cache skips a root in which nothing could be a path, and must then agree with a full search.
func TestPathCacheSkipsOnlyRootsWithoutPaths(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		expression, given, inModule string
		paths                       int
	}{
		{expression: `"name-${var.x}.example"`, given: `"a.b"`},
		{expression: `"../a"`, paths: 1},
		{expression: `"${path.module}/a"`, paths: 1},
		{expression: `core::file("a")`, paths: 1},
		{expression: `join("/", [".", "a"])`, paths: 1},
		{expression: `base64decode("Li4vYQ==")`, paths: 1},
		{expression: `var.x`, given: `{ nested = ["../a"] }`, paths: 1},
		{expression: `keys(var.x)`, given: `{ "../a" = 1 }`, paths: 1},
		{expression: `1`, inModule: `locals { a = file("a") }`, paths: 1},
	} {
		tree, _ := configtest.ReadTree(t, config.Root{Dir: "root"}, configtest.Files{
			"root/main.tf":          `variable "x" {};module "m" { source = "../m" };resource "x_y" "r" { a = ` + c.expression + ` }`,
			"root/terraform.tfvars": "x = " + cmp.Or(c.given, "1"),
			"m/main.tf":             c.inModule,
		})
		configtest.Expect(t, c.expression+": in full", len(eval.New(tree).Paths()), c.paths)
		configtest.Expect(t, c.expression, len(eval.NewPathCache(new(config.Loader)).Paths(eval.New(tree))), c.paths)
	}
}

func TestPathMatches(t *testing.T) {
	t.Parallel()
	// Each file that does not match starts with an exclamation mark.
	for expression, candidates := range map[string]string{
		`"../src"`:                          "src src/a/b !src2 !root/src",
		`file("../d/${var.x}.json")`:        "d/a.json d/a/b.json !d/a.yaml !e/a.json",
		`file("../d/${var.x}/a.json")`:      "d/a.json d/x/y/a.json !d/x/b.json",
		`file("../d/env-${var.x}/a.json")`:  "d/env-1/a.json d/env-/a.json !d/other/a.json",
		`file("${var.x}/a+b.json")`:         "a+b.json x/y/a+b.json !x/aab.json",
		`file("../d/${var.x}/../e/a.json")`: "d/e/a.json e/a.json !e/b.json",
		`fileset("..", "*.json")`:           "a.json !d/a.json !README.md",
		`fileset("..", "**/*.json")`:        "a.json d/e/a.json !README.md",
		`fileset("../d", "{a,b/c}.txt")`:    "d/a.txt d/b/c.txt !e/a.txt",
	} {
		tree, top := configtest.ReadTree(t, config.Root{Dir: "root"}, configtest.Files{"root/main.tf": `variable "x" {};resource "x_y" "r" { a = ` + expression + " }"})
		path := eval.New(tree).Paths()[0]
		for candidate := range strings.FieldsSeq(candidates) {
			file, excluded := strings.CutPrefix(candidate, "!")
			configtest.Expect(t, expression+" and "+file, path.Pattern.Matches(filepath.Join(top, file)), !excluded)
		}
	}
}

func TestABrokenTemplateIsAProblem(t *testing.T) {
	t.Parallel()
	tree, top := configtest.ReadTree(t, config.Root{}, configtest.Files{"main.tf": `locals { a = templatefile("t", {}) }`, "t": ";${file("})
	evaluation := eval.New(tree)
	evaluation.Paths()
	configtest.Expect(t, "problem", configtest.Relative(evaluation.Problems()[0].Position.String(), top), "t:2")
}
