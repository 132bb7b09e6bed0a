package links_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/review/links"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/eval"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

// describe names the certain instances without their type, and then "?" if there may be more.
func describe(certain []*plan.Resource, undecided string) string {
	names := addresses(certain)
	if undecided != "" {
		names = append(names, "?")
	}
	return strings.ReplaceAll(strings.Join(names, " "), "terraform_data.", "")
}

func describeConfigured(configured bool, undecided string) string {
	if undecided != "" {
		return "?"
	}
	return fmt.Sprint(configured)
}

func TestAccLinksOfSingleExpressions(t *testing.T) {
	t.Parallel()
	// Each result is that of Uses and then of Configured, with the source and then from the JSON alone.
	cases := []struct{ input, saved, json string }{
		{`a.id`, "a, true", "a, true"},
		{`a`, "a, true", "a, true"},
		{`[a.id, b.id]`, "a b, true", "?, ?"},
		{`[a.id, b.id][0]`, "a, true", "?, ?"},
		{`many[1].id`, "many[1], true", "many[1], true"},
		{`many[var.one].id`, "many[1], true", "?, ?"},
		{`module.pass.out`, "b, true", "?, ?"},
		{`local.id`, "a, true", "?, ?"},
		{`var.one == 1 ? a.id : null`, "a, true", "?, ?"},
		{`var.one == 2 ? a.id : null`, ", false", ", false"},
		{`var.one == 2 ? a.id : uuid()`, ", true", "?, ?"},
		{`holds.output.none`, "holds, false", "holds ?, ?"},
		{`holds.output.id`, "a holds, true", "holds ?, ?"},
		{`null`, ", false", ", false"},
		{`var.one`, ", true", ", true"},
		{`uuid()`, ", true", ", ?"},
		{`a.input`, "a, true", "a, true"},
		{`"name"`, ", true", ", true"},
		// What only chooses a value is no origin.
		{`a.input == "name" ? b.id : "x"`, "b, true", "?, ?"},
		{`{ name = b.id }[a.input]`, "b, true", "?, ?"},
		// The JSON shows no functions, so there the only instance that is referred to counts.
		{`upper(a.id)`, "?, true", "a, true"},
		{`"${a.id}-logs"`, "?, true", "a, true"},
		{`"${a.input}-logs"`, "?, true", "?, true"},
		{`a.id == b.id ? a.id : b.id`, "?, true", "?, ?"},
		{`a.id == b.id ? a.id : null`, "?, ?", "?, ?"},
		{`[a.id, upper(b.id)]`, "a ?, true", "?, ?"},
		{`try(jsondecode(a.id), b.id)`, "?, ?", "?, ?"},
		{`try(tonumber(a.id), b.id)`, "?, true", "?, ?"},
		{`try([tonumber(a.id), b.id][1], many[0].id)`, "?, true", "?, ?"},
		// An attribute that only repeats another's leads to both.
		{`repeats.output`, "a repeats, true", "repeats ?, ?"},
		{`repeats.triggers_replace["id"]`, "b repeats, true", "repeats ?, ?"},
		// Both results of a conditional get one type.
		{`[for k in (var.one == 1 ? ["b", "a"] : toset(["c"])) : { a = a.id, b = b.id }[k]][0]`, "a, true", "?, ?"},
		{`toset([1]) == [1] ? a.id : b.id`, "b, true", "?, ?"},
		{`lookup(var.empty, "public", false) == false ? a.id : b.id`, "b, true", "?, ?"},
		// A saved plan does not hold the file.
		{`module.by_file[0].ids`, "?, ?", "?, ?"},
		{`{ a = a.id, b = b.id }[file("choice")]`, "?, true", "?, ?"},
	}
	mainTF := `
variable "one" { default = 1 }
variable "empty" {
  type    = map(string)
  default = {}
}
resource "terraform_data" "a" { input = "name" }
resource "terraform_data" "b" {}
resource "terraform_data" "many" { count = 2 }
resource "terraform_data" "repeats" {
  input            = terraform_data.a.id
  triggers_replace = { id = terraform_data.b.id, other = terraform_data.many[0].id }
}
resource "terraform_data" "holds" { input = { none = null, id = terraform_data.a.id } }
locals { id = terraform_data.a.id }
module "pass" {
  source = "./pass"
  in     = terraform_data.b.id
}
module "by_file" {
  source = "./maker"
  count  = length(file("choice"))
}
`
	qualify := regexp.MustCompile(`(^|[ [({])((a|b|repeats|holds)\.|many\[|a$)`)
	var users strings.Builder
	for i, test := range cases {
		fmt.Fprintf(&users, "resource \"terraform_data\" \"case%d\" { input = %s }\n", i, qualify.ReplaceAllString(test.input, "${1}terraform_data.$2"))
	}
	module := tftest.NewModule(t, map[string]string{
		"main.tf": mainTF + users.String(), "choice": "b",
		"pass/main.tf":  "variable \"in\" {}\noutput \"out\" { value = var.in }",
		"maker/main.tf": "resource \"terraform_data\" \"x\" { count = 2 }\noutput \"ids\" { value = terraform_data.x[*].id }",
	})
	module.Want(0, "init")
	p := makePlan(t, module)
	for i, test := range cases {
		user := p.byAddress[fmt.Sprint("terraform_data.case", i)]
		for finder, want := range map[*links.Finder]string{p.saved: test.saved, p.json: test.json} {
			if got := describe(finder.Uses(user, "input")) + ", " + describeConfigured(finder.Configured(user, "input")); got != want {
				t.Errorf("%s, with the source %v: got %q, want %q", test.input, finder == p.saved, got, want)
			}
		}
	}

	tree, err := eval.LoadSaved(filepath.Join(module.Dir, "tfplan"), config.Root{Dir: module.Dir, JustPlanned: true})
	if err != nil {
		t.Fatal(err)
	}
	if got := describe(links.New(p.Plan, tree).Uses(p.byAddress[fmt.Sprint("terraform_data.case", len(cases)-1)], "input")); got != "b" {
		t.Errorf("with the file at hand: got %q", got)
	}
	// An undecided user leaves open only what it could name.
	for address, want := range map[string]string{"terraform_data.many[0]": "?", "terraform_data.many[1]": "case4 case5", "terraform_data.case0": ""} {
		if got := describe(p.saved.UsedBy(p.byAddress[address], "terraform_data", "input")); got != want {
			t.Errorf("%s is used by %q, want %q", address, got, want)
		}
	}
}

