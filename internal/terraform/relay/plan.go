package relay

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/lockfile"
)

// PlanRequest describes a plan in an initialised root.
type PlanRequest struct {
	CLI     cli.CLI
	Workdir cli.Workdir
	// Source returns the configuration, with the modules that init has installed.
	Source func() (*config.Tree, error)
	// IsTargeted is set if the plan leaves out part of the root.
	IsTargeted bool
	// Run makes the plan in the given workdir. It may be called again, and only the last call then counts.
	Run func(context.Context, cli.Workdir) (*cli.Transcript, error)
}

var errMiss = errors.New("the state has a type whose schema was not served")

// Plan makes the plan, through the relay if that is sure to give the same.
func (r *Relay) Plan(ctx context.Context, request PlanRequest) (*cli.Transcript, error) {
	locked, _ := lockfile.Read(request.Workdir.Dir)
	if len(locked) == 0 || !request.CLI.CanReattach(request.Workdir) {
		return request.Run(ctx, request.Workdir)
	}
	tree, err := request.Source()
	if err != nil || !tree.AllowsVersions(locked) {
		return request.Run(ctx, request.Workdir)
	}
	types := func() map[string]bool {
		// Outside its targets, Terraform reads a state's objects without asking the provider, so a miss would not show.
		if request.IsTargeted {
			return nil
		}
		return wordsIn(tree)
	}
	transcript, err := r.planWith(ctx, request, locked, types)
	if errors.Is(err, errMiss) {
		// A state cannot be read before the plan but by opening its backend, which every root would pay for.
		return r.planWith(ctx, request, locked, func() map[string]bool { return nil })
	}
	return transcript, err
}

func (r *Relay) planWith(
	ctx context.Context, request PlanRequest, locked []lockfile.Provider, types func() map[string]bool,
) (*cli.Transcript, error) {
	untilMiss, interrupt := context.WithCancelCause(ctx)
	defer interrupt(nil)
	options := sessionOptions{find: r.verify, types: types, onMiss: func() { interrupt(errMiss) }}
	s, err := r.serve(ctx, request.Workdir, locked, options)
	if err != nil {
		return request.Run(ctx, request.Workdir)
	}
	transcript, err := request.Run(untilMiss, s.workdir)
	crashes := s.close()
	switch {
	case errors.Is(context.Cause(untilMiss), errMiss):
		return nil, errMiss
	case err != nil:
		return nil, err
	case slices.ContainsFunc(transcript.Diagnostics, couldNotReachUs):
		return request.Run(ctx, request.Workdir)
	}
	transcript.Stderr += crashes
	return transcript, nil
}

// couldNotReachUs recognises the error of a Terraform that a wrapper runs in a container, and that has planned nothing.
func couldNotReachUs(d cli.Diagnostic) bool {
	return cli.IsAboutUnreachableProvider(d.Summary + d.Detail)
}

// wordsIn returns the words in the files of every module, which include each type that they name. It is nil if a file
// cannot be read.
func wordsIn(tree *config.Tree) map[string]bool {
	words, seen := map[string]bool{}, map[*config.Module]bool{}
	for node := range tree.All() {
		if seen[node.Module] {
			continue
		}
		seen[node.Module] = true
		for _, name := range node.Module.Files {
			content, err := config.ReadFile(filepath.Join(node.Module.Dir, name))
			if err != nil {
				return nil
			}
			addWords(words, content)
		}
	}
	return words
}
