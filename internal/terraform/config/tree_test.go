package config_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/eval"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/configtest"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

func TestTree(t *testing.T) {
	t.Parallel()
	tree, top := configtest.ReadTree(t, config.Root{Dir: "root", DataDir: "data", Variables: []config.VariableFlag{{Name: "name", Value: "real"}}}, configtest.Files{
		"root/main.tf": `variable "name" {};variable "unset" {}
module "computed" { source = "../modules/${var.name}" }
module "empty" { source = "./empty" }
module "installed" {;source = "x/y/z";version = "~> ${1 + 1}";}
module "linked" { source = "./link" }
module "loop" { source = "./" }
module "missing" { source = "../gone" }
module "open" { source = var.unset }
module "open_version" {;source = "x/y/z";version = var.unset;}
module "remote" { source = "git::https://example.com/m.git" }`,
		"root/empty/README.md":                    "",
		"root/link":                               "-> ../modules/real",
		"modules/real/main.tf":                    `module "sibling" { source = "../sibling" }`,
		"modules/sibling/main.tf":                 ``,
		"root/data/modules/modules.json":          `{"Modules": [{"Key": "installed", "Dir": "data/modules/installed"}]}`,
		"root/data/modules/installed/main.tf":     `module "sub" { source = "./sub" }`,
		"root/data/modules/installed/sub/main.tf": ``,
	})
	var lines []string
	for node := range tree.All() {
		dir := "-"
		if node.Module != nil {
			dir = node.Module.Dir
		}
		lines = append(lines, strings.Join(strings.Fields(fmt.Sprintln(node.Address, node.Version, node.LocalDir, dir, node.Err != nil)), " "))
	}
	configtest.Expect(t, "tree", configtest.Relative(strings.Join(lines, "\n"), top), `root false
module.computed modules/real modules/real false
module.computed.module.sibling modules/sibling modules/sibling false
module.empty root/empty root/empty false
module.installed ~> 2 root/data/modules/installed false
module.installed.module.sub root/data/modules/installed/sub false
module.linked root/link modules/real false
module.linked.module.sibling modules/sibling modules/sibling false
module.loop root - true
module.missing gone - true
module.open - true
module.open_version - true
module.remote - false`)
	configtest.Expect(t, "problems", len(tree.Problems()), 4)
	configtest.Expect(t, "a folder is read once", tree.Children["computed"].Module, tree.Children["linked"].Module)
}

func TestAnEnormousTreeIsRefused(t *testing.T) {
	t.Parallel()
	contents := configtest.Files{}
	for level := range 40 {
		contents[fmt.Sprint(level, "/main.tf")] = fmt.Sprintf(`module "a" { source = "../%d" };module "b" { source = "../%[1]d" }`, level+1)
	}
	tree, _ := configtest.ReadTree(t, config.Root{Dir: "0"}, contents)
	if problems := tree.Problems(); len(problems) == 0 || !strings.Contains(problems[0].Summary, "100,000 module calls") {
		t.Errorf("got %d problems", len(problems))
	}
}

func TestAccASavedPlanHoldsItsSource(t *testing.T) {
	t.Parallel()
	module := tftest.NewModule(t, configtest.Files{
		"main.tf":        "module \"a\" {\n  source   = \"./m\"\n  for_each = toset([\"x.y]\"])\n}\nmodule \"b\" { source = \"./m\" }\noutput \"o\" { value = 1 }\nresource \"random_pet\" \"p\" {}",
		"m/main.tf":      "variable \"v\" { default = 1 }\nmodule \"n\" { source = \"../n\" }",
		"n/main.tf.json": "{\"resource\": {\"terraform_data\": {\n\"r\": {\"count\": 1}}}}",
	})
	module.UseProviders(tftest.Random)
	module.Want(0, "init")
	module.Want(0, "plan", "-out=tfplan")
	tree, err := eval.LoadSaved(filepath.Join(module.Dir, "tfplan"), config.Root{Dir: "elsewhere"})
	if err != nil || len(tree.Problems()) > 0 {
		t.Fatal(err, tree.Problems())
	}
	for address, want := range map[string]string{
		`module.a["x.y]"].module.n.terraform_data.r[0]`: "n/main.tf.json:2", "module.b": "main.tf:5", "module.b.var.v": "m/main.tf:1", "output.o": "main.tf:6",
		"module.b.terraform_data.gone": "", "module.gone.terraform_data.r": "",
	} {
		position, _ := tree.Position(address)
		configtest.Expect(t, address, configtest.Relative(position.String(), "elsewhere"), want)
	}
	configtest.Expect(t, "locked versions", fmt.Sprint(slices.Collect(maps.Values(tree.LockedVersions()))), "["+tftest.Random.Version+"]")

	saved := module.Read("tfplan")
	for _, damaged := range []string{"", `{"encrypted_data": "x"}`, saved[:len(saved)/2], strings.ReplaceAll(saved, "modules.json", "modules.jsox")} {
		path := filepath.Join(t.TempDir(), "tfplan")
		if err := os.WriteFile(path, []byte(damaged), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := eval.LoadSaved(path, config.Root{}); err == nil {
			t.Errorf("%.20q was read", damaged)
		}
	}
}
