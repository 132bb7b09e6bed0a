// Package roots gives each root module one identity, and selects, orders and shards the roots of a run.
//
// There is one way in for each kind of command: [Select] for plan and deploy, [Recall] for apply, and [ForReview] for
// a plan that was made elsewhere. Each opens an explorer, whose parts have one job each:
//
//   - the catalog makes every [Root], so that a root is the same however it was reached;
//   - discovery finds the folders that have a backend;
//   - policies gives each root its rules, waivers and baselines;
//   - the preparer reads a root's .tf files, and works out which state it has and which it reads.
//
// The current directory and the arguments only select roots. They never change what a root is, or what applies to it.
// Nothing here starts Terraform, except to ask which product it is.
package roots

import (
	"cmp"
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/digest"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/parallel"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project/roots/changed"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/backend"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/eval"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan/secrets"
)

// Root is one root module with one state.
type Root struct {
	// Name is that of the root block or, if there is none, the path from the top of the project.
	Name string
	// ID is the name in a form that every file system takes.
	ID string
	// Path is the folder as reports show it, from the current directory.
	Path string
	// Settings has absolute paths, and a canonical Dir.
	project.Settings
	Policy policy.Policy

	// Workdir has the folder, and the whole environment of the root's commands.
	Workdir cli.Workdir
	// Tree is the root module with its local modules, as the program that runs in it reads them.
	// It is nil for a recalled root that is no longer declared.
	Tree *config.Tree
	// NeedsOpenTofu is whether Terraform must not run in the root.
	NeedsOpenTofu bool
	// BackendSettings holds those of the backend block, evaluated, and those that init is given. It may hold secrets.
	BackendSettings backend.Settings
	// Reads holds the remote states that the root reads.
	Reads []StateRead
	// InitFlags come from the environment.
	InitFlags cli.Flags
	// OwnsDataDir is whether the data directory is ours alone, and not one that the user initialises too.
	OwnsDataDir bool
	// SharesDir is whether another root has the same folder.
	SharesDir bool

	// After holds the roots of the run that must succeed first.
	After []*Root
	// Reasons says why the root is in the run.
	Reasons []string
	// RunArguments make "tfassert run" select this root alone.
	RunArguments []string
	// IsLeftOut is set for a root of the saved plans that an apply is not to touch.
	IsLeftOut bool

	// declaration is nil for an undeclared root.
	declaration *project.RootDeclaration
	// files are the tfassert.hcl files that govern the root.
	files []*project.File
	// upstream holds the roots that it depends on, in the run or not.
	upstream []*Root
	// planFlags holds all flags of a plan, in the order in which Terraform takes them.
	planFlags cli.Flags
	// variableTexts holds Variables as -var takes them, which depends on their declared types.
	variableTexts map[string]string
	// evaluation, backend and state are set once the root is prepared, unless it is unusable.
	evaluation *eval.Evaluation
	backend    backend.Config
	state      backend.Identity
	// unusable says why Terraform cannot run in the root. That matters only if the root is selected.
	unusable error
}

// IsDeclared reports whether a root block declares the root.
func (r *Root) IsDeclared() bool {
	return r.declaration != nil
}

// DataDir returns the absolute path of the root's data directory.
func (r *Root) DataDir() string {
	return r.Workdir.DataPath()
}

// VariableFlags gives Terraform the root's variable files, and then its variables.
func (r *Root) VariableFlags() cli.Flags {
	return flagsOf("-var-file=", r.VarFiles, "-var=", r.variableTexts)
}

// BackendFlags gives init the root's backend files, and then its backend settings.
func (r *Root) BackendFlags() cli.Flags {
	return flagsOf("-backend-config=", r.BackendFiles, "-backend-config=", r.BackendConfig)
}

func flagsOf(fileFlag string, files []string, valueFlag string, values map[string]string) (flags cli.Flags) {
	for _, file := range files {
		flags = append(flags, fileFlag+file)
	}
	for name, value := range config.InOrder(values) {
		flags = append(flags, valueFlag+name+"="+value)
	}
	return flags
}

// BackendDigest identifies the state that the root block names, in any checkout. Manifests store it.
func (r *Root) BackendDigest() string {
	if r.BackendFiles == nil {
		return digest.Of(r.BackendConfig)
	}
	// A backend file may hold credentials, which differ from job to job.
	return r.backend.Digest()
}

