package roots_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/project/roots"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

// generatedRepository has roots whose outputs show all that they read. Each reads only the states of earlier ones.
type generatedRepository struct {
	repository
	content files
	dirs    []string
	// varFiles holds that of each declared root, from the top.
	varFiles map[string]string
}

func generateRepository(t *testing.T, random *rand.Rand) generatedRepository {
	t.Helper()
	g := generatedRepository{varFiles: map[string]string{}, content: files{
		".gitignore": ".terraform;*.tfstate;*.backup", "tfassert.hcl": "",
		"shared/plain.txt": "a", "shared/dev.txt": "a", "shared/prod.txt": "a", "shared/inner.txt": "a", "shared/set/one.txt": "a", "shared/set/deep/two.txt": "a",
		"shared/page.tpl": `${file("${top}/shared/inner.txt")}`, "shared/common.tf": `output "common" { value = "a" };`,
		"versions/v1/data.txt": "a", "versions/current": "-> v1", "by_state/a.txt": "a",
		"modules/leaf/main.tf": `output "value" { value = ["a", file("${path.module}/data.txt"), fileset(path.module, "*.new")] };`, "modules/leaf/data.txt": "a",
		"modules/outer/main.tf": `module "leaf" { source = "../leaf" };output "value" { value = ["a", module.leaf] };`,
		"modules/alias":         "-> outer",
		"modules/lookup/main.tf": `variable "path" {};` + remoteState("x", "local", "path = var.path") +
			`output "value" { value = data.terraform_remote_state.x.outputs };`,
	}}
	for i := range 5 {
		dir := fmt.Sprint("envs/r", i)
		if i > 0 && random.IntN(4) == 0 {
			dir = fmt.Sprint(g.dirs[random.IntN(i)], "/nested", i)
		}
		g.addRoot(random, dir)
	}
	g.repository = newRepository(t, g.content)
	return g
}

func (g *generatedRepository) addRoot(random *rand.Rand, dir string) {
	top := relative(dir, ".")
	value := func(expression string) string { return `output "LABEL" { value = ` + expression + ` };` }
	call := func(source, arguments string) string {
		return `module "LABEL" {;source = "TOP/modules/` + source + `";` + arguments + `;};` + value("module.LABEL")
	}
	ways := []func() string{
		func() string { return call("leaf", "") },
		func() string { return call("outer", "") },
		func() string { return call("alias", "") },
		func() string { return value(`file("TOP/shared/plain.txt")`) },
		func() string { return value(`filesha256("${path.root}/TOP/shared/${var.env}.txt")`) },
		func() string { return value(`templatefile("${path.module}/TOP/shared/page.tpl", { top = "TOP" })`) },
		func() string {
			return value(`{ for f in fileset("TOP/shared/set", "**") : f => file("TOP/shared/set/${f}") }`)
		},
		func() string {
			return value(`[fileexists("TOP/shared/added.new"), try(file("TOP/versions/v1/added.new"), "")]`)
		},
		func() string {
			g.content[dir+"/common.tf"] = "-> " + top + "/shared/common.tf"
			return ""
		},
		func() string {
			g.content[dir+"/data"] = "-> " + top + "/versions/current"
			return value(`file("data/data.txt")`)
		},
		func() string {
			g.varFiles[dir] = "vars/" + path.Base(dir) + ".tfvars"
			g.content[g.varFiles[dir]] = `note = "a";`
			g.content["tfassert.hcl"] += fmt.Sprintf(`root %q {;dir = %[1]q;var_files = [%q];};`, dir, g.varFiles[dir])
			return ""
		},
	}
	if len(g.dirs) > 0 {
		state := fmt.Sprintf("%q", relative(dir, g.dirs[random.IntN(len(g.dirs))])+"/terraform.tfstate")
		direct := remoteState("LABEL", "local", "path = "+state)
		ways = append(ways,
			func() string { return direct + value("data.terraform_remote_state.LABEL.outputs") },
			func() string { return call("lookup", "path = "+state) },
			func() string {
				return direct + value(`file("TOP/by_state/${substr(data.terraform_remote_state.LABEL.outputs.note, 0, 1)}.txt")`)
			})
	}

	main := []string{`variable "env" { default = "dev" };variable "note" { default = "a" };output "note" { value = var.note };`}
	for _, way := range random.Perm(len(ways))[:3] {
		main = append(main, strings.NewReplacer("LABEL", fmt.Sprint("way", way), "TOP", top).Replace(ways[way]()))
	}
	g.content[dir+"/main.tf"], g.content[dir+"/backend.tf"] = strings.Join(main, ""), localBackend
	if random.IntN(2) == 0 {
		g.content[dir+"/terraform.tfvars"] = `env = "prod";note = "a";`
	}
	g.dirs = append(g.dirs, dir)
}

