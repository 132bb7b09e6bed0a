package eval_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/eval"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/configtest"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

func TestAccVariablesAgreeWithTheProduct(t *testing.T) {
	t.Parallel()
	// Each source sets the variables from its own on, so that each is the last for one of them.
	names := []string{"by_default", "by_env", "by_tfvars", "by_json", "by_auto_a", "by_auto_b", "by_flag", "by_file", "by_last_flag"}
	assignments := func(from int, layout, separator string) string {
		var lines []string
		for _, name := range names[from:] {
			lines = append(lines, fmt.Sprintf(layout, name, names[from]))
		}
		return strings.Join(lines, separator)
	}
	mainTF := assignments(0, "variable %q { default = %q }", ";") + `
variable "untyped" {};variable "anything" { type = any };variable "number" { type = number };variable "set" { type = set(number) }
variable "never_null" {;default = "d";nullable = false;}
variable "nested" {;type = map(object({ a = optional(string, "d"), b = optional(object({ c = optional(bool, true) }), {}), e = optional(number) }));}
resource "terraform_data" "all" {
  input = [var.` + strings.Join(names, ", var.") + `, var.untyped, var.anything, var.number + 1, var.set, var.never_null, var.nested, terraform.workspace]
}
output "all" { value = terraform_data.all.input }`
	root := config.Root{Workspace: "default", Env: append(strings.Split(assignments(1, "TF_VAR_%s=%s", " "), " "), "TF_VAR_untyped=[1]", "TF_VAR_anything=[1]", "TF_VAR_set=[10, 9, 10]")}
	for _, name := range names[6:] {
		root.Variables = append(root.Variables, config.VariableFlag{Name: name, Value: "by_flag"})
	}
	root.Variables = append(root.Variables, config.VariableFlag{File: "sub/named"}, config.VariableFlag{Name: "by_last_flag", Value: "a=b"}, config.VariableFlag{Name: "number", Value: "2"})
	tree, top := configtest.ReadTree(t, root, configtest.Files{
		"main.tf":               mainTF,
		"terraform.tfvars":      assignments(2, "%s = %q", ";") + `;never_null = null;nested = { x = { dropped = 1 }, y = { a = 5, b = { c = "false" } } }`,
		"terraform.tfvars.json": "{" + assignments(3, "%q: %q", ",") + "}",
		"a.auto.tfvars.json":    "{" + assignments(4, "%q: %q", ",") + "}",
		"b.auto.tfvars":         "\uFEFF" + assignments(5, "%s = %q", "\r\n"),
		"sub/named":             assignments(7, "%s = %q", ";"),
		"other.tfvars":          assignments(0, `%s = "not %s"`, ";"),
	})
	actual := tftest.NewModule(t, nil)
	actual.Dir, actual.Env = top, append(actual.Env, root.Env...)
	arguments := []string{"apply", "-auto-approve"}
	for _, flag := range root.Variables {
		if flag.File != "" {
			arguments = append(arguments, "-var-file="+flag.File)
		} else {
			arguments = append(arguments, "-var="+flag.Name+"="+flag.Value)
		}
	}
	actual.Want(0, arguments...)
	want := strings.ReplaceAll(strings.TrimSpace(actual.Want(0, "output", "-json", "all").Stdout), `"`, "")
	evaluation := eval.New(tree)
	configtest.Expect(t, "variables", configtest.Show(evaluation.Arguments(tree, tree.Resource("terraform_data.all").Block)[0].Arguments.GetAttr("input")), want)
	configtest.Expect(t, "files", configtest.Relative(fmt.Sprint(tree.Root.VariableFiles()), top), "[terraform.tfvars terraform.tfvars.json a.auto.tfvars.json b.auto.tfvars sub/named]")
}

func TestAVariableFileThatCannotBeReadMayHaveSetAnything(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"broken", "broken.json", "missing"} {
		tree, top := configtest.ReadTree(t, config.Root{Variables: []config.VariableFlag{{File: name}, {Name: "b", Value: "flag"}}}, configtest.Files{
			"main.tf": `variable "a" { default = 1 };variable "b" {};terraform {;backend "s3" {;a = var.a;b = var.b;};}`, "broken": "a = ", "broken.json": "[",
		})
		evaluation := eval.New(tree)
		configtest.Expect(t, name, configtest.Show(cty.ObjectVal(evaluation.Backend())), "{a:?,b:flag}")
		configtest.Expect(t, name, evaluation.Problems()[0].Position.File, filepath.Join(top, name))
	}
}

