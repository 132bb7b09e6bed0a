package pipeline

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/store"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/workdir"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project/roots"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/eval"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/relay"
)

// fakeRoot is a root whose plans are JSON files, made without Terraform.
type fakeRoot struct {
	*roots.Root
	// plan returns the members of the next plan's JSON.
	plan func(context.Context) (object, workdir.Planned, error)
	// apply and adopt may be nil.
	apply      func(planned object) error
	adopt      func() error
	inputs     store.Inputs
	cannotShow bool
}

type object = map[string]any

// change returns a plan that does one thing to a resource.
func change(action string, before, after any) object {
	return object{"resource_changes": []any{resourceChange(action, before, after)}}
}

func resourceChange(action string, before, after any) object {
	return object{
		"address": "terraform_data.x", "mode": "managed", "type": "terraform_data", "name": "x", "provider_name": "terraform.io/builtin/terraform",
		"change": object{"actions": []string{action}, "before": before, "after": after, "before_sensitive": false, "after_sensitive": false},
	}
}

// plans returns a plan function that gives each of the plans in turn, and then keeps to the last.
func plans(all ...object) func(context.Context) (object, workdir.Planned, error) {
	return func(context.Context) (object, workdir.Planned, error) {
		next := all[0]
		if len(all) > 1 {
			all = all[1:]
		}
		return next, workdir.Planned{MayChange: true}, nil
	}
}

func (f *fakeRoot) Plan(ctx context.Context, file store.PlanFile) (workdir.Planned, error) {
	if err := file.Reset(); err != nil {
		return workdir.Planned{}, err
	}
	members, planned, err := f.plan(ctx)
	if members == nil {
		return planned, err
	}
	document := object{"format_version": "1.2", "terraform_version": "1.9.0", "errored": false, "planned_values": object{}, "configuration": object{"root_module": object{}}}
	maps.Copy(document, members)
	content, _ := json.Marshal(document)
	return planned, errors.Join(err, os.WriteFile(string(file), content, 0o600))
}

func (f *fakeRoot) Show(_ context.Context, file store.PlanFile, _ bool) (relay.Shown, error) {
	if f.cannotShow {
		return relay.Shown{}, &workdir.Failure{Ending: "show failed"}
	}
	content, err := os.ReadFile(string(file))
	return relay.Shown{JSON: content, Text: string(content)}, err
}

func (f *fakeRoot) Apply(_ context.Context, file store.PlanFile, _ store.PlanRecord, _ cli.Flags) error {
	content, err := os.ReadFile(string(file))
	var planned object
	if err = errors.Join(err, json.Unmarshal(content, &planned)); err != nil || f.apply == nil {
		return err
	}
	return f.apply(planned)
}

func (f *fakeRoot) Adopt(context.Context, *store.Record) error {
	if f.adopt == nil {
		return nil
	}
	return f.adopt()
}

func (f *fakeRoot) Keep() (store.Binding, error) { return store.Binding{}, nil }
func (f *fakeRoot) Inputs() store.Inputs         { return f.inputs }
func (f *fakeRoot) EffectiveWorkspace() string   { return "default" }

// fakeProject runs the commands over fake roots, in none of which a resource may be deleted.
type fakeProject struct {
	t         *testing.T
	dir       string
	tree      *config.Tree
	roots     []*fakeRoot
	selection roots.Selection
	options   Options
}

func newFakeProject(t *testing.T) *fakeProject {
	t.Helper()
	p := &fakeProject{t: t, dir: t.TempDir(), options: Options{Jobs: 1, Log: io.Discard, Env: []string{}}}
	p.tree = p.read("output \"token\" {\n value = 1\n sensitive = true\n}\nvariable \"password\" { sensitive = true }")
	return p
}

func (p *fakeProject) read(mainTF string) *config.Tree {
	p.t.Helper()
	p.check(os.WriteFile(filepath.Join(p.dir, "main.tf"), []byte(mainTF), 0o600))
	tree, err := eval.Load(new(config.Loader), config.Root{Dir: p.dir, Env: []string{"TF_VAR_password=given-password"}})
	p.check(err)
	return tree
}

func (p *fakeProject) check(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

var forbidDestroy = sync.OnceValue(func() policy.Policy {
	rule, _ := policy.ForbidDestroy("terraform_data")
	return policy.Policy{Rules: []*policy.Rule{rule}}
})

func (p *fakeProject) add(plan func(context.Context) (object, workdir.Planned, error), after ...*fakeRoot) *fakeRoot {
	name := fmt.Sprint("r", len(p.roots))
	root := &fakeRoot{Root: &roots.Root{Name: name, ID: name, Tree: p.tree, Policy: forbidDestroy()}, plan: plan}
	root.Dir, root.Workdir.Env = p.dir, []string{}
	for _, upstream := range after {
		root.After = append(root.After, upstream.Root)
	}
	p.roots = append(p.roots, root)
	return root
}

func (p *fakeProject) planFile(root *fakeRoot) string {
	return filepath.Join(p.dir, "out", "plans", root.ID, "tfplan")
}

func (p *fakeProject) run(command string) *result.Result {
	p.t.Helper()
	res, err := p.try(command)
	p.check(err)
	return res
}

func (p *fakeProject) try(command string) (*result.Result, error) {
	p.t.Helper()
	take := store.NewFolder
	if command == "apply" {
		take = store.OpenFolder
	}
	opts, selection := p.options, p.selection
	var err error
	opts.Folder, err = take(filepath.Join(p.dir, "out"))
	p.check(err)
	defer opts.Folder.Close()
	for _, root := range p.roots {
		selection.Roots = append(selection.Roots, root.Root)
	}
	opts.open = func(root *roots.Root, _ store.Slot, _ workdir.Observer) Workdir {
		return p.roots[slices.Index(selection.Roots, root)]
	}

	switch command {
	case "plan":
		return Plan(opts, &selection)
	case "deploy":
		return Deploy(opts, &selection)
	}
	manifest, err := opts.Folder.ReadManifest()
	p.check(err)
	selection.Findings = nil
	return applyEach(opts, manifest, &selection)
}

// want runs a command, and checks the status of each root.
func (p *fakeProject) want(command string, statuses ...result.RootStatus) *result.Result {
	p.t.Helper()
	res := p.run(command)
	if !slices.EqualFunc(res.Roots, statuses, func(root result.Root, want result.RootStatus) bool { return root.Status == want }) {
		p.t.Fatalf("%s: want %v, got %+v", command, statuses, res.Roots)
	}
	return res
}
