package links_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/review/links"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/eval"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

func TestAccDocument(t *testing.T) {
	t.Parallel()
	// On the way through try, Terraform forgets that an unknown value is sensitive.
	secret := func(expression string) string { return "jsonencode(try([local.id, " + expression + "], null))" }
	cases := []struct{ input, argument, saved, json string }{
		{`jsonencode({ a = toset(["q", "p"]) })`, "input", "{a:[p,q]}", "{a:[p,q]}"},
		{`null`, "input", "null", "null"},
		{`"hunter2"`, "input", "error", "error"},
		{`jsonencode({ a = "*", b = ["${local.id}/*", 1] })`, "input", "{a:*,b:[?,1]}", "?"},
		{`"${module.pass.out}\n"`, "input", "{from:[?]}", "?"},
		{`true ? module.pass.out : null`, "input", "{from:[?]}", "?"},
		{`local.id == "" ? module.pass.out : "{}"`, "input", "?", "?"},
		{`replace(module.pass.out, "a", "b")`, "input", "?", "?"},
		{`[{ policy = "[1]" }, { policy = module.pass.out }, { policy = null }]`, "input.policy", "[[1],{from:[?]}]", "?"},
		{`jsonencode([var.secret])`, "input", "secret [hunter3]", "secret [hunter3]"},
		{secret("upper(var.secret)"), "input", "secret [?,HUNTER3]", "?"},
		{secret(`upper(sensitive("x"))`), "input", "secret [?,X]", "?"},
		{secret("upper(module.pass.secret)"), "input", "secret [?,Y]", "?"},
		{secret("upper(terraform_data.secret.input)"), "input", "secret [?,Z]", "?"},
		{secret(`var.secret == "" ? 1 : 2`), "input", "secret [?,2]", "?"},
	}
	mainTF := `
variable "secret" {
  default   = "hunter3"
  sensitive = true
}
resource "terraform_data" "a" {}
resource "terraform_data" "secret" { input = sensitive("z") }
locals { id = terraform_data.a.id }
module "pass" {
  source = "./pass"
  in     = jsonencode({ from = [local.id] })
}
`
	var users strings.Builder
	for i, test := range cases {
		fmt.Fprintf(&users, "resource \"terraform_data\" \"case%d\" { input = %s }\n", i, test.input)
	}
	module := tftest.NewModule(t, map[string]string{
		"main.tf":      mainTF + users.String(),
		"pass/main.tf": "variable \"in\" { type = string }\noutput \"out\" { value = var.in }\noutput \"secret\" {\n value = \"y\"\n sensitive = true\n}",
	})
	module.Want(0, "init")
	p := makePlan(t, module)
	for i, test := range cases {
		for finder, want := range map[*links.Finder]string{p.saved: test.saved, p.json: test.json} {
			if got := describeDocument(finder.Document(p.byAddress[fmt.Sprint("terraform_data.case", i)], test.argument)); got != want {
				t.Errorf("%s, with the source %v: got %s, want %s", test.input, finder == p.saved, got, want)
			}
		}
	}
}

func TestAccArgument(t *testing.T) {
	t.Parallel()
	// Terraform gives up on each of the first three, as a provider may on a map with one unknown value.
	module := tftest.NewModule(t, map[string]string{"main.tf": `
resource "terraform_data" "a" {}
resource "terraform_data" "partly" { input = try({ owner = "me", peers = toset([terraform_data.a.id]) }, null) }
resource "terraform_data" "secret" { input = try([terraform_data.a.id, upper(sensitive("hunter2"))], null) }
resource "terraform_data" "undecided" { input = terraform_data.a.id == "" ? { owner = "me" } : {} }
resource "terraform_data" "known" { input = sensitive({ owner = "you" }) }`})
	p := makePlan(t, module)
	for _, test := range []struct{ name, argument, saved, json string }{
		{"partly", "input", "{owner:me,peers:[?]}", "?"},
		{"secret", "input", "secret [?,HUNTER2]", "?"},
		{"undecided", "input", "?", "?"},
		{"known", "input", "secret {owner:you}", "secret {owner:you}"},
		{"a", "input", "null", "null"},
		{"a", "id", "null", "null"},
	} {
		for finder, want := range map[*links.Finder]string{p.saved: test.saved, p.json: test.json} {
			if got := describeDocument(finder.Argument(p.byAddress["terraform_data."+test.name], test.argument), nil); got != want {
				t.Errorf("%s.%s, with the source %v: got %s, want %s", test.name, test.argument, finder == p.saved, got, want)
			}
		}
	}
}

func describeDocument(document cty.Value, err error) string {
	if err != nil {
		return "error"
	}
	document, marks := document.Unmark()
	document, _ = cty.Transform(document, func(_ cty.Path, part cty.Value) (cty.Value, error) {
		if !part.IsKnown() {
			return cty.StringVal("?"), nil
		}
		return part, nil
	})
	encoded, _ := ctyjson.SimpleJSONValue{Value: document}.MarshalJSON()
	return strings.Repeat("secret ", len(marks)) + strings.ReplaceAll(string(encoded), `"`, "")
}

func TestAccArgumentsOfBlocks(t *testing.T) {
	t.Parallel()
	module := tftest.NewModule(t, map[string]string{"text": "read", "m/main.tf": `variable "in" {}`, "main.tf": `
resource "terraform_data" "a" {
  count = 2
  input = "n${count.index}"
  provisioner "local-exec" {
    when    = destroy
    command = "echo ${self.input}"
  }
}
module "m" {
  source   = "./m"
  for_each = { waits = terraform_data.a[0].id, unread = file("text") }
  in       = each.value
}`})
	module.Want(0, "init")
	p := makePlan(t, module)
	var lines []string
	for _, block := range []config.Block{p.tree.Resource("terraform_data.a").Provisioners[0].Block, p.tree.Children["m"].Call.Block} {
		for _, instance := range p.saved.AsPlanned(nil).Arguments(p.tree, block) {
			lines = append(lines, fmt.Sprint(instance.Address, " ", describeDocument(instance.Arguments, nil), " ", instance.Readiness == eval.KnownAfterApply))
		}
	}
	const want = `terraform_data.a[0] {command:echo n0} false
terraform_data.a[1] {command:echo n1} false
module.m["unread"] {in:?} false
module.m["waits"] {in:?} true`
	if got := strings.Join(lines, "\n"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
