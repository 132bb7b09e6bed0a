package roots

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/graph"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project/roots/changed"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/eval"
)

// touchedRoots returns those of the chosen roots that a diff touches, or that depend on a root that it touches.
// It replaces their reasons, and also returns what the comparison with the merge base has found.
func touchedRoots(e *explorer, chosen []*Root, diff changed.Diff, request Request) ([]*Root, *mergeBase, error) {
	reads := eval.NewPathCache(&e.preparer.loader)
	detector, err := changed.NewDetector(e.project, diff, &e.preparer.symlinks, reads)
	if err != nil {
		return nil, nil, err
	}
	broken, err := brokenRoots(e, detector, request)
	if err != nil {
		return nil, nil, err
	}
	chosen = slices.Concat(chosen, broken)
	past, err := compareWithMergeBase(e, detector, chosen, request)
	if err != nil {
		return nil, nil, err
	}

	eachInParallel(e.catalog.all, func(root *Root) {
		root.Reasons = ownReasons(e, detector, root)
		if reason := past.redefined[root]; reason != "" {
			root.Reasons = append(root.Reasons, reason)
		}
	})
	touchDependents(e.project, e.catalog.all, past.abandoned)
	touched := filter(chosen, hasReasons)
	past.notes, err = describeOutdatedBranch(e, diff, reads, touched, request.ChangedSince)
	return touched, past, err
}

func hasReasons(root *Root) bool {
	return root.Reasons != nil
}

// ownReasons says how a diff touches a root itself, and not through another root.
func ownReasons(e *explorer, detector *changed.Detector, root *Root) []string {
	if root.unusable != nil {
		return []string{"cannot be read"}
	}
	reasons := detector.Reasons(root.subject(), e.catalog.hasRootIn)
	i := slices.IndexFunc(root.Reads, func(read StateRead) bool { return !read.isOwnerCertain })
	if e.lacksOtherRoots && i >= 0 && !root.isWatchOnly() {
		reasons = append(reasons,
			"reads a state whose root could not be looked for ("+e.project.ShowPosition(root.Reads[i].Position)+")")
	}
	return reasons
}

// describeOutdatedBranch names the touched roots that the base has changed too, since this branch left it.
// Their plans would undo those changes, once the base is applied.
func describeOutdatedBranch(
	e *explorer, diff changed.Diff, reads *eval.PathCache, touched []*Root, base string,
) ([]string, error) {
	if len(touched) == 0 {
		return nil, nil
	}
	ahead, err := diff.OfBase()
	if err != nil || ahead.IsEmpty() {
		return nil, err
	}
	detector, err := changed.NewDetector(e.project, ahead, &e.preparer.symlinks, reads)
	if err != nil {
		return nil, err
	}
	behind := filter(touched, func(root *Root) bool {
		subject := root.subject()
		subject.IgnoresDoubts = true
		return root.unusable == nil && detector.Reasons(subject, e.catalog.hasRootIn) != nil
	})
	if len(behind) == 0 {
		return nil, nil
	}
	return []string{fmt.Sprintf("%s has changed these roots since this branch left it, so their plans may undo that: %s. "+
		"Merge it, or rebase.", base, strings.Join(slices.Sorted(slices.Values(Names(behind))), ", "))}, nil
}

// touchDependents gives a reason to each root that depends on a touched one, or reads an abandoned state.
func touchDependents(p *project.Project, roots, abandoned []*Root) {
	readers := newReaders(roots)
	touch := func(owner *Root, remark string) (touched []*Root) {
		for _, dependent := range readers.take(owner) {
			if hasReasons(dependent.root) || dependent.doubt != nil && dependent.root.isWatchOnly() {
				continue
			}
			reason := dependent.reason + remark
			if dependent.doubt != nil {
				reason += " (" + p.ShowPosition(dependent.doubt.Position) + ")"
			}
			dependent.root.Reasons = []string{reason}
			touched = append(touched, dependent.root)
		}
		return touched
	}
	starts := filter(roots, hasReasons)
	for _, former := range abandoned {
		starts = append(starts, touch(former, " at the merge base, which no root has now")...)
	}
	graph.Reach(func(owner *Root) []*Root { return touch(owner, "") }, starts...)
}

// brokenRoots makes a root of each touched folder that cannot be read and is no module, so that its plan fails.
// The commit may have broken the very file that held its backend.
func brokenRoots(e *explorer, detector *changed.Detector, request Request) ([]*Root, error) {
	var broken []*Root
	for _, folder := range e.discovery.unreadable {
		wouldBeDiscovered := e.discovery.start != "" && project.Contains(e.discovery.start, folder.dir)
		if !wouldBeDiscovered || e.catalog.hasRootIn(folder.dir) {
			continue
		}
		if !detector.TouchesModule(folder.dir) || isCalledByAny(e.catalog.all, folder.dir) {
			continue
		}
		roots, err := e.catalog.rootsIn(folder.dir)
		for _, root := range roots {
			err = cmp.Or(err, e.catalog.govern(root), e.policies.assign(root))
		}
		if err != nil {
			return nil, err
		}
		e.preparer.prepare(roots, request.Invocation)
		broken = append(broken, roots...)
	}
	return filter(broken, func(root *Root) bool { return request.Filter.selects(root.Name) }), nil
}

func isCalledByAny(roots []*Root, dir string) bool {
	return slices.ContainsFunc(roots, func(root *Root) bool {
		return root.Tree != nil && slices.Contains(moduleDirs(root.Tree), dir)
	})
}

func moduleDirs(tree *config.Tree) (dirs []string) {
	for node := range tree.All() {
		if node.Module != nil {
			dirs = append(dirs, node.Module.Dir)
		}
	}
	return dirs
}

// describeIdleWatches returns a note for each watch pattern of the roots that matches no file.
func describeIdleWatches(p *project.Project, roots []*Root) (notes []string) {
	checked := map[string]bool{}
	for _, root := range filter(roots, (*Root).IsDeclared) {
		for _, pattern := range root.declaration.Watch {
			if !checked[pattern] && !changed.WatchesAnything(pattern) {
				notes = append(notes, fmt.Sprintf("The root %s watches %s, which matches nothing (%s).",
					root.Name, p.Show(pattern), hclfile.Place(root.declaration.Source)))
			}
			checked[pattern] = true
		}
	}
	return notes
}
