package workdir

import (
	"context"
	"runtime"
	"strconv"
	"sync"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/git"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/once"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/store"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/relay"
)

// Run holds what the roots of one command share. It is safe for concurrent use.
type Run struct {
	// PlanFlags go to each plan.
	PlanFlags cli.Flags
	// NamedProgram is the value of --terraform, or "".
	NamedProgram string
	// AtOnce is how many roots work side by side.
	AtOnce int
	// ProviderCache is where the roots share providers, if the user has no such cache. A lone root needs none.
	ProviderCache string

	installer once.Value[*cli.Installer]
	relay     relay.Relay
	// versions and commits spare each root a process.
	versions once.Map[[2]string, string]
	commits  once.Map[string, git.Commit]
	// lockFiles guards the dependency lock files of folders that roots share.
	lockFiles sync.Mutex
	// claims holds those of the run's roots, by their IDs, and claimsDir is where all of the user's runs keep theirs.
	claims    map[string]*claim
	claimsDir string
}

func (r *Run) init(ctx context.Context, request cli.InitRequest) (cli.Output, error) {
	return r.installer.Get(func() *cli.Installer {
		return &cli.Installer{Cache: r.ProviderCache, Checksums: &r.relay.Checksums}
	}).Init(ctx, request)
}

// Open returns the runner of a root. It starts and writes nothing.
func (r *Run) Open(spec Spec, slot store.Slot, observer Observer) *Runner {
	// These suit a Terraform that nobody types to, and that has others running beside it.
	spec.Workdir = spec.Workdir.
		WithDefault("TF_IN_AUTOMATION", "true").
		WithDefault("CHECKPOINT_DISABLE", "1").
		WithDefault("GOGC", "200")
	if r.AtOnce > 1 {
		spec.Workdir = spec.Workdir.WithDefault("GOMAXPROCS", strconv.Itoa((runtime.GOMAXPROCS(0)+r.AtOnce-1)/r.AtOnce))
	}
	if c := r.claims[spec.ID]; c != nil {
		spec.Workdir.Claim = c.file
	}
	return &Runner{spec: spec, run: r, slot: slot, observer: observer}
}

// OpenForUser returns a runner for [Runner.Attach], whose Terraform finds the environment as the user has set it.
func (r *Run) OpenForUser(spec Spec, observer Observer) *Runner {
	spec.Workdir.Claim = r.claims[spec.ID].file
	return &Runner{spec: spec, run: r, observer: observer}
}

// Close tidies up, once every root has ended.
func (r *Run) Close() {
	r.releaseClaims()
}
