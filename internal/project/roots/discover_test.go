package roots_test

import (
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/project/roots"
)

func TestDiscovery(t *testing.T) {
	t.Parallel()
	r := newRepository(t, files{
		"a/main.tf": localBackend, "a/nested/main.tf": localBackend, "a/.terraform/modules/m/main.tf": localBackend,
		"json/main.tf.json": `{"terraform": {"backend": {"local": {}}}}`, "tofu/main.tofu": localBackend,
		"hcp/main.tf":       `terraform {;cloud {;organization = "o";workspaces { name = "w" };};}`,
		"modules/m/main.tf": `# backend "s3" {};` + module, "linked/backend.tf": "-> ../a/main.tf",
		".gitignore": "scratch/", "scratch/main.tf": localBackend,
		"broken/main.tf": `variable = = ;` + localBackend, "old/main.tf": `variable "a" {;default = = ;`,
		"team/tfassert.hcl": `root "db" {;for_each = ["x", "y"];dir = "db";workspace = each.key;}`, "team/db/main.tf": localBackend,
		"templates/new/main.tf": localBackend,
	})
	all := []string{"a", "a/nested", "json", "tofu", "hcp", "linked", "broken", "db/x", "db/y"}
	wantFindings(t, r.wantRoots(roots.Request{All: true}, name, append(all, "templates/new")...), "undeclared_root old fail")
	r.wantRoots(roots.Request{All: true, Arguments: []string{"a"}}, name, "a", "a/nested")
	r.wantError(roots.Request{All: true, Dir: "modules"}, "has a backend or cloud block")

	r.write(files{"tfassert.hcl": `discover { exclude = ["templates/", "ol*"] }`, "templates/new/tfassert.hcl": "{{ not yet }}"})
	wantFindings(t, r.wantRoots(roots.Request{}, name, all...))
	r.wantRoots(roots.Request{Dir: "a"}, name, "a", "a/nested")
	r.wantRoots(arguments("a"), name, "a")
}

func TestAFolderThatNoRootBlockCovers(t *testing.T) {
	t.Parallel()
	r := newRepository(t, files{
		"tfassert.hcl": `root "a" { dir = "a" };waive "undeclared_root" {;address = "legacy/*";roots = ["*"];reason = "r";}`,
		"a/main.tf":    localBackend, "b/main.tf": localBackend, "legacy/c/main.tf": localBackend,
	})
	wantFindings(t, r.wantRoots(roots.Request{}, name, "a"), "undeclared_root b fail", "undeclared_root legacy/c waived")
	wantFindings(t, r.selection(arguments("a")))
}

func TestASecondWorkTreeIsAnotherProject(t *testing.T) {
	t.Parallel()
	r := newRepository(t, files{"tfassert.hcl": `forbid "top" {}`, "a/main.tf": localBackend})
	r.git("worktree", "add", "--quiet", "copy")
	r.wantRoots(roots.Request{All: true}, policy, "a: top")
	r.wantRoots(roots.Request{All: true, Dir: "copy"}, policy, "a: top")
}
