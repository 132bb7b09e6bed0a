package ruletest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/once"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/review"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/eval"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/lockfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan/secrets"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/relay"
)

// planner plans the folders of tests. It never applies, and initialises a data directory of its own. It is safe for
// concurrent use.
type planner struct {
	finder    cli.Finder
	installer cli.Installer
	loader    config.Loader
	relay     relay.Relay
	// scratch holds the data directories and the plans.
	scratch string
	folders once.Map[string, folder]
}

// folder is an initialised one.
type folder struct {
	program cli.CLI
	workdir cli.Workdir
	product config.Product
}

func (p *planner) plan(ctx context.Context, t *Test) (*plan.Plan, review.Facts, error) {
	dir, err := filepath.Abs(t.Dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, t.Facts, fmt.Errorf("the folder cannot be read: %w", err)
	}
	f, err := p.folders.Try(dir, func() (folder, error) { return p.initialise(ctx, dir) })
	if err != nil {
		return nil, t.Facts, err
	}
	files, err := os.MkdirTemp(p.scratch, "plan")
	if err != nil {
		return nil, t.Facts, err
	}
	planFile, variablesFile := filepath.Join(files, "tfplan"), filepath.Join(files, "test.tfvars.json")
	variables, _, _ := encode(t.Variables)
	content, err := json.Marshal(variables)
	if err == nil {
		err = os.WriteFile(variablesFile, content, 0o600)
	}
	if err != nil {
		return nil, t.Facts, err
	}

	transcript, err := f.program.Plan(ctx, f.workdir, planFile, cli.Flags{"-lock=false", "-var-file=" + variablesFile},
		func(cli.Event) {})
	if err != nil {
		return nil, t.Facts, err
	}
	if !transcript.Succeeded() {
		return nil, t.Facts, explainFailedPlan(f.program, transcript)
	}
	shown, err := p.relay.Show(ctx, relay.ShowRequest{CLI: f.program, Workdir: f.workdir, PlanFile: planFile})
	if err != nil {
		return nil, t.Facts, err
	}
	planned, err := plan.ParseOne(shown.JSON)
	if err != nil {
		return nil, t.Facts, fmt.Errorf("the plan cannot be reviewed: %w", err)
	}
	facts := t.Facts
	facts.Source = func() (*config.Tree, error) {
		return eval.LoadSaved(planFile, config.Root{Dir: dir, Product: f.product})
	}
	planned.Origin.Source = facts.Source
	return planned, facts, planned.CheckSaved(planFile)
}

func (p *planner) initialise(ctx context.Context, dir string) (f folder, err error) {
	dataDir, err := os.MkdirTemp(p.scratch, "data")
	if err != nil {
		return f, err
	}
	f.workdir = cli.Workdir{Dir: dir, Env: os.Environ()}.With("TF_DATA_DIR="+dataDir, "TF_WORKSPACE=default")
	if f.program, err = p.finder.For(ctx, f.workdir, p.finder.FolderNeedsOpenTofu(dir)); err != nil {
		return f, err
	}
	if f.product = config.Terraform; f.program.OpenTofu {
		f.product = config.OpenTofu
	}
	module, err := p.loader.Module(dir, f.product)
	switch {
	case err != nil:
		return f, err
	case module.Backend != nil:
		return f, errors.New(
			"the folder has a backend, and a test touches no real state\nGive the test a folder of its own, which calls this one as a module")
	case !module.NeedsInit():
		return f, nil
	}
	out, err := p.installer.Init(ctx, cli.InitRequest{
		CLI: f.program, Workdir: f.workdir, Args: []string{"init", "-input=false", "-no-color"},
		AllowsVersions: func(locked []lockfile.Provider) bool {
			tree, err := eval.Load(&p.loader, config.Root{Dir: dir, Product: f.product, DataDir: dataDir})
			return err == nil && tree.AllowsVersions(locked)
		},
	})
	if err == nil && out.Exit.Code != 0 {
		err = fmt.Errorf("%s init failed:\n%s", f.program.Name(), strings.TrimSpace(out.Stderr))
	}
	return f, err
}

// explainFailedPlan leaves out the snippets, which show values. The details may quote what the environment holds.
func explainFailedPlan(program cli.CLI, transcript *cli.Transcript) error {
	text := program.Name() + " plan failed."
	for _, diagnostic := range transcript.Diagnostics.Errors() {
		text += "\n" + strings.TrimPrefix(diagnostic.Location()+": "+diagnostic.Summary+". "+diagnostic.Detail, ": ")
	}
	var given []cty.Value
	for _, entry := range os.Environ() {
		if name, value, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "TF_VAR_") {
			given = append(given, cty.StringVal(value))
		}
	}
	secrets.Of(given...).Publish(&text)
	return errors.New(text)
}
