package roots_test

import (
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/project/roots"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan/secrets"
)

func TestOrderComesFromRemoteState(t *testing.T) {
	t.Parallel()
	const s3, azure = `bucket = "b";key = "net";`, `storage_account_name = "s";container_name = "c";`
	for label, test := range map[string]struct {
		owner, workspace, reader string
		linked                   bool
	}{
		"local":             {localBackend, "", reads("net"), true},
		"no backend":        {module, "", reads("net"), true},
		"local, in module":  {localBackend, "", `module "m" {;source = "../lookup";from = "net";}`, true},
		"local workspace":   {localBackend, "w", remoteState("x", "local", `path = "../net/terraform.tfstate.d/w/terraform.tfstate"`), true},
		"s3":                {backend("s3", s3+`encrypt = true`), "", remoteState("x", "s3", s3+`region = "r"`), true},
		"s3, variables":     {backend("s3", s3), "", `variable "k" { default = "" };` + remoteState("x", "s3", `bucket = "b";key = coalesce(var.k, "net")`), true},
		"s3, other bucket":  {backend("s3", s3), "", remoteState("x", "s3", `bucket = "other";key = "net"`), false},
		"s3, other space":   {backend("s3", s3), "w", remoteState("x", "s3", s3), false},
		"s3, spelt prefix":  {backend("s3", s3), "w", remoteState("x", "s3", `bucket = "b";key = "env:/w/net"`), true},
		"s3, workspace":     {backend("s3", s3), "w", `data "terraform_remote_state" "x" {;backend = "s3";workspace = "w";config = {;` + s3 + `};}`, true},
		"s3, partial":       {backend("s3", `key = "net"`), "", remoteState("x", "s3", s3), false},
		"other backend":     {backend("gcs", `bucket = "b";prefix = "net"`), "", remoteState("x", "s3", s3), false},
		"gcs":               {backend("gcs", `bucket = "b";prefix = "net/"`), "", remoteState("x", "gcs", `bucket = "b";prefix = "net"`), true},
		"azurerm":           {backend("azurerm", azure+`key = "net"`), "w", remoteState("x", "azurerm", azure+`key = "netenv:w"`), true},
		"HCP":               {`terraform {;cloud {;organization = "o";workspaces { name = "net" };};}`, "", remoteState("x", "remote", `organization = "o";workspaces = { name = "net" }`), true},
		"HCP, other":        {`terraform {;cloud {;organization = "o";workspaces { name = "net" };};}`, "", remoteState("x", "remote", `organization = "o";workspaces = { name = "db" }`), false},
		"its own workspace": {backend("http", `address = "http://127.0.0.1/default"`), "", remoteState("x", "http", `address = "http://127.0.0.1/${terraform.workspace}"`), true},
		"switched off":      {localBackend, "", strings.Replace(reads("net"), "backend =", "count = 0;backend =", 1), false},
	} {
		t.Run(label, func(t *testing.T) {
			t.Parallel()
			workspace := "null"
			if test.workspace != "" {
				workspace = `"` + test.workspace + `"`
			}
			r := newFolder(t, files{
				"tfassert.hcl": `root "app" { dir = "app" };root "net" {;dir = "net";workspace = ` + workspace + `;}`,
				"net/main.tf":  test.owner, "app/main.tf": test.reader,
				"lookup/main.tf": `variable "from" {};` + remoteState("x", "local", `path = "../${var.from}/terraform.tfstate"`),
			})
			r.wantRoots(roots.Request{}, order, "net", map[bool]string{true: "app < net", false: "app"}[test.linked])
		})
	}
}

func TestBackendSettingsFromFilesAndFlags(t *testing.T) {
	t.Parallel()
	r := newFolder(t, files{
		"my cfg/common.hcl": `bucket = "b"`, "net/main.tf": backend("s3", `key = "net"`),
		"app/main.tf": backend("s3", `key = "app"`) + `variable "bucket" {};` + remoteState("x", "s3", `bucket = var.bucket;key = "net"`),
	})
	request := roots.Request{All: true}
	request.Env = []string{`TF_CLI_ARGS_init=-backend-config="../my cfg/common.hcl"`}
	if listed := r.wantRoots(request, order, "net", "app").Listing().Roots[0]; len(listed.UnevaluatedReads) != 1 {
		t.Errorf("got %+v", listed)
	}
	request.Flags = cli.Flags{"-var=bucket=b"}
	r.wantRoots(request, order, "net", "app < net")
	request.Flags = append(request.Flags, "-destroy")
	r.wantRoots(request, order, "net < app", "app")
}

