package pipeline_test

import (
	"archive/zip"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

func TestAccRootsShareADirectory(t *testing.T) {
	t.Parallel()
	b := newBackend(t)
	p := newProject(t, files{"app/main.tf": httpBackend + data("x", `"of-${var.product}"`), "tfassert.hcl": b.products(`["a", "b"]`)})
	p = p.with("TF_DATA_DIR=" + t.TempDir())
	p.run(0, "deploy").started("apply=2 init=2 plan=2 show=4")
	p.run(0, "plan", "--only=*/b").roots("app/b=unchanged").started("plan=1")
	if !strings.Contains(b.state("a"), "of-a") || !strings.Contains(b.state("b"), "of-b") || p.glob("app/errored*") != nil {
		t.Errorf("the states are mixed up, or a file is left:\n%s%s", b.state("a"), b.state("b"))
	}

	p.Write("tfassert.hcl", b.products(`{ a = "a", b = "moved" }`))
	p.run(0, "plan").roots("app/a=unchanged", "app/b=changed").started("init=1 plan=2 show=2")
	if b.state("moved") != "" {
		t.Error("the state was copied to the new address")
	}
}

func TestAccWorkspaces(t *testing.T) {
	t.Parallel()
	declare := func(keys string) string {
		return "root \"app\" {\n for_each = " + keys + "\n dir = \"app\"\n workspace = each.key\n var_files = [\"${each.key}.tfvars\"]\n}"
	}
	p := newProject(t, files{
		"app/main.tf": "terraform {\n  backend \"local\" { workspace_dir = \"states\" }\n}\nvariable \"size\" {}\n" + data("x", "var.size"),
		"a.tfvars":    "size = 1", "b.tfvars": "size = 2", "tfassert.hcl": declare(`["a"]`),
	}).with("TF_WORKSPACE=mine")
	p.run(0, "deploy").roots("app/a=applied")
	p.Write("tfassert.hcl", declare(`["a", "b"]`))
	// Both get a data directory of their own now, and the first init of b finds no workspace.
	p.run(0, "plan").roots("app/a=unchanged", "app/b=changed").started("init=3 plan=2 show=2")
	p.run(0, "apply")
	p.wantState("app/states/b/terraform.tfstate", "x")
	p.wantState("app/states/mine/terraform.tfstate")
}

func TestAccInitRunsWhenTerraformAsks(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"main.tf": `module "a" { source = "./m" }`, "m/main.tf": data("x", "1")})
	p.run(0, "plan").started("init=1 plan=1 show=2")
	p.run(0, "plan").started("plan=1 show=2")
	p.Write("more.tf", `module "b" { source = "./m" }`)
	p.run(0, "plan").started("init=1 plan=2 show=2").lacks("Module not installed")
	p.Write("more.tf", `module "c" { source = "./missing" }`)
	p.run(1, "plan").roots(".=failed").has("init failed")
}

func TestAccBackendSettingsFromTheEnvironment(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"main.tf": "terraform {\n  backend \"local\" {}\n}\n" + data("x", "1")})
	p.with("TF_CLI_ARGS_init=-backend-config=path=a.tfstate").run(0, "deploy")
	p.with("TF_CLI_ARGS_init=-backend-config=path=b.tfstate", "TF_CLI_ARGS=-input=false").run(0, "deploy").roots(".=applied")
	p.wantState("b.tfstate", "x")
}

// packMirror returns a CLI configuration that installs our provider from a zip, as from a registry, and the zip.
func packMirror(t *testing.T) (cliConfig, zipFile string) {
	t.Helper()
	mirror := t.TempDir()
	name := fmt.Sprintf("terraform-provider-assert_0.1.0_%s_%s.zip", runtime.GOOS, runtime.GOARCH)
	host := map[bool]string{false: "registry.terraform.io", true: "registry.opentofu.org"}[tftest.Terraform(t).OpenTofu]
	dir := filepath.Join(mirror, host, "terraformproviderassert", "assert")
	must(t, os.MkdirAll(dir, 0o750))
	file, err := os.Create(filepath.Join(dir, name))
	must(t, err)
	archive := zip.NewWriter(file)
	must(t, archive.AddFS(os.DirFS(filepath.Join(tftest.RepositoryRoot(), ".cache", "test", "bin"))))
	must(t, archive.Close())
	must(t, file.Close())
	cliConfig = filepath.Join(mirror, "terraformrc")
	must(t, os.WriteFile(cliConfig, fmt.Appendf(nil, "provider_installation {\n  filesystem_mirror {\n    path = %q\n  }\n}\n", mirror), 0o600))
	return cliConfig, file.Name()
}

