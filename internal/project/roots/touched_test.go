package roots_test

import (
	"fmt"
	"maps"
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project/roots"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

var sinceMain = roots.Request{All: true, ChangedSince: "main"}

const declarations = `root "shop" {;for_each = toset([for f in fileset("products", "*") : trimsuffix(f, ".tfvars")]);dir = "shop";` +
	`workspace = each.key;var_files = ["products/${each.key}.tfvars"];watch = ["charts/**/*.yaml"];};`

func monorepo() files {
	return files{
		"README.md":    "",
		"tfassert.hcl": declarations + `locals { kinds = jsondecode(file("kinds.json")) };forbid "keep" {;roots = "net";type = local.kinds;};`,
		"kinds.json":   `["a"]`, "products/x.tfvars": "", "products/y.tfvars": "", "charts/web/values.yaml": "", "charts/NOTES.txt": "",
		"shop/main.tf":        localBackend,
		"net/main.tf":         localBackend + `module "vpc" { source = "../modules/vpc" }`,
		"net/nested/main.tf":  localBackend,
		"app/main.tf":         localBackend + reads("net"),
		"edge/main.tf":        localBackend + reads("app") + `locals { a = file("../shared/cert.pem") }`,
		"modules/vpc/main.tf": module, "modules/vpc/examples/main.tf": module, "modules/unused/main.tf": module,
		"shared/cert.pem": "", "shared/other.pem": "",
	}
}

func TestWhatTouchesARoot(t *testing.T) {
	t.Parallel()
	rules := monorepo()["tfassert.hcl"]
	for label, test := range map[string]struct {
		change files
		want   string
	}{
		"nothing":              {files{}, ""},
		"unrelated":            {files{"README.md": "a", "modules/unused/main.tf": "", "modules/vpc/examples/main.tf": "", "shared/other.pem": "a", "charts/NOTES.txt": "a"}, ""},
		"left by init":         {files{"app/.terraform/environment": "default"}, ""},
		"own file":             {files{"app/new.txt": ""}, "app edge"},
		"nested root":          {files{"net/nested/new.tf": ""}, "net/nested"},
		"module":               {files{"modules/vpc/scripts/run.sh": ""}, "net app edge"},
		"file":                 {files{"shared/cert.pem": "a"}, "edge"},
		"variable file":        {files{"products/x.tfvars": "# a"}, "shop/x"},
		"new instance":         {files{"products/z.tfvars": ""}, "shop/z"},
		"version of Terraform": {files{"net/.terraform-version": "1"}, "net net/nested app edge"},
		"backend's file":       {files{"edge/main.tf": localBackend}, "edge"},
		"watched":              {files{"charts/new.yaml": ""}, "shop/x shop/y"},
		"comment in rules":     {files{"tfassert.hcl": "# A comment.;" + rules}, ""},
		"declaration":          {files{"tfassert.hcl": strings.Replace(rules, "workspace = each.key", `workspace = each.key;environment = each.key == "x" ? { A = 1 } : {}`, 1)}, "shop/x"},
		"file behind a rule":   {files{"kinds.json": `["b"]`}, "net app edge"},
		"new lower rule":       {files{"net/tfassert.hcl": `forbid "a" { roots = "nested" }`}, "net/nested net app edge"},
		"rule for every root":  {files{"tfassert.hcl": rules + `forbid "a" {}`}, "shop/x shop/y net net/nested app edge"},
	} {
		t.Run(label, func(t *testing.T) {
			t.Parallel()
			r := newRepository(t, monorepo())
			r.write(test.change)
			selection := r.wantRoots(sinceMain, name, strings.Fields(test.want)...)
			wantFindings(t, selection)
		})
	}
}

func TestOnlyTheBranchsOwnChangesCount(t *testing.T) {
	t.Parallel()
	r := newRepository(t, monorepo())
	r.git("branch", "feature")
	r.write(files{"net/new.tf": ""})
	r.commit()
	r.git("checkout", "--quiet", "feature")
	r.git("mv", "shared/cert.pem", "shared/renamed.pem")
	r.commit()
	selection := r.wantRoots(sinceMain, name, "edge")
	if got := selection.Roots[0].Reasons[0]; got != "shared/cert.pem was deleted, which it may read (edge/main.tf:10)" || selection.Scope.Untouched != 5 {
		t.Errorf("got %q, and %d untouched", got, selection.Scope.Untouched)
	}
	r.wantRoots(roots.Request{Dir: "edge", ChangedSince: "main"}, name, "edge")
	r.wantRoots(roots.Request{Dir: "app", ChangedSince: "main"}, name)
}

func TestARootInDoubtIsSelected(t *testing.T) {
	t.Parallel()
	content := monorepo()
	maps.Copy(content, files{
		"unsure/main.tf":  localBackend + `variable "from" {};` + remoteState("x", "local", `path = var.from`),
		"in_s3/main.tf":   localBackend + `variable "from" {};` + remoteState("x", "s3", `bucket = "b";key = var.from`),
		"partial/main.tf": backend("s3", `key = "partial"`),
		"reader/main.tf":  localBackend + remoteState("x", "s3", `bucket = "b";key = "partial"`),
		"broken/main.tf":  localBackend + "locals { a = }",
	})
	r := newRepository(t, content)
	r.wantRoots(sinceMain, name, "broken", "unsure")
	r.write(files{"partial/new.tf": ""})
	r.wantRoots(sinceMain, order, "broken", "unsure", "partial", "reader", "in_s3")
}

func TestWhatTheRunDoesNotSelectCanTouchIt(t *testing.T) {
	t.Parallel()
	r := newRepository(t, files{
		"net/main.tf": localBackend, "app/main.tf": localBackend + reads("net"), ".gitignore": "generated", "generated/main.tf": module,
	})
	request := roots.Request{Arguments: []string{"app", "generated"}, ChangedSince: "main"}
	r.wantRoots(request, name, "generated")
	r.write(files{"net/new.tf": ""})
	r.wantRoots(request, name, "generated", "app")
	r.write(files{"net/tfassert.hcl": "mistake"})
	r.wantRoots(request, name, "generated", "app")
}

func TestAChangedSubmoduleTouchesWhatUsesIt(t *testing.T) {
	t.Parallel()
	r := newRepository(t, files{"a/main.tf": localBackend + `module "m" { source = "../vendor/m" }`, "b/main.tf": localBackend})
	r.git("submodule", "--quiet", "add", newRepository(t, files{"m/main.tf": module}).top, "vendor")
	r.commit()
	r.wantRoots(sinceMain, name)
	r.write(files{"vendor/m/new.tf": ""})
	r.wantRoots(sinceMain, name, "a")
}

func TestRootsThatAreGone(t *testing.T) {
	t.Parallel()
	content := monorepo()
	content["remote/main.tf"] = backend("s3", `bucket = "b";key = "k"`)
	r := newRepository(t, content)
	r.git("rm", "--quiet", "-r", "edge", "modules/unused")
	r.git("mv", "remote", "moved")
	wantFindings(t, r.wantRoots(sinceMain, name, "moved"), "removed_root edge fail")
	must(t, os.Remove(r.path("products/y.tfvars")))
	wantFindings(t, r.wantRoots(sinceMain, name, "moved"), "removed_root shop/y fail", "removed_root edge fail")

	// Each shard is applied by itself, so each must know. A run for other roots need not.
	request := sinceMain
	request.Shard = &result.Shard{Index: 2, Count: 2}
	wantFindings(t, r.wantRoots(request, name), "removed_root shop/y fail", "removed_root edge fail")
	request.Filter.Except = hclfile.Patterns{"shop/*"}
	wantFindings(t, r.wantRoots(request, name), "removed_root edge fail")
}

func TestReadersOfAStateThatIsLeftBehind(t *testing.T) {
	t.Parallel()
	content := files{
		"tfassert.hcl": `root "db" { dir = "db" }`, "db/main.tf": module, "net/main.tf": localBackend,
		"app/main.tf": localBackend + reads("net"), "jobs/main.tf": localBackend + reads("db"),
	}
	r := newRepository(t, content)
	r.write(files{"net/main.tf": backend("local", `path = "other.tfstate"`)})
	wantFindings(t, r.wantRoots(sinceMain, name, "net", "app"), "removed_root net fail")

	r = newRepository(t, content)
	r.git("mv", "net", "network")
	wantFindings(t, r.wantRoots(sinceMain, name, "network", "app"), "removed_root net fail")

	r = newRepository(t, content)
	r.write(files{"tfassert.hcl": `root "db" {;dir = "db";workspace = "w";}`})
	wantFindings(t, r.wantRoots(sinceMain, name, "db", "jobs"), "removed_root db fail")
}

func TestAStateThatIsMovedByAnotherFile(t *testing.T) {
	t.Parallel()
	const declaration = `root "net" {;dir = "net";var_files = ["net.tfvars"];environment = { TF_CLI_ARGS_init = "%s" };};root "app" { dir = "app" }`
	for _, test := range []struct{ flags, net, file string }{
		{"-backend-config=../net.backend", backend("local", `path = "placeholder"`), "net.backend"},
		{"", `variable "path" {};` + backend("local", "path = var.path"), "net.tfvars"},
	} {
		r := newRepository(t, files{
			"tfassert.hcl": fmt.Sprintf(declaration, test.flags), "net/main.tf": test.net, "app/main.tf": localBackend + reads("net"),
			"net.backend": `path = "terraform.tfstate"`, "net.tfvars": `path = "terraform.tfstate"`,
		})
		r.write(files{"net/main.tf": test.net + ";# A comment moves nothing."})
		wantFindings(t, r.wantRoots(sinceMain, name, "net", "app"))
		r.write(files{"net/main.tf": test.net, test.file: `path = "other.tfstate"`})
		wantFindings(t, r.wantRoots(sinceMain, name, "net", "app"), "removed_root net fail")
	}
}

func TestARootThatACommitBreaksIsSelected(t *testing.T) {
	t.Parallel()
	r := newRepository(t, files{
		"shared/backend.txt": localBackend, "linked/backend.tf": "-> ../shared/backend.txt", "saved/main.tf": localBackend,
		"old/main.tf": "variable = =", "fine/main.tf": localBackend,
	})
	r.git("mv", "shared", "common")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(localBackend, ";", "\n"))
	must(t, err)
	r.write(files{"saved/main.tf": utf16})
	r.wantRoots(sinceMain, name, "linked", "saved")
}

