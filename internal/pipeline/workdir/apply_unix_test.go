//go:build unix

package workdir_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/store"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/workdir"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/eval"
)

func TestPlanIsBoundToWhereItWasMade(t *testing.T) {
	t.Parallel()
	git := func(r *root, script string) {
		cmd := exec.Command("sh", "-ec", `git() { command git -c user.name=test -c user.email=test@example.com "$@"; }; `+script)
		cmd.Dir = r.Workdir.Dir
		must(r.t, cmd.Run())
	}
	for name, test := range map[string]struct {
		since func(*root, *store.Record)
		err   string
	}{
		"nothing changed":  {func(*root, *store.Record) {}, ""},
		"another path":     {func(r *root, _ *store.Record) { r.Path = "other" }, "planned in app, but is now in other"},
		"another checkout": {func(_ *root, record *store.Record) { record.Binding.Dir = "/checkout" }, ""},
		"other files there": {func(r *root, record *store.Record) {
			record.Binding.Dir = "/checkout"
			r.write("more.tf", "")
		}, "with other .tf files"},
		"another backend":   {func(r *root, _ *store.Record) { r.BackendDigest = "other" }, "backend_files changed"},
		"another workspace": {func(r *root, _ *store.Record) { r.Workdir = r.Workdir.With("TF_WORKSPACE=b") }, "but b is selected"},
		"a forgotten workspace": {func(r *root, record *store.Record) {
			record.Binding.Workspace = "b"
			r.write("apply.sh", `[ "$TF_WORKSPACE" = b ] && summary`)
		}, ""},
		"another version": {func(r *root, _ *store.Record) { r.write("version.sh", "echo OpenTofu v1.9.0") }, "but this is OpenTofu v1.9.0"},
		"another commit": {func(r *root, record *store.Record) {
			record.Binding.Tree = "planned"
			git(r, "git init; git commit --allow-empty -m other")
		}, "Both steps need the same commit"},
		"a git that fails": {func(r *root, record *store.Record) {
			record.Binding.Tree = "planned"
			r.write(".git", "damaged")
		}, "git cannot tell"},
		"another file": {func(r *root, _ *store.Record) { r.write(string(r.slot.Plan()), "swapped") }, "not the file that was reviewed"},
		"no file":      {func(r *root, _ *store.Record) { r.slot.Plan().Remove() }, "is missing"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRoot(t)
			record := r.planned()
			test.since(r, record)
			wantError(t, r.apply(record), test.err)
			if applied := strings.Contains(r.calls(), "apply"); applied != (test.err == "") {
				t.Errorf("applied: %v", applied)
			}
		})
	}
}

func TestApplyGetsWhatThePlanHadInstalled(t *testing.T) {
	t.Parallel()
	r := newRoot(t)
	r.Module.HasDependencies = true
	const provider = ".terraform/providers/host/namespace/type/1.0.0/platform/provider"
	r.write(provider, "")
	r.write(".terraform.lock.hcl", "locks")
	record := r.planned()
	must(t, r.apply(record))
	r.wantCalls("version apply")

	must(t, os.Remove(r.Workdir.Path(provider)))
	must(t, os.Remove(r.Workdir.Path(".terraform.lock.hcl")))
	must(t, r.apply(record))
	r.wantCalls("version init apply")
	if r.read(".terraform.lock.hcl") != "locks" {
		t.Error("the lock file was not restored")
	}
}

func TestFailedInitStopsTheApply(t *testing.T) {
	t.Parallel()
	r := newRoot(t)
	r.Module.HasDependencies = true
	r.write(".terraform/modules/modules.json", `{"Modules":[{"Key":"m","Dir":".terraform/modules/m"}]}`)
	r.write(".terraform/modules/m/main.tf", "")
	record := r.planned()
	must(t, os.RemoveAll(r.Workdir.Path(".terraform/modules/m")))
	r.write("init.sh", "exit 1")
	wantError(t, r.apply(record), "init failed")
	r.wantCalls("version init")
}

func TestApplyIsTriedOnce(t *testing.T) {
	t.Parallel()
	for script, want := range map[string]string{
		"diagnostic error 'Run terraform init'; exit 1":                     "apply failed",
		"diagnostic error 'Saved plan is stale'; exit 1":                    "The saved plan is stale",
		"event apply_start; diagnostic error 'Saved plan is stale'; exit 1": "apply failed",
		"summary; exit 2":   "apply failed with exit code 2",
		"event apply_start": "apply failed",
		"kill -9 $$":        "was ended by SIGKILL",
		"kill -9 $PPID":     "was ended by SIGKILL",
	} {
		r := newRoot(t)
		record := r.planned()
		r.write("apply.sh", script)
		wantError(t, r.apply(record), want)
		r.wantCalls("version apply")
	}
}

func TestGatesAreLoweredInAnApplyOnlyIfTheReviewSawIt(t *testing.T) {
	t.Parallel()
	r := newRoot(t)
	r.Workdir = r.Workdir.With("TF_ASSERT_MAX_SEVERITY=warning")
	record := r.planned()
	r.write("apply.sh", `[ "$TF_ASSERT_MAX_SEVERITY" ] && summary`)
	wantError(t, r.apply(record), "apply failed")
	record.Plan.LowersGates = true
	must(t, r.apply(record))

	r.Workdir = r.Workdir.With("TF_ASSERT_MAX_SEVERITY=")
	record.Plan.MaxSeverity = "warning"
	must(t, r.apply(record))
}