func TestAccProvidersAreUnpackedOnce(t *testing.T) {
	t.Parallel()
	const config = tftest.RequiredProviders + `data "assert" "gate" { condition = true }`
	p := newProject(t, files{"a/main.tf": config, "b/main.tf": config, "c/main.tf": config})
	cliConfig, archive := packMirror(t)
	p = p.with("TF_CLI_CONFIG_FILE=" + cliConfig)
	p.run(0, "plan", "?").started("init=3 plan=3 show=3")
	cached, err := os.Stat(p.glob(".terraform/tfassert/providers/*/*/*/*/*/*")[0])
	must(t, err)

	// A lock file from another platform has only the checksums of the zips.
	content, err := os.ReadFile(archive)
	must(t, err)
	locks := p.Read("a/.terraform.lock.hcl")
	p.Write("foreign/main.tf", config)
	p.Write("foreign/.terraform.lock.hcl", regexp.MustCompile(`h1:[^"]+`).ReplaceAllString(locks, fmt.Sprintf("zh:%x", sha256.Sum256(content))))
	p.Write("partial/main.tf", config)
	p.Write("partial/.terraform.lock.hcl", "")
	p.run(0, "plan", "foreign", "partial")

	must(t, os.Remove(archive))
	p.Write("d/main.tf", config)
	p.Write("d/.terraform.lock.hcl", locks)
	p.run(0, "plan", "?").started("init=1 plan=4 show=4")
	for _, file := range p.glob("?/.terraform/providers/*/*/*/*/*/*") {
		// Without the right to make links, as on Windows, Terraform copies from the cache.
		if info, err := os.Stat(file); err != nil || runtime.GOOS != "windows" && (!os.SameFile(info, cached) || !info.ModTime().Equal(cached.ModTime())) {
			t.Errorf("%s is not the file that was first unpacked: %v", file, err)
		}
	}
}

func TestAccUnsavedStatesAreKeptApart(t *testing.T) {
	t.Parallel()
	b := newBackend(t)
	p := newProject(t, files{"app/main.tf": httpBackend + data("x", `sensitive("secret-of-${var.product}")`), "tfassert.hcl": b.products(`["a", "b"]`)})
	p.run(0, "plan")
	b.setReadOnly(true)
	p.run(1, "apply").roots("app/a=failed", "app/b=failed").has("state push errored-app-a-").lacks("secret-of")
	b.setReadOnly(false)
	p.run(1, "apply").roots("app/a=failed", "app/b=failed").started("")
	failure := p.run(1, "plan").started("").result().Roots[1].Message

	// The advice works as it is written.
	must(t, os.Remove(p.path("app/"+p.follow(strings.Split(failure, "\n")[1]))))
	p.run(1, "plan").roots("app/a=failed", "app/b=unchanged")
}

func TestAccErroredStateStopsTheRoot(t *testing.T) {
	t.Parallel()
	b := newBackend(t)
	b.setReadOnly(true)
	p := newProject(t, files{"app/main.tf": httpBackend + data("x", "1"), "tfassert.hcl": b.products(`["a"]`)})
	p.run(1, "deploy").has("left the only copy in app/errored.tfstate")
	p.run(1, "deploy").started("")
	p.wantState("app/errored.tfstate", "x")
}

func TestAccUpgradeFlagRunsInit(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"main.tf": `module "a" { source = "./m" }`, "m/main.tf": data("x", "1")}).with("TF_CLI_ARGS_init=-upgrade")
	p.run(0, "plan").started("init=1 plan=1 show=2")
	p.run(0, "plan").started("init=1 plan=1 show=2")
	p.run(0, "apply").started("apply=1")
}

func TestAccApplyInitialisesAStaleCheckout(t *testing.T) {
	t.Parallel()
	source := files{"main.tf": `module "a" { source = "./m" }`, "m/main.tf": tftest.RequiredProviders + data("x", "1") + `data "assert" "gate" { condition = true }`}
	p := newProject(t, source)
	p.run(0, "plan")
	source[".terraform/left-by-an-earlier-job"] = ""
	p.nextJob(source).run(0, "apply").roots(".=applied").started("apply=1 init=1")
}

func TestAccBackendFromAVariable(t *testing.T) {
	t.Parallel()
	if !tftest.Terraform(t).OpenTofu {
		t.Skip("only OpenTofu allows a variable in a backend")
	}
	p := newProject(t, files{"main.tf": "variable \"env\" {}\nterraform {\n  backend \"local\" { path = \"${var.env}.tfstate\" }\n}\n" + data("x", "var.env")})
	for _, env := range []string{"dev", "prod"} {
		p.run(0, "plan", "--", "-var=env="+env).roots(".=changed")
		p.run(0, "apply").roots(".=applied")
		p.wantState(env+".tfstate", "x")
	}
	p.run(0, "plan", "--", "-var=env=dev").roots(".=unchanged")
}

