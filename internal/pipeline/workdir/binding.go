package workdir

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/digest"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/git"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/private"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/regularfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/store"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/backend"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/lockfile"
)

// Keep saves what another job needs to carry on from this root's plan, and returns where that plan was made.
func (r *Runner) Keep() (store.Binding, error) {
	binding := r.binding()
	binding.Terraform, binding.Installed = r.version, r.installedDigest(r.stateDigest())
	// A plan whose commit git cannot name is still bound to its .tf files.
	head, err := r.head()
	if err != nil {
		r.log(fmt.Sprintf("This plan is bound to its files, but to no commit: %v", err))
	}
	binding.Commit, binding.Tree = head.ID, head.Tree

	// Without its lock file, a fresh checkout may install other versions than those that made the plan.
	locks, err := regularfile.Read(r.spec.Workdir.Path(lockfile.Name))
	if errors.Is(err, os.ErrNotExist) {
		return binding, nil
	}
	return binding, errors.Join(err, r.slot.SaveLocks(locks))
}

func (r *Runner) binding() store.Binding {
	// A folder that cannot be read has the empty digest, which no plan has.
	files, _ := config.Digest(r.spec.Workdir.Dir)
	return store.Binding{
		Dir:       r.spec.Workdir.Dir,
		Files:     files,
		Workspace: r.EffectiveWorkspace(),
		Backend:   r.spec.BackendDigest,
	}
}

// Adopt prepares this checkout to carry on from the one that planned. It returns [Outdated] if the record
// was made for another root, commit or program.
func (r *Runner) Adopt(ctx context.Context, record *store.Record) error {
	planned, now := record.Binding, r.binding()
	isPortable := func(path string) bool { return !filepath.IsAbs(filepath.FromSlash(path)) }
	switch {
	case record.Path != r.spec.Path && isPortable(record.Path) && isPortable(r.spec.Path):
		return outdated("It was planned in %s, but is now in %s.", record.Path, r.spec.Path)
	case planned.Dir != now.Dir && planned.Files != now.Files:
		return outdated("It was planned in another folder, with other .tf files. Both steps need the same commit.")
	case planned.Backend != now.Backend:
		return outdated("Its backend_config or backend_files changed after it was planned.")
	case planned.Workspace == now.Workspace:
	case r.spec.Workdir.SelectedWorkspace(r.spec.OwnsDataDir) != "":
		return outdated("It was planned in the workspace %s, but %s is selected.", planned.Workspace, now.Workspace)
	default:
		// A fresh checkout does not remember "workspace select".
		r.spec.Workdir = r.spec.Workdir.With("TF_WORKSPACE=" + planned.Workspace)
	}
	if err := r.requireCommit(planned); err != nil {
		return err
	}
	if err := r.requireVersion(ctx, planned.Terraform); err != nil {
		return err
	}
	// An apply gets one attempt, so Terraform cannot be left to ask for an init.
	isInstalled := planned.Installed == r.installedDigest(r.stateDigest()) ||
		planned.Installed == r.installedDigest(r.firstStateDigest())
	r.initIsDue = !isInstalled && r.hasUseForInit()
	r.adopted, r.adoptedFirstDigest = true, backend.IsFirstDigest(record.Plan.Inputs.State)
	return r.restoreLockFile()
}

// requireCommit returns [Outdated] if another commit is checked out. An apply reads files that no plan holds, such as
// a function's archive.
func (r *Runner) requireCommit(planned store.Binding) error {
	if planned.Tree == "" {
		return nil
	}
	head, err := r.head()
	switch {
	case err != nil:
		return fmt.Errorf("it was planned at commit %.12s, and git cannot tell whether this is the same: %w",
			planned.Commit, err)
	case head.Tree != "" && head.Tree != planned.Tree:
		return outdated("It was planned at commit %.12s, but %.12s is checked out. Both steps need the same commit.",
			planned.Commit, head.ID)
	}
	return nil
}

// head returns the zero value for a root outside git.
func (r *Runner) head() (git.Commit, error) {
	top := git.NearestTop(r.spec.Workdir.Dir)
	if top == "" {
		return git.Commit{}, nil
	}
	return r.run.commits.Try(top, func() (git.Commit, error) { return git.Head(top) })
}

func (r *Runner) requireVersion(ctx context.Context, planned string) (err error) {
	if r.version = r.spec.CLI.KnownVersion; r.version == planned {
		return nil
	}
	// A version manager chooses by the folder, so roots that were planned with different versions ask apart.
	r.version, err = r.run.versions.Try([2]string{r.spec.CLI.Path, planned}, func() (string, error) {
		return r.spec.CLI.Version(context.WithoutCancel(ctx), r.spec.Workdir)
	})
	if err == nil && r.version != planned {
		return outdated("It was planned with %s, but this is %s. Both steps need the same one.", planned, r.version)
	}
	return err
}

func (r *Runner) restoreLockFile() error {
	r.run.lockFiles.Lock()
	defer r.run.lockFiles.Unlock()
	file := r.spec.Workdir.Path(lockfile.Name)
	locks, err := r.slot.Locks()
	if errors.Is(err, os.ErrNotExist) || regularfile.PathExists(file) {
		return nil
	}
	if err != nil {
		return err
	}
	return private.WriteFile(file, locks)
}

// Inputs identifies the state and the code of an initialised root. Equal changes do not make two plans equal:
// they do not show what a value that is "known after apply" is computed from.
func (r *Runner) Inputs() store.Inputs {
	state := r.stateDigest()
	if r.adoptedFirstDigest {
		state = r.firstStateDigest()
	}
	return store.Inputs{State: state, Modules: config.InstalledDigests(r.spec.Workdir.Dir, r.spec.Workdir.DataDir())}
}

type installedModule struct{ Key, Source, Version, Dir string }

func (r *Runner) installedModules() []installedModule {
	var installed struct{ Modules []installedModule }
	// A root that calls no module has no such file.
	content, _ := regularfile.Read(r.spec.Workdir.DataPath("modules", "modules.json"))
	_ = json.Unmarshal(content, &installed)
	return installed.Modules
}

// installedDigest identifies the backend, modules and providers that init has left in the data directory.
func (r *Runner) installedDigest(state string) string {
	// Each provider is a folder HOST/NAMESPACE/TYPE/VERSION/PLATFORM, or a link to one in a cache that may be gone.
	providers, _ := fs.Glob(os.DirFS(r.spec.Workdir.DataPath()), "providers/*/*/*/*/*/*")
	modules := map[string]installedModule{}
	for _, module := range r.installedModules() {
		if regularfile.PathExists(r.spec.Workdir.Path(module.Dir)) {
			modules[module.Key] = module
		}
	}
	return digest.Of(providers, modules, fmt.Sprint(regularfile.PathExists(r.spec.Workdir.BackendRecord())), state)
}

// backendRecord returns what the last init has noted of the root's backend.
func (r *Runner) backendRecord() backend.Record {
	return backend.ReadRecord(r.spec.Workdir.BackendRecord(), r.spec.Module.Backend)
}

// stateDigest identifies the state that the initialised root uses.
func (r *Runner) stateDigest() string {
	config := backend.Config{
		Type: r.spec.Module.Backend, Settings: r.backendRecord().Settings(),
		Workspace: r.EffectiveWorkspace(), Getenv: r.spec.Workdir.Getenv,
	}
	return config.Digest()
}

// firstStateDigest is [Runner.stateDigest] in the first form that manifests have held.
func (r *Runner) firstStateDigest() string {
	return r.backendRecord().FirstDigest(r.EffectiveWorkspace())
}
