package pipeline_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

func TestAccManyRootsExample(t *testing.T) {
	t.Parallel()
	tftest.Tool(t, "sh")
	p := newProject(t, nil)
	must(t, os.CopyFS(p.Dir, os.DirFS(filepath.Join(tftest.RepositoryRoot(), "examples", "many-roots"))))
	p.run(0, "plan").roots("network/blog=changed", "network/shop=changed", "app/blog=waiting", "app/shop=waiting")

	p.Write("FREEZE", "Year end.")
	p.run(1, "apply").started("").has("Changes are frozen.", "Year end.")
	must(t, os.Remove(p.path("FREEZE")))
	p.run(0, "deploy").roots("network/blog=applied", "network/shop=applied", "app/blog=applied", "app/shop=applied")

	p.Write("products/shop.tfvars", `cidr = "10.9.0.0/16"`)
	p.run(1, "plan").roots("network/blog=unchanged", "network/shop=blocked", "app/blog=unchanged", "app/shop=skipped").has("keep_networks")
}
