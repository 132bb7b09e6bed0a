package pipeline

import (
	"context"
	"fmt"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/store"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/workdir"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project/roots"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
)

// opener gives a root its workdir.
type opener func(*roots.Root, store.Slot, workdir.Observer) Workdir

// findTerraform chooses the program for each of the roots that have work to do, before any starts on it.
// Its result must be closed when the run has ended.
func (r *run) findTerraform(active []*roots.Root) (closer func(), _ error) {
	if r.open != nil {
		return func() {}, nil
	}
	programs := make(map[*roots.Root]cli.CLI, len(active))
	for _, root := range active {
		program, err := r.Finder.For(context.Background(), root.Place, root.NeedsOpenTofu)
		if err != nil {
			return nil, fmt.Errorf("cannot work on the root %q: %w", root.Name, err)
		}
		programs[root] = program
	}

	shared := &workdir.Run{PlanFlags: r.planFlags, AtOnce: min(r.Jobs, len(active))}
	// A lone root has nobody to share providers with.
	if cache, err := cli.DefaultCache(r.Env); err == nil && r.selection.Known > 1 {
		shared.Installer = &cli.Installer{Cache: cache}
	}
	r.open = func(root *roots.Root, slot store.Slot, observer workdir.Observer) Workdir {
		return shared.Open(specOf(root, programs[root]), slot, observer)
	}
	return shared.Close, nil
}

func specOf(root *roots.Root, program cli.CLI) workdir.Spec {
	files := root.Tree.Module
	module := workdir.Module{
		HasDependencies:       files.NeedsInit(),
		EvaluatesEarly:        encrypts(root) || files.Backend != nil && files.Backend.UsesVariables(),
		HasEphemeralVariables: len(files.EphemeralVariables()) > 0,
	}
	module.EvaluatesEarly = module.EvaluatesEarly && program.OpenTofu
	if files.Backend != nil {
		module.Backend = files.Backend.Type
	}
	return workdir.Spec{
		ID: root.ID, Path: root.Path, CLI: program, Place: root.Place, Module: module,
		Workspace: root.Workspace, VarFiles: root.VarFileFlags(), BackendConfig: root.BackendConfig, BackendSettings: root.BackendSettings,
		SharesDir: root.SharesDir, OwnsDataDir: root.OwnsDataDir,
	}
}

// encrypts reports whether OpenTofu would encrypt the root's plans or its state.
func encrypts(root *roots.Root) bool {
	return root.Tree.Module.Encrypted || root.Place.Getenv("TF_ENCRYPTION") != ""
}
