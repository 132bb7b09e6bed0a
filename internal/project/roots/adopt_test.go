package roots_test

import (
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project/roots"
)

const resource = `resource "terraform_data" "x" {};`

func TestARemovedRootIsAnErrorUnlessItWasEmpty(t *testing.T) {
	t.Parallel()
	for content, want := range map[string]gate.Severity{
		module:                              gate.Warning,
		resource:                            gate.Error,
		`module "m" { source = "a/b/aws" }`: gate.Error,
	} {
		for _, change := range []files{
			{"old/backend.tf": backend("local", `path = "typo.tfstate"`)},
			{"old/backend.tf": "", "old/main.tf": ""},
			{"tfassert.hcl": `discover { exclude = ["old"] }`},
		} {
			r := newRepository(t, files{"tfassert.hcl": "", "old/backend.tf": localBackend, "old/main.tf": content, "a/main.tf": localBackend})
			r.write(change)
			if found := r.selection(sinceMain).Findings; len(found) != 1 || found[0].Severity != want {
				t.Errorf("%s after %v: got %+v, want one of severity %s", content, change, found, want)
			}
		}
	}
}

func TestABackendFileThatMovesAState(t *testing.T) {
	t.Parallel()
	r := newRepository(t, files{
		"tfassert.hcl": `root "net" {;dir = "net";backend_files = ["net.tfbackend"];}`, "net.tfbackend": `path = "terraform.tfstate"`,
		"net/main.tf": backend("local", `path = "placeholder"`) + resource, "app/main.tf": localBackend + reads("net"),
	})
	r.wantRoots(roots.Request{All: true}, order, "net", "app < net")
	r.write(files{"net.tfbackend": `path = "typo.tfstate"`})
	wantFindings(t, r.wantRoots(sinceMain, name, "net", "app"), "removed_root net fail")
}

func TestTfeOutputsOrderLikeARemoteState(t *testing.T) {
	t.Parallel()
	cloud := func(workspace string) string {
		return `terraform {;cloud {;organization = "o";workspaces { name = "` + workspace + `" };};};`
	}
	outputs := func(arguments string) string {
		return `data "tfe_outputs" "net" {;workspace = "net";` + arguments + `;};`
	}
	r := newRepository(t, files{
		"net/main.tf":         cloud("net"),
		"app/main.tf":         cloud("app") + outputs(`organization = "o"`),
		"by_provider/main.tf": cloud("by") + outputs("") + `provider "tfe" { organization = "o" }`,
		"other/main.tf":       cloud("other") + outputs(`organization = "p"`),
		"elsewhere/main.tf":   cloud("else") + outputs(`organization = "o"`) + `provider "tfe" { hostname = "tfe.example.com" }`,
	})
	r.write(files{"net/new.tf": ""})
	r.wantRoots(sinceMain, order, "net", "app < net", "by_provider < net")
}

func TestAStateHasOneOwner(t *testing.T) {
	t.Parallel()
	r := newRepository(t, files{
		"net/main.tf": backend("s3", `bucket = "b";key = "net"`), "leftover/main.tf": backend("s3", ""),
		"app/main.tf":    localBackend + remoteState("x", "s3", `bucket = "b";key = "net"`),
		"orphan/main.tf": localBackend + remoteState("x", "s3", `bucket = "b";key = "nobody"`),
	})
	r.write(files{"leftover/new.tf": ""})
	for _, root := range r.wantRoots(sinceMain, name, "leftover", "orphan").Roots {
		if want := "may read the state of leftover (orphan/main.tf:4)"; root.Name == "orphan" && root.Reasons[0] != want {
			t.Errorf("got %q, want %q", root.Reasons, want)
		}
	}
}

func TestAnAttributeThatRepeatsAPathIsNoDoubt(t *testing.T) {
	t.Parallel()
	archive := func(meta, reference string) string {
		return localBackend + `data "archive_file" "z" {;` + meta + `;source_dir = "../src";output_path = "${path.module}/z.zip";};` +
			`output "hash" { value = filebase64sha256(` + reference + `) }`
	}
	r := newRepository(t, files{
		"lone/main.tf": archive("", "data.archive_file.z.output_path"), "src/main.py": "",
		"counted/main.tf": archive("count = 2", "data.archive_file.z[1].output_path"),
		"doubt/main.tf":   archive("", "data.archive_file.z.id"),
	})
	r.write(files{"notes.txt": ""})
	r.wantRoots(sinceMain, name, "doubt")
	r.write(files{"src/main.py": "changed"})
	r.wantRoots(sinceMain, name, "lone", "counted", "doubt")
}