// EffectiveWorkspace returns the workspace that Terraform would use.
func (r *Root) EffectiveWorkspace() string {
	return cmp.Or(r.Workdir.SelectedWorkspace(r.OwnsDataDir), "default")
}

// Secrecy returns a function that tells whether an output is a secret, in the state that a terraform_remote_state of
// this root reads. It goes by the files of the state's owner, so it says the same whichever roots are selected.
// It is not safe for concurrent use.
func (r *Root) Secrecy() func(reader, output string) secrets.Secrecy {
	judged := secrecies{}
	return func(reader, output string) secrets.Secrecy {
		return judged.ofReads(r, output, func(read StateRead) bool { return read.MayBeAt(reader) })
	}
}

func (r *Root) addFiles(files []*project.File) {
	for _, file := range files {
		if !slices.Contains(r.files, file) {
			r.files = append(r.files, file)
		}
	}
}

func (r *Root) isWatchOnly() bool {
	return r.IsDeclared() && r.declaration.WatchOnly
}

// subject describes a prepared root to package changed.
func (r *Root) subject() changed.Subject {
	subject := changed.Subject{
		Dir: r.Dir, Files: r.plannedWith(), Tree: r.Tree, Evaluation: r.evaluation,
		SharesDir: r.SharesDir, IgnoresDoubts: r.isWatchOnly(),
	}
	if r.IsDeclared() {
		subject.DeclaredDir, subject.Watch = r.declaration.Dir, r.declaration.Watch
	}
	return subject
}

// backendConfigs returns the value of each -backend-config flag of the root's init, in order.
func (r *Root) backendConfigs() []string {
	return slices.Concat(r.InitFlags, r.BackendFlags()).Values("-backend-config")
}

// plannedWith returns the files outside its configuration on which a plan of the root depends, but for variable files.
func (r *Root) plannedWith() (files []string) {
	for _, flag := range r.backendConfigs() {
		if flag != "" && !strings.Contains(flag, "=") {
			files = append(files, r.Workdir.Path(flag))
		}
	}
	for _, file := range slices.Concat(r.planFlags.Values("-target-file"), r.planFlags.Values("-exclude-file")) {
		files = append(files, r.Workdir.Path(file))
	}
	for _, file := range r.files {
		files = append(files, file.Baseline)
	}
	// A local state may be committed.
	files = append(files, r.state.LocalFile())
	for _, read := range r.Reads {
		files = append(files, read.state.LocalFile())
	}
	return slices.DeleteFunc(files, func(file string) bool { return file == "" })
}

// declarationDigest identifies all that a root block says of the root. Its paths go through movePath first.
func (r *Root) declarationDigest(movePath func(string) string) string {
	var files, dependsOn, watch []string
	for _, file := range slices.Concat(r.VarFiles, r.BackendFiles) {
		files = append(files, movePath(file))
	}
	if r.IsDeclared() {
		watch = []string{fmt.Sprint(r.declaration.WatchOnly)}
		for _, upstream := range r.declaration.DependsOn {
			dependsOn = append(dependsOn, upstream.Name)
		}
		for _, pattern := range r.declaration.Watch {
			watch = append(watch, movePath(pattern))
		}
	}
	variables := hclwrite.TokensForValue(cty.ObjectVal(r.Variables)).Bytes()
	return digest.Of(movePath(r.Dir), r.BackendConfig, r.Workspace, r.Environment, variables, files, dependsOn, watch)
}

// Names returns the name of each root.
func Names(roots []*Root) []string {
	names := make([]string, len(roots))
	for i, root := range roots {
		names[i] = root.Name
	}
	return names
}

// filter returns a new slice with the roots for which keep is true.
func filter(roots []*Root, keep func(*Root) bool) []*Root {
	return slices.DeleteFunc(slices.Clone(roots), func(root *Root) bool { return !keep(root) })
}

func eachInParallel(roots []*Root, work func(*Root)) {
	parallel.Each(len(roots), runtime.GOMAXPROCS(0), func(i int) { work(roots[i]) })
}

var unsafeInFileName = regexp.MustCompile(`[^A-Za-z0-9]+`)

// idOf must not change, since saved plans and data directories are found by it.
func idOf(name string) string {
	return strings.TrimLeft(fmt.Sprintf("%.40s-%.12s", unsafeInFileName.ReplaceAllString(name, "-"), digest.Of(name)), "-")
}