func TestAccThePlanOverrulesTheSource(t *testing.T) {
	t.Parallel()
	mainTF := func(target, literal string) string {
		return fmt.Sprintf(`
resource "terraform_data" "old" {}
resource "terraform_data" "other" {}
resource "terraform_data" "%[1]s_target" {}
resource "terraform_data" "ignores" {
  input = terraform_data.%[1]s.id
  lifecycle { ignore_changes = [input] }
}
resource "terraform_data" "ignores_new" {
  input = terraform_data.%[1]s_target.id
  lifecycle { ignore_changes = [input] }
}
resource "terraform_data" "ignores_part" {
  input = tomap({ ignored = terraform_data.%[1]s.id, new = terraform_data.%[1]s_target.id })
  lifecycle { ignore_changes = [input["ignored"]] }
}
resource "terraform_data" "follows" { input = terraform_data.%[1]s.id }
resource "terraform_data" "literal" { input = %[2]q }`, target, literal)
	}
	module := tftest.NewModule(t, map[string]string{"main.tf": mainTF("old", "none")})
	module.Want(0, "apply", "-auto-approve")
	id := regexp.MustCompile(`id += "(.*)"`).FindStringSubmatch(module.Want(0, "state", "show", "terraform_data.old").Stdout)[1]
	module.Write("main.tf", mainTF("other", id))
	for flag, want := range map[string]map[string]string{
		"-lock=false":                    {"ignores": "old", "ignores_new": "?", "ignores_part": "old ?", "follows": "other", "literal": "old", "old_target": ""},
		"-target=terraform_data.literal": {"ignores": "old", "ignores_new": "old_target", "follows": "old", "literal": "old"},
		"-destroy":                       {"follows": "old"},
	} {
		p := makePlan(t, module, flag)
		if flag == "-lock=false" {
			if got := describe(p.saved.UsedBy(p.byAddress["terraform_data.old_target"], "terraform_data", "input")); got != "ignores_new" {
				t.Errorf("the deleted target is used by %q", got)
			}
		}
		for name, want := range want {
			if got := describe(p.saved.Uses(p.byAddress["terraform_data."+name], "input")); got != want {
				t.Errorf("%s: %s uses %q, want %q", flag, name, got, want)
			}
		}
	}
}

func TestAccLinksBesideWhatIsNotEnabled(t *testing.T) {
	t.Parallel()
	tftest.Need(t, tftest.Feature{Name: "the enabled argument", OpenTofu: "1.11"})
	module := tftest.NewModule(t, map[string]string{"pass/main.tf": "variable \"in\" {}\noutput \"out\" { value = var.in }", "main.tf": `
variable "folder" { default = "elsewhere" }
resource "terraform_data" "a" {}
resource "terraform_data" "b" {
  lifecycle { enabled = true }
}
resource "terraform_data" "off" {
  lifecycle { enabled = false }
}
module "off" {
  source = "./${var.folder}"
  in     = terraform_data.a.id
  lifecycle { enabled = false }
}
resource "terraform_data" "user" { input = try(module.off.out, terraform_data.off.id, terraform_data.b.id) }`})
	module.Env = append(module.Env, "TF_VAR_folder=pass")
	module.Want(0, "init")
	p := makePlan(t, module)
	if got := describe(p.saved.Uses(p.byAddress["terraform_data.user"], "input")); got != "b" {
		t.Errorf("got %q", got)
	}
	off := p.tree.Children["off"]
	if address, _ := p.saved.Source(off); address != "./pass" || off.Source != "" {
		t.Errorf("the source is %q with the plan's variables, and %q without", address, off.Source)
	}
}

func TestAccAnOverrideLeavesIgnoreChangesAsTerraformDoes(t *testing.T) {
	t.Parallel()
	blocks := func(argument, emptied, all, replaced string) string {
		const block = "resource \"terraform_data\" %q {\n %s\n lifecycle { ignore_changes = %s }\n}\n"
		return fmt.Sprintf(block+block+block, "emptied", argument, emptied, "all", argument, all, "replaced", argument, replaced)
	}
	mainTF := func(target string) string {
		const targets = `resource "terraform_data" "old" {}` + "\n" + `resource "terraform_data" "other" {}` + "\n"
		return targets + blocks("input = terraform_data."+target+".id", "[input]", "all", "[input]")
	}
	overrides := blocks("", "[]", "[triggers_replace]", "[triggers_replace]")
	module := tftest.NewModule(t, map[string]string{"main.tf": mainTF("old"), "override.tf": overrides})
	module.Want(0, "apply", "-auto-approve")
	module.Write("main.tf", mainTF("other"))
	p := makePlan(t, module)
	for name, want := range map[string]string{"emptied": "old", "all": "old", "replaced": "other"} {
		if got := describe(p.saved.Uses(p.byAddress["terraform_data."+name], "input")); got != want {
			t.Errorf("%s uses %q, want %q", name, got, want)
		}
	}
}