func TestAReadmeTouchesOnlyWhatIsKnownToReadIt(t *testing.T) {
	t.Parallel()
	output := func(value string) string {
		return localBackend + `variable "v" {};output "o" { value = ` + value + ` };`
	}
	content := files{
		"plain/main.tf": localBackend + `module "m" { source = "../m" }`, "m/main.tf": module,
		"doubt/main.tf": output("file(var.v)"),
		"label/main.tf": localBackend + `resource "a_b" "c" { tags = { layer = abspath(path.module) } }`,
		"named/main.tf": output(`file("README.md")`), "listed/main.tf": output(`fileset(path.module, "**")`),
		"packed/main.tf":   localBackend + `data "archive_file" "z" { source_dir = path.module }`,
		"uploaded/main.tf": localBackend + `resource "a_b" "c" { source = "${path.module}/README.md" }`,
		"bare/main.tf":     localBackend + `resource "a_b" "c" { source = "README.md" }`,
	}
	folders := files{
		"site/main.tf":      localBackend + `resource "a_b" "c" { dir = "${path.module}/www" }`,
		"bare_site/main.tf": localBackend + `resource "a_b" "c" { dir = "www" }`, "no_site/main.tf": localBackend,
		"far_site/main.tf": localBackend + `resource "a_b" "c" { dir = "${path.module}/../no_site/www" }`,
	}
	r := newRepository(t, folders)
	for file := range folders {
		r.write(files{strings.Replace(file, "main.tf", "www/README.md", 1): "new"})
	}
	r.wantRoots(sinceMain, name, "site", "bare_site", "far_site")

	r = newRepository(t, content)
	for file := range content {
		r.write(files{strings.Replace(file, "main.tf", "README.md", 1): "new", "README.md": "new"})
	}
	r.wantRoots(sinceMain, name, "named", "listed", "packed", "uploaded", "bare")
}

func TestNoDoubtTouchesARootWithWatchOnly(t *testing.T) {
	t.Parallel()
	content := files{
		"tfassert.hcl": `root "a" {;dir = "a";watch_only = true;watch = ["watched"];}`, "watched": "", "known": "", "set/x": "",
		".gitignore": "cloned", "cloned/main.tf": module, "m/main.tf": module, "net/main.tf": localBackend, "other/main.tf": localBackend,
		"a/main.tf": localBackend + reads("net") + `variable "v" {};` + remoteState("x", "local", "path = var.v") +
			`module "c" { source = "../cloned" };module "m" { source = "../m" };` +
			`locals { files = [file(var.v), file("../known"), fileset("../set", "*")] }`,
	}
	for file, want := range map[string]string{
		"unrelated": "", "other/new.tf": "other", "watched": "a", "known": "a", "set/y": "a", "m/new.tf": "a", "net/new.tf": "net a",
	} {
		r := newRepository(t, content)
		r.write(files{file: "# changed"})
		r.wantRoots(sinceMain, name, strings.Fields(want)...)
	}
}

func TestEachWorkspaceOfAFolderReadsItsOwnFiles(t *testing.T) {
	t.Parallel()
	content := files{
		"tfassert.hcl": `locals { all = [for f in fileset("names", "*") : trimspace(file("names/${f}"))] };` +
			`root "a" {;for_each = toset(local.all);dir = "a";workspace = each.key;}`,
		"names/1": "dev", "names/2": "prod", "settings/dev.json": `{"key": "../keys/1"}`, "settings/prod.json": `{"key": "../keys/2"}`,
		"a/main.tf": localBackend + `output "o" { value = file(jsondecode(file("../settings/${terraform.workspace}.json")).key) }`,
	}
	for file, want := range map[string]string{"unrelated": "", "settings/dev.json": "a/dev", "keys/2": "a/prod", "names/1": "a/new"} {
		r := newRepository(t, content)
		r.write(files{file: "new"})
		r.wantRoots(sinceMain, name, strings.Fields(want)...)
	}
}

func TestABranchThatIsBehindItsBase(t *testing.T) {
	t.Parallel()
	r := newRepository(t, files{"a/main.tf": localBackend, "b/main.tf": localBackend, "c/main.tf": localBackend})
	r.git("branch", "feature")
	r.write(files{"a/theirs.tf": resource, "c/theirs.tf": resource})
	r.commit()
	r.git("checkout", "--quiet", "feature")
	r.write(files{"a/ours.tf": "", "b/ours.tf": ""})
	wantNote(t, r.wantRoots(sinceMain, name, "a", "b"), "main has changed these roots since this branch left it, so their plans may undo that: a.")
}

func TestARelativePluginCacheIsOneCache(t *testing.T) {
	t.Parallel()
	r := newFolder(t, files{"a/main.tf": localBackend, "b/main.tf": localBackend})
	request := roots.Request{All: true, Invocation: roots.Invocation{Env: []string{"TF_PLUGIN_CACHE_DIR=cache"}}}
	found := r.selection(request).Roots
	cacheOf := func(root *roots.Root) string { return root.Workdir.Path(root.Workdir.Getenv("TF_PLUGIN_CACHE_DIR")) }
	if cacheOf(found[0]) != cacheOf(found[1]) {
		t.Errorf("got %s and %s", cacheOf(found[0]), cacheOf(found[1]))
	}
}

func TestOnlyTheNewNameOfARootStillFindsItsOldState(t *testing.T) {
	t.Parallel()
	block := func(name, key string) string {
		return `root "` + name + `" {;dir = "app";backend_config = { path = "` + key + `" };};`
	}
	only := func(pattern string) roots.Request {
		request := sinceMain
		request.Filter.Only = hclfile.Patterns{hclfile.Pattern(pattern)}
		return request
	}
	r := newRepository(t, files{"tfassert.hcl": block("dev", "dev") + block("old", "old"), "app/main.tf": localBackend + resource})
	r.write(files{"tfassert.hcl": block("dev", "dev") + block("new", "typo"), "app/more.tf": module})
	wantFindings(t, r.selection(only("new")), "removed_root old fail")
	wantFindings(t, r.selection(only("dev")))
}