func TestSecretVariables(t *testing.T) {
	t.Parallel()
	tree, _ := configtest.ReadTree(t, config.Root{Env: []string{"TF_VAR_a=given", "TF_VAR_c=plain"}}, configtest.Files{
		"main.tf": `variable "a" { sensitive = true };variable "b" {;ephemeral = true;default = ["default"];};variable "c" {};variable "d" { sensitive = true }`,
	})
	configtest.Expect(t, "secrets", configtest.Show(cty.TupleVal(eval.New(tree).SecretVariables())), "[given,[default]]")
}

func TestRemoteStates(t *testing.T) {
	t.Parallel()
	tree, _ := configtest.ReadTree(t, config.Root{Workspace: "prod"}, configtest.Files{
		"main.tf": `variable "unset" {};variable "key" { default = null }
locals { layers = yamldecode(file("layers.yaml")) }
data "terraform_remote_state" "net" {
  backend   = "s3"
  workspace = terraform.workspace
  config    = merge({ bucket = "b" }, { key = coalesce(var.key, "net.tfstate"), region = var.unset })
}
data "terraform_remote_state" "layer" {;for_each = toset(local.layers);backend = "local";config = { path = "${path.module}/../${each.key}/s" };}
data "terraform_remote_state" "off" {;count = 0;backend = "s3";}
data "terraform_remote_state" "open" {;for_each = var.unset;backend = "gcs";config = { bucket = "b", prefix = each.key };}
module "m" {;source = "./m";count = 2;name = "app${count.index}";}
output "o" {
  value = [
    data.terraform_remote_state.net.outputs.vpc, data.terraform_remote_state.net.outputs["subnets"][0], data.terraform_remote_state.net.backend,
    [for name in local.layers : data.terraform_remote_state.layer[name].outputs.id], data.terraform_remote_state.open,
  ]
}`,
		"layers.yaml": "[db, dns]",
		"m/main.tf": `variable "name" {}
data "terraform_remote_state" "peer" {;count = 1;backend = "remote";config = { workspaces = { name = var.name } };}
data "terraform_remote_state" "chained" {;backend = "s3";config = data.terraform_remote_state.peer[*].outputs.config[0];}
locals { any = data.terraform_remote_state.chained.outputs[var.name] }`,
	})
	var lines []string
	for _, state := range eval.New(tree).RemoteStates() {
		lines = append(lines, fmt.Sprint(state.Address, " ", configtest.Show(cty.TupleVal([]cty.Value{state.Backend, state.Workspace, state.Config})), " ", state.Outputs, state.AllOutputs))
	}
	configtest.Expect(t, "states", strings.ReplaceAll(strings.Join(lines, "\n"), "data.terraform_remote_state.", ""), `layer["db"] [local,default,{path:./../db/s}] [id] false
layer["dns"] [local,default,{path:./../dns/s}] [id] false
net [s3,prod,{bucket:b,key:net.tfstate,region:?}] [subnets vpc] false
open[*] [gcs,default,{bucket:b,prefix:?}] [] true
module.m[0].chained [s3,default,?] [] true
module.m[1].chained [s3,default,?] [] true
module.m[0].peer[0] [remote,default,{workspaces:{name:app0}}] [config] false
module.m[1].peer[0] [remote,default,{workspaces:{name:app1}}] [config] false`)
}

