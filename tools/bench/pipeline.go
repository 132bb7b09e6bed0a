//go:build unix

package main

import (
	"fmt"
	"path/filepath"
	"strings"
)

const (
	forbidRule = "forbid \"keep_files\" {\n type = \"local_file\"\n actions = [\"delete\"]\n}\n"
	// The placeholders in requireRule and requireInRego take a further condition.
	requireRule = "require \"has_file\" {\n type = \"local_file\"\n%s\n}\n"

	forbidInRego = `package main

deny contains sprintf("%s would be deleted.", [r.address]) if {
	some r in input.resource_changes
	r.type == "local_file"
	"delete" in r.change.actions
}
`
	requireInRego = `
has_file if {
	some r in input.resource_changes
	r.type == "local_file"
	r.change.after != null
	%s
}

deny contains "There is no file." if not has_file
`
)

const (
	planWithTfassert  = `tfassert plan --jobs $JOBS 'roots/*'`
	applyWithTfassert = `tfassert apply --jobs $JOBS`
	withTfassert      = planWithTfassert + "\n" + applyWithTfassert

	planWithTerragrunt = `terragrunt run --all --working-dir roots --out-dir "$PWD/plans" --json-out-dir "$PWD/json" -- plan
conftest test --no-color json/*/tfplan.json`
	applyWithTerragrunt = `terragrunt run --all --working-dir roots --out-dir "$PWD/plans" -- apply`
	withTerragrunt      = planWithTerragrunt + "\n" + applyWithTerragrunt

	initRoots = "ls -d roots/* | xargs -P $JOBS -I{} terraform -chdir={} init"

	// withXargs reviews nothing. It is the floor for a rule that reads attributes, which needs show -json of every root.
	withXargs = `ls -d roots/* | xargs -P $JOBS -n 1 sh -c 'cd $0; terraform plan -detailed-exitcode -out=tfplan; code=$?
terraform show -json tfplan >plan.json || exit 1; [ $code = 0 ] || terraform apply tfplan'`

	withLoop = `for root in roots/*; do (cd $root; terraform validate; terraform plan -out=tfplan; terraform apply tfplan); done`
)

func pipelineWorkloads() []workload {
	requireSides := func(where, whereInRego string) func(*lab) []side {
		return func(l *lab) []side {
			rules := map[string]string{
				"tfassert.hcl":      forbidRule + fmt.Sprintf(requireRule, where),
				"policy/rules.rego": forbidInRego + fmt.Sprintf(requireInRego, whereInRego),
			}
			return []side{
				estateSide(l, l.size(20, 2), rules, side{script: withTfassert}),
				estateSide(l, l.size(20, 2), rules, side{name: "Terragrunt and conftest", script: withTerragrunt, goal: 1.4}),
				estateSide(l, l.size(20, 2), rules, side{name: "bare `xargs`", script: withXargs, goal: 0.93}),
				estateSide(l, l.size(20, 2), rules, side{name: "serial loop", script: withLoop, goal: 2.5}),
			}
		}
	}
	return []workload{
		{"20 roots, `forbid` rule", 5, func(l *lab) []side {
			rules := map[string]string{"tfassert.hcl": forbidRule, "policy/rules.rego": forbidInRego}
			return []side{
				estateSide(l, l.size(20, 2), rules, side{script: withTfassert}),
				estateSide(l, l.size(20, 2), rules, side{name: "Terragrunt and conftest", script: withTerragrunt, goal: 2}),
				estateSide(l, l.size(20, 2), rules, side{name: "serial loop", script: withLoop, goal: 2.5}),
			}
		}},
		{"20 roots, `require` by type too", 5, requireSides("", "")},
		{"20 roots, `require` by attribute too", 5, requireSides(`where = self.content == "marker"`, `r.change.after.content == "marker"`)},
	}
}

// rootModule has 100 resources. Terragrunt needs the provider, or it would run init before every command,
// and the absolute paths, because it works in a copy.
func rootModule(dir string) string {
	return requires("local", "hashicorp/local") + fmt.Sprintf(`
terraform {
  backend "local" { path = "%[1]s/terraform.tfstate" }
}
resource "local_file" "marker" {
  filename = "%[1]s/../../marker"
  content  = "marker"
}
resource "terraform_data" "item" {
  count = 98
  input = { name = "item-${count.index}", tags = { owner = "platform" } }
}
`, dir)
}

func revision(number int) string {
	return fmt.Sprintf("resource \"terraform_data\" \"revision\" {\n input = \"revision-%d\"\n}\n", number)
}

// estateSide gives a side roots with a small provider. Before each run all are as applied, and a tenth of them change.
func estateSide(l *lab, count int, rules map[string]string, s side) side {
	files, roots := map[string]string{}, make([]string, count)
	for i := range roots {
		roots[i] = rootName(i)
		files[roots[i]+"/main.tf"] = rootModule("@DIR@/" + roots[i])
		files[roots[i]+"/revision.tf"] = revision(0)
		files[roots[i]+"/terragrunt.hcl"] = ""
	}
	// The roots differ only in where their state is, so one apply makes the state of all. A later init would empty it.
	s.dir = l.keptFolder(fmt.Sprint("small-provider-", count), files,
		initRoots+"\nterraform -chdir=roots/r0000 apply -auto-approve\ncp roots/r0000/terraform.tfstate applied.tfstate")
	applied := read(filepath.Join(s.dir, "applied.tfstate"))

	s.before = func() {
		fill(s.dir, rules)
		for i, root := range roots {
			write(filepath.Join(s.dir, root, "terraform.tfstate"), strings.ReplaceAll(applied, roots[0], root))
			if changes(i) {
				write(filepath.Join(s.dir, root, "revision.tf"), revision(1))
			}
		}
	}
	s.verify = func(string) {
		for i, root := range roots {
			confirm("new revision in "+root, strings.Contains(read(filepath.Join(s.dir, root, "terraform.tfstate")), `"revision-1"`), changes(i))
		}
	}
	return s
}

func rootName(i int) string { return fmt.Sprintf("roots/r%04d", i) }

// changes is true of one root in ten.
func changes(i int) bool { return i%10 == 0 }

func pipelineGrowthWorkloads() []workload {
	return []workload{{"plan and apply: roots", 1, twoSizes(100, func(l *lab, n int) side {
		return estateSide(l, n, map[string]string{"tfassert.hcl": forbidRule}, side{script: withTfassert})
	})}}
}
