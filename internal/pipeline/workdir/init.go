package workdir

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/digest"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/private"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/regularfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/backend"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/lockfile"
)

// initIfNeeded runs init if that is known to be needed.
func (r *Runner) initIfNeeded(ctx context.Context) error {
	if r.initialised {
		return nil
	}
	if err := r.restoreLocalState(); err != nil || !r.needsInit() {
		return err
	}
	return r.init(ctx)
}

func (r *Runner) needsInit() bool {
	switch {
	case r.initIsDue:
		return true
	case !r.adopted && r.initFlags().IsOn("-upgrade"):
		return true
	case r.spec.OwnsDataDir && regularfile.PathExists(r.spec.Workdir.DataPath()):
		stamp, _ := regularfile.Read(r.stampFile())
		return string(stamp) != r.stamp()
	}
	return !regularfile.PathExists(r.spec.Workdir.DataPath()) && r.hasUseForInit()
}

// hasUseForInit reports whether init has anything to do. Under dev_overrides it would look for the providers in vain.
func (r *Runner) hasUseForInit() bool {
	return r.spec.Module.HasDependencies && (r.spec.Module.Backend != "" || !r.spec.CLI.HasDevOverrides(r.spec.Workdir))
}

func (r *Runner) initFlags() cli.Flags {
	// A mistake in these has stopped the run before any root started.
	flags, _ := cli.EnvFlags(r.spec.Workdir, "init")
	return flags
}

// stamp identifies the backend settings that init is given. Terraform does not notice when they change.
func (r *Runner) stamp() string {
	return digest.Of(r.spec.BackendSettings)
}

func (r *Runner) stampFile() string {
	return r.spec.Workdir.DataPath("tfassert-init")
}

func (r *Runner) init(ctx context.Context) error {
	r.observer.Phase("init")
	r.initialised = true
	if r.spec.OwnsDataDir {
		if err := r.forgetBackend(); err != nil {
			return fmt.Errorf("its data directory cannot be prepared: %w", err)
		}
	}
	args := slices.Concat([]string{"init", "-input=false", "-no-color"}, r.variables(), r.spec.BackendFlags)

	if err := r.markLocalState(); err != nil {
		return err
	}
	locksBefore, _ := regularfile.Read(r.spec.Workdir.Path(lockfile.Name))
	out, err := r.runInit(ctx, r.spec.Workdir, args)
	workspaceMayBeNew := r.spec.Workspace != "" && r.spec.Module.Backend != "cloud"
	if err == nil && out.Failed() && workspaceMayBeNew {
		// Init rejects a workspace that does not exist yet, although the backend makes one when it is first used.
		again, againErr := r.runInit(ctx, r.spec.Workdir.With("TF_WORKSPACE=default"), args)
		if againErr == nil && !again.Failed() {
			out = again
		}
	}
	if err := cmp.Or(r.restoreLocalState(), err); err != nil {
		return err
	}
	if out.Failed() || strings.Contains(out.Stdout, "Warning") {
		r.log(out.Stdout)
	}
	r.log(out.Stderr)
	if locks, _ := regularfile.Read(r.spec.Workdir.Path(lockfile.Name)); locksBefore != nil && !bytes.Equal(locks, locksBefore) {
		r.log("Warning: init has changed " + lockfile.Name + ". Review the change, and commit it.")
	}
	if out.Failed() || ctx.Err() != nil {
		failure := r.failure(ctx, "init", out.Exit, nil)
		failure.Headings = out.Headings()
		if slices.Contains(failure.Headings, "Backend configuration changed") {
			failure.Advice = fmt.Sprintf("To move its state to the new backend, run: %s\nIf it is there already, run: %s",
				r.commandLine("init", "-migrate-state"), r.commandLine("init", "-reconfigure"))
		}
		isNewBackend := r.spec.Module.Backend != "" && !regularfile.PathExists(r.spec.Workdir.BackendRecord())
		if ctx.Err() == nil && isNewBackend && r.hasLocalState() {
			failure.Advice = fmt.Sprintf("It has a backend and also a local state, %s, which tfassert never moves. "+
				"If the backend is new, move it with: %s", backend.DefaultFile, r.commandLine("init", "-migrate-state"))
		}
		return failure
	}
	return r.writeStamp()
}

func (r *Runner) writeStamp() error {
	if !r.spec.OwnsDataDir {
		return nil
	}
	return private.WriteFile(r.stampFile(), []byte(r.stamp()))
}

// forgetBackend keeps init from copying a state to the place that new settings name. It does what -reconfigure
// does, which a cloud block rejects.
func (r *Runner) forgetBackend() error {
	return cmp.Or(
		os.RemoveAll(r.stampFile()),
		os.RemoveAll(r.spec.Workdir.BackendRecord()),
		private.MakeDir(filepath.Dir(r.spec.Workdir.DataPath())),
	)
}

func (r *Runner) runInit(ctx context.Context, workdir cli.Workdir, args []string) (cli.Output, error) {
	allows := func(locked []lockfile.Provider) bool {
		tree, err := r.spec.Source()
		return err == nil && tree.AllowsVersions(locked)
	}
	return r.run.init(ctx, cli.InitRequest{CLI: r.spec.CLI, Workdir: workdir, Args: args, AllowsVersions: allows})
}

// A first init moves terraform.tfstate to the backend, and empties it. It does so even if a local backend names that
// very file in another way, such as "./terraform.tfstate", which leaves the state only in the backup.

// localStateMark is there from before such an init until the state is safe, so that it outlasts a kill.
func (r *Runner) localStateMark() string {
	return r.spec.Workdir.DataPath("tfassert-had-state")
}

func (r *Runner) hasLocalState() bool {
	info, err := os.Stat(r.spec.Workdir.Path(backend.DefaultFile))
	return err == nil && info.Size() > 0
}

// markLocalState is called before an init.
func (r *Runner) markLocalState() error {
	if r.spec.Module.Backend != "local" || !r.hasLocalState() {
		return nil
	}
	return private.WriteFile(r.localStateMark(), nil)
}

// restoreLocalState puts back a state that our init has emptied, in this run or in one that was killed.
func (r *Runner) restoreLocalState() error {
	if !regularfile.PathExists(r.localStateMark()) {
		return nil
	}
	file := r.spec.Workdir.Path(backend.DefaultFile)
	record := backend.ReadRecord(r.spec.Workdir.BackendRecord(), "local")
	local := backend.Config{Settings: record.Settings(), Workspace: "default"}
	if !r.hasLocalState() && sameFile(file, r.spec.Workdir.Path(local.Identity().LocalFile())) {
		state, err := regularfile.Read(file + ".backup")
		if err == nil {
			err = os.WriteFile(file, state, 0o600)
		}
		if err != nil {
			return fmt.Errorf("init has emptied %s, and it could not be restored (%w). "+
				"Copy %[1]s.backup over it before the next plan", file, err)
		}
	}
	return os.Remove(r.localStateMark())
}
