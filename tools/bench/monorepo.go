//go:build unix

package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Each layer of a product reads the state of the one before it.
var layers = []string{"network", "security", "data", "app", "edge"}

const (
	// touchedRoots are the one that the commit changes, and its one dependent.
	touchedRoots = "p0000/app p0000/edge"
	gitFilter    = `--filter '...[main...HEAD]'`

	sharedModule = `
variable "name" {}
variable "upstream" {}
resource "terraform_data" "item" {
  count = 10
  input = { name = "${var.name}-${count.index}", upstream = var.upstream }
}
output "id" { value = terraform_data.item[0].id }
`
	// commitChange applies the first product, and then changes one of its roots on a branch.
	// Terragrunt works in a copy, three folders below a root, from which the link leads to the module.
	commitChange = `
for layer in network security data app edge; do
  ln -s ../../../modules products/p0000/$layer/modules
  terraform -chdir=products/p0000/$layer init
  terraform -chdir=products/p0000/$layer apply -auto-approve
done
commit() { git add --all; git -c user.name=bench -c user.email=bench@example.invalid -c gc.auto=0 commit --quiet --message "$1"; }
commit "Add the products"
git switch --quiet --create change
echo 'resource "terraform_data" "added" {}' >>products/p0000/app/main.tf
commit "Change one root"
git repack -adq
`
)

// monorepo returns a repository in which both tools find the same order: ours from the remote states,
// and Terragrunt from its own files.
func (l *lab) monorepo(roots int) string {
	files := map[string]string{
		"modules/service/main.tf": sharedModule,
		"tfassert.hcl":            forbidRule,
		".gitignore":              ".terraform/\n.terragrunt-cache/\ntfassert-out/\n/states/\n",
	}
	for product := range max(1, roots/len(layers)) {
		for i, layer := range layers {
			name := fmt.Sprintf("p%04d/%s", product, layer)
			config, upstream, dependencies := fmt.Sprintf("terraform {\n backend \"local\" { path = \"@DIR@/states/%s.tfstate\" }\n}\n", name), "null", ""
			if i > 0 {
				config += fmt.Sprintf("data \"terraform_remote_state\" \"upstream\" {\n backend = \"local\"\n config = { path = \"@DIR@/states/p%04d/%s.tfstate\" }\n}\n", product, layers[i-1])
				upstream = "data.terraform_remote_state.upstream.outputs.id"
				dependencies = fmt.Sprintf("dependencies {\n paths = [\"../%s\"]\n}\n", layers[i-1])
			}
			files["products/"+name+"/main.tf"] = requires("local", "hashicorp/local") + config +
				fmt.Sprintf("module \"service\" {\n source = \"../../../modules/service\"\n name = %q\n upstream = %s\n}\noutput \"id\" { value = module.service.id }\n", name, upstream)
			files["products/"+name+"/terragrunt.hcl"] = dependencies
		}
	}
	return l.keptFolder(fmt.Sprint("monorepo-", roots), files, commitChange)
}

var productRoot = regexp.MustCompile(`p\d{4}/[a-z]+`)

func rootsNamedIn(output string) []string {
	names := productRoot.FindAllString(output, -1)
	slices.Sort(names)
	return slices.Compact(names)
}

func namesTouchedRoots(output string) {
	confirm("roots", strings.Join(rootsNamedIn(output), " "), touchedRoots)
}

func listTouchedSide(l *lab, roots int) side {
	return side{dir: l.monorepo(roots), script: "tfassert roots --all --changed-since main", verify: namesTouchedRoots}
}

func monorepoWorkloads() []workload {
	return []workload{
		{"pull request on 1,000 roots: list the roots", 11, func(l *lab) []side {
			ours := listTouchedSide(l, l.size(1000, 20))
			return []side{ours, {name: "Terragrunt", dir: ours.dir, script: "terragrunt find " + gitFilter, goal: 10, verify: namesTouchedRoots}}
		}},
		{"pull request on 1,000 roots: plan and review them", 7, planTouchedSides("", 3)},
		{"pull request on 1,000 roots: the same, with our `init` too", 7, planTouchedSides("rm -rf .terraform products/p0000/*/.terraform", 2)},
	}
}

// planTouchedSides runs a script before each of our runs. With a git filter, Terragrunt always starts in a new work tree.
func planTouchedSides(before string, goal float64) func(*lab) []side {
	return func(l *lab) []side {
		dir := l.monorepo(l.size(1000, 20))
		ours := side{dir: dir, script: "tfassert plan --jobs $JOBS --all --changed-since main --format json", verify: func(output string) {
			confirm("statuses", statuses(output), "1 changed, 1 unchanged")
			confirm("a plan of the change", strings.Contains(output, "terraform_data.added"), true)
		}}
		ours.before = func() { l.sh(dir, before, 0) }
		script := "terragrunt run --all " + gitFilter + " -- plan -no-color"
		return []side{ours, {name: "Terragrunt, with no review", dir: dir, script: script, goal: goal, verify: plansOf(2, 1)}}
	}
}

func monorepoGrowthWorkloads() []workload {
	return []workload{
		grow("roots: all, in order", 1000, func(l *lab, n int) side {
			return side{dir: l.monorepo(n), script: "tfassert roots --all --format json", verify: func(output string) {
				confirm("roots", len(rootsNamedIn(output)), n)
			}}
		}),
		grow("roots: those that a commit touches", 1000, listTouchedSide),
	}
}
