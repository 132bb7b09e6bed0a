package roots_test

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project/roots"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

func rootWithKey(key string) string {
	return backend("s3", `bucket = "b";region = "us-east-1";key = "`+key+`"`)
}

// newEnvironments commits three roots, and more files.
func newEnvironments(t *testing.T, more files) repository {
	t.Helper()
	content := files{
		"prod/app/main.tf": rootWithKey("app"), "prod/db/main.tf": rootWithKey("db"), "apps/blog/main.tf": rootWithKey("blog"),
	}
	maps.Copy(content, more)
	return newRepository(t, content)
}

const (
	prodRule    = `forbid "keep" {;actions = "delete";roots = ["prod/*"];};`
	movedWaiver = `waive "moved_root" {;roots = ["apps/shop"];reason = "Retired.";};`
)

func TestARootThatMovesOutFromUnderARuleIsAFinding(t *testing.T) {
	t.Parallel()
	const fails, waived = "moved_root apps/shop fail", "moved_root apps/shop waived"
	lowerRule := files{"prod/tfassert.hcl": `forbid "keep" {}`}
	for name, c := range map[string]struct {
		before, after files
		want          []string
	}{
		"a pattern":    {files{"tfassert.hcl": prodRule}, nil, []string{fails}},
		"a lower file": {lowerRule, nil, []string{fails}},
		"a namesake":   {lowerRule, files{"apps/tfassert.hcl": `forbid "keep" { type = "t" }`}, []string{fails}},
		"a waiver":     {files{"tfassert.hcl": prodRule}, files{"tfassert.hcl": prodRule + movedWaiver}, []string{waived}},
		"a lower waiver": {
			files{"tfassert.hcl": prodRule}, files{"apps/tfassert.hcl": movedWaiver}, []string{fails},
		},
		"a copy":         {lowerRule, files{"apps/tfassert.hcl": `forbid "keep" {}`}, nil},
		"a rule for all": {files{"tfassert.hcl": `forbid "keep" {}`}, nil, nil},
		"the rule follows": {
			files{"tfassert.hcl": prodRule},
			files{"tfassert.hcl": `forbid "keep" { roots = ["prod/*", "apps/shop"] }`}, nil,
		},
		"another state": {
			files{"tfassert.hcl": prodRule}, files{"apps/shop/main.tf": rootWithKey("shop")},
			[]string{"removed_root prod/app fail"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newEnvironments(t, c.before)
			r.git("mv", "prod/app", "apps/shop")
			r.write(c.after)
			wantFindings(t, r.selection(roots.Request{All: true, ChangedSince: "main"}), c.want...)
		})
	}
}

func TestALocalStateMovesWithItsFolder(t *testing.T) {
	t.Parallel()
	r := newEnvironments(t, files{
		"tfassert.hcl": prodRule, "prod/app/main.tf": backend("local", ""), ".gitignore": "*.tfstate",
	})
	r.write(files{"prod/app/terraform.tfstate": "{}", "apps/new/main.tf": backend("local", "")})
	r.git("mv", "prod/app", "apps/shop")
	wantFindings(t, r.selection(roots.Request{All: true, ChangedSince: "main"}),
		"removed_root prod/app fail", "moved_root apps/shop fail")
}

func TestANewlyExcludedRootIsAFinding(t *testing.T) {
	t.Parallel()
	r := newEnvironments(t, files{"tfassert.hcl": `discover { exclude = ["apps"] }`})
	r.write(files{"tfassert.hcl": `discover { exclude = ["apps", "prod/db"] }`})
	wantFindings(t, r.selection(roots.Request{ChangedSince: "main"}), "removed_root prod/db fail")
}

func TestOnlyCentralRulesCanWaiveAMoveFromUnderThem(t *testing.T) {
	t.Parallel()
	r, central := newEnvironments(t, nil), newFolder(t, files{"rules.hcl": prodRule})
	r.git("mv", "prod/app", "apps/shop")
	r.write(files{"tfassert.hcl": movedWaiver})
	request := roots.Request{All: true, ChangedSince: "main", Sources: project.Sources{Paths: []string{central.top}}}
	selection := r.selection(request)
	wantFindings(t, selection, "moved_root apps/shop fail")
	if !selection.Findings[0].Stops(false) {
		t.Error("the finding does not have the rule's severity")
	}
	central.write(files{"waivers.hcl": movedWaiver})
	wantFindings(t, r.selection(request), "moved_root apps/shop waived")
}

