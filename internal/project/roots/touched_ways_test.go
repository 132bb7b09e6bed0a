package roots_test

import (
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/project/roots"
)

// In each of these, only one way leads from the change to the root a.
func TestIndirectWaysToTouchARoot(t *testing.T) {
	t.Parallel()
	reading := func(expression string) string { return localBackend + `locals { a = ` + expression + ` }` }
	for label, test := range map[string]struct {
		before, change files
		env            []string
	}{
		"link to a module": {
			before: files{"a/main.tf": localBackend + `module "m" { source = "../current" }`, "current": "-> v1", "v1/main.tf": module, "v2/main.tf": module},
			change: files{"current": "-> v2"},
		},
		"link to the root": {
			before: files{"tfassert.hcl": `root "a" { dir = "current" }`, "current": "-> v1", "v1/main.tf": module, "v2/main.tf": module},
			change: files{"current": "-> v2"},
		},
		"link on the way to a link's target": {
			before: files{"a/main.tf": localBackend, "a/data": "-> ../current/data", "current": "-> v1", "v1/data": "", "v2/data": ""},
			change: files{"current": "-> v2"},
		},
		"link within a pattern": {
			before: files{"a/main.tf": reading(`fileset("../config", "*/app.yaml")`), "config/eu": "-> ../v1", "v1/app.yaml": "", "v2/other.yaml": ""},
			change: files{"config/eu": "-> ../v2"},
		},
		"backend file": {
			before: files{"a/main.tf": localBackend, "a.tfbackend": ""},
			change: files{"a.tfbackend": `path = "other.tfstate"`}, env: []string{"TF_CLI_ARGS_init=-backend-config=../a.tfbackend"},
		},
		"baseline": {
			before: files{"a/main.tf": localBackend, "a/tfassert.hcl": `baseline = "../known.jsonl"`},
			change: files{"known.jsonl": `{"format_version": "1"}`},
		},
		"committed state": {
			before: files{"a/main.tf": backend("local", `path = "../states/terraform.tfstate"`), "states/terraform.tfstate": ""},
			change: files{"states/terraform.tfstate": "{}"},
		},
		"file that a root block reads": {
			before: files{
				"a/tfassert.hcl": `root "a" {;dir = ".";environment = { for name in ["A"] : name => file("../${name}.txt") };}`, "a/main.tf": module, "A.txt": "1",
			},
			change: files{"A.txt": "2"},
		},
		"mended rules": {
			before: files{"tfassert.hcl": "mistake", "a/main.tf": localBackend},
			change: files{"tfassert.hcl": ""},
		},
	} {
		t.Run(label, func(t *testing.T) {
			t.Parallel()
			r := newRepository(t, test.before)
			r.write(test.change)
			r.wantRoots(roots.Request{All: true, ChangedSince: "main", Invocation: roots.Invocation{Env: test.env}}, name, "a")
		})
	}
}