func TestNoConfigurationRunsAway(t *testing.T) {
	t.Parallel()
	chain := func(first, step string, length int) string {
		lines := []string{"locals {", "a0 = " + first}
		for i := range length {
			lines = append(lines, fmt.Sprintf("a%d = %s", i+1, strings.ReplaceAll(step, "@", fmt.Sprint("local.a", i))))
		}
		return strings.Join(lines, ";") + fmt.Sprintf(";a = local.a%d;}", length)
	}
	for name, mainTF := range map[string]string{
		"cycle":            "locals {;a = local.b;b = local.a;}",
		"long chain":       chain("1", "@", 11_000),
		"doubled list":     chain("[1]", "[@, @]", 23),
		"doubled string":   chain(`"x"`, `"${@}${@}"`, 100),
		"squared number":   chain("10", "@ * @", 100),
		"huge number":      `locals { a = "x${1e99999999}" }`,
		"own template":     `locals { a = templatefile("t", {}) }`,
		"module in itself": `module "m" {;source = "./m";in = module.m;};locals { a = jsonencode(module.m) }`,
		"huge count":       `module "m" {;source = "./m";count = 1e9;};locals { a = length(module.m) }`,
		"nested loops":     `locals {;r = range(1000);a = [for a in local.r : [for b in local.r : [for c in local.r : 0 if a == b && b == c && false]]];}`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tree, _ := configtest.ReadTree(t, config.Root{}, configtest.Files{
				"main.tf":   mainTF + `;terraform {;backend "s3" { key = tostring(length(local.a) > 5) };}`,
				"t":         `${templatefile("t", {})}${templatefile("t", {})}`,
				"m/main.tf": `variable "in" {};output "out" { value = var.in }`,
			})
			configtest.Expect(t, "key", configtest.Show(eval.New(tree).Backend()["key"]), "?")
		})
	}
}

// Each configuration is applied, and what the source says of the input must be what Terraform has made of it.
func TestAccRareSyntaxIsReadAsTheProductReadsIt(t *testing.T) {
	t.Parallel()
	const user = `resource "terraform_data" "r" { input = var.v }`
	for name, test := range map[string]struct {
		files configtest.Files
		needs tftest.Feature
	}{
		"escaping block": {files: configtest.Files{"main.tf": `resource "terraform_data" "r" {;_ { input = "x" };}`}},
		"escaped meta-argument": {files: configtest.Files{
			"main.tf":   `module "m" {;source = "./m";_ { in = "x" };};resource "terraform_data" "r" { input = module.m.out }`,
			"m/main.tf": `variable "in" {};output "out" { value = var.in }`,
		}},
		"override adds optional defaults": {files: configtest.Files{
			"main.tf":     `variable "v" {;type = object({ a = optional(string) });default = {};};` + user,
			"override.tf": `variable "v" { type = object({ a = optional(string, "*") }) }`,
		}},
		"override changes optional defaults": {files: configtest.Files{
			"main.tf":          `variable "v" { type = object({ a = optional(string, "base") }) };` + user,
			"override.tf":      `variable "v" { type = object({ a = optional(string, "*"), b = optional(string, "b") }) }`,
			"terraform.tfvars": "v = {}",
		}},
		"JSON array": {files: configtest.Files{
			"main.tf.json": `[{"variable": {"v": {"default": "x"}}}, {"resource": {"terraform_data": {"r": {"input": "${var.v}"}}}}]`,
		}},
		"type of an output": {needs: tftest.Feature{Name: "the type of an output", Terraform: "1.15"}, files: configtest.Files{
			"main.tf":   `module "m" { source = "./m" };resource "terraform_data" "r" { input = module.m.out }`,
			"m/main.tf": `output "out" {;type = object({ a = optional(string, "*"), n = string });value = { n = 1, dropped = 2 };}`,
		}},
		"an error that try catches": {files: configtest.Files{"main.tf": `resource "terraform_data" "r" { input = try(jsondecode([1]), [1]) }`}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if test.needs.Name != "" {
				tftest.Need(t, test.needs)
			}
			test.files["outputs.tf"] = `output "input" { value = terraform_data.r.input }`
			tree, top := configtest.ReadTree(t, config.Root{}, test.files)
			actual := tftest.NewModule(t, nil)
			actual.Dir = top
			actual.Want(0, "init")
			actual.Want(0, "apply", "-auto-approve")
			want, err := stdlib.JSONDecode(cty.StringVal(actual.Want(0, "output", "-json", "input").Stdout))
			if got := eval.New(tree).Argument("terraform_data.r", "input"); err != nil || !got.IsWhollyKnown() || !agrees(got, want) {
				t.Errorf("got %#v, want %#v (%v)", got, want, err)
			}
		})
	}
}
