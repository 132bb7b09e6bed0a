package pipeline

import (
	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/workdir"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project/roots"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/eval"
)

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
		Workspace: root.Workspace, VarFiles: root.VarFileFlags(),
		BackendConfig: root.BackendConfig, BackendSettings: root.BackendSettings,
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