func TestAnInferredCycleIsLeftUnordered(t *testing.T) {
	t.Parallel()
	r := newFolder(t, files{
		"a/main.tf": localBackend + reads("b") + reads("base"), "b/main.tf": localBackend + reads("a"),
		"base/main.tf": localBackend + reads("base"), "c/main.tf": localBackend + reads("b"),
	})
	wantNote(t, r.wantRoots(roots.Request{All: true}, order, "base", "a < base", "b", "c < b"), "orders them: a, b.")
	r.write(files{"tfassert.hcl": `root "a" { dir = "a" };root "b" {;dir = "b";depends_on = ["a"];}`})
	r.wantRoots(roots.Request{All: true}, order, "base", "a < base", "b < a", "c < b")
}

func TestDestroyingAStateThatIsStillRead(t *testing.T) {
	t.Parallel()
	r := newRepository(t, files{"net/main.tf": localBackend, "app/main.tf": localBackend + reads("net")})
	request := roots.Request{Dir: "net"}
	wantFindings(t, r.selection(request))
	request.Flags = cli.Flags{"-destroy"}
	wantFindings(t, r.selection(request), "still_read . fail")
	request.Dir, request.All = ".", true
	wantFindings(t, r.selection(request))
}

func TestRootsThatWouldShareAState(t *testing.T) {
	t.Parallel()
	const s3, pg = `bucket = "b";key = "k";`, `conn_str = "postgres://db.test/tf";`
	const azure = `storage_account_name = "s";container_name = "c";key = "k";`
	shared := backend("local", `path = "../shared.tfstate"`)
	for label, test := range map[string]struct {
		files  files
		shares bool
	}{
		"prefix of no effect": {files{"a/main.tf": backend("s3", s3+`workspace_key_prefix = "a"`), "b/main.tf": backend("s3", s3+`workspace_key_prefix = "b"`)}, true},
		"other region":        {files{"a/main.tf": backend("s3", s3+`region = "a"`), "b/main.tf": backend("s3", s3+`region = "b"`)}, true},
		"other server":        {files{"a/main.tf": backend("s3", s3+`endpoints = { s3 = "a" }`), "b/main.tf": backend("s3", s3+`endpoints = { s3 = "b" }`)}, false},
		"through a link":      {files{"a/main.tf": module, "b/main.tf": backend("local", `path = "../link/terraform.tfstate"`), "link": "-> a"}, true},
		"hidden backend":      {files{"a/main.tf": shared, "b/main.tf": localBackend, "b/main.tofu": shared, "b/more.tofu": ""}, true},
		"hidden by .tofu":     {files{"a/main.tf": shared, "b/main.tf": shared, "b/main.tofu": localBackend, "b/more.tofu": ""}, false},
		"overridden":          {files{"a/main.tf": shared, "b/main.tf": localBackend, "b/override.tf": shared}, true},
		"other password":      {files{"a/main.tf": backend("http", `address = "x";password = "a"`), "b/main.tf": backend("http", `address = "x";password = "b"`)}, true},
		"newer backend":       {files{"a/main.tf": backend("newer", `at = "x"`), "b/main.tf": backend("newer", `at = "x"`)}, true},
		"newer, elsewhere":    {files{"a/main.tf": backend("newer", `at = "x"`), "b/main.tf": backend("newer", `at = "y"`)}, false},
		"other retries":       {files{"a/main.tf": backend("http", `address = "x"`), "b/main.tf": backend("http", `address = "x";retry_max = 5`)}, true},
		"default schema":      {files{"a/main.tf": backend("pg", pg), "b/main.tf": backend("pg", pg+`schema_name = "terraform_remote_state"`)}, true},
		"not understood":      {files{"a/main.tf": backend("pg", `conn_str = "?"`), "b/main.tf": backend("pg", `conn_str = "?"`)}, true},
		"other partition":     {files{"a/main.tf": backend("s3", s3+`region = "us-east-1"`), "b/main.tf": backend("s3", s3+`region = "us-gov-west-1"`)}, false},
		"unknown partition":   {files{"a/main.tf": backend("s3", s3), "b/main.tf": backend("s3", s3+`region = "us-gov-west-1"`)}, true},
		"other cloud":         {files{"a/main.tf": backend("azurerm", azure), "b/main.tf": backend("azurerm", azure+`environment = "china"`)}, false},
		"not yet configured":  {files{"a/main.tf": backend("s3", ""), "b/main.tf": backend("s3", "")}, false},
	} {
		t.Run(label, func(t *testing.T) {
			t.Parallel()
			if r := newFolder(t, test.files); test.shares {
				r.wantError(arguments("a", "b"), "would share one state")
			} else {
				r.wantRoots(arguments("a", "b"), name, "a", "b")
			}
		})
	}
}

func TestANamedRootIsComparedWithItsNeighbours(t *testing.T) {
	t.Parallel()
	copied := backend("s3", `bucket = "b";key = "k";region = "us-east-1"`)
	r := newFolder(t, files{"a/main.tf": copied, "b/main.tf": copied})
	r.wantError(arguments("b"), "the roots a and b would share one state")

	inOwnWorkspace := arguments("b")
	inOwnWorkspace.Env = []string{"TF_WORKSPACE=b"}
	r.wantRoots(inOwnWorkspace, name, "b")
}

