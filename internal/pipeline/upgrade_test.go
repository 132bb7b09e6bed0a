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

// Each fixture is a checkout, with the --out folder that a release wrote in it. Only the program that made a saved
// plan can read it, so the tests make those files again, and put their checksums in the manifest.

const manifestFile = "out/plans/manifest.json"

func TestAccFolderOfManifestVersion1(t *testing.T) {
	t.Parallel()
	planner, p := copyOfFixture(t, "manifest-1"), copyOfFixture(t, "manifest-1")
	product := map[bool]string{false: "Terraform", true: "OpenTofu"}[tftest.Terraform(t).OpenTofu]
	version := product + " v" + tftest.Terraform(t).Version.String()
	p.Write(manifestFile, strings.Replace(p.Read(manifestFile), "Terraform v1.15.5", version, 1))
	p.restorePlans(planner)

	p.run(1, "report", "out").roots("up=changed", "down=changed", "frozen=blocked")
	p.run(1, "apply", "--out=out", "--", "-lock-timeout=1s").roots("up=applied", "down=applied", "frozen=blocked").has("will be created")
	p.wantState("up/terraform.tfstate", "x")
	p.wantState("down/down.tfstate", "x")
	p.wantState("frozen/terraform.tfstate")
}

// The root "down" is planned again. It is applied only if the digests of its files, modules and state and the
// fingerprint of its plan come out as they were stored, and the stored baseline excuses its finding.
func TestAccFolderOfManifestVersion2(t *testing.T) {
	t.Parallel()
	p := folderOfVersion2(t)
	p.run(1, "report", "out").roots("up=changed", "down=changed", "same=unchanged", "frozen=blocked")
	p.run(1, "apply", "--out=out").roots("up=applied", "down=applied", "same=unchanged", "frozen=blocked")
	p.wantState("up/terraform.tfstate", "x")
	p.wantState("down/down.tfstate", "late", "login", "x", "part")
	p.wantState("frozen/terraform.tfstate")
}

func TestAccFolderOfManifestVersion2RefusesWhatWasNotReviewed(t *testing.T) {
	t.Parallel()
	for reason, change := range map[string]func(*project){
		"the file note.txt":    func(p *project) { p.Write("down/note.txt", "other") },
		"or those of a module": func(p *project) { p.Write("down/part/more.tf", "locals {}") },
		"sensitive":            func(p *project) { p.Env = append(p.Env, "TF_VAR_password=another-one") },
	} {
		t.Run(reason, func(t *testing.T) {
			t.Parallel()
			p := folderOfVersion2(t)
			change(p)
			p.run(1, "apply", "--out=out").roots("up=applied", "down=outdated", "same=unchanged", "frozen=blocked").has(reason)
			p.wantState("down/down.tfstate")
		})
	}
}

// folderOfVersion2 takes the manifest that was written with the program under test, since a fingerprint covers
// its version. For another one, follow these steps with commit 3621aec: the apply below, and then
// "tfassert plan --out out -- -var=size=1".
func folderOfVersion2(t *testing.T) *project {
	t.Helper()
	p := copyOfFixture(t, "manifest-2").with("TF_VAR_password=correct-horse")
	product := map[bool]string{false: "terraform", true: "opentofu"}[tftest.Terraform(t).OpenTofu]
	name := fmt.Sprintf("manifests/%s-%s.json", product, tftest.Terraform(t).Version)
	if p.glob(name) == nil {
		tftest.Missing(t, "the fixture has no "+name)
	}
	p.Write(manifestFile, p.Read(name))
	p.Want(0, "-chdir=up", "apply", "-auto-approve", "-var=size=0")
	p.restorePlans(p)
	return p
}

func copyOfFixture(t *testing.T, name string) *project {
	t.Helper()
	p := newProject(t, nil)
	must(t, os.CopyFS(p.Dir, os.DirFS("testdata/"+name)))
	return p
}

// restorePlans has plain Terraform, in the planner's checkout, make the plan of each root that has changes.
func (p *project) restorePlans(planner *project) {
	p.t.Helper()
	var stored struct {
		Roots []struct {
			Name, Status string
			Plan         struct{ SHA256 string }
		}
	}
	manifest := p.Read(manifestFile)
	must(p.t, json.Unmarshal([]byte(manifest), &stored))
	planner.Want(0, "-chdir=down", "init", "-backend-config=path=down.tfstate")
	for _, root := range stored.Roots {
		if root.Status != "changed" {
			continue
		}
		file := p.glob("out/plans/" + root.Name + "-*")[0] + "/tfplan"
		planner.Want(0, "-chdir="+root.Name, "plan", "-var=size=1", "-out="+file)
		content, err := os.ReadFile(file)
		must(p.t, err)
		manifest = strings.Replace(manifest, root.Plan.SHA256, fmt.Sprintf("%x", sha256.Sum256(content)), 1)
	}
	p.Write(manifestFile, manifest)
}
