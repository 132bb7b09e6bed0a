package workdir

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/git"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/private"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/store"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/backend"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/lockfile"
)

// Keep saves what another job needs to carry on from this root's plan, and returns where that plan was made.
func (w *Workdir) Keep() (store.Binding, error) {
	binding := w.binding()
	binding.Terraform, binding.Installed = w.version, w.installedDigest(w.stateDigest())
	// A plan that git cannot place is still bound to its .tf files.
	head, err := w.head()
	if err != nil {
		w.log(fmt.Sprintf("This plan is bound to its files, but to no commit: %v", err))
	}
	binding.Commit, binding.Tree = head.ID, head.Tree

	// Without its lock file, a fresh checkout may install other versions than those that made the plan.
	locks, err := os.ReadFile(w.Place.Path(lockfile.Name))
	if errors.Is(err, os.ErrNotExist) {
		return binding, nil
	}
	return binding, errors.Join(err, w.slot.SaveLocks(locks))
}

func (w *Workdir) binding() store.Binding {
	// A folder that cannot be read has the empty digest, which no plan has.
	files, _ := config.Digest(w.Place.Dir)
	return store.Binding{Dir: w.Place.Dir, Files: files, Workspace: w.EffectiveWorkspace(), Backend: digest(w.BackendConfig)}
}

// Adopt makes this checkout fit to carry on from the one that planned. It returns [Outdated] if the record
// was made for another root, commit or program.
func (w *Workdir) Adopt(ctx context.Context, record *store.Record) error {
	planned, now := record.Binding, w.binding()
	isPortable := func(path string) bool { return !filepath.IsAbs(filepath.FromSlash(path)) }
	switch {
	case record.Path != w.Path && isPortable(record.Path) && isPortable(w.Path):
		return outdated("It was planned in %s, but is now in %s.", record.Path, w.Path)
	case planned.Dir != now.Dir && planned.Files != now.Files:
		return outdated("It was planned in another folder, with other .tf files. Both steps need the same commit.")
	case planned.Backend != now.Backend:
		return outdated("Its backend_config changed after it was planned.")
	case planned.Workspace == now.Workspace:
	case w.Place.SelectedWorkspace(w.OwnsDataDir) != "":
		return outdated("It was planned in the workspace %s, but %s is selected.", planned.Workspace, now.Workspace)
	default:
		// A fresh checkout does not remember "workspace select".
		w.Place = w.Place.With("TF_WORKSPACE=" + planned.Workspace)
	}
	if err := w.requireCommit(planned); err != nil {
		return err
	}
	if err := w.requireVersion(ctx, planned.Terraform); err != nil {
		return err
	}
	// An apply gets one attempt, so Terraform cannot be left to ask for an init.
	isInstalled := planned.Installed == w.installedDigest(w.stateDigest()) ||
		planned.Installed == w.installedDigest(w.firstStateDigest())
	w.initIsDue = !isInstalled && w.hasUseForInit()
	w.adopted, w.adoptedFirstDigest = true, backend.IsFirstDigest(record.Plan.Inputs.State)
	return w.restoreLockFile()
}

// requireCommit matters because an apply reads files that no plan holds, such as a function's archive.
func (w *Workdir) requireCommit(planned store.Binding) error {
	if planned.Tree == "" {
		return nil
	}
	head, err := w.head()
	switch {
	case err != nil:
		return fmt.Errorf("it was planned at commit %.12s, and git cannot tell whether this is the same: %w", planned.Commit, err)
	case head.Tree != "" && head.Tree != planned.Tree:
		return outdated("It was planned at commit %.12s, but %.12s is checked out. Both steps need the same commit.", planned.Commit, head.ID)
	}
	return nil
}

// head returns the zero value for a root outside git.
func (w *Workdir) head() (git.Commit, error) {
	top := git.NearestTop(w.Place.Dir)
	if top == "" {
		return git.Commit{}, nil
	}
	return w.run.commits.get(top, func() (git.Commit, error) { return git.Head(top) })
}

func (w *Workdir) requireVersion(ctx context.Context, planned string) (err error) {
	if w.version = w.CLI.KnownVersion; w.version == planned {
		return nil
	}
	// A version manager chooses by the folder, so roots that were planned with different versions ask apart.
	w.version, err = w.run.versions.get([2]string{w.CLI.Path, planned}, func() (string, error) {
		return w.CLI.Version(context.WithoutCancel(ctx), w.Place)
	})
	if err == nil && w.version != planned {
		return outdated("It was planned with %s, but this is %s. Both steps need the same one.", planned, w.version)
	}
	return err
}

func (w *Workdir) restoreLockFile() error {
	w.run.lockFiles.Lock()
	defer w.run.lockFiles.Unlock()
	file := w.Place.Path(lockfile.Name)
	locks, err := w.slot.Locks()
	if errors.Is(err, os.ErrNotExist) || exists(file) {
		return nil
	}
	if err != nil {
		return err
	}
	return private.WriteFile(file, locks)
}
