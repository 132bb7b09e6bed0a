package roots

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/digest"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/git"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project/roots/changed"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

// Request is what a command line says of the roots to plan.
type Request struct {
	// Dir stands for the current directory. It is empty but in tests.
	Dir     string
	Sources project.Sources
	// Arguments holds folders, patterns of folders, and names of declared roots.
	Arguments []string
	// All discovers the roots, as a discover block does.
	All bool
	// ChangedSince is a git revision, or "".
	ChangedSince string
	Filter       Filter
	Shard        *result.Shard

	Invocation
}

// Select finds the roots of a run, and rejects a run that could skip a setting or a rule.
func Select(request Request) (*Selection, error) {
	selection, err := List(request)
	if err != nil {
		return nil, err
	}
	selection.Scope.Notes = append(selection.Scope.Notes, selection.terragruntNotes...)
	return selection, nil
}

// List is [Select], but returns the roots along with an error if they were found and only cannot be planned.
func List(request Request) (*Selection, error) {
	// Git works while the files are read.
	askGit := sync.OnceValues(func() (changed.Diff, error) { return changed.Since(request.Dir, request.ChangedSince) })
	if request.ChangedSince != "" {
		go func() { _, _ = askGit() }()
	}
	e, err := newExplorer(request.Dir, request.Sources)
	if err != nil {
		return nil, err
	}
	chosen, err := choose(e, request)
	if err != nil {
		return nil, err
	}
	if err := e.project.CheckRulesAreCheckedOut(); err != nil {
		return nil, err
	}
	if err := e.policies.assignAll(chosen); err != nil {
		return nil, err
	}
	if err := e.checkWaiversNameRoots(e.catalog.filesOf(chosen), chosen); err != nil {
		return nil, err
	}
	e.preparer.prepare(e.catalog.all, request.Invocation)
	findings := e.warnOfUndeclaredRoots(chosen, request)
	known := slices.Clone(e.catalog.all)
	e.addOwners(known, request.Invocation)
	cycles := inferOrder(e.catalog.all)

	if err := request.Filter.check(Names(chosen)); err != nil {
		return nil, cmp.Or(e.discovery.refusal, err)
	}
	candidates := filter(chosen, func(root *Root) bool { return request.Filter.selects(root.Name) })
	refusal := cmp.Or(e.discovery.refusal, e.checkCheckedOut(candidates))
	if refusal != nil && request.ChangedSince != "" {
		return nil, refusal
	}
	selected := candidates
	past := &mergeBase{}
	if request.ChangedSince != "" {
		diff, err := askGit()
		if err == nil {
			err = e.checkChangesAreCheckedOut(diff)
		}
		if err == nil {
			selected, past, err = touchedRoots(e, candidates, diff, request)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot tell what changed since %s: %w", request.ChangedSince, err)
		}
	}
	refusal = cmp.Or(refusal, checkUsable(selected), checkSharedStates(selected, known))
	mode, err := planMode(selected)
	refusal = cmp.Or(refusal, err)
	setOrder(selected)
	if mode == destroyFlag {
		reverseOrder(selected)
	}

	selection := e.newSelection(rootsOfShard(selected, request.Shard), request.Sources)
	terragrunt := slices.Clone(e.discovery.terragrunt)
	selection.project, selection.terragruntNotes = e.project, describeTerragrunt(e.project, terragrunt)
	selection.hints = func() []result.Hint { return hintsFor(e.project, selection.Roots, terragrunt) }
	selection.Shard = request.Shard
	selection.Digest = selectionDigest(e.project.Dir, selected, mode, request.Shard != nil)
	selection.Destroy = mode == destroyFlag
	selection.RefreshOnly = mode == refreshOnlyFlag
	selection.Unselected = e.waiversForOtherRoots(selected)
	selection.Scope.ChangedSince = request.ChangedSince
	selection.Scope.Untouched = max(0, len(candidates)-len(selected))

	// What concerns the whole project is said by one shard, so that the merged report has it once.
	if request.Shard == nil || request.Shard.Index == 1 {
		selection.Findings = findings
		selection.Scope.Notes = slices.Concat(selection.Scope.Notes,
			past.describeEdits(),
			past.notes,
			describeMissingFiles(e.project, selected),
			describeCycles(cycles, selected),
			describeUncheckedStates(selected, known),
			describeIdleWatches(e.project, chosen))
		if selection.Destroy {
			e.warnOfReaders(selection, selected, request.Invocation)
		}
	}
	// Every shard must stop for a state that is left behind, and a root's own shard for a move.
	selection.Findings = slices.Concat(selection.Findings,
		past.removedAmong(request.Filter, selected), past.movedAmong(selection.Roots))
	// The search for neighbours adds to the catalog, so it comes last.
	if neighbours := e.neighbours(selected, known, request.Invocation); len(neighbours) > 0 {
		refusal = cmp.Or(refusal, checkSharedStates(selected, slices.Concat(neighbours, selected)))
	}
	return selection, refusal
}

const (
	destroyFlag     = "-destroy"
	refreshOnlyFlag = "-refresh-only"
)

// planMode returns the one of those flags that is on, or "". It must be the same in all roots.
func planMode(roots []*Root) (string, error) {
	var first string
	for i, root := range roots {
		mode := ""
		for _, name := range []string{destroyFlag, refreshOnlyFlag} {
			if root.planFlags.IsOn(name) {
				mode = name
			}
		}
		if i > 0 && mode != first {
			return "", fmt.Errorf("only one of the roots %s and %s has %s in its environment\n"+
				"Plan them in separate runs, with --only", roots[0].Name, root.Name, first+mode)
		}
		first = mode
	}
	return first, nil
}

// selectionDigest identifies what all shards of a run have in common: the roots, their order and rules, the mode, and
// the commit in dir.
func selectionDigest(dir string, roots []*Root, mode string, isSharded bool) string {
	about := map[string][]string{}
	for _, root := range roots {
		about[root.Name] = slices.Sorted(slices.Values(Names(root.After)))
		for _, rule := range root.Policy.Rules {
			about[root.Name] = append(about[root.Name], "rule "+rule.Name)
		}
	}
	var head git.Commit
	if isSharded {
		head, _ = git.Head(dir) // Outside git there is none.
	}
	return digest.Of(about, mode, head.ID)
}
