package roots

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/rules"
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
	Only         hclfile.Patterns
	Shard        *result.Shard

	Invocation
}

// Selection is the roots of one run, and what the project has to say about that run.
type Selection struct {
	// Roots may be empty, if nothing was touched or this shard has none.
	Roots []*Root
	// Shard is nil unless Roots is one share.
	Shard *result.Shard
	// Digest identifies the roots of all shards together, with their order, rules, mode and commit.
	Digest string
	// Known counts the roots that the run knows of, selected or not.
	Known int
	// Destroy and RefreshOnly are also set by a flag in the environment.
	Destroy, RefreshOnly bool
	Preflights           []project.Preflight
	// Findings are about the project, and not about a plan. Their waivers have been applied.
	Findings []result.Finding
	// Unselected holds the waivers that may have a use in a root that no shard has.
	Unselected []rules.Policy
	Scope      result.Scope
	// Record is what [Recall] needs to find the same rules again.
	Record Record
}

// Select finds the roots of a run, and refuses a run that could pass over a setting or a rule.
func Select(request Request) (*Selection, error) {
	// Git works while the files are read.
	askedGit := sync.OnceValues(func() (difference, error) { return askGit(request.Dir, request.ChangedSince) })
	if request.ChangedSince != "" {
		go func() { _, _ = askedGit() }()
	}
	c, err := openCatalog(request.Dir, request.Sources)
	if err != nil {
		return nil, err
	}
	chosen, err := c.choose(request)
	if err != nil {
		return nil, err
	}
	if err := c.setPolicies(chosen); err != nil {
		return nil, err
	}
	c.prepare(c.all, request.Invocation)
	findings := c.undeclaredRoots(chosen, request)
	known := slices.Clone(c.all)
	c.addOwners(known, request.Invocation)
	cycles := inferOrder(c.all)

	candidates, err := only(chosen, request.Only)
	if err != nil {
		return nil, err
	}
	selected := candidates
	if request.ChangedSince != "" {
		var removed []result.Finding
		d, err := askedGit()
		if err == nil {
			selected, removed, err = c.touched(candidates, d, request)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot tell what changed since %s: %w", request.ChangedSince, err)
		}
		findings = append(findings, removed...)
	}
	if err := cmp.Or(refuseUnusable(selected), refuseSharedState(selected, known)); err != nil {
		return nil, err
	}
	mode, err := planMode(selected)
	if err != nil {
		return nil, err
	}
	setOrder(selected)
	if mode == destroyFlag {
		reverse(selected)
	}

	selection := c.selectionOf(share(selected, request.Shard), request.Sources)
	selection.Shard = request.Shard
	selection.Digest = c.digestOf(selected, mode, request.Shard != nil)
	selection.Destroy = mode == destroyFlag
	selection.RefreshOnly = mode == refreshOnlyFlag
	selection.Unselected = c.policiesOutside(selected)
	selection.Scope.ChangedSince = request.ChangedSince
	selection.Scope.Untouched = max(0, len(candidates)-len(selected))

	// What concerns the whole project is said by one shard, so that the merged report has it once.
	if request.Shard == nil || request.Shard.Index == 1 {
		selection.Findings = findings
		selection.Scope.Notes = slices.Concat(selection.Scope.Notes, describeCycles(cycles, selected), c.idleWatches(chosen))
		if selection.Destroy {
			c.warnOfReaders(selection, selected, request.Invocation)
		}
	}
	return selection, nil
}

// addOwners finds the other roots if any of these reads a state. One that is not in the run says which of its outputs
// are secrets. It can also stand between two that are, or be touched and so touch its readers.
func (c *catalog) addOwners(readers []*Root, invocation Invocation) {
	if c.discovered != cmp.Or(c.WorkTree(c.Dir), c.Dir) && readsAnyState(readers) {
		c.addOtherRoots(invocation)
	}
}

func readsAnyState(roots []*Root) bool {
	return slices.ContainsFunc(roots, func(root *Root) bool { return root.Reads != nil })
}

// only returns the roots whose names match a pattern, or all if there is none.
func only(roots []*Root, patterns hclfile.Patterns) ([]*Root, error) {
	for _, pattern := range patterns {
		if !slices.ContainsFunc(Names(roots), pattern.Match) {
			return nil, fmt.Errorf("--only %s matches no root\nRoots have names such as %s, and * is the only wildcard", pattern, roots[0].Name)
		}
	}
	return slices.DeleteFunc(slices.Clone(roots), func(root *Root) bool { return !patterns.Select(root.Name) }), nil
}

const (
	destroyFlag     = "-destroy"
	refreshOnlyFlag = "-refresh-only"
)

// planMode returns the one of those flags that is on, or "".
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
			return "", fmt.Errorf("only one of the roots %s and %s has %s in its environment\nPlan them in separate runs, with --only", roots[0].Name, root.Name, first+mode)
		}
		first = mode
	}
	return first, nil
}
