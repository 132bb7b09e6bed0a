package pipeline_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

// committedExample returns a repository with an example on its branch main.
func committedExample(t *testing.T, name string) *project {
	t.Helper()
	p := newProject(t, files{".gitignore": ".terraform*\n*.tfstate*\n"})
	must(t, os.CopyFS(p.Dir, os.DirFS(filepath.Join(tftest.RepositoryRoot(), "examples", name))))
	for _, args := range [][]string{
		{"init", "--initial-branch=main"}, {"add", "--all"},
		{"-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false", "commit", "--message=Start"},
	} {
		cmd := exec.Command(tftest.Tool(t, "git"), args...)
		cmd.Dir = p.Dir
		must(t, cmd.Run())
	}
	return p
}

func (p *project) runIn(dir string, exitCode int, args ...string) *execution {
	p.t.Helper()
	e := p.prepare(args...)
	e.cmd.Dir = p.path(dir)
	return e.start().wait(exitCode)
}

func TestAccDeployInsideADeclaredRoot(t *testing.T) {
	t.Parallel()
	tftest.Tool(t, "sh")
	p := committedExample(t, "many-roots")
	p.runIn("layers/network", 0, "deploy").roots("network/blog=applied", "network/shop=applied")
	p.runIn("layers/app", 0, "deploy").roots("app/blog=applied", "app/shop=applied")
	p.run(0, "deploy", "layers/network", "app/shop").roots("network/blog=unchanged", "network/shop=unchanged", "app/shop=unchanged")

	p.runIn("layers/network", 1, "deploy", "--", "-destroy").roots("network/blog=blocked", "network/shop=blocked").has("keep_networks", "still_read")
	p.wantState("layers/network/shop.tfstate", "network")
}

func TestAccMonorepoExample(t *testing.T) {
	t.Parallel()
	p := committedExample(t, "monorepo")
	p.run(0, "deploy").roots("network=applied", "app=applied")

	p.Write("README.md", "Nothing reads this.")
	p.run(0, "plan", "--changed-since=main").roots().started("").has(`"changes": false`)
	p.run(0, "apply").roots().has(`"changes": false`)
	p.run(0, "report", "tfassert-out").roots().has(`"changes": false`)

	p.Write("modules/name/main.tf", "variable \"role\" {}\noutput \"name\" { value = \"store\" }")
	for _, shard := range []string{"1", "2"} {
		p.run(0, "plan", "--changed-since=main", "--shard="+shard+"/2", "--out=shard"+shard)
	}
	p.run(0, "report", "shard1", "shard2").roots("network=changed", "app=unchanged").has("may_change_after")
	p.run(1, "apply", "--out=shard1").roots("network=applied", "app=outdated").has("terraform_data.app")
}
