// Package pipeline plans, reviews and applies roots in order, and keeps saved plans between the two steps.
//
// Its promise is that no change is applied that was not reviewed. Each root has a job, which takes it from
// one status to the next, and sees Terraform only through [Workdir].
package pipeline

import (
	"context"
	"io"
	"os"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/store"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/workdir"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/relay"
)

// Options are what every command needs.
type Options struct {
	Finder *cli.Finder
	Env    []string
	Folder *store.Folder
	// Jobs is how many roots may be in flight, and at least 1.
	Jobs int
	// Flags go to the command that the user asked for.
	Flags  cli.Flags
	FailOn result.FailOn
	// Log receives the progress.
	Log io.Writer
	// Interrupts stops the run at its first signal.
	Interrupts <-chan os.Signal

	// open stands in for Terraform in tests.
	open opener
}

// Workdir is Terraform in one root. [workdir.Workdir] says what each method does.
type Workdir interface {
	Plan(ctx context.Context, file store.PlanFile, willBeShown bool) (workdir.Planned, error)
	Show(ctx context.Context, file store.PlanFile, wantText bool) (relay.Shown, error)
	Apply(ctx context.Context, file store.PlanFile, reviewed store.PlanRecord, flags cli.Flags) error

	Keep() (store.Binding, error)
	Adopt(ctx context.Context, record *store.Record) error
	Inputs() store.Inputs
	EffectiveWorkspace() string
}
