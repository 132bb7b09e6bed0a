package workdir

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/process"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
)

// Attach runs a command of the user's on the root's state, after an init if one is needed.
func (r *Runner) Attach(ctx context.Context, command cli.UserCommand, streams process.Streams) (process.Exit, error) {
	if command.Name == "init" {
		return r.attachInit(ctx, command, streams)
	}
	if r.spec.OwnsDataDir && (command.Name == "workspace select" || command.Name == "workspace new") {
		return process.Exit{}, fmt.Errorf("%s would give the root another state than the one that is planned\n"+
			"Set workspace in its root block, or TF_WORKSPACE. The workspace need not exist yet", command.Name)
	}
	if command.NeedsInit() {
		if err := r.initIfNeeded(ctx); err != nil {
			return process.Exit{}, err
		}
	}
	var variables cli.Flags
	if command.TakesVariables(r.spec.Module.EvaluatesEarly) {
		variables = r.spec.Variables
	}
	return r.spec.CLI.Attach(ctx, r.spec.Workdir, streams, command.With(variables))
}

// attachInit adds the root's backend settings, and keeps the guards of our own init.
func (r *Runner) attachInit(ctx context.Context, command cli.UserCommand, streams process.Streams) (process.Exit, error) {
	if r.spec.OwnsDataDir && command.Flags().Values("-backend-config") != nil {
		return process.Exit{}, errors.New("-backend-config would give the root another state than the one that is planned\n" +
			"Put the setting in its backend_config or backend_files")
	}
	// A migration starts from the backend that the last init has noted.
	if r.spec.OwnsDataDir && !command.MovesState() {
		if err := r.forgetBackend(); err != nil {
			return process.Exit{}, fmt.Errorf("its data directory cannot be prepared: %w", err)
		}
	}
	if err := cmp.Or(r.restoreLocalState(), r.markLocalState()); err != nil {
		return process.Exit{}, err
	}
	workdir := r.spec.Workdir
	// Init rejects a workspace that does not exist yet. Only HCP Terraform may lack the default one.
	if r.spec.Workspace != "" && !slices.Contains([]string{"cloud", "remote"}, r.spec.Module.Backend) {
		workdir = workdir.With("TF_WORKSPACE=default")
	}
	exit, err := r.spec.CLI.Attach(ctx, workdir, streams, command.With(r.spec.Variables, r.spec.BackendFlags))
	if err = cmp.Or(r.restoreLocalState(), err); err != nil || exit.Code != 0 || command.SkipsBackend() {
		return exit, err
	}
	return exit, r.writeStamp()
}