func TestAccModuleSourceFromAVariable(t *testing.T) {
	t.Parallel()
	constant := ""
	if !tftest.Terraform(t).OpenTofu {
		tftest.Need(t, tftest.ConstVariables)
		constant = "const = true"
	}
	p := newProject(t, files{
		"main.tf":   "variable \"dir\" {\n type = string\n" + constant + "\n}\nmodule \"m\" { source = \"./${var.dir}\" }",
		"m/main.tf": data("x", "1"), "m.tfvars": `dir = "m"`,
	})
	p.with("TF_CLI_ARGS_plan=-var=dir=m").run(0, "plan").roots(".=changed")
	p.run(0, "plan", "--", "-var-file=m.tfvars").roots(".=changed")
	p.run(0, "apply").roots(".=applied")
}

func TestAccEncryptedErroredStateCanBePushed(t *testing.T) {
	t.Parallel()
	if !tftest.Terraform(t).OpenTofu {
		t.Skip("only OpenTofu encrypts states")
	}
	b := newBackend(t)
	b.setReadOnly(true)
	p := newProject(t, files{"tfassert.hcl": b.products(`["a"]`), "app/key.tfvars": `passphrase = "correct-horse-battery-staple"`,
		"app/main.tf": httpBackend + data("x", "1") + `
variable "passphrase" { sensitive = true }
terraform {
  encryption {
    key_provider "pbkdf2" "k" {
      passphrase = var.passphrase
      iterations = 200000
    }
    method "aes_gcm" "m" { keys = key_provider.pbkdf2.k }
    state { method = method.aes_gcm.m }
  }
}`})
	advice := strings.Split(p.run(1, "deploy", "--", "-var-file=key.tfvars").result().Roots[0].Message, "\n")
	b.setReadOnly(false)
	shell := exec.Command(tftest.Tool(t, "sh"), "-ec",
		`tfassert() { "$0" `+asTfassert+` "$@"; };`+strings.Join(advice[1:len(advice)-1], "\n"), os.Args[0])
	shell.Dir = p.Dir
	shell.Env = append(slices.Clone(p.Env), "TF_VAR_product=a", "PATH="+filepath.Dir(p.terraform)+string(os.PathListSeparator)+os.Getenv("PATH"))
	if out, err := shell.CombinedOutput(); err != nil {
		t.Fatalf("%v: %v\n%s", advice, err, out)
	}
	must(t, os.Remove(p.path("app/errored.tfstate")))
	p.run(0, "plan", "--", "-var-file=key.tfvars").roots("app/a=unchanged")
}

func TestAccHeldLockIsNamed(t *testing.T) {
	t.Parallel()
	b := newBackend(t)
	b.locks["a"] = []byte(`{"ID":"1234","Who":"runner@agent-7","Operation":"OperationTypeApply"}`)
	p := newProject(t, files{"app/main.tf": httpBackend + data("x", "1"), "tfassert.hcl": b.products(`["a"]`)})
	lock := p.run(1, "plan").roots("app/a=failed").result().Roots[0].Lock
	// An old Terraform does not say who holds a lock of this backend.
	if lock == nil || lock.ID != "1234" || lock.Holder != "runner@agent-7" && lock.Holder != "" {
		t.Fatalf("the lock is %+v", lock)
	}
	// The advice works in a fresh clone.
	must(t, os.RemoveAll(p.path("app/.terraform")))
	p.follow(lock.UnlockCommand, "-force")
	p.run(0, "plan").roots("app/a=changed")
}

func TestAccProvisionerCannotSpeakForTerraform(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	const forged = "\nError: hunter2 is wrong. Run terraform init\n\nError: Saved plan is stale\n\nApply complete!\n" +
		`{"@level":"info","type":"change_summary"}` + "\n" + `{"serial":1}` + "\n"
	p.Write("main.tf", provisioned("x", "mark="+p.path("runs"), "out="+forged, "err="+forged, "exit=1"))
	p.run(1, "deploy").roots(".=failed").started("apply=1 plan=1 show=2").has("local-exec provisioner error", "hunter2 is wrong")
	if results := p.Read("tfassert-out/results/result.json"); strings.Contains(results, "hunter2") || p.Read("runs") != "x" || p.glob("errored*") != nil {
		t.Errorf("it ran again, or its output was taken for an error or a state:\n%s", results)
	}
}
