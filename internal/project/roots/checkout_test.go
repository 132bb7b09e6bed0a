package roots_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project/roots"
)

func twoRoots() files {
	return files{"a/main.tf": localBackend, "a/data.txt": "1", "b/main.tf": localBackend}
}

// hide makes a sparse checkout of all but some paths.
func (r repository) hide(paths ...string) {
	r.t.Helper()
	args := []string{"sparse-checkout", "set", "--no-cone", "/*"}
	for _, path := range paths {
		args = append(args, "!/"+path)
	}
	r.git(args...)
}

func (r repository) addSubmodule(path string, content files) repository {
	r.t.Helper()
	r.git("submodule", "--quiet", "add", newRepository(r.t, content).top, path)
	r.commit()
	return repository{r.t, r.path(path)}
}

func TestNoTrackedChangeIsFilteredOut(t *testing.T) {
	t.Parallel()
	r := newRepository(t, files{
		"a/main.tf": localBackend, "a/node_modules/x/index.js": "1",
		"b/main.tf": localBackend, "b/node_modules/lib": "-> ../../lib", "lib/index.js": "1",
	})
	r.write(files{"a/node_modules/installed/index.js": ""})
	r.wantRoots(sinceMain, name)
	r.write(files{"a/node_modules/x/index.js": "2"})
	r.wantRoots(sinceMain, name, "a")
	r.write(files{"lib/index.js": "2"})
	r.wantRoots(sinceMain, name, "a", "b")
}

func TestVersionFiles(t *testing.T) {
	t.Parallel()
	r := newRepository(t, files{"envs/a/main.tf": localBackend, "b/main.tf": localBackend})
	r.write(files{"envs/promise.toml": "", "envs/mise/tasks/lint": "", "envs/other/mise.toml": ""})
	r.wantRoots(sinceMain, name)
	for file := range strings.FieldsSeq(`.opentofu-version .tfswitchrc .tfswitch.toml .tool-versions mise.toml .mise.toml
		mise.ci.toml mise.lock mise/config.toml .mise/config.ci.toml .config/mise.toml .config/mise/conf.d/a.toml`) {
		r.write(files{"envs/" + file: ""})
		r.wantRoots(sinceMain, name, "envs/a")
		must(t, os.Remove(r.path("envs/"+file)))
	}
}

func TestAModuleThatIsNamedByAFileURL(t *testing.T) {
	t.Parallel()
	r := newRepository(t, files{"m/main.tf": `module "n" { source = "../n" }`, "n/main.tf": module, "m.zip": "1"})
	url := "file:///" + strings.TrimPrefix(filepath.ToSlash(r.top), "/")
	for root, source := range map[string]string{
		"plain": url + "/m", "subdir": url + "//m?a=b", "forced": "file::" + filepath.ToSlash(r.path("m")),
		"archive": url + "/m.zip", "cloned": "git::" + url + "//m", "pinned": "git::" + url + "//m?ref=v1",
	} {
		r.write(files{root + "/main.tf": localBackend + `module "m" { source = "` + source + `" }`})
	}
	r.commit()
	r.wantRoots(sinceMain, name)
	r.write(files{"n/main.tf": ""})
	r.wantRoots(sinceMain, name, "plain", "subdir", "forced", "cloned")
	r.commit()
	r.write(files{"m.zip": "2"})
	r.wantRoots(sinceMain, name, "archive", "cloned")
}

func TestEditsThatGitIsToldNotToSee(t *testing.T) {
	t.Parallel()
	for label, commands := range map[string][]string{
		"assume-unchanged": {"update-index --assume-unchanged a/data.txt b/main.tf"},
		"skip-worktree":    {"update-index --skip-worktree a/data.txt b/main.tf"},
		"ignoreStat":       {"config core.ignoreStat true", "rm -r --cached --quiet .", "add --all"},
		"fsmonitor":        {"config core.fsmonitor 'true'", "config core.fsmonitorHookVersion 1", "status", "status"},
		"no refresh":       {"config diff.autoRefreshIndex false"},
	} {
		t.Run(label, func(t *testing.T) {
			t.Parallel()
			r := newRepository(t, twoRoots())
			// Git trusts no record of a file that is as new as the index.
			past := time.Now().Add(-time.Hour)
			must(t, os.Chtimes(r.path("a/data.txt"), past, past))
			for _, command := range commands {
				r.git(strings.Fields(command)...)
			}
			r.wantRoots(sinceMain, name)
			r.write(files{"a/data.txt": "2"})
			r.wantRoots(sinceMain, name, "a")
			must(t, os.Remove(r.path("a/data.txt")))
			r.wantRoots(sinceMain, name, "a")
		})
	}
}