func TestAStateThatCannotBeComparedIsNoted(t *testing.T) {
	t.Parallel()
	r := newFolder(t, files{
		"a/main.tf": `variable "key" {};` + backend("s3", `bucket = "b";key = var.key`),
		"b/main.tf": backend("s3", `bucket = "b";key = "k"`),
		"c/main.tf": backend("s3", `bucket = "c";key = "k"`),
	})
	wantNote(t, r.selection(arguments("a", "b")), "may share one with another root: a.")
	if notes := r.selection(arguments("a", "c")).Scope.Notes; len(notes) > 0 {
		t.Errorf("got %q", notes)
	}
}

func TestAReaderIsSelectedHoweverItReachesTheState(t *testing.T) {
	t.Parallel()
	const s3, hcp = `bucket = "b";key = "k";`, `organization = "o";`
	for label, test := range map[string]struct {
		kind, owner, reader string
		isSelected          bool
	}{
		"another user":       {"pg", `conn_str = "postgres://w:p@db.test/tf"`, `conn_str = "postgres://r:q@db.test:5432/tf"`, true},
		"another database":   {"pg", `conn_str = "postgres://db.test/tf"`, `conn_str = "postgres://db.test/other"`, false},
		"default address":    {"consul", `path = "p"`, `path = "p";address = "127.0.0.1:8500"`, true},
		"credentials in URL": {"http", `address = "https://a.test/s"`, `address = "https://u:p@a.test/s"`, true},
		"default prefix":     {"oss", `bucket = "b"`, `bucket = "b";prefix = "env:"`, true},
		"ignored variable":   {"remote", hcp + `hostname = "app.terraform.io";workspaces { name = "w" }`, hcp + `workspaces = { name = "w" }`, true},
		"server's alias":     {"s3", s3 + `endpoint = "a.test"`, s3 + `endpoint = "b.test"`, true},
		"another partition":  {"s3", s3 + `region = "us-east-1"`, s3 + `region = "us-gov-west-1"`, false},
	} {
		t.Run(label, func(t *testing.T) {
			t.Parallel()
			r := newRepository(t, files{
				"net/main.tf": backend(test.kind, test.owner),
				"app/main.tf": localBackend + remoteState("x", test.kind, test.reader),
			})
			r.write(files{"net/more.tf": module})
			request, want := roots.Request{All: true, ChangedSince: "main"}, []string{"net"}
			request.Env = []string{"TF_CLOUD_HOSTNAME=tfe.test"}
			if test.isSelected {
				want = append(want, "app < net")
			}
			r.wantRoots(request, order, want...)
		})
	}
}

func TestOnlyACertainOwnerShowsAnOutputToBePublic(t *testing.T) {
	t.Parallel()
	on := func(server string) string { return `bucket = "b";key = "k";endpoint = "` + server + `"` }
	r := newFolder(t, files{
		"one/main.tf":   backend("s3", on("one.test")) + module,
		"two/main.tf":   backend("s3", on("two.test")) + module,
		"sure/main.tf":  localBackend + remoteState("x", "s3", on("one.test")),
		"alias/main.tf": localBackend + remoteState("x", "s3", on("alias.test")),
	})
	selection := r.wantRoots(roots.Request{All: true}, order, "one", "two", "sure < one", "alias < one < two")
	for _, root := range selection.Roots {
		want, isReader := map[string]secrets.Secrecy{"sure": secrets.Public, "alias": secrets.Unknown}[root.Name]
		if got := root.Secrecy()("data.terraform_remote_state.x", "x"); isReader && got != want {
			t.Errorf("%s: got %v, want %v", root.Name, got, want)
		}
	}
}

func TestOrderOutlastsAFolderThatIsNotNamed(t *testing.T) {
	t.Parallel()
	r := newRepository(t, files{"net/main.tf": localBackend, "mid/main.tf": localBackend + reads("net"), "app/main.tf": localBackend + reads("mid")})
	r.wantRoots(arguments("app", "net"), order, "net", "app < net")
}

func TestShardsOfOtherRunsHaveOtherDigests(t *testing.T) {
	t.Parallel()
	r := newRepository(t, files{"a/main.tf": localBackend, "b/main.tf": localBackend})
	digestOf := func(index int, flags ...string) string {
		return r.selection(roots.Request{All: true, Shard: &result.Shard{Index: index, Count: 2}, Invocation: roots.Invocation{Flags: flags}}).Digest
	}
	first := digestOf(1)
	if digestOf(2) != first || digestOf(2, "-destroy") == first {
		t.Error("the digest must tell the mode, and not the shard")
	}
	if r.commit(); digestOf(2) == first {
		t.Error("the digest must tell the commit")
	}
}
