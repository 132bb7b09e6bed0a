package pipeline_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

func TestRefusedBeforeTerraformStarts(t *testing.T) {
	t.Parallel()
	s3 := func(extra string) string {
		return "terraform {\n  backend \"s3\" {\n    bucket = \"states\"\n    key = \"app\"\n" + extra + "\n  }\n}"
	}
	twice := func(extra string) string {
		return "root \"a\" {\n for_each = [\"x\", \"y\"]\n dir = \"a\"\n" + extra + "\n}"
	}
	forRoots := func(pattern string) string { return "forbid \"keep\" {\n roots = \"" + pattern + "\"\n}\n" }
	for name, test := range map[string]struct {
		files   files
		env     []string
		args    string
		message string
	}{
		"no files":          {args: "plan", message: "holds no .tf files"},
		"no folder":         {args: "plan a typo", message: "there is no folder typo"},
		"file as root":      {args: "plan a a/main.tf", message: "a/main.tf is a file"},
		"empty pattern":     {args: "plan a envs/*", message: "envs/* matches no folder"},
		"deep pattern":      {args: "plan **/a", message: "a pattern for each depth"},
		"empty --only":      {args: "plan a --only=b*", message: "--only b* matches no root"},
		"bad shard":         {args: "plan a --shard=0/2", message: "--shard"},
		"no jobs":           {args: "plan a --jobs=0", message: "--jobs"},
		"own -out":          {args: "plan a -- -out tfplan", message: "-out cannot be passed"},
		"root after --":     {args: "plan -- a", message: "name the roots before it"},
		"split flag":        {args: "plan a -- -var-file=prod .tfvars", message: "two dashes: --var-file=VALUE"},
		"-json by variable": {args: "plan a", env: []string{"TF_CLI_ARGS_plan=-json"}, message: "in TF_CLI_ARGS_plan, -json"},
		"apply of a folder": {args: "apply a", message: "takes no"},
		"apply first":       {args: "apply", message: "Run tfassert plan first"},
		"one local state":   {args: "plan", files: files{"tfassert.hcl": twice("")}, message: "a/x and a/y would share one state"},
		"no backend block":  {args: "plan", files: files{"tfassert.hcl": twice("backend_config = { key = each.key }")}, message: "has no backend block"},
		"copied backend":    {args: "plan a b", files: files{"a/main.tf": s3(""), "b/main.tf": s3("encrypt = true")}, message: "would share one state"},
		"state of another": {
			args: "plan a b", message: "would share one state",
			files: files{"b/main.tf.json": `{"terraform": {"backend": {"local": {"path": "../a/terraform.tfstate"}}}}`},
		},
		"rule for no folder":       {args: "plan a", files: files{"tfassert.hcl": forRoots("envs/a")}, message: "No root matches"},
		"rule for no such start":   {args: "plan a", files: files{"tfassert.hcl": forRoots("b*")}, message: "No root matches"},
		"rule for an unclean path": {args: "plan a", files: files{"tfassert.hcl": forRoots("./a")}, message: `such as "a"`},
		"destroy in one root": {
			args: "plan", message: "only one of the roots",
			files: files{"tfassert.hcl": twice("workspace = each.key\n" + `environment = { TF_CLI_ARGS_plan = each.key == "x" ? "-destroy" : "" }`)},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProjectWithoutTerraform(t, files{"a/main.tf": data("x", "1")}).with(test.env...)
			for name, content := range test.files {
				p.Write(name, content)
			}
			// Even if a refusal were lost, no Terraform would reach for the backends above.
			p.terraform = tftest.Tool(t, "go")
			p.run(3, strings.Fields(test.args)...).has(test.message)
		})
	}
}

func TestOutWithTheUsersFilesIsLeftAlone(t *testing.T) {
	t.Parallel()
	p := newProjectWithoutTerraform(t, files{"main.tf": data("x", "1"), "docs/plans/roadmap.md": "mine", "docs/results/q1.md": "mine"})
	for command, message := range map[string]string{"plan": "did not write", "deploy": "did not write", "apply": "no finished plan"} {
		p.run(3, command, "--out=docs").has(message)
		p.run(3, command, "--out=.").has(message)
	}
	if p.Read("docs/plans/roadmap.md")+p.Read("docs/results/q1.md") != "minemine" || len(p.glob("docs/*")) != 2 || len(p.glob("*")) != 2 {
		t.Errorf("the folder was changed: %v", p.glob("docs/*"))
	}
}

func TestAccRuleForAFolderIsNotEscapedByAnotherPath(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{
		"envs/prod/main.tf": data("x", "1"), "envs/dev/main.tf": data("x", "1"),
		"tfassert.hcl": `forbid "frozen" { roots = "envs/prod" }`,
	})
	p.run(0, "plan", "envs/dev", "--format=text", "--verbose").has("No matches: frozen")
	p.run(1, "plan", "./envs/prod/").roots("envs/prod=blocked")
	checkout, err := filepath.EvalSymlinks(p.Dir)
	must(t, err)
	p.with("PWD="+checkout).run(1, "plan", filepath.Join(checkout, "envs", "prod")).roots("envs/prod=blocked")
	p.run(1, "plan", filepath.Join("..", filepath.Base(p.Dir), "envs", "prod")).roots("envs/prod=blocked")

	inside := p.prepare("plan", "--rules=../../tfassert.hcl")
	inside.cmd.Dir = p.path("envs/prod")
	inside.start().wait(1).roots("envs/prod=blocked")
}
