package roots

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/graph"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project/roots/changed"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
)

// touchedRoots returns those of the chosen roots that a diff touches, or that depend on a root that it touches.
// It replaces their reasons, and also returns what the comparison with the merge base has found.
func touchedRoots(e *explorer, chosen []*Root, diff changed.Diff, request Request) ([]*Root, *mergeBase, error) {
	detector, err := changed.NewDetector(e.project, diff, &e.preparer.symlinks)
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
	touchDependents(e.catalog.all, past.abandoned)
	return filter(chosen, hasReasons), past, nil
}

func hasReasons(root *Root) bool {
	return root.Reasons != nil
}

// ownReasons says how a diff touches a root itself, and not through another root.
func ownReasons(e *explorer, detector *changed.Detector, root *Root) []string {
	if root.unusable != nil {
		return []string{"cannot be read"}
	}
	subject := changed.Subject{Dir: root.Dir, Files: root.plannedWith(), Tree: root.Tree, Evaluation: root.evaluation}
	if root.IsDeclared() {
		subject.DeclaredDir, subject.Watch = root.declaration.Dir, root.declaration.Watch
	}
	reasons := detector.Reasons(subject, e.catalog.hasRootIn)
	if e.lacksOtherRoots && slices.ContainsFunc(root.Reads, func(read StateRead) bool { return !read.isOwnerCertain }) {
		reasons = append(reasons, "reads a state whose root could not be looked for")
	}
	return reasons
}

// touchDependents gives a reason to each root that depends on a touched one, or reads an abandoned state.
func touchDependents(roots, abandoned []*Root) {
	readers := newReaders(roots)
	touch := func(owner *Root, remark string) (touched []*Root) {
		for _, dependent := range readers.take(owner) {
			if !hasReasons(dependent.root) {
				dependent.root.Reasons = []string{dependent.reason + remark}
				touched = append(touched, dependent.root)
			}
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
	return filter(broken, func(root *Root) bool { return request.Only.Select(root.Name) }), nil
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
