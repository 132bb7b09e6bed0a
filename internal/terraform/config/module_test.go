package config_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/eval"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/configtest"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

// Each file sets the output of its own name, so the real product tells which ones it reads, and which it reads last.
func TestAccTheProductReadsTheSameFiles(t *testing.T) {
	t.Parallel()
	native := func(name, file string) string { return fmt.Sprintf("output %q { value = %q }\n", name, file) }
	inJSON := func(name, file string) string { return fmt.Sprintf(`{"output": {%q: {"value": %q}}}`, name, file) }
	contents := configtest.Files{"target.txt": native("linked", "target.txt"), "link.tf": "-> target.txt", "folder.tf/x.tf": native("folder", "x.tf")}
	for file, name := range map[string]string{
		"a.tf": "a", "a.tofu": "a", "a.tf.json": "a_json", "b.tf": "b", "b.tofu.json": "b_json", "c.tf.json": "c", "c.tofu.json": "c", "d.tofu": "d",
		".hidden.tf": "hidden", "e.tf~": "backup", "#f.tf#": "autosave", "g.TF": "upper", "#h.tf": "hash", "i.tfvars.json": "variables", "override_not.tf": "not",
		"z.tf": "z", "override.tf": "z", "y.tf": "y", "a_override.tf": "y", "b_override.tf.json": "y", "x.tf": "x", "c_override.tf": "x", "c_override.tofu": "x",
	} {
		if contents[file] = native(name, file); strings.HasSuffix(file, ".json") {
			contents[file] = inJSON(name, file)
		}
	}
	actual := tftest.NewModule(t, nil)
	actual.Dir = configtest.Write(t, contents)
	actual.Want(0, "apply", "-auto-approve")
	product := config.Terraform
	if tftest.Terraform(t).OpenTofu {
		product = config.OpenTofu
	}
	module, err := new(config.Loader).Module(actual.Dir, product)
	if err != nil || len(module.Problems) > 0 {
		t.Fatal(err, module.Problems)
	}
	outputs := actual.Want(0, "output")
	for name, output := range module.Outputs {
		value, _ := output.Body.Attributes["value"].Expr.Value(nil)
		outputs.Has(fmt.Sprintf("%s = %q", name, value.AsString()))
	}
	configtest.Expect(t, outputs.Stdout, len(module.Outputs), outputs.Count(" = "))
}

func TestDigestIsTheReleasedOne(t *testing.T) {
	t.Parallel()
	contents := configtest.Files{"main.tf": "locals {}\r\n", "a_override.tf": "", "main.tofu": "# b\n", "z.tf.json": "{}", "README.md": "x"}
	const released = "9e34dc731b4c7fa430f84c4f348135fcfac7a661a0d7aa85aadb1e27b65c5b67"
	got, _ := config.Digest(configtest.Write(t, contents))
	configtest.Expect(t, "digest", got, released)
	dir := configtest.Write(t, configtest.Files{"root/main.tf": "-> ../m/main.tf", "root/data/modules/modules.json": `{"Modules": [{"Key": "m", "Dir": "../m"}, {"Key": "gone", "Dir": "x"}]}`, "m/main.tf": ""})
	digest, _ := config.Digest(filepath.Join(dir, "m"))
	configtest.Expect(t, "installed", fmt.Sprint(config.InstalledDigests(filepath.Join(dir, "root"), "data")), fmt.Sprintf("map[:%s gone: m:%[1]s]", digest))
}

