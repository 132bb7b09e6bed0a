package roots_test

import (
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project/roots"
)

func TestArgumentsSelectDeclaredRoots(t *testing.T) {
	t.Parallel()
	r := newRepository(t, files{
		"tfassert.hcl": `root "net" { dir = "layers/net" };root "db" { dir = "data/main" };` +
			`root "app" {;for_each = ["a", "b"];dir = "layers/app";workspace = each.key;depends_on = ["net"];};`,
		"layers/net/main.tf": module, "layers/app/main.tf": module, "data/main/main.tf": module, "db/main.tf": module, "other/main.tf": module, "docs/a.md": "",
	})
	r.wantRoots(roots.Request{}, order, "net", "db", "app/a < net", "app/b < net")
	r.wantRoots(roots.Request{Dir: "layers"}, order, "net", "app/a < net", "app/b < net")
	r.wantRoots(roots.Request{Dir: "layers/app"}, order, "app/a", "app/b")
	r.wantRoots(roots.Request{Dir: "other"}, name, "other")
	r.wantRoots(arguments("layers"), name, "net", "app/a", "app/b")
	r.wantRoots(arguments("layers/*"), name, "net", "app/a", "app/b")
	r.wantRoots(arguments("app"), name, "app/a", "app/b")
	r.wantRoots(arguments("app/b", "layers/net", "net"), order, "net", "app/b < net")
	r.wantRoots(roots.Request{Dir: "other", Arguments: []string{"net"}}, name, "net")

	r.wantError(arguments("db"), "both a folder with .tf files and the name of a root")
	r.wantError(arguments("./db"), "names both the root")
	r.wantError(arguments("nett"), `Did you mean "net"`)
	r.wantError(arguments(""), "there is no folder")
	r.wantError(roots.Request{Dir: "docs"}, "holds no .tf files")
}

func TestFilesGovernTheRootsBelowThem(t *testing.T) {
	t.Parallel()
	r := newRepository(t, files{
		"tfassert.hcl":      `include = ["policy"];forbid "top" {};waive "own" {;reason = "r";roots = "*";};`,
		"policy/a.hcl":      `forbid "included" { roots = "dev" };locals { kind = "t" }`,
		"policy/a.test.hcl": `test "t" {}`,
		"prod/tfassert.hcl": `include = ["../policy"];forbid "own" { type = local.kind };waive "check_block" { reason = "r" };`,
		"dev/tfassert.hcl":  `forbid "dev" {};`,
		"prod/main.tf":      module, "dev/main.tf": module, "extra.hcl": `forbid "extra" {}`,
	})
	const prod = "prod: top own waives own waives check_block"
	selection := r.wantRoots(arguments("prod", "dev"), policy, prod, "dev: top included dev waives own")
	if got := strings.Join(selection.Scope.RulesFiles, " "); got != "dev/tfassert.hcl policy/a.hcl prod/tfassert.hcl tfassert.hcl" {
		t.Errorf("read %s", got)
	}
	r.wantRoots(roots.Request{Dir: "prod"}, policy, prod)
	r.wantRoots(roots.Request{Dir: "dev", Arguments: []string{"../prod"}}, policy, "prod: top dev own waives own waives check_block")

	named := project.Sources{Paths: []string{"../extra.hcl", "../policy", "../tfassert.hcl"}}
	r.wantRoots(roots.Request{Dir: "dev", Sources: named}, policy, "dev: extra included top dev waives own")
	r.wantRoots(roots.Request{Dir: "dev", Sources: project.Sources{Paths: []string{"../extra.hcl"}, Isolated: true}}, policy, ".: extra")
}

