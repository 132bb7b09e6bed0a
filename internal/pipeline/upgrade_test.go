package pipeline_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

// The fixture is a checkout, with the --out folder that the first release wrote in it. Only the program that made
// a saved plan can read it, so the test makes those files again, and puts their checksums in the manifest.
func TestAccFolderOfManifestVersion1(t *testing.T) {
	t.Parallel()
	const manifestFile = "out/plans/manifest.json"
	planner := newProject(t, nil)
	must(t, os.CopyFS(planner.Dir, os.DirFS("testdata/manifest-1")))
	p := newProject(t, nil)
	must(t, os.CopyFS(p.Dir, os.DirFS("testdata/manifest-1")))

	var stored struct {
		Terraform string
		Roots     []struct {
			Name, Status string
			Plan         struct{ SHA256 string }
		}
	}
	manifest := p.Read(manifestFile)
	must(t, json.Unmarshal([]byte(manifest), &stored))
	product := map[bool]string{false: "Terraform", true: "OpenTofu"}[tftest.Terraform(t).OpenTofu]
	manifest = strings.Replace(manifest, stored.Terraform, product+" v"+tftest.Terraform(t).Version.String(), 1)
	planner.Want(0, "-chdir=down", "init", "-backend-config=path=down.tfstate")
	for _, root := range stored.Roots[:2] {
		file := p.glob("out/plans/" + root.Name + "-*")[0] + "/tfplan"
		planner.Want(0, "-chdir="+root.Name, "plan", "-var=size=1", "-out="+file)
		content, err := os.ReadFile(file)
		must(t, err)
		manifest = strings.Replace(manifest, root.Plan.SHA256, fmt.Sprintf("%x", sha256.Sum256(content)), 1)
	}
	p.Write(manifestFile, manifest)

	p.run(1, "report", "out").roots("up=changed", "down=changed", "frozen=blocked")
	p.run(1, "apply", "--out=out", "--", "-lock-timeout=1s").roots("up=applied", "down=applied", "frozen=blocked").has("will be created")
	p.wantState("up/terraform.tfstate", "x")
	p.wantState("down/down.tfstate", "x")
	p.wantState("frozen/terraform.tfstate")
}