// mutate edits, adds, deletes or renames one file, and says which.
func (g generatedRepository) mutate(random *rand.Rand) string {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(g.content)), func(name string) bool {
		return name == ".gitignore" || name == "tfassert.hcl" || path.Base(name) == "backend.tf"
	})
	target := names[random.IntN(len(names))]
	switch kind := random.IntN(5); {
	case kind == 0:
		must(g.t, os.Remove(g.path(target)))
		return "delete " + target
	case kind == 1:
		must(g.t, os.Rename(g.path(target), g.path(path.Dir(names[random.IntN(len(names))])+"/renamed"+path.Ext(target))))
		return "rename " + target
	case kind == 2 || strings.HasPrefix(g.content[target], "-> "):
		added := files{"added.new": "b", "added.tf": `output "added" { value = 1 }`, "added.auto.tfvars": `note = "ab"`}
		name := slices.Sorted(maps.Keys(added))[random.IntN(len(added))]
		g.write(files{path.Dir(target) + "/" + name: added[name]})
		return "add " + name + " beside " + target
	}
	edited := strings.ReplaceAll(g.content[target], `"a"`, `"ab"`)
	if extension := path.Ext(target); extension == ".txt" || extension == ".tpl" {
		edited += "b"
	}
	g.write(files{target: edited})
	return "edit " + target
}

// outcomes plans and applies each root in order, as a run of all of them would, and returns its outputs or its failure.
func (g generatedRepository) outcomes() map[string]string {
	outcomes := map[string]string{}
	for _, dir := range g.dirs {
		apply := []string{"apply", "-auto-approve", "-input=false"}
		if file := g.varFiles[dir]; file != "" {
			apply = append(apply, "-var-file="+g.path(file))
		}
		must(g.t, os.RemoveAll(g.path(dir+"/.terraform/modules")))
		outcomes[dir] = "failed"
		if g.terraform(dir, "init", "-input=false") == nil && g.terraform(dir, apply...) == nil {
			var state struct{ Outputs json.RawMessage }
			content, err := os.ReadFile(g.path(dir + "/terraform.tfstate"))
			must(g.t, err)
			must(g.t, json.Unmarshal(content, &state))
			outcomes[dir] = string(state.Outputs)
		}
	}
	return outcomes
}

func (g generatedRepository) terraform(dir string, args ...string) error {
	cmd := exec.Command(tftest.Terraform(g.t).Path, args...)
	cmd.Dir = g.path(dir)
	cmd.Env = tftest.Env(g.t)
	return cmd.Run()
}

func TestAccEveryRootWhosePlanDiffersIsSelected(t *testing.T) {
	t.Parallel()
	for seed := range uint64(3) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 14))
			g := generateRepository(t, random)
			before := g.outcomes()
			if slices.Contains(slices.Collect(maps.Values(before)), "failed") {
				t.Fatalf("got %v\n%s", before, describeFiles(g.content))
			}
			states := files{}
			for _, dir := range g.dirs {
				state, err := os.ReadFile(g.path(filepath.Join(dir, "terraform.tfstate")))
				must(t, err)
				states[dir+"/terraform.tfstate"] = string(state)
			}
			request := sinceMain
			request.Finder = &cli.Finder{Named: tftest.Terraform(t).Path}
			g.git("checkout", "--quiet", "-b", "feature")

			differing, spared := 0, 0
			for range 8 {
				change := g.mutate(random)
				if random.IntN(2) == 0 {
					g.commit()
				}
				selected := roots.Names(g.selection(request).Roots)
				for dir, outcome := range g.outcomes() {
					switch isSelected := slices.Contains(selected, dir); {
					case outcome != before[dir] && !isSelected:
						t.Errorf("%s changes %s, but only %v are selected\n%s", change, dir, selected, describeFiles(g.content))
					case outcome != before[dir]:
						differing++
					case !isSelected:
						spared++
					}
				}
				g.git("reset", "--quiet", "--hard", "main")
				g.git("clean", "--quiet", "--force")
				g.write(states)
			}
			t.Logf("%d plans differed, and %d roots were spared", differing, spared)
			if differing == 0 || spared == 0 {
				t.Error("the changes prove nothing")
			}
			g.write(files{"README.md": "a", "modules/unused/main.tf": module})
			g.wantRoots(request, name)
		})
	}
}