func TestEditsThatASubmoduleIsToldNotToSee(t *testing.T) {
	t.Parallel()
	r := newRepository(t, files{"a/main.tf": localBackend + `module "m" { source = "../vendor/m" }`})
	vendor := r.addSubmodule("vendor", files{"m/main.tf": module})
	r.git("config", "submodule.vendor.ignore", "all")
	vendor.git("config", "status.showUntrackedFiles", "no")
	vendor.git("update-index", "--assume-unchanged", "m/main.tf")
	r.wantRoots(sinceMain, name)
	vendor.write(files{"m/main.tf": ""})
	r.wantRoots(sinceMain, name, "a")
	vendor.write(files{"m/main.tf": module, "m/new.tf": ""})
	r.wantRoots(sinceMain, name, "a")
	vendor.commit()
	r.wantRoots(sinceMain, name, "a")
}

func TestNothingStandsInForTheBranch(t *testing.T) {
	t.Parallel()
	r := newRepository(t, twoRoots())
	r.git("remote", "add", "origin", r.top)
	r.git("fetch", "--quiet", "origin")
	r.git("checkout", "--quiet", "-b", "feature")
	r.write(files{"a/data.txt": "2"})
	r.commit()
	for _, tag := range []string{"main", "origin/main", "origin/unfetched", "v1"} {
		r.git("tag", tag)
	}
	r.git("branch", "origin/main")
	since := func(revision string) roots.Request { return roots.Request{All: true, ChangedSince: revision} }
	for _, revision := range []string{"main", "origin/main", "origin/main~0", "HEAD~1"} {
		r.wantRoots(since(revision), name, "a")
	}
	r.wantRoots(since("v1"), name)
	r.wantRoots(since("refs/tags/main"), name)
	r.wantError(since("origin/unfetched"), "knows no commit")

	r.git("replace", "refs/heads/main^{tree}", "HEAD^{tree}")
	r.wantRoots(since("main"), name, "a")
}

func TestASparseCheckoutThatHidesWhatIsNeeded(t *testing.T) {
	t.Parallel()
	content := files{
		"tfassert.hcl":   `include = ["policy"];forbid "frozen" { where = length(fileset("frozen", "*")) > 0 }`,
		"policy/one.hcl": "", "policy/two.hcl": `forbid "two" {}`, "frozen/x": "",
		"envs/tfassert.hcl": `forbid "envs" {}`,
		"envs/a/main.tf":    localBackend + `module "m" { source = "../../m" };locals { a = fileset("../../site", "*.html") }`,
		"envs/a/more.tf":    "", "envs/a/x.auto.tfvars": "", "envs/a/README.md": "", "envs/b/main.tf": localBackend,
		"m/main.tf": module, "m/more.tf": "", "site/index.html": "", "site/notes.txt": "",
		"other/tfassert.hcl": `forbid "other" {}`, "declaring/tfassert.hcl": `root "c" { dir = "../envs/b" }`,
	}
	r := newRepository(t, content)
	for path := range strings.FieldsSeq(`tfassert.hcl policy/two.hcl frozen/x envs/tfassert.hcl envs/a/more.tf
		envs/a/x.auto.tfvars m/more.tf site/index.html declaring/tfassert.hcl`) {
		r.hide(path)
		r.wantError(arguments("envs/a"), "the sparse checkout leaves out "+path)
	}

	r.hide("envs/a/README.md", "site/notes.txt", "other", "envs/b")
	r.wantRoots(arguments("envs/a"), name, "envs/a")
	r.wantRoots(roots.Request{All: true, Arguments: []string{"envs/a"}, ChangedSince: "main"}, name)
	r.wantError(sinceMain, "leaves out envs/b/main.tf, but the search for roots covers it")
	r.wantError(arguments("envs/*"), "leaves out envs/b/main.tf, but the pattern")

	r.hide("envs/tfassert.hcl")
	r.wantRoots(roots.Request{Arguments: []string{"envs/a"}, Sources: project.Sources{Isolated: true}}, name, "envs/a")
	_, reviewErr := roots.ForReview(roots.ReviewRequest{Dir: r.top, Folders: []string{"envs/a"}})
	_, unnamedErr := roots.ForReview(roots.ReviewRequest{Dir: r.top, Folders: []string{""}})
	_, applyErr := roots.Recall(roots.RecallRequest{
		Dir: r.top, Record: roots.Record{Files: []string{}}, Roots: []roots.SavedRoot{{Name: "envs/a", Path: "envs/a"}},
	})
	for _, err := range []error{reviewErr, unnamedErr, applyErr} {
		if err == nil || !strings.Contains(err.Error(), "leaves out envs/tfassert.hcl") {
			t.Errorf("got %v", err)
		}
	}
}

