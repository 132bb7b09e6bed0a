package pipeline

import (
	"context"
	"fmt"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/workdir"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project/roots"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/eval"
)

// claim chooses the program for each root, and keeps other runs out of them until the returned run is closed.
func claim(opts Options, active []*roots.Root, known int) (*workdir.Run, map[*roots.Root]workdir.Spec, error) {
	specs := make(map[*roots.Root]workdir.Spec, len(active))
	var inOrder []workdir.Spec
	for _, root := range active {
		program, err := opts.Finder.For(context.Background(), root.Workdir, root.NeedsOpenTofu)
		if err != nil {
			return nil, nil, fmt.Errorf("cannot work on the root %q: %w", root.Name, err)
		}
		specs[root] = specOf(root, program)
		inOrder = append(inOrder, specs[root])
	}
	shared := &workdir.Run{NamedProgram: opts.Finder.Named, AtOnce: min(opts.Jobs, len(active))}
	// A lone root has nobody to share providers with.
	if cache, err := cli.DefaultCache(opts.Env); err == nil && known > 1 {
		shared.ProviderCache = cache
	}
	return shared, specs, shared.Claim(inOrder)
}

// specOf describes a root to package workdir, which knows nothing of projects.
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
		ID: root.ID, Path: root.Path, CLI: program, Workdir: root.Workdir, Module: module,
		Workspace: root.Workspace, Variables: root.VariableFlags(), RunArguments: root.RunArguments,
		BackendFlags: root.BackendFlags(), BackendDigest: root.BackendDigest(), BackendSettings: root.BackendSettings,
		SharesDir: root.SharesDir, OwnsDataDir: root.OwnsDataDir,
		Source: func() (*config.Tree, error) { return sourceFor(program, root) },
	}
}

// encrypts reports whether OpenTofu would encrypt the root's plans or its state.
func encrypts(root *roots.Root) bool {
	return root.Tree.Module.Encrypted || root.Workdir.Getenv("TF_ENCRYPTION") != ""
}

// sourceFor reads the root again if the program is another than its files suggested.
func sourceFor(program cli.CLI, root *roots.Root) (*config.Tree, error) {
	if program.OpenTofu == (root.Tree.Root.Product == config.OpenTofu) {
		return eval.WithInstalled(root.Tree, root.DataDir())
	}
	other := *root.Tree.Root
	other.DataDir, other.Product = root.DataDir(), config.Terraform
	if program.OpenTofu {
		other.Product = config.OpenTofu
	}
	return eval.Load(new(config.Loader), other)
}