func TestARootThatIsNoLongerExcludedIsSelected(t *testing.T) {
	t.Parallel()
	r := newRepository(t, files{"tfassert.hcl": `discover { exclude = ["b"] }`, "a/main.tf": localBackend, "b/main.tf": localBackend})
	r.write(files{"tfassert.hcl": `discover {}`})
	r.wantRoots(roots.Request{ChangedSince: "main"}, name, "b")
}

func TestAWatchThatMatchesNothing(t *testing.T) {
	t.Parallel()
	r := newRepository(t, monorepo())
	if notes := r.selection(sinceMain).Scope.Notes; notes != nil {
		t.Errorf("got %q", notes)
	}
	r.git("rm", "--quiet", "charts/web/values.yaml")
	wantNote(t, r.wantRoots(sinceMain, name, "shop/x", "shop/y"), "watches charts/**/*.yaml, which matches nothing")
}

func TestAMissingMergeBaseGivesTheFix(t *testing.T) {
	t.Parallel()
	r := newRepository(t, monorepo())
	r.wantError(roots.Request{All: true, ChangedSince: "origin/main"}, "git fetch origin")
	r.wantError(roots.Request{All: true, ChangedSince: "--all"}, "knows no commit")
	newFolder(t, monorepo()).wantError(sinceMain, "not a git repository")

	r.git("checkout", "--quiet", "-b", "feature")
	r.commit()
	clone := newFolder(t, nil)
	clone.git("clone", "--quiet", "--depth=1", "--no-single-branch", "file://"+r.top, ".")
	clone.wantError(roots.Request{All: true, ChangedSince: "origin/main"}, "git fetch --unshallow")
}

func TestARuleThatListsFilesOutsideItsFolder(t *testing.T) {
	t.Parallel()
	r := newRepository(t, files{
		"envs/tfassert.hcl": `forbid "a" { where = length(fileset("a", "../../frozen/*")) > 0 }`,
		"envs/a/main.tf":    localBackend,
		"frozen/old":        "",
	})
	request := roots.Request{All: true, ChangedSince: "main"}
	r.write(files{"frozen/old": "edited"})
	r.wantRoots(request, name)
	r.write(files{"frozen/new": ""})
	r.wantRoots(request, name, "envs/a")
}