func TestARenamedRootBlockStopsItsOwnShard(t *testing.T) {
	t.Parallel()
	declare := func(name string) string {
		return `forbid "keep" { roots = ["live-*"] };root "live-db" { dir = "prod/db" };` +
			`root "blog" { dir = "apps/blog" };root "` + name + `" { dir = "prod/app" }`
	}
	r := newEnvironments(t, files{"tfassert.hcl": declare("live-app")})
	r.write(files{"tfassert.hcl": declare("shop"), "apps/blog/more.tf": module, "prod/db/more.tf": module})
	for index := 1; index <= 3; index++ {
		selection := r.selection(roots.Request{ChangedSince: "main", Shard: &result.Shard{Index: index, Count: 3}})
		if slices.Contains(roots.Names(selection.Roots), "shop") {
			wantFindings(t, selection, "moved_root shop fail")
		} else {
			wantFindings(t, selection)
		}
	}
}

func TestTheReportSaysWhenAChangeEditsWhatJudgesIt(t *testing.T) {
	t.Parallel()
	const top = `baseline = "known";include = ["policy"];`
	const waiver = `waive "keep" {;roots = ["*"];reason = "Mine.";};`
	for name, c := range map[string]struct {
		after files
		want  string
	}{
		"a rule":         {files{"policy/a.hcl": `forbid "keep" { type = "t" }`}, "the rule keep"},
		"a local value":  {files{"policy/b.hcl": `locals { type = "other" }`}, "the rule keep"},
		"an include":     {files{"tfassert.hcl": `baseline = "known"`}, "the rule keep"},
		"a waiver":       {files{"tfassert.hcl": top + waiver}, "a waiver of keep"},
		"a baseline":     {files{"known": `{"format_version":"1"}`}, "the baseline known"},
		"its name":       {files{"tfassert.hcl": `baseline = "b";include = ["policy"]`}, "the baseline b, the baseline known"},
		"a deleted file": {nil, "the rule lower"},
		"a new root's waiver": {
			files{"new/main.tf": rootWithKey("new"), "new/tfassert.hcl": `waive "check_block" { reason = "Mine." }`},
			"a waiver of check_block",
		},
		"a comment and a root block": {files{"tfassert.hcl": top + `# Note;root "db" { dir = "prod/db" }`}, ""},
		"only code":                  {files{"prod/db/more.tf": module}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newEnvironments(t, files{
				"tfassert.hcl": top, "known": "", "prod/tfassert.hcl": `forbid "lower" {}`,
				"policy/a.hcl": `forbid "keep" { type = local.type }`, "policy/b.hcl": `locals { type = "db" }`,
			})
			if r.write(c.after); c.after == nil {
				must(t, os.Remove(r.path("prod/tfassert.hcl")))
			}
			selection := r.selection(roots.Request{All: true, ChangedSince: "main"})
			if c.want != "" {
				wantNote(t, selection, "checked against: "+c.want+".")
			} else if len(selection.Scope.Notes) > 0 {
				t.Error(selection.Scope.Notes)
			}
		})
	}
}

func TestRulesInAnIgnoredFolderAreNoPartOfAChange(t *testing.T) {
	t.Parallel()
	r := newEnvironments(t, files{".gitignore": "central", "central/rules.hcl": prodRule, "tfassert.hcl": ""})
	r.write(files{"tfassert.hcl": "# Note"})
	request := roots.Request{All: true, ChangedSince: "main", Sources: project.Sources{Paths: []string{"central"}}}
	if notes := r.wantRoots(request, name).Scope.Notes; len(notes) > 0 {
		t.Error(notes)
	}
}

func TestTheProjectDecidesWhetherAWaiverNeedsRoots(t *testing.T) {
	t.Parallel()
	const waiver = `waive "check_block" { reason = "Known." };`
	const declared = `root "a" { dir = "a" };`
	for name, c := range map[string]struct {
		content   files
		isRefused bool
	}{
		"two backends":   {files{"tfassert.hcl": waiver, "b/main.tf": localBackend}, true},
		"two blocks":     {files{"tfassert.hcl": waiver + declared + `root "b" { dir = "a" }`}, true},
		"a lower block":  {files{"tfassert.hcl": waiver, "b/tfassert.hcl": `root "b" { dir = "." }`, "b/main.tf": module}, true},
		"one block":      {files{"tfassert.hcl": waiver + `root "x" { dir = "a" }`}, false},
		"a module":       {files{"tfassert.hcl": waiver, "b/main.tf": module}, false},
		"an exclusion":   {files{"tfassert.hcl": waiver + `discover { exclude = ["b"] }`, "b/main.tf": localBackend}, false},
		"the root's own": {files{"a/tfassert.hcl": waiver, "b/main.tf": localBackend}, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c.content["a/main.tf"] = localBackend
			r := newRepository(t, c.content)
			_, named := r.try(arguments("a"))
			_, inside := r.try(roots.Request{Dir: "a"})
			_, all := r.try(roots.Request{All: true})
			_, reviewed := roots.ForReview(roots.ReviewRequest{Dir: r.top, Folders: []string{"a"}})
			for i, err := range []error{named, inside, all, reviewed} {
				if (err != nil) != c.isRefused || err != nil && !strings.Contains(err.Error(), "Waiver without roots") {
					t.Errorf("run %d: got %v", i, err)
				}
			}
		})
	}
}
