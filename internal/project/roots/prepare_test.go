package roots_test

import (
	"io/fs"
	"os"
	"runtime"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project/roots"
)

func TestOnlyASelectedRootMustBeUsable(t *testing.T) {
	t.Parallel()
	r := newFolder(t, files{"tfassert.hcl": `root "a" { dir = "a" };root "b" { dir = "absent" }`, "a/main.tf": module})
	r.wantError(roots.Request{}, `cannot work on the root "b": there is no folder absent`)
	r.wantRoots(arguments("a"), name, "a")
}

func TestWhatARootsFilesCallFor(t *testing.T) {
	t.Parallel()
	r := newFolder(t, files{
		"plain/main.tf":    `module "m" { source = "../twins" }`,
		"twins/main.tf":    module,
		"twins/main.tofu":  module,
		"calling/main.tf":  `module "m" { source = "../tofu" }`,
		"tofu/main.tofu":   module,
		"variable/main.tf": `variable "env" { default = "dev" };` + backend("local", `path = "${var.env}.tfstate"`),
	})
	spell := func(root *roots.Root) string {
		return root.Name + map[bool]string{true: " needs OpenTofu"}[root.NeedsOpenTofu] + map[bool]string{true: " owns its data"}[root.OwnsDataDir]
	}
	r.wantRoots(arguments("plain", "calling", "tofu", "variable"), spell, "plain", "calling needs OpenTofu", "tofu needs OpenTofu", "variable owns its data")
}

func TestALinkBringsTheRulesAboveIt(t *testing.T) {
	t.Parallel()
	r := newRepository(t, files{"prod/tfassert.hcl": `forbid "own" {}`, "prod/app": "-> ../stacks/app", "stacks/app/main.tf": module})
	r.wantRoots(arguments("prod/app"), policy, "stacks/app: own")
	r.wantRoots(roots.Request{Dir: "prod/app"}, policy, ".: own")
}

func TestAFileInASharedFolderIsAStrangers(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no sticky folders")
	}
	r := newFolder(t, files{"home/README": "", "shared/tfassert.hcl": `forbid "a" {}`, "shared/mine/main.tf": module})
	request := roots.Request{Dir: "home", Arguments: []string{"../shared/mine"}}
	r.wantRoots(request, policy, "../shared/mine: a")
	must(t, os.Chmod(r.path("shared"), fs.ModeSticky|0o777))
	r.wantError(request, "may be someone else's")
}

func TestARecordWithoutFilesReadOnlyItsPaths(t *testing.T) {
	t.Parallel()
	r := newFolder(t, files{"tfassert.hcl": `forbid "unread" {}`, "policy.hcl": `forbid "read" {}`, "main.tf": module})
	record := roots.Record{Sources: project.Sources{Paths: []string{"policy.hcl"}}}
	selection, err := roots.Recall(roots.RecallRequest{Dir: r.top, Record: record, Roots: []roots.SavedRoot{{Name: ".", Path: "."}}})
	if must(t, err); policy(selection.Roots[0]) != ".: read" {
		t.Errorf("got %s", policy(selection.Roots[0]))
	}
}