func TestBothSyntaxesGiveTheSameModule(t *testing.T) {
	t.Parallel()
	for name, content := range map[string]string{
		"main.tf": "\uFEFF" + strings.ReplaceAll(`terraform {;backend "s3" { key = var.a };encryption {};required_providers {;aws = { source = "x/aws", version = "~> 6", configuration_aliases = [aws.b] };old = "1.0";};}
variable "a" {;type = list(string);default = ["$${x}"];description = "A";sensitive = true;ephemeral = "true";const = false;}
output "o" {;value = 1;sensitive = true;}
provider "aws" { alias = "b" }
resource "aws_vpc" "r" {;provider = aws.b;depends_on = [module.m, data.x_y.d[0]];provisioner "local-exec" { when = destroy };}
check "c" {;data "x_y" "d" {};}
ephemeral "x_y" "e" {}
action "x_y" "a" {}
removed {;from = x_y.gone;provisioner "file" {};}
module "m" { source = "x/y/z" }`, "\n", "\r\n"),
		"main.tf.json": `{"//": "a comment",
"terraform": {"backend": {"s3": {"key": "${var.a}"}}, "encryption": {}, "required_providers": {"aws": {"source": "x/aws", "version": "~> 6"}, "old": "1.0"}},
"variable": {"a": {"type": "list(string)", "default": ["${x}"], "description": "A", "sensitive": true, "ephemeral": true}},
"output": {"o": {"value": 1, "sensitive": true}},
"provider": {"aws": [{"alias": "b"}]},
"resource": {"aws_vpc": {"r": {"provider": "aws.b", "depends_on": ["module.m", "data.x_y.d[0]"], "provisioner": [{"local-exec": {"when": "destroy"}}]}}},
"check": {"c": {"data": {"x_y": {"d": {}}}}}, "ephemeral": {"x_y": {"e": {}}}, "action": {"x_y": {"a": {}}},
"removed": {"from": "x_y.gone", "provisioner": {"file": {}}}, "module": {"m": {"source": "x/y/z"}}}`,
	} {
		m := configtest.ReadModule(t, config.OpenTofu, configtest.Files{name: content})
		if len(m.Problems) > 0 {
			t.Fatal(m.Problems)
		}
		a, r := m.Variables["a"], m.Resources["aws_vpc.r"]
		got := fmt.Sprintln(m.Backend.Type, m.Backend.UsesVariables(), m.Encrypted, m.RequiredProviders["aws"].Source,
			a.Type.Equals(cty.List(cty.String)), configtest.Show(a.Default), a.Sensitive, m.EphemeralVariables(), m.Outputs["o"].Sensitive, m.Providers["aws.b"] != nil,
			r.Mode, r.ProviderName, r.DependsOn(), r.Provisioners[0].Type, r.Provisioners[0].When,
			m.Resources["data.x_y.d"].Mode, m.Resources["ephemeral.x_y.e"].ProviderName, m.Resources["action.x_y.a"].Type, m.Removed[0].From, m.Calls["m"].Name)
		configtest.Expect(t, name, got, "s3 true true x/aws true [${x}] true [a] true true managed aws [module.m data.x_y.d] local-exec destroy data x x_y x_y.gone m\n")
	}
}

func TestOverridesAreMerged(t *testing.T) {
	t.Parallel()
	tree, top := configtest.ReadTree(t, config.Root{}, configtest.Files{
		"main.tf": `terraform {;cloud {};}
variable "v" {;default = 1;sensitive = true;}
resource "x_y" "r" {;a = 1;b = 1;one { n = 1 };two { n = 1 };two { n = 2 };provisioner "file" {};}`,
		"a_override.tf": `terraform {;backend "gcs" {};}
variable "v" { default = 2 }
resource "x_y" "r" {;b = var.v;dynamic "two" {;for_each = [3];content { n = two.value };};}`,
	})
	resource := tree.Resource("x_y.r")
	configtest.Expect(t, "backend", tree.Module.Backend.Type, "gcs")
	configtest.Expect(t, "sensitive", tree.Module.Variables["v"].Sensitive, true)
	configtest.Expect(t, "provisioners", len(resource.Provisioners), 1)
	configtest.Expect(t, "position", configtest.Relative(resource.Position.String(), top), "main.tf:8")
	configtest.Expect(t, "arguments", configtest.Show(eval.New(tree).Arguments(tree, resource.Block)[0].Arguments), "{a:1,b:2,one:[{n:1}],two:[{n:3}]}")
}