func TestAFailedApplySaysThatItWasAppliedInPart(t *testing.T) {
	t.Parallel()
	r := newRoot(t)
	record := r.planned()
	r.write("apply.sh", `exit 1`)
	if err := r.apply(record); err == nil || strings.Contains(err.Error(), "in part") {
		t.Errorf("an apply that started nothing: %v", err)
	}
	r.write("apply.sh", `event apply_start; exit 1`)
	wantError(t, r.apply(record), "applied in part")
}

func TestAFailedInitNamesALocalStateThatIsInTheWay(t *testing.T) {
	t.Parallel()
	r := newRoot(t)
	record := r.planned()
	r.Module = workdir.Module{Backend: "s3", HasDependencies: true}
	r.write("terraform.tfstate", "{}")
	r.write("init.sh", "exit 1")
	wantError(t, r.apply(record), "init -migrate-state")
}

func TestOldOpenTofuGetsVariablesFromTheEnvironment(t *testing.T) {
	t.Parallel()
	r := newRoot(t)
	r.Module = workdir.Module{EvaluatesEarly: true}
	r.write("main.tf", `variable "key" {}`)
	r.Source = func() (*config.Tree, error) {
		return eval.Load(new(config.Loader), config.Root{Dir: r.Workdir.Dir, Product: config.OpenTofu})
	}
	record := r.planned()
	r.write("apply.sh", `echo "$TF_VAR_key $*" > given; summary`)
	for version, want := range map[string]string{"OpenTofu v1.9.1": "k apply -json -input=false -no-color /", "OpenTofu v1.11.0": " apply -json -input=false -no-color -var=key=k /"} {
		r.CLI.KnownVersion, record.Binding.Terraform = version, version
		must(t, r.apply(record, "-var=key=k"))
		if got := r.read("given"); !strings.HasPrefix(got, want) {
			t.Errorf("%s was given %q", version, got)
		}
	}
}

const dumpState = `echo '{"type":"log","@message":"Emergency state dump","state":{"serial":7}}'; exit 1`

func TestUnsavedStateHasACopyThatStopsTheRoot(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		sharesDir    bool
		script, copy string
	}{
		"Terraform's own": {script: `echo '{"serial":7}' > errored.tfstate; exit 1`, copy: "errored.tfstate"},
		"a shared folder": {sharesDir: true, script: "[ -d errored.tfstate ] && " + dumpState, copy: "errored-app.tfstate"},
		"a full disk":     {script: `echo '{"ser' > errored.tfstate; ` + dumpState, copy: "errored-app.tfstate"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRoot(t)
			r.SharesDir = test.sharesDir
			record := r.planned()
			r.write("apply.sh", test.script)
			wantError(t, r.apply(record), "tfassert run app -- state push "+test.copy)
			if r.read(test.copy) != `{"serial":7}`+"\n" || strings.Contains(r.log.String()+r.read(r.slot.ApplyLog()), "serial") {
				t.Errorf("the copy is %q, and the log:\n%s", r.read(test.copy), &r.log)
			}

			r.calls()
			wantError(t, r.apply(record), "the only copy in app/"+test.copy)
			_, err := r.plan()
			wantError(t, err, "the only copy in app/"+test.copy)
			r.wantCalls("version")
			must(t, os.Remove(r.Workdir.Path(test.copy)))
			r.planned()
		})
	}
}

func TestPartOfAStateIsNotCalledACopy(t *testing.T) {
	t.Parallel()
	r := newRoot(t)
	r.write("errored.tfstate", "")
	_, err := r.plan()
	wantError(t, err, "holds only a part of it")
}

func TestAdviceNamesTheRootsOwnState(t *testing.T) {
	t.Parallel()
	r := newRoot(t)
	r.OwnsDataDir, r.Workdir = true, r.Workdir.With("TF_DATA_DIR=own data", "TF_WORKSPACE=prod")
	r.write("errored.tfstate", "{}")
	_, err := r.plan()
	wantError(t, err, "\nTF_WORKSPACE=prod tfassert run app -- state push errored.tfstate\n")

	r.SharesDir = true
	_, err = r.plan()
	wantError(t, err, "Find out which of that folder's roots it belongs to")
}

func TestStateThatNoFolderTakes(t *testing.T) {
	r := newRoot(t)
	t.Setenv("TMPDIR", t.TempDir())
	record := r.planned()
	r.write("apply.sh", dumpState)
	for _, dir := range []string{r.Workdir.Dir, r.slot.OutDir()} {
		must(t, os.Mkdir(filepath.Join(dir, "errored-app.tfstate"), 0o700))
	}
	wantError(t, r.apply(record), "the only copy in "+os.TempDir())

	// Only the superuser can give a file away.
	if copies, _ := filepath.Glob(filepath.Join(os.TempDir(), "errored-*")); os.Chown(copies[0], os.Geteuid()+1, -1) == nil {
		r.planned()
	}

	t.Setenv("TMPDIR", r.Workdir.Path("main.tf"))
	wantError(t, r.apply(record), "The only copy is in the log")
	if !strings.Contains(r.log.String(), `{"serial":7}`) {
		t.Errorf("the log lacks the state:\n%s", &r.log)
	}
}