func TestAFileCannotWaiveWhatStandsAboveOrBesideIt(t *testing.T) {
	t.Parallel()
	const waiver = `waive "keep" { reason = "r" };`
	r := newRepository(t, files{"tfassert.hcl": `forbid "keep" {}`, "a/tfassert.hcl": waiver, "a/main.tf": module, "b/main.tf": module})
	r.wantError(arguments("a"), "Waiver of a higher rule")
	r.wantError(roots.Request{Dir: "a"}, "Waiver of a higher rule")
	r.wantRoots(arguments("b"), policy, "b: keep")

	r.write(files{"a/tfassert.hcl": `forbid "keep" {};` + waiver})
	r.wantError(arguments("a"), "Duplicate rule")

	r.write(files{"tfassert.hcl": "", "a/tfassert.hcl": waiver, "a/sub/tfassert.hcl": `forbid "keep" {}`, "b/tfassert.hcl": `forbid "keep" {}`})
	r.wantRoots(roots.Request{Dir: "a", Arguments: []string{"../b"}}, policy, "b: keep")

	r.write(files{"tfassert.hcl": `waive "check_block" { reason = "r" }`})
	r.wantError(arguments("a", "b"), "Waiver without roots")
}

func TestFilesOutsideTheProject(t *testing.T) {
	t.Parallel()
	r := newFolder(t, files{"tfassert.hcl": `forbid "top" {}`, "a/main.tf": module, "repo/main.tf": module})
	r.wantError(roots.Request{Dir: "a"}, "../tfassert.hcl would govern this run")
	r.wantRoots(roots.Request{Dir: "a", Sources: project.Sources{Paths: []string{"../tfassert.hcl"}}}, policy, "a: top")
	r.wantRoots(roots.Request{Dir: "a", Sources: project.Sources{Isolated: true}}, policy, ".:")
	r.git("init", "--quiet", "repo")
	r.wantRoots(roots.Request{Dir: "repo"}, policy, ".:")

	r.write(files{"deploy/tfassert.hcl": `root "declared" { dir = "../a" }`})
	r.wantError(arguments("a"), "deploy/tfassert.hcl would govern this run")
}

func TestASubmoduleIsPartOfTheProject(t *testing.T) {
	t.Parallel()
	r := newRepository(t, files{"tfassert.hcl": `forbid "top" {}`})
	r.git("submodule", "--quiet", "add", newRepository(t, files{"main.tf": module}).top, "sub")
	r.wantRoots(roots.Request{Dir: "sub"}, policy, "sub: top")
}

func TestAFileThatIsNotReadIsNamed(t *testing.T) {
	t.Parallel()
	for _, lookalike := range []string{"tfassert.hcl.txt", "a/.tfassert.hcl", "a/tf-assert.hcl", "tfasert.hcl", "a/tfassert"} {
		r := newFolder(t, files{lookalike: `forbid "top" {}`, "a/main.tf": module})
		wantNote(t, r.wantRoots(arguments("a"), policy, "a:"), lookalike+" was not read")
	}
	for _, misnamed := range []string{"policy/db.hcl.txt", "policy/db.tf", "policy/db"} {
		r := newFolder(t, files{
			"tfassert.hcl": `include = ["policy"]`, "policy/a.hcl": `forbid "a" {}`, misnamed: `forbid "db" {}`,
			"policy/README.md": "Write:\n\nforbid \"a\" {}", "policy/notes.tf": `locals {}`, "a/main.tf": module,
		})
		wantNote(t, r.wantRoots(arguments("a"), policy, "a: a"), "were not: "+misnamed+".")
	}
	// A disk that ignores case finds the file under the right name.
	selection := newFolder(t, files{"Tfassert.hcl": `forbid "top" {}`, "main.tf": module}).selection(roots.Request{})
	if selection.Roots[0].Policy.Rules == nil {
		wantNote(t, selection, "Tfassert.hcl was not read")
	}
}

func TestARootThatTheRulesOfOthersMissIsNamed(t *testing.T) {
	t.Parallel()
	r := newRepository(t, files{"a/tfassert.hcl": `forbid "a" {}`, "a/main.tf": module, "b/main.tf": module})
	wantNote(t, r.selection(arguments("a", "b")), "No rules file governs these roots: b.")
}