func TestNeedsInit(t *testing.T) {
	t.Parallel()
	for content, want := range map[string]bool{
		`resource "terraform_data" "a" {}`:             false,
		`locals { a = "module \"x\" {}" }`:             false,
		`resource aws_vpc a {}`:                        true,
		`module "terraform_x" {}`:                      true,
		`terraform {;required_providers { a = "1" };}`: true,
		`terraform {;backend "local" {};}`:             true,
		`locals {`:                                     true,
	} {
		configtest.Expect(t, content, configtest.ReadModule(t, config.Terraform, configtest.Files{"main.tf": content}).NeedsInit(), want)
	}
}

func TestABadFileIsAProblemAndHidesNoOther(t *testing.T) {
	t.Parallel()
	const deep = 300_000
	for _, test := range []struct{ name, content, want string }{
		{"b.tf", "\nresource {{", "b.tf:2: "},
		{"b.tf", `variable "a" "b" {}`, "b.tf:1: Invalid variable block"},
		{"b.tf", `terraform {;backend "gcs" {};}`, "b.tf:2: Duplicate backend"},
		{"b.tf", `output "a" {};output "a" {}`, "b.tf:2: Duplicate output"},
		{"b.tf", "\xff\xfel\x00o\x00", "b.tf:1: "},
		{"b.tf", "locals { a = " + strings.Repeat("[", deep), "b.tf:1: Too complex"},
		{"b.tf", "locals { a = " + strings.Repeat("!", deep) + "true }", "b.tf:1: Too complex"},
		{"b.tf", `locals { a = "` + strings.Repeat("%{if a}", deep/10) + `" }`, "b.tf:1: Too complex"},
		{"b.tf", "-> gone", "b.tf: Cannot be read"},
		{"b.tf", "-> ..", "b.tf: Cannot be read"},
		{"b.tf.json", `{"backend": `, "b.tf.json: Invalid JSON"},
		{"b.tf.json", strings.Repeat("[", deep) + strings.Repeat("]", deep), "b.tf.json: Invalid JSON"},
		{"b.tf.json", `{"locals": {"a": "${` + strings.Repeat("(", deep) + `}"}}`, "b.tf.json:1: Too complex"},
		{"b.tf.json", `{"resource": 1}`, "b.tf.json:1: "},
	} {
		module := configtest.ReadModule(t, config.OpenTofu, configtest.Files{"a.tf": `terraform {;backend "s3" {};}`, test.name: test.content, "c.tf": `variable "c" {}`})
		if len(module.Problems) != 1 || !strings.HasPrefix(configtest.Relative(module.Problems[0].Error(), module.Dir), test.want) || module.Backend == nil || module.Variables["c"] == nil {
			t.Errorf("%.40q: got %v, want %s", test.content, module.Problems, test.want)
		}
	}
}

func TestAFolderThatCannotBeRead(t *testing.T) {
	t.Parallel()
	dir := configtest.Write(t, configtest.Files{"empty/README.md": "", "huge/main.tf": ""})
	if err := os.Truncate(filepath.Join(dir, "huge", "main.tf"), 64<<20+1); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"empty", "huge", "missing"} {
		_, err := new(config.Loader).Module(filepath.Join(dir, name), config.Terraform)
		if _, isEmpty := errors.AsType[*config.EmptyFolderError](err); err == nil || isEmpty != (name == "empty") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestALargeFileIsReadAsASmallOneIs(t *testing.T) {
	t.Parallel()
	const blocks = 3000
	padding := strings.Repeat("x", 200)
	for name, block := range map[string]string{
		"plain":   "resource \"x_y\" \"r%d\" {\n  a = \"" + padding + "\"\n\n\n}\r\n",
		"heredoc": "resource \"x_y\" \"r%d\" {\n  a = <<E\n" + padding + "\n}\nE\n }\n",
	} {
		var text strings.Builder
		for i := range blocks {
			fmt.Fprintf(&text, block, i)
		}
		module := configtest.ReadModule(t, config.Terraform, configtest.Files{"main.tf": text.String()})
		last := module.Resources[fmt.Sprint("x_y.r", blocks-1)]
		configtest.Expect(t, name, fmt.Sprint(len(module.Resources), module.Problems, last.Position.Line),
			fmt.Sprint(blocks, []config.Problem{}, (blocks-1)*strings.Count(block, "\n")+1))
	}
}