func TestAChangedRootThatIsNotCheckedOut(t *testing.T) {
	t.Parallel()
	r := newRepository(t, files{"a/main.tf": localBackend + reads("b"), "b/main.tf": localBackend, "c/main.tf": localBackend})
	r.git("checkout", "--quiet", "-b", "feature")
	r.write(files{"b/main.tf": localBackend + module})
	r.commit()
	r.git("sparse-checkout", "set", "--cone", "--sparse-index", "a", "c")
	r.wantError(roots.Request{Arguments: []string{"c"}, ChangedSince: "main"}, "leaves out b/main.tf, but it may be of a root")
	wantFindings(t, r.wantRoots(roots.Request{Dir: "c", ChangedSince: "main"}, name))
	// A module of b may have changed too, so its reader is selected even if b's own files have not.
	r.wantRoots(roots.Request{Dir: "a", ChangedSince: "HEAD"}, name, ".")
}

func TestASubmoduleThatIsNotCheckedOut(t *testing.T) {
	t.Parallel()
	r := newRepository(t, files{"a/main.tf": localBackend + `module "m" { source = "../vendor/m" }`, "b/main.tf": localBackend})
	r.addSubmodule("vendor", files{"m/main.tf": module})
	r.git("submodule", "--quiet", "deinit", "--all")
	const want = "the submodule vendor is not checked out"
	r.wantError(sinceMain, want)
	r.wantError(arguments("a"), want)
	r.wantError(arguments("*/*"), want)
	r.wantRoots(arguments("b"), name, "b")
	r.write(files{"tfassert.hcl": `discover { exclude = ["vendor", "a"] }`})
	r.wantRoots(roots.Request{}, name, "b")
}

func TestACommitHookInALinkedWorkTree(t *testing.T) {
	r := newRepository(t, files{"envs/a/main.tf": localBackend, "envs/b/main.tf": localBackend})
	linked := newFolder(t, nil)
	r.git("worktree", "add", "--quiet", "-b", "feature", linked.top)
	linked.write(files{"envs/a/new.tf": ""})
	gitDir := r.path(".git/worktrees/" + filepath.Base(linked.top))
	t.Setenv("GIT_DIR", gitDir)
	t.Setenv("GIT_INDEX_FILE", filepath.Join(gitDir, "index"))
	request := roots.Request{Dir: "envs", All: true, ChangedSince: "main", Invocation: roots.Invocation{Env: os.Environ()}}
	for _, root := range linked.wantRoots(request, name, "a").Roots {
		if index := root.Workdir.Getenv("GIT_INDEX_FILE"); index != "" {
			t.Errorf("init would clone modules into the index %s", index)
		}
	}
}

func TestAFolderWhoseNameIsNotUTF8(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("other systems allow no such name")
	}
	r := newRepository(t, files{"caf\xe9/main.tf": localBackend, "b/main.tf": localBackend})
	r.wantError(roots.Request{All: true}, `caf\xe9" is not valid UTF-8`)
	r.wantError(roots.Request{Dir: "caf\xe9"}, "is not valid UTF-8")
	r.write(files{"caf\xe9/rules.hcl": ""})
	r.wantError(roots.Request{Dir: "b", Sources: project.Sources{Paths: []string{"../caf\xe9"}}}, "is not valid UTF-8")
	r.wantRoots(arguments("b"), name, "b")
}

func TestASparseCheckoutThatHidesAFileOfTheRulesFlag(t *testing.T) {
	t.Parallel()
	r := newRepository(t, files{"tfassert.hcl": "", "central/one.hcl": "", "central/two.hcl": `forbid "two" {}`, "a/main.tf": localBackend})
	request := roots.Request{Arguments: []string{"a"}, Sources: project.Sources{Paths: []string{"central"}}}
	r.wantRoots(request, name, "a")
	r.hide("central/two.hcl")
	r.wantError(request, "the sparse checkout leaves out central/two.hcl")
}