func TestARulesFileThatGovernsNoRootIsNamed(t *testing.T) {
	t.Parallel()
	for _, idle := range []string{"policy/tfassert.hcl", "a/child/tfassert.hcl"} {
		r := newRepository(t, files{
			"tfassert.hcl": `root "a" { dir = "a" }`, idle: `forbid "idle" {}`,
			"a/main.tf": `module "child" { source = "./child" }`, "a/child/main.tf": module,
			"team/tfassert.hcl": `forbid "team" {};root "b" { dir = "../b" }`, "b/main.tf": module,
		})
		wantNote(t, r.selection(roots.Request{All: true, Filter: roots.Filter{Only: []hclfile.Pattern{"a"}}}), "folder of "+idle+",")
	}
}

func TestPatternsThatWouldMissTheirRoot(t *testing.T) {
	t.Parallel()
	const apps = `root "app" {;for_each = ["a", "b"];dir = "envs/us/dev";workspace = each.key;};`
	for source, want := range map[string]string{
		`forbid "a" { roots = "envs/*/Prod" }`:                    `would not apply to "envs/eu/prod"`,
		`forbid "a" { roots = "./envs/eu/prod/" }`:                `such as "envs/eu/prod"`,
		`forbid "a" { roots = "envs/*/prdo" }`:                    "No root matches",
		`forbid "a" { roots = "prod" }`:                           "No root matches",
		apps + `forbid "a" { roots = "app" }`:                     `No root matches "app". A pattern matches the name of a root, such as "app/a"`,
		apps + `forbid "a" { roots = ["app/a", "ap/b"] }`:         `No root matches "ap/b"`,
		apps + `waive "check_block" {;reason = "r";roots = "x";}`: "No root matches",
	} {
		newFolder(t, files{"tfassert.hcl": source, "envs/eu/prod/main.tf": module, "envs/us/dev/main.tf": module}).wantError(arguments("envs/eu/prod"), want)
	}

	// The name has the folder of the file in it only from above.
	r := newRepository(t, files{"prod/tfassert.hcl": `forbid "a" { roots = "*/db" }`, "prod/db/main.tf": module, "prod/eu/db/main.tf": module})
	r.wantError(arguments("prod/db"), `such as "db"`)

	r = newFolder(t, files{"tfassert.hcl": `forbid "a" { roots = "envs/*" }`, "envs/prod": "-> ../stacks/x", "stacks/x/main.tf": module, "stacks/y/main.tf": module})
	r.wantRoots(arguments("stacks/*"), policy, "stacks/x: a", "stacks/y:")
}

func TestTheRootOfAPlan(t *testing.T) {
	t.Parallel()
	r := newRepository(t, files{
		"tfassert.hcl":      `forbid "top" {};forbid "frozen" { roots = "prod" }`,
		"prod/tfassert.hcl": `forbid "own" {}`, "prod/main.tf": module, "dev/main.tf": module, "plans/a.json": "",
	})
	for _, test := range []struct{ dir, folder, name, want string }{
		{".", "prod", "", "prod: top frozen own"},
		{"prod", ".", "", "prod: top frozen own"},
		{"prod", "", "prod", "prod: top frozen own"},
		{".", "plans", "./prod/", "prod: top frozen own"},
		{".", "dev", "", "dev: top"},
		{".", "plans", "", "Name it with --root"},
		{"prod", "", "", "Name it with --root"},
		{".", "plans", "prdo", `Did you mean "prod"`},
		{".", "plans", "prod\r", `Did you mean "prod"`},
		{".", "plans", "prod ", `Did you mean "prod"`},
	} {
		selection, err := roots.ForReview(roots.ReviewRequest{Dir: r.path(test.dir), Name: test.name, Folders: []string{test.folder}})
		if err != nil && !strings.Contains(err.Error(), test.want) || err == nil && policy(selection.Roots[0]) != test.want {
			t.Errorf("%+v: got %v and %v", test, selection, err)
		}
	}
}

