package workdir

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/private"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/backend"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
)

// initIfNeeded runs init if that is known to be needed.
func (w *Workdir) initIfNeeded(ctx context.Context) error {
	if w.initialised {
		return nil
	}
	if err := w.restoreLocalState(); err != nil || !w.needsInit() {
		return err
	}
	return w.init(ctx)
}

func (w *Workdir) needsInit() bool {
	switch {
	case w.initIsDue:
		return true
	case !w.adopted && w.initFlags().IsOn("-upgrade"):
		return true
	case w.OwnsDataDir && exists(w.Place.DataPath()):
		stamp, _ := os.ReadFile(w.stampFile())
		return string(stamp) != w.stamp()
	}
	return !exists(w.Place.DataPath()) && w.hasUseForInit()
}

// hasUseForInit is false under dev_overrides, where init would look for the providers in vain.
func (w *Workdir) hasUseForInit() bool {
	return w.Module.HasDependencies && (w.Module.Backend != "" || !w.CLI.HasDevOverrides(w.Place))
}

func (w *Workdir) initFlags() cli.Flags {
	// A mistake in these has stopped the run before any root started.
	flags, _ := cli.EnvFlags(w.Place, "init")
	return flags
}

// stamp identifies the backend settings that init is given. Terraform does not notice when they change.
func (w *Workdir) stamp() string {
	return digest(w.BackendSettings)
}

func (w *Workdir) stampFile() string {
	return w.Place.DataPath("tfassert-init")
}

func (w *Workdir) init(ctx context.Context) error {
	w.observer.Phase("init")
	w.initialised = true
	if w.OwnsDataDir {
		if err := w.forgetBackend(); err != nil {
			return fmt.Errorf("its data directory cannot be prepared: %w", err)
		}
	}
	args := append([]string{"init", "-input=false", "-no-color"}, w.variables()...)
	for _, name := range slices.Sorted(maps.Keys(w.BackendConfig)) {
		args = append(args, fmt.Sprintf("-backend-config=%s=%s", name, w.BackendConfig[name]))
	}

	if err := w.markLocalState(); err != nil {
		return err
	}
	out, err := w.runInit(ctx, w.Place, args)
	if err == nil && out.Failed() && w.Workspace != "" && w.Module.Backend != "cloud" {
		// Init refuses a workspace that does not exist yet, although the backend makes one when it is first used.
		if again, againErr := w.runInit(ctx, w.Place.With("TF_WORKSPACE=default"), args); againErr == nil && !again.Failed() {
			out = again
		}
	}
	if err := cmp.Or(w.restoreLocalState(), err); err != nil {
		return err
	}
	if out.Failed() || strings.Contains(out.Stdout, "Warning") {
		w.log(out.Stdout)
	}
	w.log(out.Stderr)
	if out.Failed() || ctx.Err() != nil {
		failure := w.failure(ctx, "init", out.Exit, nil)
		if ctx.Err() == nil && w.Module.Backend != "" && w.hasLocalState() && !exists(w.Place.BackendRecord()) {
			failure.Advice = fmt.Sprintf("It has a backend and also a local state, %s, which tfassert never moves. If the backend is new, run %s init -migrate-state in %s yourself.",
				backend.DefaultFile, w.CLI.Name(), w.Path)
		}
		return failure
	}
	if w.OwnsDataDir {
		return private.WriteFile(w.stampFile(), []byte(w.stamp()))
	}
	return nil
}

// forgetBackend keeps init from copying a state to the place that new settings name. It does what -reconfigure
// does, which a cloud block refuses.
func (w *Workdir) forgetBackend() error {
	return cmp.Or(os.RemoveAll(w.stampFile()), os.RemoveAll(w.Place.BackendRecord()), private.MakeDir(filepath.Dir(w.Place.DataPath())))
}

func (w *Workdir) runInit(ctx context.Context, place cli.Place, args []string) (cli.Output, error) {
	if w.run.Installer == nil {
		return w.CLI.Capture(ctx, place, args...)
	}
	return w.run.Installer.InitWith(ctx, w.CLI, place, args...)
}