func TestRecallNeedsThePlansFiles(t *testing.T) {
	t.Parallel()
	content := files{"tfassert.hcl": `root "a" {;dir = "a";workspace = "w";}`, "a/main.tf": module, "a/tfassert.hcl": `preflight "p" { command = ["true"] }`}
	request := roots.RecallRequest{Record: newFolder(t, content).selection(roots.Request{}).Record, Roots: []roots.SavedRoot{{Name: "a", Path: "a", Declared: true}}}

	request.Dir = newFolder(t, content).top
	selection, err := roots.Recall(request)
	if err != nil || selection.Roots[0].Workspace != "w" || len(selection.Preflights) != 1 {
		t.Errorf("got %+v and %v", selection, err)
	}
	content["tfassert.hcl"] = ""
	request.Dir = newFolder(t, content).top
	if selection, err = roots.Recall(request); err != nil || selection.Roots[0].Tree != nil {
		t.Errorf("a root that is no longer declared gave %+v and %v", selection, err)
	}
	delete(content, "a/tfassert.hcl")
	request.Dir = newFolder(t, content).top
	if _, err = roots.Recall(request); err == nil || !strings.Contains(err.Error(), "a/tfassert.hcl, which is not here") {
		t.Errorf("got %v", err)
	}
}

func TestAWaiverMayHaveAUseOutsideTheRun(t *testing.T) {
	t.Parallel()
	calling := `module "m" { source = "../../modules/m" }`
	for patterns, want := range map[string]int{`"envs/a"`: 0, `"envs/*"`: 1, `["envs/a", "modules/*"]`: 0} {
		r := newFolder(t, files{
			"tfassert.hcl": `waive "check_block" {;reason = "r";roots = ` + patterns + `;}`, "envs/a/main.tf": calling, "envs/b/main.tf": calling, "modules/m/main.tf": module,
		})
		reviewed, err := roots.ForReview(roots.ReviewRequest{Dir: r.top, Folders: []string{"envs/a"}})
		must(t, err)
		for _, selection := range []*roots.Selection{reviewed, r.selection(arguments("envs/a"))} {
			if got := len(selection.Unselected.Waivers); got != want {
				t.Errorf("%s: got %d, want %d", patterns, got, want)
			}
		}
		if got := r.selection(arguments("envs/*")).Unselected.Waivers; got != nil {
			t.Errorf("%s: a run of all roots has %v", patterns, got)
		}
	}
}

func TestAFileThatIsIncludedTwice(t *testing.T) {
	t.Parallel()
	including := func(limit string) string { return `include = ["../policy"];locals { max = ` + limit + ` };` }
	r := newRepository(t, files{
		"policy/a.hcl": `forbid "big" { where = self.input > local.max }`, "prod/main.tf": module,
		"prod/tfassert.hcl": including("0"), "dev/tfassert.hcl": including("0") + `waive "big" { reason = "r" }`,
	})
	fromDev := roots.Request{Dir: "dev", Arguments: []string{"../prod"}}
	r.wantRoots(fromDev, policy, "../prod: big")
	r.write(files{"dev/tfassert.hcl": including("5")})
	r.wantError(fromDev, `two rules named "big" govern`)
	r.write(files{"tfassert.hcl": `include = ["policy"];locals { max = 5 }`})
	r.wantError(arguments("prod"), "Local value without effect")
}

func TestAPlanOfNoKnownRootDoesNotEscapeALowerFile(t *testing.T) {
	t.Parallel()
	r := newRepository(t, files{"tfassert.hcl": `forbid "top" {}`, "prod/tfassert.hcl": `forbid "own" {}`, "prod/app/main.tf": module, "plans/a.json": ""})
	for _, name := range []string{"", "prod/ap", "app"} {
		for _, folder := range []string{"", "plans"} {
			if _, err := roots.ForReview(roots.ReviewRequest{Dir: r.top, Name: name, Folders: []string{folder}}); err == nil || !strings.Contains(err.Error(), "whether prod/tfassert.hcl governs it") {
				t.Errorf("%q in %q: got %v", name, folder, err)
			}
		}
	}
	// In a root's folder, a plan on stdin is of that root or of one below it.
	r.write(files{"dev/main.tf": module})
	_, err := roots.ForReview(roots.ReviewRequest{Dir: r.path("dev"), Folders: []string{""}})
	must(t, err)
}
